"""A write needs words that are accounted for as a yes."""

import pytest

from tests import video
from tests.harness import STRANGER, at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text


@pytest.mark.parametrize(
    "words",
    [
        "is there a fee if I cancel",
        "yes is there a fee",
        "shall I cancel it",
        "can I cancel it",
        "so you can cancel it",
        "that's okay",
        "Thursday is fine",
        "yes and also only if it's free",
    ],
)
async def test_nothing_but_a_yes_cancels(line, words):
    call = await line.as_robert("cancel my Thursday appointment")
    await call.answer(confirm_cancel=words)
    assert not line.requests("cancel")


@pytest.mark.parametrize(
    "words",
    [
        "Right, and how much will that cost?",
        "yes do you take medicare",
        "Shall I book it?",
        "shall i book it",
        "march 12th at 3:30 in the afternoon shall i book it",
        "right Thursday March 12th",
        "okay where is that",
        "yes will it hurt",
        "thursday march twelfth at three thirty uh huh",
        "yes sweetie you can have one mommys on the phone",
    ],
)
@by_voice
async def test_a_question_or_an_echo_books_nothing_and_the_yes_can_still_be_given(line, words):
    call = await line.at_read_back()
    await call.answer(confirm_booking=words)
    assert not line.requests("book")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


@pytest.mark.parametrize(
    "words",
    [
        "If you'd be so kind",
        "Thursday at 3:30 suits me",
        "go on then, put me down",
        "yes, and where do I park?",
    ],
)
async def test_a_plain_yes_books(line, words):
    await (await line.at_read_back()).answer(confirm_booking=words)
    assert line.starts() == [at(12, 15, 30)]


async def test_a_question_about_money_is_answered_and_is_no_strike(line):
    call = await line.as_robert("cancel my Thursday appointment")
    for _ in range(4):
        await call.answer(confirm_cancel="will I be charged for that")
        assert "I don't know about costs or fees" in call.heard


async def test_the_practices_own_answer_about_fees_comes_before_the_yes(line):
    line.practice["answers"] = {"fee": "Late cancellations cost 25 dollars."}
    await line.restart()
    call = await line.as_robert("cancel my Thursday appointment")
    await call.answer(confirm_cancel="yes is there a fee")
    assert ("25 dollars" in call.heard, call.asking, line.rsi.writes) == (True, "confirm_cancel", [])


@by_voice
async def test_a_question_about_the_price_is_no_yes_to_sharing_details(line):
    call = await line.call(STRANGER)
    await call.answer(intent=video.OPENING["intent"], confirm_video="okay and how much is it")
    assert call.asking == "confirm_video"


async def at_clash(line, start=None):
    patient = line.rsi.patient("Katherine", "Whitfield")
    line.rsi.add_appointment(patient, "Jane Smith", start or at(12, 15, 30))
    return await line.at_read_back()


@pytest.mark.parametrize(
    ("start", "clashes"), [(at(12, 15, 30), True), (at(12, 15, 15), True), (at(12, 16), False)]
)
async def test_a_visit_with_another_provider_at_a_clashing_time_is_mentioned(line, start, clashes):
    call = await at_clash(line, start)
    assert ("Jane Smith" in call.heard, call.asking == "confirm_keep_both") == (clashes, clashes)


async def test_a_clash_can_be_kept(line):
    await (await at_clash(line)).answer(confirm_keep_both="yes", confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)] * 2


async def test_a_no_to_a_clash_brings_other_times(line):
    call = await at_clash(line)
    await call.answer(confirm_keep_both="no", slot="1", confirm_booking="yes")
    assert len(set(line.starts())) == 2


@pytest.mark.parametrize("words", ["replace it", "no, cancel the other one", "3"])
async def test_a_clash_can_be_replaced_with_a_yes_to_each_half(line, words):
    call = await at_clash(line)
    await call.answer(confirm_keep_both=words, confirm_booking="yes")
    assert len(line.visits()) == 2
    await call.answer(confirm_cancel="yes")
    assert [visit.provider.name for visit in line.visits()] == ["Priya Raman"]
