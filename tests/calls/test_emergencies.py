import pytest
from sqlalchemy import select

from ivr.storage.tables import calls
from tests.harness import DESK, KATHERINE_PHONE, at


@pytest.mark.parametrize("replies", [["yes"], ["1"], ["", ""], ["I don't know", "yes it is"]])
async def test_a_yes_or_lasting_silence_gets_the_emergency_words_and_a_free_phone(line, replies):
    call = await line.call()
    await call.say("my husband has chest pain")
    assert "hang up and dial 9 1 1" in call.heard
    for reply in replies:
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
@pytest.mark.only_by("gather")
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


@pytest.mark.parametrize(
    "alarm", ["my husband has chest pain", "my arm feels heavy and odd and my jaw aches"]
)
@pytest.mark.parametrize("no", ["what no I just want an appointment", "it can wait, I need an appointment"])
async def test_a_no_in_any_words_goes_on_with_the_advice_and_the_offer_of_a_person(line, alarm, no):
    call = await line.call()
    await call.say(alarm)
    assert "9 1 1" in call.heard
    await call.answer(emergency_check=no)
    assert ("9 1 1" in call.heard, "press 0" in call.heard, call.asking) == (True, True, "name")


@pytest.mark.parametrize(
    "words", ["purple monkey", "who said anything about an emergency", "okay", "yeah right"]
)
async def test_an_answer_that_is_not_understood_never_ends_the_call(line, words):
    call = await line.call()
    await call.answer(intent="I have chest pain", emergency_check=words)
    assert "9 1 1" in call.heard
    await call.answer(emergency_check=words)
    assert ("9 1 1" in call.heard, call.dialing) == (True, DESK)
    assert await line.concerns() == ["emergency"]


@pytest.mark.only_by("gather")
async def test_a_no_that_the_recogniser_doubts_is_asked_again(line):
    call = await line.call()
    await call.say("I have chest pain")
    await call.say("no", confidence=0.2)
    await call.answer(emergency_check="2")
    assert call.asking not in (None, "emergency_check")


async def test_words_that_are_not_understood_at_the_end_reach_a_person_and_not_a_goodbye(line):
    call = await line.call()
    await call.say("what are your hours?")
    await call.answer(anything_else="purple monkey")
    await call.answer(anything_else="purple monkey")
    assert call.dialing == DESK


@pytest.mark.parametrize(
    "signs",
    [
        "mum's cup keeps slipping out of her hand and she's talking all muddled",
        "one corner of his mouth won't go up and I can't make out what he's saying",
    ],
)
async def test_described_signs_get_the_number_before_the_question_and_after_a_no(line, signs):
    call = await line.call()
    await call.say(signs)
    assert "9 1 1" in call.heard
    await call.answer(emergency_check="no")
    assert "9 1 1" in call.heard


@pytest.mark.parametrize("keys", ["", "9"])
@pytest.mark.only_by("gather")
async def test_noise_cannot_cut_off_the_greetings_notice(line, keys):
    call = await line.call()
    if keys:
        await call.say(keys)
    before_listening = call.phone.exchanges[-1].body.partition("<Gather")[0]
    assert "9 1 1" in before_listening
    assert keys or "automated assistant" in before_listening


@pytest.mark.parametrize("words", ["yes emergency my husband he fall down no wake up", "he no answer me"])
async def test_a_no_inside_the_trouble_is_no_denial(line, words):
    call = await line.call()
    await call.answer(intent="my arm feels heavy and odd and my jaw aches", emergency_check=words)
    assert (call.asking, "dial 9 1 1 right now" in call.heard) == ("emergency_check", True)
