import pytest

from tests.harness import at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what are your hours?", "Ear & Skin Partners is open Monday to Friday, from 8 to 5."),
        (
            "what's the fax number for the Mueller office?",
            "The fax number for Mueller Office is 5 1 2, 5 5 5,",
        ),
        (
            "what days is Marcus Smith in?",
            "Marcus Smith is at Mueller Office Tuesday and Thursday, from 8 to 5.",
        ),
        ("which doctors work downtown?", "Downtown Clinic has Jane Smith and Marcus Smith."),
        ("where are you?", "Downtown Clinic is at"),
        ("where do I park?", "I don't have that information"),
    ],
)
@by_voice
async def test_questions_need_no_verification(line, question, answer):
    call = await line.call("anonymous")
    await call.answer(intent=question)
    assert answer in call.heard
    assert call.asking == "anything_else"


async def test_the_practice_writes_its_own_answers_and_overrides(line):
    line.practice["answers"] = {"Parking": "Park behind {the} building.", "wheelchair": "There's a ramp."}
    line.practice["locations"] = {"mueller office": {"hours": ["Mon-Thu 9am-4pm", "Sat 9-12"]}}
    await line.restart()
    call = await line.call()
    for question, answer in {
        "is there parking?": "Park behind {the} building.",
        "can I get in with a wheelchair?": "There's a ramp.",
        "when is Mueller open?": "Monday to Thursday, from 9 to 4 and Saturday, from 9 to noon",
    }.items():
        await call.say(question)
        assert answer in call.heard


async def test_a_question_in_the_middle_of_a_task_is_answered_and_the_task_resumes(line):
    call = await line.at_offers()
    await call.answer(slot="are you open on Saturdays?")
    assert "Monday to Friday" in call.heard
    await call.answer(slot="Wednesday, and where is that office?")
    assert "Mueller Office is at" in call.heard
    assert "Downtown" not in call.heard
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_a_yes_with_a_side_question_books_and_then_answers(line):
    line.practice["answers"] = {"parking": "Parking is free."}
    await line.restart()
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes, and where do I park?")
    assert call.heard.index("booked") < call.heard.index("Parking is free.")
    assert line.starts() == [at(12, 15, 30)]


async def test_a_procedure_that_needs_insurance_says_so_once(line):
    call = await line.verified("a hearing test with Dr. Bob")
    await call.answer(when="first available", slot="the first")
    assert call.everything_heard.count("needs insurance") == 1


@by_voice
async def test_a_holiday_is_said_in_place_of_the_usual_hours(line):
    line.practice["holidays"] = ["2026-03-06"]
    await line.restart()
    call = await (await line.call()).answer(intent="are you open on Friday?")
    assert call.heard.startswith("We're closed on Friday, March 6th.")
    await call.answer(anything_else="are you open on Thursday?")
    assert "is open Monday to Friday" in call.heard


@by_voice
async def test_a_question_with_no_answer_goes_to_staff(line):
    call = await (await line.call()).answer(intent="I have a question about the practice")
    await call.answer(topic="do you see children?")
    assert call.dialing
