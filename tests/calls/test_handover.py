import pytest
from sqlalchemy import select

from ivr.runtime.saved import SavedCall
from ivr.sandbox.rsi import Fault
from ivr.storage.calls import CallStore
from ivr.storage.tables import calls
from tests.harness import DESK, KATHERINE_PHONE, STRANGER
from tests.video import at_code, code

ON_CALL, BILLING = "+15125550190", "+15125550191"
WORDS = "My rash is getting no better, can somebody let me speak to a nurse about it"
MESSAGE = {"message": WORDS, "name": "Ann Lee", "confirm_caller_id": "yes"}


async def configure(line, **keys):
    line.practice |= {"hours": ["Mon-Fri 8-12, 1-5"], **keys}
    await line.restart()


async def ringing(line, **options):
    call = await line.call(**options)
    await call.say("I need my test results")
    return call


@pytest.mark.parametrize("reports_bridging", [True, False])
async def test_staff_hear_a_private_briefing_and_accept(line, reports_bridging):
    call = await line.at_read_back()
    call.phone.reports_bridging = reports_bridging
    await call.answer(confirm_booking="yes", confirm_text="no", anything_else="I need a refill of my cream")
    assert await call.staff_press("1") == (
        "A call from the phone line. Verified as Katherine Whitfield, born November 4th, 1958. "
        "They said: I need a refill of my cream. So far: booked an appointment. Press 1 to take the call."
    )
    assert (call.phone.ended, "Verified" in call.everything_heard) == (True, False)
    await line.wait(5)
    assert (await line.rows(select(calls.c.outcome)), await line.tasks()) == ([("transferred",)], [])


async def test_the_briefing_says_when_the_caller_is_not_verified(line):
    call = await line.call()
    await call.answer(intent="cancel my appointment", name="Tom Baker", dob="0")
    assert "Not verified. They gave the name Tom Baker. They wanted to cancel" in await call.staff_press("1")


@pytest.mark.parametrize("reports_bridging", [True, False])
@pytest.mark.parametrize(
    "outcome", ["busy", "no-answer", "failed", "declined", "voicemail", "forwarded back"]
)
async def test_a_transfer_that_nobody_takes_becomes_a_message(line, outcome, reports_bridging):
    call = await ringing(line)
    call.phone.reports_bridging = reports_bridging
    if outcome == "forwarded back":
        await call.phone.forward_back()
    elif outcome in ("declined", "voicemail"):
        await call.staff_press("2" if outcome == "declined" else "")
    else:
        await call.desk(outcome)
    await call.answer(**MESSAGE, anything_else="no")
    await line.wait(5)
    [task] = await line.tasks()
    assert (task.details, task.name, task.phone, task.topic, task.cut_off) == (
        WORDS,
        "Ann Lee",
        KATHERINE_PHONE,
        "results",
        False,
    )
    assert await line.rows(select(calls.c.outcome)) == [("message",)]


async def test_a_desk_that_did_not_answer_is_not_rung_again(line):
    call = await ringing(line)
    await call.desk("busy")
    await call.answer(message="0")
    await call.answer(**MESSAGE, anything_else="let me talk to a person")
    assert call.asking == "message"


async def test_a_desk_that_forwarded_the_call_here_is_not_rung(line):
    assert (await ringing(line, forwarded_from=DESK)).asking == "message"


async def test_a_phone_system_that_forwards_under_its_own_number_is_noticed(line):
    await ringing(line)
    assert (await line.call(DESK)).phone.was_dropped
    line.clock.advance(minutes=1)
    assert (await line.call(DESK)).asking == "intent"


async def test_a_withheld_caller_is_asked_where_to_call_back(line):
    call = await ringing(line, caller="anonymous")
    await call.desk("busy")
    await call.answer(message=WORDS, name="Ann Lee", phone="512 555 0177")
    assert (await line.tasks())[0].phone == STRANGER


@pytest.mark.parametrize("said", [{}, {"message": WORDS}])
async def test_a_message_cut_off_by_a_hang_up_is_kept(line, said):
    call = await ringing(line)
    await call.desk("busy")
    await (await call.answer(**said)).hang_up()
    await line.wait(5)
    [task] = await line.tasks()
    assert (task.details, task.first_words, task.cut_off) == (
        said.get("message", ""),
        "I need my test results",
        True,
    )


@pytest.mark.only_by("gather")
async def test_words_that_arrive_after_the_hang_up_join_the_message(line):
    call = await ringing(line)
    await call.desk("busy")
    gather = call.phone.gather
    await call.hang_up()
    await line.wait(5)
    call.phone.gather, call.phone.ended = gather, False
    await call.say(WORDS)
    await line.wait(5)
    assert [task.details for task in await line.tasks()] == [WORDS]


async def test_a_caller_who_is_never_understood_still_reaches_the_inbox(line):
    call = await line.call()
    while not call.phone.ended:
        await (call.desk("no-answer") if call.dialing else call.say(""))
    assert [(task.concern, task.phone) for task in await line.tasks()] == [("message", KATHERINE_PHONE)]


@pytest.mark.parametrize(("words", "number"), [("I have a question about my bill", BILLING), ("0", DESK)])
async def test_topics_are_routed(line, words, number):
    await configure(line, routes={"Billing": "(512) 555-0191"})
    call = await line.call()
    await call.say(words)
    assert call.dialing == number


async def test_listed_callers_skip_the_line(line):
    await configure(line, direct_callers=[STRANGER])
    call = await line.call(STRANGER)
    assert (call.dialing, "automated" in call.heard) == (DESK, False)


@pytest.mark.parametrize(
    ("hours", "holidays", "opens"),
    [
        (3.5, [], "today at 1 in the afternoon"),
        (10, [], "tomorrow at 8 in the morning"),
        (24 * 4, [], "Monday at 8 in the morning"),
        (0, ["2026-03-03", "2026-03-04"], "Thursday at 8 in the morning"),
    ],
    ids=["lunch", "evening", "weekend", "holiday"],
)
async def test_an_empty_desk_is_never_rung(line, hours, holidays, opens):
    await configure(line, holidays=holidays)
    line.clock.advance(hours=hours)
    call = await ringing(line)
    assert f"closed until {opens}" in call.heard
    await call.answer(confirm_message="yes", **MESSAGE)
    assert f"call you back after we open, {opens}" in call.heard
    assert not any("<Dial" in exchange.body for exchange in call.phone.exchanges)
    assert await line.concerns() == ["message"]


@pytest.mark.parametrize(
    ("choice", "asking", "dialing"),
    [
        ("on call", None, ON_CALL),
        ("3", None, ON_CALL),
        ("a video visit", "confirm_video", None),
        ("6", "confirm_video", None),
        ("I'll just book an appointment", "name", None),
        ("no", "anything_else", None),
    ],
)
async def test_what_is_on_offer_after_hours(line, choice, asking, dialing):
    await configure(line, on_call_number=ON_CALL)
    line.clock.advance(hours=12)
    call = await (await ringing(line)).answer(confirm_message=choice)
    assert (call.asking, call.dialing) == (asking, dialing)


@pytest.mark.parametrize("on_call", [{}, {"on_call_number": ON_CALL}])
async def test_self_harm_after_hours_rings_only_someone_who_is_there(line, on_call):
    await configure(line, alert_numbers=[BILLING], **on_call)
    line.clock.advance(hours=12)
    call = await line.call()
    await call.say("I want to kill myself")
    assert (call.dialing, "9 8 8" in call.heard) == (on_call.get("on_call_number"), True)
    assert await line.texts() == [
        ("sms", BILLING, "Ear & Skin Partners: an urgent task is waiting. https://line.sandbox.test/console")
    ]


@pytest.mark.parametrize("answered", [True, False])
async def test_an_rsi_outage_ends_at_the_desk_or_in_the_inbox(line, answered):
    line.rsi.faults.add("search_slots", Fault.UPSTREAM_UNAVAILABLE, times=None)
    call = await line.at_offers()
    assert "wanted to book an appointment" in await call.staff_press("1" if answered else "")
    if not answered:
        await call.answer(message="any afternoon next week", confirm_caller_id="yes")
    tasks = [(task.topic, task.patient, bool(task.trace_id)) for task in await line.tasks()]
    assert tasks == ([] if answered else [("appointments", "Katherine Whitfield, born 1958-11-04", True)])


async def test_codes_are_never_in_a_transcript(line):
    call = await at_code(line)
    digits = code(line)
    await call.answer(code=" ".join(digits[:3]))
    await call.answer(code=digits, hold=f"did you get {digits}?")
    saved = SavedCall.model_validate_json((await CallStore(line.runtime.database).load(call.phone.sid)).state)
    transcript = " ".join(said.text for said in saved.transcript)
    assert ("sore throat" in transcript, transcript.count("(code)")) == (True, 4)
    assert digits[:3] not in transcript.replace(" ", "")


@pytest.mark.parametrize(
    ("message", "answers"),
    [
        ("I have run out", ["tretinoin", "the Walgreens on Lamar"]),
        ("I need more tretinoin sent to the Walgreens on Lamar", []),
    ],
)
async def test_a_message_for_a_refill_has_the_medicine_and_the_pharmacy(line, message, answers):
    call = await (await line.call()).answer(intent="I need a refill")
    await call.desk("no-answer")
    for words in (message, *answers):
        await call.answer(message=words)
    await call.answer(name="Ann Lee", confirm_caller_id="yes")
    [task] = await line.tasks()
    assert (task.topic, task.details.count("tretinoin"), task.details.count("Walgreens")) == ("refills", 1, 1)


async def test_a_route_is_announced_by_its_name(line):
    await configure(line, routes={"billing": BILLING})
    call = await (await line.call()).answer(intent="I have a question about my bill")
    assert (call.dialing, call.heard) == (BILLING, "I'll put you through to billing.")
