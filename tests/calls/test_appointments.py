import pytest

from ivr.sandbox.rsi import Fault
from tests.harness import DESK, KATHERINE, ROBERT_PHONE, ROBERTS, at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text

THURSDAY, TUESDAY = at(5, 9), at(10, 11)


async def test_looking_up_gives_standing_visits_in_order_and_no_reason(line):
    call = await line.as_robert("when is my next appointment?")
    assert call.heard == (
        "Thanks, Robert. You have an appointment on Thursday, March 5th at 9 in the morning with Priya Raman "
        "at Mueller Office and on Tuesday, March 10th at 11 in the morning with Dr. Bob at Mueller Office. "
        "Would you like a reminder by text?"
    )
    assert not line.rsi.writes


async def test_a_long_list_with_odd_statuses_comes_three_at_a_time(line):
    katherine = line.rsi.patient("Katherine", "Whitfield")
    for day, status in zip(
        (9, 10, 11, 12, 13), ("booked", None, "waitlisted", "cancelled", "pending"), strict=True
    ):
        line.rsi.add_appointment(katherine, "Priya Raman", at(day, 10), status)
    call = await line.call()
    await call.answer(intent="2", **KATHERINE, confirm_more="1")
    assert [day in call.everything_heard for day in ("9th", "10th", "11th", "12th", "13th")] == [
        True,
        True,
        True,
        False,
        True,
    ]


async def test_with_no_appointments_it_says_so(line):
    call = await line.call()
    await call.answer(intent="cancel my appointment", **KATHERINE)
    assert "don't see any" in call.heard


@pytest.mark.parametrize(
    ("answer", "status"), [("yes", "confirmed"), ("no, I only wanted the time", "booked")]
)
async def test_confirming_reads_it_out_and_then_asks(line, answer, status):
    call = await line.as_robert("I want to confirm my appointment on Thursday")
    assert not line.rsi.writes
    await call.answer(confirm_attendance=answer)
    assert [visit.status for visit in line.visits(*ROBERTS) if visit.start == THURSDAY] == [status]


@pytest.mark.parametrize(
    "which",
    [
        "Tuesday",
        "the one with Dr. Bob",
        "the second one",
        "2",
        "the 11 o'clock",
        "March 10th",
        "the later one",
    ],
)
async def test_cancelling_by_day_provider_or_position(line, which):
    call = await line.as_robert("I need to cancel an appointment")
    await call.answer(appointment=which)
    assert not line.rsi.writes
    await call.answer(confirm_cancel="yes, cancel it")
    assert line.starts(*ROBERTS) == [THURSDAY]


@pytest.mark.parametrize("correction", ["no, the other one", "no, Tuesday", "yes, the one with Dr. Bob"])
async def test_the_wrong_appointment_is_corrected_at_the_read_back(line, correction):
    call = await line.as_robert("cancel my Thursday appointment")
    await call.answer(confirm_cancel=correction)
    await call.answer(confirm_cancel="yes")
    assert line.starts(*ROBERTS) == [THURSDAY]


@pytest.mark.parametrize("answer", ["no", "don't cancel it", "keep it", "2"])
async def test_a_no_cancels_nothing(line, answer):
    call = await line.as_robert("cancel my Thursday appointment")
    await call.answer(confirm_cancel=answer)
    assert call.asking == "anything_else"
    assert not line.rsi.writes


async def test_cancelling_by_keypad_alone(line):
    call = await line.call(ROBERT_PHONE)
    await call.answer(
        intent="4", name="762378#", last_name="663455#", dob="07301944", appointment="1", confirm_cancel="1"
    )
    assert line.starts(*ROBERTS) == [TUESDAY]


@by_voice
async def test_an_appointment_that_the_desk_cancelled_meanwhile(line):
    call = await line.as_robert("cancel my Thursday appointment")
    next(visit for visit in line.visits(*ROBERTS) if visit.start == THURSDAY).status = "cancelled"
    await call.answer(confirm_cancel="yes")
    assert "is cancelled" in call.heard


@pytest.mark.only_by("text")
@pytest.mark.parametrize("change", [{"status": "cancelled"}, {"start": THURSDAY.replace(hour=16)}])
async def test_by_text_a_visit_that_changed_before_the_yes_is_left_to_staff(line, change):
    """The yes may come hours later, when the desk has put another visit in its place."""
    call = await line.as_robert("cancel my Thursday appointment")
    vars(next(visit for visit in line.visits(*ROBERTS) if visit.start == THURSDAY)).update(change)
    await call.answer(confirm_cancel="yes")
    assert "has changed" in call.heard
    assert not line.requests("cancel")
    await call.hang_up()
    assert await line.concerns() == ["call_back"]


async def at_old_visit(line):
    call = await line.as_robert("I need to move my Thursday appointment to Friday at 10")
    return await call.answer(confirm_booking="yes")


async def test_a_move_books_first_and_carries_everything_over(line):
    call = await at_old_visit(line)
    assert line.starts(*ROBERTS) == [THURSDAY, at(6, 10), TUESDAY]
    await call.answer(confirm_cancel="yes", confirm_text="no", anything_else="no")
    [new] = [visit for visit in line.visits(*ROBERTS) if visit.start != TUESDAY]
    assert (new.start, new.provider.name, new.procedure.name) == (at(6, 10), "Priya Raman", "Full Skin Exam")
    assert "Skin Exam" not in call.everything_heard
    await line.wait(5)
    assert not await line.tasks()


async def test_the_day_being_moved_is_not_taken_for_the_day_wanted(line):
    call = await line.as_robert("I have to reschedule, I can't make my appointment on Thursday")
    await call.answer(when="the week after, same time")
    assert "March 12th at 9" in call.heard


async def test_a_cancel_can_become_a_move(line):
    call = await line.as_robert("cancel my Thursday appointment")
    await call.answer(
        confirm_cancel="no, I'd like to reschedule it", when="Friday at 10", confirm_booking="yes"
    )
    await call.answer(confirm_cancel="yes")
    assert line.starts(*ROBERTS) == [at(6, 10), TUESDAY]


async def test_a_move_may_keep_both(line):
    call = await at_old_visit(line)
    await call.answer(confirm_cancel="no", confirm_text="no", anything_else="no")
    await line.wait(5)
    assert (len(line.starts(*ROBERTS)), await line.tasks()) == (3, [])


async def test_a_move_whose_cancel_fails_says_so_and_tells_staff(line):
    line.rsi.faults.add("cancel", Fault.NOT_SUPPORTED, times=None)
    call = await at_old_visit(line)
    await call.answer(confirm_cancel="yes")
    assert "both are booked" in call.heard
    await call.hang_up()
    await line.wait(5)
    assert await line.concerns() == ["half_moved"]


@pytest.mark.parametrize("when", ["during the booking", "before the cancel"])
@by_voice
async def test_hanging_up_in_a_move_is_texted_and_told_to_staff(line, when):
    line.rsi.faults.delay("book", 0.7 if when == "during the booking" else 0)
    call = await line.as_robert("I need to move my Thursday appointment to Friday at 10")
    await call.say("yes", through_holds=False)
    await call.hang_up()
    await line.wait(5)
    [(_, to, body)] = await line.texts()
    assert (to, "still booked" in body) == (ROBERT_PHONE, True)
    assert await line.concerns() == ["half_moved"]


@by_voice
async def test_a_dropped_move_is_finished_on_the_next_call(line):
    await (await at_old_visit(line)).hang_up()
    call = await line.as_robert("I want to reschedule")
    await call.answer(confirm_cancel="yes")
    assert line.starts(*ROBERTS) == [at(6, 10), TUESDAY]


@by_voice
async def test_a_correction_during_a_booking_becomes_a_move(line):
    line.rsi.faults.delay("book", 0.7)
    call = await line.at_read_back()
    await call.say("yes", through_holds=False)
    await call.answer(
        hold="no wait, Wednesday at 4", confirm_text="no", confirm_booking="yes", confirm_cancel="yes"
    )
    assert line.starts() == [at(11, 16)]


@pytest.mark.parametrize(
    ("scope", "key"),
    [
        ("appointments:cancel", "4"),
        ("appointments:cancel", "5"),
        ("appointments:confirm", "3"),
        ("appointments:read", "2"),
    ],
)
@by_voice
async def test_what_the_token_cannot_do_is_not_begun(line, scope, key):
    line.rsi.scopes.remove(scope)
    await line.restart()
    call = await line.call()
    await call.answer(intent=key)
    assert call.dialing == DESK


@pytest.mark.parametrize(
    ("request_", "words", "then"),
    [
        ("confirm my appointment", "the Tuesday one, cancel it", "confirm_cancel"),
        ("confirm Tuesday", "no, cancel it", "confirm_cancel"),
        ("cancel Tuesday", "no, just move it to Friday at 11", "confirm_booking"),
        ("cancel my appointments", "both", "confirm_cancel"),
        ("move my Thursday appointment", "same time the following week", "confirm_booking"),
        ("move my Thursday appointment", "push it back a week", "confirm_booking"),
        ("move my Tuesday appointment", "actually just leave it", "anything_else"),
    ],
)
async def test_it_means_the_appointment_being_talked_about(line, request_, words, then):
    call = await line.as_robert(request_)
    await call.say(words)
    assert (call.asking, line.rsi.writes) == (then, [])
    assert "week" not in words or "Thursday, March 12th at 9" in call.heard


async def test_the_other_one_too_asks_for_the_same_again(line):
    call = await line.as_robert("confirm Tuesday")
    await call.answer(confirm_attendance="yes", anything_else="and the Thursday one too")
    await call.answer(confirm_attendance="yes")
    assert [visit.status for visit in line.visits(*ROBERTS)] == ["confirmed", "confirmed"]


async def test_the_day_that_cannot_be_made_names_the_appointment(line):
    call = await line.as_robert("I can't make it Tuesday, please cancel")
    await call.answer(confirm_cancel="yes I don't need that one")
    assert line.starts(*ROBERTS) == [at(5, 9)]
