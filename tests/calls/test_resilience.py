"""Slow upstreams, repeated webhooks, restarts and crashes."""

import asyncio

import pytest
from sqlalchemy import select, update

from ivr.storage.tables import calls
from tests.harness import DESK, KATHERINE, MOLE_CHECK, at


@pytest.mark.parametrize("how", ["sequential", "overlapping"])
async def test_every_webhook_sent_twice_books_once(line, how):
    call = await line.at_offers(send_twice=how)
    await call.answer(slot="Thursday", confirm_booking="yes", confirm_text="yes", anything_else="no")
    assert line.starts() == [at(12, 15, 30)]
    assert [request.status for request in line.requests("book")] == [428, 201]
    assert len(await line.texts()) == 1
    bodies = [exchange.body for exchange in call.phone.exchanges]
    assert bodies[::2] == bodies[1::2]


async def test_a_restart_between_every_two_turns(line):
    call = await line.call()
    answers = {"intent": f"{MOLE_CHECK} next week after 3", **KATHERINE}
    for key, words in {**answers, "slot": "Thursday", "confirm_booking": "yes"}.items():
        await line.restart()
        await call.answer(**{key: words})
    assert line.starts() == [at(12, 15, 30)]


async def test_slow_slot_detail_gets_a_hold_and_no_webhook_waits_for_it(line):
    line.rsi.faults.delay("get_slot", 6)
    call = await line.at_offers()
    await call.answer(slot="Thursday")
    assert call.heard.startswith("One moment.")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]
    assert len(line.requests("get_slot")) == 1
    assert max(exchange.seconds for exchange in call.phone.exchanges) < 3


async def test_a_correction_during_a_hold_is_heard(line):
    line.rsi.faults.delay("get_slot", 1.5)
    call = await line.at_offers()
    await call.say("Thursday", through_holds=False)
    await call.answer(hold="sorry, I meant Wednesday")
    assert "Wednesday, March 11th" in call.heard


async def test_a_yes_during_a_hold_is_not_consent(line):
    line.rsi.faults.delay("get_slot", 1.2)
    call = await line.at_offers()
    await call.say("Thursday", through_holds=False)
    await asyncio.sleep(0.4)
    await call.answer(hold="yes")
    assert call.asking == "confirm_booking"
    assert not line.requests("book")


@pytest.mark.parametrize("words", ["hello?", "yes", "no wait, Wednesday", "go back"])
async def test_talking_during_a_slow_booking_books_once(line, words):
    line.rsi.faults.delay("book", 0.8)
    call = await line.at_read_back()
    await call.say("yes", through_holds=False)
    await call.answer(hold=words)
    assert "booked for Thursday" in call.heard
    assert line.starts() == [at(12, 15, 30)]


async def test_asking_for_a_person_during_a_booking_hears_the_outcome_first(line):
    line.rsi.faults.delay("book", 0.8)
    call = await line.at_read_back()
    await call.say("yes", through_holds=False)
    await call.answer(hold="0")
    assert "booked for Thursday" in call.heard
    assert call.dialing == DESK


async def test_a_hold_does_not_last_for_ever(line):
    line.rsi.faults.delay("get_slot", 2.5)
    call = await line.at_offers()
    await call.say("Thursday", through_holds=False)
    line.clock.advance(seconds=30)
    await call.answer(hold="")
    assert call.dialing == DESK


@pytest.mark.only_by("gather")
async def test_a_yes_that_arrives_after_the_call_ended_books_nothing(line):
    call = await line.at_read_back()
    await call.say_as_the_line_drops("yes")
    assert not line.requests("book")


async def test_an_unreadable_record_gets_an_apology_and_the_desk(line):
    call = await line.at_offers()
    await line.runtime.database.transact(lambda c: c.execute(update(calls).values(state=b"\x01" + bytes(40))))
    await call.say("Thursday")
    assert "sorry" in call.heard
    assert call.dialing == DESK
    await call.desk("no-answer")
    assert await line.concerns() == ["call_back"]


async def test_a_call_whose_end_was_never_reported_expires(line):
    await line.at_offers()
    line.clock.advance(hours=3)
    await line.runtime.tidy()
    assert await line.rows(select(calls.c.outcome, calls.c.ended_at.is_not(None))) == [("abandoned", True)]
