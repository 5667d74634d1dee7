"""Callers who explain, rule out, point and ask, instead of answering as the question expects."""

import pytest

from speech.labels import Role
from speech.taggers import Tagging
from speech.taggers.learned import LearnedTagger
from tests.desk import Desk, add_account
from tests.harness import KATHERINE, MOLE_CHECK, ROBERTS, STRANGER, at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("the later one", 12),
        ("the middle one, please", 11),
        ("not the first two", 12),
        ("Tuesday I'm at the vet and Thursday's no good either", 11),
        ("four o'clock would be lovely", 11),
        ("the second, no, sorry, the first one", 10),
        ("as soon as possible", 10),
    ],
)
async def test_an_offer_is_picked_by_description(line, words, day):
    await (await line.at_offers()).answer(slot=words, confirm_booking="yes")
    assert [start.day for start in line.starts()] == [day]


async def test_a_day_that_is_ruled_out_is_said_back_and_never_offered(line):
    call = await line.verified(MOLE_CHECK)
    await call.answer(when="next week, but Wednesdays I look after my grandson")
    assert "Nothing on a Wednesday." in call.heard
    for _ in range(3):
        assert "Wednesday" not in call.heard.replace("Nothing on a Wednesday.", "")
        await call.answer(slot="none of those")


async def test_a_limit_is_kept_without_being_named_as_one(line):
    call = await line.verified(MOLE_CHECK)
    await call.answer(when="I don't get off work until three", slot="1", confirm_booking="yes")
    assert [start.hour >= 15 for start in line.starts()] == [True]


@pytest.mark.parametrize(("reply", "is_wanted"), [("yes", True), ("no", False), ("2", False)])
async def test_a_doubt_about_a_time_gets_a_narrow_question(line, monkeypatch, reply, is_wanted):
    call, tag = await line.verified(MOLE_CHECK), LearnedTagger.tag

    def torn(tagger, text, asked):
        tagging = tag(tagger, text, asked)
        for mark in tagging.marks:
            mark.roles.update(dict.fromkeys(Role, 0.0) | {Role.WANTED: 0.55, Role.REFUSED: 0.45})
        return Tagging(tagging.acts, tagging.marks)

    monkeypatch.setattr(LearnedTagger, "tag", torn)
    await call.answer(when="Wednesday")
    assert call.heard == "You said Wednesday. Is that a good time for you?"
    await call.answer(when=reply, slot="1", confirm_booking="yes")
    assert [start.weekday() == 2 for start in line.starts()] == [is_wanted]


@pytest.mark.parametrize(
    ("words", "day"), [("two weeks after that", 19), ("the same day next week", 12), ("the day after", 6)]
)
async def test_a_new_time_counts_from_the_visit_being_moved(line, words, day):
    call = await line.as_robert("I need to move my Thursday appointment")
    await call.answer(when=words, slot="1", confirm_booking="yes", confirm_cancel="yes")
    assert {start.day for start in line.starts(*ROBERTS)} == {10, day}


@by_voice
async def test_a_question_with_no_answer_is_admitted_and_is_no_strike(line):
    call = await line.at_offers()
    for _ in range(4):
        await call.answer(slot="can I bring my dog in with me?")
        assert "I don't have that information" in call.heard
    await call.answer(slot="Thursday", confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_asking_whether_new_patients_are_taken_registers_nobody(line):
    call = await (await line.call(STRANGER)).answer(intent="are you taking on new patients at the moment?")
    assert ("we take new patients" in call.heard, call.asking) == (True, "anything_else")


async def test_advice_to_have_something_taken_out_is_no_cancellation(line):
    call = await line.call()
    await call.answer(intent="the hearing aid guy said I should get the wax taken out")
    assert call.asking == "name"


async def test_a_corrected_birth_date_is_no_answer_to_whether_they_have_been_seen(line):
    call = await (await line.call(STRANGER)).answer(intent=MOLE_CHECK, **KATHERINE)
    await call.answer(existing_patient="June, no hang on, November 4th 1958")
    await call.answer(existing_patient="I have yes, years now")
    assert call.asking == "phone"


async def test_a_name_and_a_birth_date_are_found_among_other_words(line):
    call = await line.call()
    await call.answer(
        intent="2",
        name="You'll have it as Whitfield, and my first name's Katherine.",
        dob="November the 14th, oh, listen to me, the 4th, 1958.",
    )
    assert "Thanks, Katherine." in call.heard


@by_voice
async def test_a_message_can_be_spoken_at_the_offer_to_take_one(line):
    line.practice["hours"] = ["Sat 9-12"]
    await line.restart()
    words = "tell the nurse that I never got the results of my biopsy from last month"
    call = await line.call()
    await call.answer(intent="0", confirm_message=words, name="Katherine Whitfield", confirm_caller_id="yes")
    assert [task.details for task in await line.tasks()] == [words]


@by_voice
async def test_words_are_interpreted_once_however_often_the_flow_runs(line, monkeypatch):
    tagged, tag = [], LearnedTagger.tag
    monkeypatch.setattr(LearnedTagger, "tag", lambda *given: tagged.append(given[1]) or tag(*given))
    call = await line.at_offers(send_twice="sequential")
    await call.answer(slot="Thursday", confirm_booking="yes")
    assert tagged == [text for speaker, text in call.phone.transcript if speaker == "caller"]


async def test_staff_see_what_each_answer_was_taken_to_mean(line):
    call = await line.verified(MOLE_CHECK)
    await call.answer(when="any day but Friday")
    await add_account(line)
    desk = Desk(line)
    await desk.log_in()
    assert "time: not “Friday”" in await desk.read(f"/calls/{call.phone.sid}")


async def test_a_yes_that_only_the_tagger_hears_is_asked_again_without_an_apology(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="that would be marvellous and no mistake")
    assert (call.heard.startswith("Just to be sure."), line.starts()) == (True, [])
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


@by_voice
async def test_a_stray_question_does_not_delay_the_emergency_number(line):
    call = await line.call()
    await call.answer(intent="I have chest pain", emergency_check="can I bring my dog in with me?")
    assert ("9 1 1" in call.heard, "that information" in call.heard) == (True, False)


async def test_a_time_refused_at_its_read_back_is_not_offered_for_a_new_wish(line):
    call = await line.at_offers()
    await call.answer(slot="Thursday", confirm_booking="no")
    await call.say("what about Thursday afternoon")
    assert (call.asking, "3:30" in call.heard) == ("slot", False)


@by_voice
async def test_a_name_that_is_spelled_inside_the_no_is_not_asked_for_again(line):
    call = await line.call(STRANGER)
    await call.answer(intent="I'd like to register as a new patient", name="Dana Reese")
    await call.answer(confirm_name="no, it's R E E C E")
    assert (call.asking, "R E E C E" in call.heard.replace(",", "")) == ("confirm_name", True)


@by_voice
async def test_a_plea_for_a_doctor_is_no_answer_that_all_is_well(line):
    call = await (await line.call()).answer(intent="my husband has chest pain")
    await call.answer(emergency_check="he needs to see a doctor right now")
    assert call.asking in ("emergency_check", None)


async def test_a_verified_patient_is_not_registered_for_being_new_to_an_office(line):
    call = await line.at_offers()
    await call.answer(slot="I've never been to that office before")
    assert "registered" not in call.heard


async def test_a_second_request_beside_a_yes_is_taken_once(line):
    call = await line.as_robert("cancel my Thursday appointment")
    await call.answer(confirm_cancel="yes, and I also need to update my email")
    await call.answer(email="rob at example dot com", confirm_email="yes", confirm_update="yes")
    assert ([write.operation for write in line.rsi.writes], call.asking) == (
        ["cancel", "update_patient"],
        "anything_else",
    )


@pytest.mark.parametrize("words", ["can we move it to Friday", "could you change it to Friday"])
async def test_moving_an_offer_is_no_request_to_move_a_visit(line, words):
    call = await line.at_offers()
    await call.answer(slot=words)
    assert (call.asking, "Friday" in call.heard) == ("slot", True)


@pytest.mark.parametrize(("reply", "next_question"), [("yes", "slot"), ("no", "name")])
async def test_a_relative_who_may_be_the_patient_gets_a_narrow_question(line, reply, next_question):
    call = await line.at_offers()
    await call.answer(slot="my wife has an appointment then", confirm_same_patient=reply)
    assert call.asking == next_question


async def test_a_providers_name_is_not_taken_for_the_patients(line):
    call = await line.call()
    await call.answer(
        intent="I need a rash looked at next week, my doctor's name is Priya Raman", **KATHERINE
    )
    assert "Priya Raman has" in call.heard


async def test_okay_goodbye_books_nothing(line):
    await (await line.at_read_back()).answer(confirm_booking="okay goodbye")
    assert line.starts() == []
