import pytest

from tests.harness import DESK, MOLE_CHECK, at


async def at_birth_date(line):
    call = await line.call()
    return await call.answer(intent=MOLE_CHECK, name="Katherine Whitfield")


@pytest.mark.parametrize("failure", ["", "purple monkey"])
async def test_each_failure_changes_the_method_and_waits_longer(line, failure):
    call = await at_birth_date(line)
    prompts, waits = [call.heard], [call.phone.question.timeout]
    for _ in range(2):
        await call.answer(dob=failure)
        prompts.append(call.heard)
        waits.append(call.phone.question.timeout)
    assert len(set(prompts)) == 3
    assert waits == sorted(set(waits))
    assert "Key the date" in call.heard
    await call.answer(dob=failure)
    assert call.dialing == DESK


async def test_silence_and_misses_are_counted_apart(line):
    call = await at_birth_date(line)
    for failure in ("", "purple", "", "monkey"):
        await call.answer(dob=failure)
    await call.answer(dob="11041958")
    assert call.asking == "when"


@pytest.mark.parametrize("words", ["0", "let me talk to a person", "operator"])
async def test_a_person_on_request(line, words):
    call = await at_birth_date(line)
    await call.say(words)
    assert call.dialing == DESK
    await call.desk("completed")
    assert call.phone.ended
    assert not await line.tasks()


@pytest.mark.parametrize("words", ["*", "sorry, say that again?"])
async def test_repeat_says_it_all_again_and_is_no_failure(line, words):
    call = await line.at_offers()
    first = call.heard
    for _ in range(4):
        await call.answer(slot=words)
        assert call.heard == first


async def test_go_back_asks_the_last_question_again(line):
    call = await line.verified("book an appointment")
    await call.answer(reason="acne", when="next week", slot="go back")
    await call.answer(when="go back")
    await call.answer(reason="rash", when="Friday at 10", confirm_booking="yes")
    assert line.visits()[0].procedure.name == "Rash"


async def test_start_over_forgets_the_task_but_not_the_patient(line):
    call = await line.at_offers()
    await call.answer(slot="start over", intent="book an appointment")
    assert call.asking == "reason"
    assert call.everything_heard.count("Thanks for calling") == 1


async def test_a_correction_replaces_the_fact_and_what_hung_on_it(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="no, I want Jane Smith")
    assert "Jane Smith" in call.heard
    assert not line.requests("book")


async def test_a_different_doctor_reopens_the_question(line):
    call = await line.at_offers()
    await call.answer(slot="can I see a different doctor?", provider="Marcus")
    assert "Marcus Smith" in call.heard


async def test_hold_on_waits_quietly(line):
    call = await line.at_offers()
    await call.answer(slot="hang on, let me get my calendar")
    assert call.heard == "Take your time."
    assert call.phone.question.timeout >= 20
    await call.answer(slot="okay, Wednesday", confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_slower_lasts_for_the_call(line):
    call = await line.at_offers()
    await call.answer(slot="please speak more slowly")
    await call.answer(slot="Thursday")
    assert call.is_spoken_to_slowly


async def test_never_mind_drops_the_task(line):
    call = await line.at_offers()
    await call.answer(slot="oh, never mind")
    assert call.asking == "anything_else"


async def test_a_caller_who_never_gets_anywhere_reaches_a_person(line):
    call = await line.call()
    for _ in range(200):
        if call.asking:
            await call.say("*")
    assert call.dialing == DESK


async def test_a_detail_given_at_the_wrong_question_is_no_failure(line):
    call = await line.verified("book an appointment")
    for detail in ("Friday at 10", "with Dr. Raman", "at Mueller"):
        await call.answer(reason=detail)
        assert "Sorry" not in call.heard
    await call.answer(reason="acne", confirm_booking="yes")
    assert line.starts() == [at(6, 10)]
