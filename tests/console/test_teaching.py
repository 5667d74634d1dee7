from tests.desk import words_of
from tests.harness import KATHERINE

ODD_REASON = "the zapper thing"
ODD_QUESTION = "is there a lift to the second floor?"


async def at_reason(line):
    call = await line.verified("I'd like an appointment")
    assert call.asking == "reason"
    return call


async def test_words_that_were_missed_are_taught_to_mean_a_reason(line, desk):
    for _ in range(2):
        call = await at_reason(line)
        await call.say(ODD_REASON)
        assert call.asking == "reason"
    assert f"{ODD_REASON} 2 times" in await desk.read("/missed")
    page = await desk.submit("/missed", words=ODD_REASON, means="reasons:Mole Check")
    assert "Nothing is left to teach" in words_of(page)
    assert (await (await at_reason(line)).answer(reason=ODD_REASON)).asking == "reason"
    await desk.publish()
    call = await line.verified(f"{ODD_REASON}")
    await call.say("Dr. Raman on March 12th at 3:30")
    assert (call.asking, "Mole Check" in call.heard) == ("confirm_booking", True)


async def test_a_question_is_taught_its_answer(line, desk):
    await (await line.call()).say(ODD_QUESTION)
    assert ODD_QUESTION in await desk.read("/missed")
    lesson = {"words": ODD_QUESTION, "subject": "elevator", "new_answer": "1"}
    assert "Give both the answer" in words_of(await desk.submit("/missed", **lesson))
    await desk.submit("/missed", **lesson, answer="It is by the front door.")
    await desk.publish()
    for call in (await line.call(), await at_reason(line)):
        await call.say(f"um {ODD_QUESTION}")
        assert "It is by the front door." in call.heard
    assert call.asking == "reason"


async def test_no_lesson_hides_an_emergency_or_makes_a_yes(line, desk):
    for words in ("I can't breathe", "go on then maybe"):
        await desk.submit("/missed", words=words, means="reasons:Mole Check")
    await desk.publish()
    await (await at_reason(line)).say("I can't breathe")
    await (await line.at_read_back()).say("go on then maybe")
    assert (await line.concerns(), line.starts()) == (["emergency"], [])


async def test_a_patients_details_are_counted_and_not_shown(line, desk):
    call = await line.call()
    await call.answer(intent="book an appointment", name=KATHERINE["name"], dob="the year of the flood")
    page = await desk.read("/missed")
    assert ("Birth date Patients' details" in page, "flood" in page) == (True, False)
