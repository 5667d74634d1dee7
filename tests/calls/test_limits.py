"""What one caller or number can use up, and webhooks that come again or out of turn."""

from random import Random

import pytest
from sqlalchemy import select

from ivr.dialogue.turn import MOST_ANSWERS
from ivr.sandbox.twilio.webhook import send
from ivr.sandbox.world import AUTH_TOKEN, LINE_NUMBER, PUBLIC_URL
from ivr.storage.tables import calls, numbers
from speech.decide import Interpreter
from speech.guards.danger import Alarm, Danger
from tests.harness import DESK, KATHERINE_PHONE, MOLE_CHECK, NEW_PATIENT, STRANGER, at


async def limit(line, **limits):
    line.practice["limits"] = limits
    await line.restart()


async def post_text(line, sid, body, path="/sms"):
    form = {"MessageSid": sid, "From": STRANGER, "To": LINE_NUMBER, "Body": body}
    return await send(line.http, AUTH_TOKEN, "POST", PUBLIC_URL + path, form)


async def test_a_number_that_calls_too_often_hears_the_emergency_number_and_reaches_staff(line):
    await limit(line, calls_a_day=2)
    for _ in range(2):
        assert (await line.call(STRANGER)).asking == "intent"
    call = await line.call(STRANGER)
    assert ("9 1 1" in call.heard, call.dialing) == (True, DESK)
    await call.desk("no-answer")
    await call.answer(message="please ring me", name="Dana Reyes", confirm_caller_id="yes")
    assert (call.phone.ended, await line.concerns()) == (True, ["message"])
    assert (await line.call(KATHERINE_PHONE)).asking == "intent"
    line.clock.advance(hours=25)
    assert (await line.call(STRANGER)).asking == "intent"


async def test_withheld_numbers_do_not_use_up_each_others_calls(line):
    await limit(line, calls_a_day=1)
    assert [(await line.call("anonymous")).asking for _ in range(3)] == ["intent"] * 3


async def test_a_call_that_runs_out_of_minutes_goes_to_a_person(line):
    await limit(line, minutes_a_call=5)
    call = await line.at_offers()
    line.clock.advance(minutes=6)
    await call.answer(slot="later")
    assert call.dialing == DESK


@pytest.mark.parametrize("check", [{}, {"emergency_check": "yes"}], ids=["sure", "doubtful"])
async def test_an_emergency_in_the_last_minute_is_still_heard(line, monkeypatch, check):
    await limit(line, minutes_a_call=5)
    call = await line.at_offers()
    line.clock.advance(minutes=6)
    with monkeypatch.context() as patch:
        patch.setattr(Interpreter, "_alarm", lambda *_: Alarm(Danger.EMERGENCY, sure=not check))
        await call.answer(slot="I can't breathe")
    await call.answer(**check)
    assert "9 1 1" in call.heard
    assert await line.concerns() == ["emergency"]


async def test_a_yes_in_the_last_minute_is_booked_and_the_caller_told(line):
    await limit(line, minutes_a_call=1)
    call = await line.at_read_back()
    line.clock.advance(minutes=1, seconds=1)
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]
    assert "booked for Thursday" in call.heard
    await call.say("no")
    assert call.dialing == DESK


async def test_a_call_that_runs_out_of_turns_goes_to_a_person(line):
    call = await line.call()
    for _ in range(MOST_ANSWERS - 1):
        await call.answer(**{call.asking: "what is your fax number"})
    assert call.dialing is None
    await call.say("what is your fax number")
    assert call.dialing == DESK


async def test_a_number_gets_only_so_many_texts_a_day(line):
    await limit(line, texts_a_day=1)
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes", confirm_text="yes", anything_else="no")
    await line.settle()
    call = await line.verified(f"{MOLE_CHECK} on March 20th at 10")
    while call.asking != "anything_else":
        await call.say("yes")
    assert (len(line.starts()), len(await line.texts())) == (2, 1)


async def test_going_on_by_text_counts_among_a_numbers_texts(line):
    await limit(line, texts_a_day=1)
    await (await line.call()).answer(intent="can we do this by text?", confirm_caller_id="yes")
    await line.settle()
    again = await (await line.call()).answer(intent="can we do this by text?")
    assert (again.asking, len(await line.texts())) == ("phone", 1)


@pytest.mark.parametrize(("countries", "texts"), [([], 0), (["GB"], 1)])
async def test_only_the_listed_countries_are_texted(line, countries, texts):
    await limit(line, text_countries=countries)
    call = await line.call("+447400123456")
    await call.answer(**dict(list(NEW_PATIENT.items())[:5]), email="gobbledygook")
    if call.asking == "confirm_email_by_text":
        await call.say("yes")
    assert len(await line.texts()) == texts
    assert call.asking == ("hold" if texts else "phone")


@pytest.mark.parametrize("ended", [False, True], ids=["during the call", "after it"])
async def test_a_calls_webhooks_replayed_in_any_order_change_nothing(line, ended):
    call = await line.at_offers()
    await call.answer(slot="Wednesday", confirm_booking="no")
    await call.answer(**{call.asking: "March 12th at 3:30"})
    await call.answer(confirm_booking="yes", confirm_text="yes")
    if ended:
        await call.hang_up()
    await line.wait(5)

    async def state():
        return line.starts(), await line.texts(), await line.tasks(), await line.rows(select(calls))

    before = await state()
    for old in Random(1).sample(call.phone.exchanges, len(call.phone.exchanges)):
        assert not (await send(line.http, AUTH_TOKEN, "POST", old.url, old.form)).failed
    await line.wait(5)
    assert await state() == before


async def test_a_yes_for_a_turn_that_has_not_come_books_nothing(line):
    call = await line.at_read_back()
    form = call.phone.exchanges[-1].form | {"SpeechResult": "yes"}
    await send(line.http, AUTH_TOKEN, "POST", f"{PUBLIC_URL}/voice/answer?ask=confirm_booking&turn=99", form)
    assert (line.requests("book"), call.asking) == ([], "confirm_booking")


@pytest.mark.parametrize(("first", "last", "opted_out"), [("STOP", "START", 0), ("START", "STOP", 1)])
async def test_a_replayed_keyword_does_not_undo_a_later_one(line, first, last, opted_out):
    for sid, body in (("SM1", first), ("SM2", last), ("SM1", first)):
        await post_text(line, sid, body)
    assert len(await line.rows(select(numbers))) == opted_out


async def test_a_replayed_text_does_not_replace_a_later_one_or_reach_staff(line):
    call = await line.call(STRANGER)
    await call.answer(**dict(list(NEW_PATIENT.items())[:5]), email="gobbledygook")
    await call.answer(confirm_email_by_text="yes", hold="")
    for sid, body in (("SM1", "ann@example.com"), ("SM2", "bo@example.com"), ("SM1", "ann@example.com")):
        await post_text(line, sid, body)
    await call.answer(hold="")
    assert "B, O" in call.heard
    await call.hang_up()
    await post_text(line, "SM2", "bo@example.com")
    assert await line.tasks() == []


async def test_a_text_that_twilio_takes_to_the_fallback_too_reaches_staff_once(line):
    await post_text(line, "SM1", "please ring me about my cream", "/sms/fallback")
    assert await line.concerns() == ["message"]
    await post_text(line, "SM1", "please ring me about my cream")
    assert (await line.concerns(), len(await line.texts())) == (["message"], 1)


@pytest.mark.parametrize("body", ["bo@example.com", "bo at example dot com", "noreply@example.com"])
async def test_an_email_address_that_comes_late_is_no_opt_out(line, body):
    await post_text(line, "SM1", body)
    assert (await line.concerns(), await line.rows(select(numbers))) == (["message"], [])
