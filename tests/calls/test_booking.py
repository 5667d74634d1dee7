import re
from datetime import date

import pytest
from sqlalchemy import select

from ivr.sandbox.rsi import Fault, SlotLabels
from ivr.storage.tables import calls
from tests.harness import DESK, KATHERINE, MOLE_CHECK, at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text


@by_voice
async def test_a_caller_who_says_everything_at_once(line):
    call = await line.call()
    await call.answer(
        intent="Hello, could Dr. Raman look at a mole for me? Some time next week, after 3.",
        name="Kathryn Witfeld.",
        dob="Eleven four fifty-eight.",
        slot="Tuesday. Sorry, no, Thursday.",
        confirm_booking="Yes please.",
        confirm_text="No need.",
        anything_else="No, that's all.",
    )
    assert [text for speaker, text in call.phone.transcript if speaker == "line"] == [
        "Thanks for calling Ear & Skin Partners. I'm an automated assistant.",
        "In an emergency, hang up and dial 9 1 1.",
        "Para español, oprima 9.",
        "How can I help?",
        "What's the patient's first and last name?",
        "And the date of birth?",
        "Thanks, Katherine.",
        "Priya Raman has Tuesday, March 10th at 3:30, Wednesday at 4, or Thursday at 3:30. Which suits you?",
        "That's your Mole Check appointment with Priya Raman at Mueller Office, "
        "on Thursday, March 12th at 3:30 in the afternoon.",
        "Shall I book it?",
        "You're booked for Thursday, March 12th at 3:30.",
        "Shall I text you the details and a reminder?",
        "Anything else?",
        "Take care. Goodbye.",
    ]
    [visit] = line.visits()
    booked = (
        visit.start,
        visit.provider.name,
        visit.location.name,
        visit.procedure.name,
        visit.visit_type.name,
    )
    assert booked == (at(12, 15, 30), "Priya Raman", "Mueller Office", "Mole Check", "Established Patient")
    assert await line.rows(select(calls.c.outcome, calls.c.ended_at.is_not(None))) == [("booked", True)]


async def test_one_fact_an_answer_takes_seven_questions_and_at_most_120_words(line):
    call = await line.verified("I'd like to make an appointment")
    await call.answer(
        reason="acne",
        when="next week",
        slot="the second one",
        confirm_booking="yes",
        confirm_text="yes",
        anything_else="no",
    )
    assert len(line.visits()) == 1
    assert len(call.everything_heard.split()) <= 120, call


@by_voice
async def test_by_keypad_alone(line):
    call = await line.call("anonymous")
    await call.answer(
        intent="1",
        name="528437463#",
        last_name="944834353#",
        dob="11041958",
        phone="5125550143#",
        reason="9",
    )
    reason = re.search(r"For ([^,]+), press 2", call.heard)[1]
    await call.answer(reason="2", when="2", slot="8", location="1", provider="2")
    await call.answer(slot="9")
    await call.answer(slot="3", confirm_booking="1", confirm_text="2", anything_else="2")
    [visit] = line.visits()
    assert (visit.procedure.name, visit.location.name, visit.provider.name) == (
        reason,
        "Downtown Clinic",
        "Marcus Smith",
    )
    assert visit.start.isocalendar().week == date(2026, 3, 9).isocalendar().week


async def test_hanging_up_at_the_read_back_books_nothing(line):
    call = await line.at_read_back()
    await call.hang_up()
    await line.settle()
    assert not line.requests("book")
    assert await line.rows(select(calls.c.outcome, calls.c.last_question)) == [
        ("abandoned", "confirm_booking")
    ]


@by_voice
async def test_two_smiths_get_one_clarifying_question(line):
    call = await line.verified("I need to see Dr. Smith about a rash")
    assert call.asking == "provider"
    assert "Jane Smith or Marcus Smith" in call.heard
    await call.answer(provider="Jane", when="first available", slot="the first", confirm_booking="yes")
    assert line.visits()[0].provider.name == "Jane Smith"


async def test_an_alias_is_said_as_given(line):
    call = await line.verified("ear wax with doctor Bob, first available")
    await call.answer(slot="the first one")
    assert "with Dr. Bob at" in call.heard


async def test_anyone_anywhere_searches_every_calendar(line):
    call = await line.verified("book a mole check")
    await call.answer(when="as soon as possible")
    assert len({(r.query["providerId"], r.query["locationId"]) for r in line.requests("search_slots")}) == 5
    await call.answer(slot="whichever", confirm_booking="yes")
    assert line.starts()[0].date() == date(2026, 3, 3)


async def test_a_provider_who_does_not_work_there(line):
    call = await line.verified(f"{MOLE_CHECK} downtown")
    assert "doesn't see patients at Downtown Clinic" in call.heard
    await call.answer(when="Friday at 10", confirm_booking="no, it has to be downtown")
    assert "Smith at Downtown Clinic" in call.heard


async def test_no_search_is_longer_than_fourteen_days(line):
    line.rsi.close_calendar(date(2026, 3, 3), date(2026, 4, 20))
    call = await line.verified(f"{MOLE_CHECK}, any time in April")
    assert "April 21st" in call.heard
    spans = [
        date.fromisoformat(r.query["to"]) - date.fromisoformat(r.query["from"])
        for r in line.requests("search_slots")
    ]
    assert max(spans).days == 13


async def test_a_full_week_widens_and_says_so(line):
    call = await line.verified(f"{MOLE_CHECK} the week of March 30th")
    assert "nothing open then" in call.heard
    await call.answer(slot="the last one", confirm_booking="yes")
    assert not date(2026, 3, 30) <= line.starts()[0].date() <= date(2026, 4, 3)


@by_voice
async def test_an_empty_calendar_goes_to_the_desk(line):
    line.rsi.close_calendar(date(2026, 3, 3), date(2026, 12, 31))
    call = await line.verified(f"{MOLE_CHECK} tomorrow")
    assert "looked at everyone" in call.heard
    await call.answer(confirm_waitlist="no", confirm_video="no", confirm_transfer="yes")
    assert call.dialing == DESK


@pytest.mark.parametrize(
    ("words", "fits"),
    [
        ("later", lambda start: start > at(12, 15, 30)),
        ("anything earlier?", lambda start: start < at(10, 15, 30)),
        ("another day", lambda start: start.day not in (10, 11, 12)),
        ("none of those", lambda start: start not in (at(10, 15, 30), at(11, 16), at(12, 15, 30))),
        ("what about Friday morning?", lambda start: start.day == 13 and start.hour < 12),
        ("anything in the morning?", lambda start: 9 <= start.day <= 13 and start.hour < 12),
    ],
)
async def test_steering_the_offers(line, words, fits):
    call = await line.at_offers()
    await call.answer(slot=words)
    await call.answer(slot="the first one", confirm_booking="yes")
    assert fits(line.starts()[0]), call


async def test_a_time_that_two_offers_share_is_narrowed(line):
    call = await line.at_offers()
    await call.answer(slot="3:30")
    assert "Wednesday" not in call.heard
    await call.answer(slot="the second", confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_an_exact_time_that_is_not_open_gets_the_closest(line):
    call = await line.verified(f"{MOLE_CHECK} on March 12th at 4:30")
    assert call.asking == "slot"
    assert "4:30 isn't open" in call.heard
    assert "3:30" in call.heard


@pytest.mark.parametrize(
    "answer", ["no, Wednesday at 4", "yes but make it Wednesday at 4", "yes, Wednesday at 4"]
)
async def test_a_correction_at_the_read_back_needs_a_new_yes(line, answer):
    call = await line.at_read_back()
    await call.answer(confirm_booking=answer)
    assert not line.requests("book")
    assert "Wednesday, March 11th at 4" in call.heard
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_a_yes_that_repeats_the_details_is_a_yes(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="Yes, Thursday at 3:30 is perfect.")
    assert line.starts() == [at(12, 15, 30)]


async def test_a_yes_to_several_offers_is_asked_which_with_no_apology(line):
    call = await line.at_offers()
    await call.answer(slot="yes please")
    assert "Sorry" not in call.heard
    await call.answer(slot="Thursday", confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_a_plain_no_offers_other_times(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="no")
    assert call.asking == "slot"
    assert "3:30" not in call.heard
    assert not line.requests("book")


@pytest.mark.parametrize(("confidence", "books"), [(0.3, False), (0, True), (None, True), (0.5, True)])
@pytest.mark.only_by("gather")
async def test_a_doubtful_yes_is_not_consent(line, confidence, books):
    call = await line.at_read_back()
    await call.say("yes", confidence=confidence)
    assert bool(line.visits()) is books


@pytest.mark.parametrize("taken", ["before the read-back", "after the read-back"])
async def test_a_slot_taken_meanwhile_needs_a_new_yes(line, taken):
    call = await line.at_offers()
    if taken == "before the read-back":
        line.rsi.take_slot("Priya Raman", at(12, 15, 30))
    await call.answer(slot="Thursday")
    if taken == "after the read-back":
        line.rsi.take_slot("Priya Raman", at(12, 15, 30))
        await call.answer(confirm_booking="yes")
    assert "just been taken" in call.heard
    assert not line.visits()
    await call.answer(slot="Wednesday", confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_a_daylight_saving_change_keeps_the_wall_time(line):
    line.clock.advance(days=4, hours=14, minutes=30)  # Saturday at 23:30, when it is already Sunday in UTC.
    call = await line.verified(f"{MOLE_CHECK} the day after tomorrow at 10")
    assert "Monday, March 9th at 10 in the morning" in call.heard
    await call.answer(confirm_booking="yes")
    assert line.starts()[0].isoformat() == "2026-03-09T10:00:00-05:00"


async def test_tomorrow_keeps_its_meaning_past_midnight(line):
    line.clock.advance(hours=14, minutes=59)
    call = await line.call()
    await call.answer(intent=f"{MOLE_CHECK} tomorrow at 10")
    line.clock.advance(minutes=2)
    await call.answer(**KATHERINE, confirm_booking="yes")
    assert line.starts() == [at(4, 10)]


@pytest.mark.parametrize("labels", [SlotLabels.ABSENT, SlotLabels.DIFFERENT])
@by_voice
async def test_the_read_back_gives_the_reason_that_was_searched(line, labels):
    line.rsi.slot_labels = labels
    assert "Mole Check" in (await line.at_read_back()).heard


@pytest.mark.parametrize(("answer", "visits"), [("yes, both", 2), ("no", 1)])
async def test_an_existing_visit_with_the_provider_is_mentioned(line, answer, visits):
    line.rsi.add_appointment(line.rsi.patient("Katherine", "Whitfield"), "Priya Raman", at(20, 10))
    call = await line.at_read_back()
    assert "March 20th" in call.heard
    await call.answer(confirm_keep_both=answer)
    if call.asking == "confirm_booking":
        await call.answer(confirm_booking="yes")
    assert len(line.visits()) == visits


@by_voice
async def test_a_token_that_cannot_book_offers_no_booking(line):
    line.rsi.scopes.remove("appointments:book")
    await line.restart()
    call = await line.call()
    await call.say("")
    assert "book" not in call.heard
    await call.answer(intent="I'd like to book an appointment")
    assert call.dialing == DESK


@by_voice
async def test_an_outage_is_admitted_and_goes_to_the_desk(line):
    line.rsi.faults.add("search_slots", Fault.UPSTREAM_UNAVAILABLE, times=None)
    call = await line.at_offers()
    assert "isn't responding" in call.heard
    assert call.dialing == DESK


@pytest.mark.parametrize(
    "words",
    [
        "okay, why that office?",
        "sure, is that with a woman?",
        "yes if my son can drive me",
        "yes, with Dr. Patel",
        "Right, I've got my diary now. Yes, 3:30 is good, I can get a lift.",
    ],
)
async def test_a_yes_with_a_doubt_a_condition_or_much_else_is_asked_again(line, words):
    call = await line.at_read_back()
    await call.answer(confirm_booking=words)
    assert not line.requests("book")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_okay_after_hold_on_only_means_i_am_back(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="hang on")
    await call.answer(confirm_booking="okay")
    assert "March 12th" in call.heard
    assert not line.requests("book")


async def test_a_goodbye_at_the_read_back_is_told_that_nothing_is_booked(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="thanks, bye")
    assert "haven't booked" in call.heard


async def test_a_yes_with_a_second_request_books_the_first(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes, and I need an appointment for my husband too", confirm_text="no")
    assert line.starts() == [at(12, 15, 30)]
    assert call.asking == "name"


async def test_another_day_at_the_same_time(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="no, Tuesday, same time")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(10, 15, 30)]


async def test_a_provider_with_no_openings_widens_to_the_others(line):
    call = await line.verified("a mole check with Dr. Bob next week")
    assert "Dr. Bob has no openings" in call.heard
    assert call.asking in ("location", "slot")


async def test_a_bare_no_to_the_offers_brings_others(line):
    call = await line.at_offers()
    await call.answer(slot="no thanks")
    assert "didn't catch" not in call.heard
    await call.answer(slot="the first one", confirm_booking="yes")
    assert line.starts()[0] not in (at(10, 15, 30), at(11, 16), at(12, 15, 30))


async def test_a_day_ruled_out_at_the_offers_is_not_offered_again(line):
    call = await line.at_offers()
    await call.answer(slot="I can't make Tuesday")
    await call.answer(slot="Thursday", confirm_booking="no")
    assert "Tuesday" not in call.heard
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_slips_are_put_right_at_each_question(line):
    call = await line.call()
    await call.answer(
        intent=f"{MOLE_CHECK} next week after 3",
        name="Robert O'Neill, what am I saying, Katherine Whitfield",
        dob="November 5th, hang on, 4th, 1958",
        slot="Tuesday, I tell a lie, Thursday",
        confirm_booking="yes, hang on, make that Wednesday",
    )
    assert line.starts() == []
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


@pytest.mark.parametrize("words", ["what time was that again?", "sorry, who is that with", "when is it"])
async def test_a_new_booking_is_said_again_on_request(line, words):
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes")
    for question, answer in (("confirm_text", "no"), ("anything_else", "that's the lot")):
        await call.answer(**{question: words})
        assert "March 12th at 3:30 in the afternoon with Priya Raman" in call.heard
        await call.answer(**{question: answer})
    assert call.phone.ended
    assert line.starts() == [at(12, 15, 30)]


async def test_a_booking_that_has_since_been_cancelled_is_not_said_again(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes", confirm_text="no", anything_else="cancel my appointment")
    await call.answer(confirm_cancel="yes", anything_else="who is that with")
    assert "has an appointment" not in call.heard
    assert line.starts() == []
