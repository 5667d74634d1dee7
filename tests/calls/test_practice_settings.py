import pytest

from tests.harness import DESK, MOLE_CHECK, at


async def configure(line, **keys):
    line.practice |= keys
    await line.restart()


@pytest.mark.only_by("gather")
async def test_the_greeting_voice_recogniser_and_any_sentence_can_be_changed(line):
    wording = {"en": {"ask": {"intent": "What can I do for you?"}}}
    await configure(
        line,
        greeting="Howdy from {practice}.",
        voice="Polly.Ruth-Neural",
        speech_model="deepgram_nova-3",
        wording=wording,
    )
    call = await line.call()
    assert (
        call.heard == "Howdy from Ear & Skin Partners. In an emergency, hang up and dial 9 1 1. "
        "Para español, oprima 9. What can I do for you?"
    )
    assert 'voice="Polly.Ruth-Neural"' in call.phone.exchanges[0].body
    assert 'speechModel="deepgram_nova-3"' in call.phone.exchanges[0].body


async def test_aliases_are_understood_and_pronunciations_spoken_but_not_texted(line):
    aliases = {"priya raman": "Dr. Sunny", "Acne": ["zits"], "Mueller Office": "the old airport"}
    await configure(line, aliases=aliases, pronunciations={"mueller": "Miller"})
    call = await line.verified("book me in for zits with Dr. Sunny on Friday at 10")
    assert "Acne appointment with Priya Raman at Miller Office" in call.heard
    await call.answer(confirm_booking="yes", confirm_text="yes")
    assert "Mueller" in (await line.texts())[0][2]


async def test_the_visit_type_can_be_mapped(line):
    await configure(line, visit_types={"existing": "new patient"})
    await (await line.at_read_back()).answer(confirm_booking="yes")
    assert line.visits()[0].visit_type.name == "New Patient"


async def test_some_reasons_are_booked_only_by_staff(line):
    await configure(line, desk_only_reasons=["mole check"])
    assert (await line.at_read_back()).dialing == DESK


@pytest.mark.parametrize(("notice", "soonest"), [("0 min", at(3, 9)), ("2 days", at(5, 9))])
async def test_nothing_is_offered_inside_the_minimum_notice(line, notice, soonest):
    await configure(line, minimum_notice=notice)
    call = await line.verified(f"{MOLE_CHECK}, first available")
    await call.answer(slot="the first", confirm_booking="yes")
    assert soonest < line.starts()[0] < soonest.replace(hour=12)
