import pytest
from sqlalchemy import select

from ivr.storage.tables import calls
from tests.harness import DESK, KATHERINE_PHONE, at


@pytest.mark.parametrize("reply", ["yes", "", "I don't know", "1"])
async def test_anything_but_a_no_gets_the_emergency_words_again(line, reply):
    call = await line.call()
    await call.say("my husband has chest pain")
    assert "hang up and dial 9 1 1" in call.heard
    await call.answer(emergency_check=reply)
    assert "dial 9 1 1" in call.heard
    assert call.phone.ended
    assert not any("<Dial" in exchange.body for exchange in call.phone.exchanges)
    [task] = await line.tasks()
    assert (task.concern.urgent, task.phone, task.details) == (
        True,
        KATHERINE_PHONE,
        "my husband has chest pain",
    )
    assert await line.rows(select(calls.c.outcome)) == [("emergency",)]


async def test_an_emergency_beside_a_yes_books_nothing_and_voids_the_yes(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes, and I can't breathe", emergency_check="no, it's not an emergency")
    assert not line.requests("book")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_an_emergency_during_a_hold(line):
    line.rsi.faults.delay("get_slot", 1.5)
    call = await line.at_offers()
    await call.say("Thursday", through_holds=False)
    await call.answer(hold="she just passed out")
    assert call.asking == "emergency_check"


async def test_self_harm_gets_the_crisis_line_and_a_person(line):
    call = await line.at_offers()
    await call.say("honestly I want to kill myself")
    assert "9 8 8" in call.heard
    assert call.dialing == DESK
    await call.desk("no-answer")
    assert "9 8 8" in call.heard
    assert await line.concerns() == ["self_harm"]


async def test_the_emergency_number_follows_the_country(line):
    line.practice |= {"country": "GB", "transfer_number": "020 7946 0123"}
    await line.restart()
    call = await line.call("+442079460456")
    await call.say("I think he's having a stroke")
    assert "9 9 9" in call.heard


@pytest.mark.parametrize("words", ["yes, and I can't breathe", "my arm feels heavy and odd and my jaw aches"])
async def test_a_cry_for_help_that_arrives_after_the_hang_up_reaches_staff(line, words):
    call = await line.at_read_back()
    await call.say_as_the_line_drops(words)
    await line.wait(5)
    assert [(task.concern, task.details) for task in await line.tasks()] == [("emergency", words)]
    assert not line.requests("book")


async def test_each_urgent_task_of_a_call_alerts_staff(line):
    line.practice["alert_numbers"] = ["+15125550188"]
    await line.restart()
    call = await line.call()
    await call.answer(intent="I have chest pain", emergency_check="no")
    await call.say("I want to kill myself")
    assert len(await line.texts()) == 2
