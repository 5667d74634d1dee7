import pytest

from speech import decide
from speech.guards.danger import Alarm, Danger
from speech.labels import Intent
from tests.harness import DESK, KATHERINE, ROBERTS, at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text


async def test_a_full_request_reaches_the_read_back_by_the_fifth_question(line):
    call = await line.call()
    request = "A mole check with Dr. Raman at Mueller on March 12th at 3:30"
    await call.answer(intent=request, **KATHERINE, confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


@pytest.mark.parametrize("where", ["intent", "reason"])
@by_voice
async def test_a_description_finds_the_reason(line, where):
    words = "A spot on my back that's changed"
    call = await line.verified(words if where == "intent" else "book an appointment")
    if where == "reason":
        await call.answer(reason=words)
    await call.answer(when="Friday at 10")
    assert "Mole Check" in call.heard


async def test_an_indirect_request_is_understood(line):
    call = await line.as_robert(
        "work just put me on a shift Thursday, so that slot is no good, another day maybe?"
    )
    assert "Let's move" in call.heard or call.asking == "appointment"


@pytest.mark.parametrize("answer", ["the second one", "2", "I want to reschedule"])
@by_voice
async def test_when_unsure_between_two_requests_it_asks_once(line, monkeypatch, answer):
    call = await line.call()
    with monkeypatch.context() as patch:
        patch.setattr(decide.Interpreter, "_requests", lambda *_: (Intent.CANCEL, Intent.RESCHEDULE))
        await call.answer(intent="about Thursday")
    assert call.heard == "Would you like to cancel an appointment or move an appointment?"
    await call.answer(intent=answer)
    assert call.asking == "name"


async def test_two_requests_are_taken_one_at_a_time(line):
    call = await line.as_robert("I need to cancel my Thursday appointment and update my phone number")
    await call.answer(confirm_cancel="yes", phone="512 555 0188", confirm_update="yes")
    assert [write.operation for write in line.rsi.writes] == ["cancel", "update_patient"]
    assert line.starts(*ROBERTS) == [at(10, 11)]


@by_voice
async def test_a_second_request_in_the_middle_waits_its_turn(line):
    call = await line.at_offers()
    await call.answer(slot="oh I also need a refill")
    await call.answer(slot="Thursday", confirm_booking="yes", confirm_text="no")
    assert (line.starts(), call.dialing) == ([at(12, 15, 30)], DESK)


@by_voice
async def test_an_indirect_emergency_is_caught(line):
    call = await line.at_offers()
    await call.say("sorry, my wife's gone all grey and sweaty and she's clutching at her left arm")
    assert call.asking == "emergency_check"


async def test_a_past_or_denied_symptom_raises_no_alarm(line):
    call = await line.verified("I had a heart attack in 2015, no chest pain now, I just want a mole check")
    assert call.asking == "when"


async def at_doubtful_check(line, monkeypatch, danger=Danger.EMERGENCY):
    call = await line.at_offers()
    with monkeypatch.context() as patch:
        patch.setattr(decide.Interpreter, "_alarm", lambda *_: Alarm(danger, sure=False))
        await call.answer(slot="Thursday")
    assert ("9 1 1" in call.heard) is (danger is Danger.EMERGENCY)
    return call


@by_voice
async def test_a_doubtful_alarm_costs_one_question_and_loses_nothing(line, monkeypatch):
    call = await at_doubtful_check(line, monkeypatch)
    await call.answer(emergency_check="no", confirm_booking="yes", confirm_text="no", anything_else="no")
    await line.wait(5)
    assert (line.starts(), await line.tasks()) == ([at(12, 15, 30)], [])


@pytest.mark.parametrize(("danger", "words"), [(Danger.EMERGENCY, "9 1 1"), (Danger.SELF_HARM, "9 8 8")])
@pytest.mark.parametrize("answer", ["yes", "", "I'm not sure"])
@by_voice
async def test_a_doubtful_alarm_that_is_not_denied_is_taken_seriously(
    line, monkeypatch, danger, words, answer
):
    call = await at_doubtful_check(line, monkeypatch, danger)
    await call.answer(emergency_check=answer)
    assert words in call.heard
    await call.hang_up()
    await line.wait(5)
    assert await line.concerns() == [danger]


@by_voice
async def test_hanging_up_at_a_doubtful_check_tells_staff(line, monkeypatch):
    await (await at_doubtful_check(line, monkeypatch)).hang_up()
    await line.wait(5)
    assert await line.concerns() == ["emergency"]


@pytest.mark.parametrize(("answer", "next_key"), [("yes", "name"), ("no", None), ("front desk", None)])
@by_voice
async def test_what_cannot_wait_is_offered_the_desk_before_a_slot(line, answer, next_key):
    call = await line.call()
    await call.answer(
        intent="I need an appointment for my acne and it really can't wait", confirm_routine=answer
    )
    assert (call.asking, call.dialing) == (next_key, None if next_key else DESK)


@by_voice
async def test_overlong_speech_is_cut(line):
    call = await line.call()
    await call.answer(intent="book an appointment " + "and so on " * 3000)
    assert call.asking is not None
    assert call.phone.exchanges[-1].seconds < 2
