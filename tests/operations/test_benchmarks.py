from benchmarks import large_practice, length, understanding, waitlist


async def test_a_large_practice_makes_its_first_offers_within_the_budget_of_requests():
    _, requests = await large_practice.first_offers()
    assert requests <= 40


def test_understanding_can_be_timed(capsys):
    understanding.main([], count=20)
    assert "20 utterances" in capsys.readouterr().out


async def test_a_streamed_booking_takes_at_most_75_seconds(monkeypatch):
    monkeypatch.setattr(length, "RSI_SECONDS", 0.05)
    seconds, _ = await length.booking(length.BOOKINGS["one fact an answer"], streaming=True)
    assert 45 < seconds <= 75


async def test_a_look_for_openings_grows_with_the_calendars_and_a_freed_slot_is_offered_at_once():
    requests, seconds = await waitlist.measure((40, 200), 0)
    assert (requests, seconds < 10) == ([2 * waitlist.PROVIDERS] * 2, True)
