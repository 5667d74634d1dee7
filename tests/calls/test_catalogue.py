"""A practice whose scheduler speaks in codes, and which has rules of its own."""

from datetime import datetime

import pytest

from ivr.sandbox.rsi import Fault
from tests import large_practice
from tests.harness import KATHERINE, OKAFOR_PHONE, at
from tests.large_practice import NORTH_DESK, NORTH_NUMBER, places, procedures, provider
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text

MAYA = {"name": "Maya Okafor", "dob": "August 21st 2019"}


@pytest.fixture(autouse=True)
async def catalogued(line):
    large_practice.stock(line.rsi)
    line.practice |= large_practice.CATALOGUE
    await line.restart()


def saw(line, name, start, status="fulfilled"):
    patient = line.rsi.patient("Katherine", "Whitfield")
    line.rsi.add_appointment(
        patient, name, start, status, procedure_name="RSH", visit_type_name="Established"
    )


async def booked(line, call):
    await call.answer(slot="1", confirm_booking="yes")
    [visit] = line.visits()
    return visit


@pytest.mark.parametrize(
    ("words", "code"),
    [("my ears are plugged with wax", "CERUM"), ("the room keeps spinning", "VERT"), ("a verruca", "LN2")],
)
async def test_a_reason_is_found_by_meaning_and_no_code_is_spoken(line, words, code):
    call = await line.verified("I'd like an appointment")
    await call.answer(reason=words, when="next week")
    assert (await booked(line, call)).procedure.name == code
    assert [
        name for name in (*large_practice.CATALOGUE["reasons"], "NTH") if name in call.everything_heard
    ] == []


@by_voice
async def test_two_close_reasons_get_one_question_that_names_both(line):
    call = await line.verified("I'd like an appointment")
    await call.answer(reason="a hearing test for hearing aids")
    assert ("hearing test" in call.heard, "hearing aid evaluation" in call.heard) == (True, True)
    await call.answer(reason="the evaluation", when="next week")
    assert (await booked(line, call)).procedure.name == "HA EVAL"


@by_voice
async def test_a_reason_that_is_not_offered_leads_to_the_desk_and_no_list(line):
    call = await line.verified("I'd like an appointment")
    await call.answer(reason="my knee hurts")
    await call.answer(reason="arthritis in my knee")
    assert (bool(call.dialing), "acne" in call.everything_heard) == (True, False)


@by_voice
async def test_the_desk_books_its_own_reasons(line):
    call = await line.verified("I'd like an appointment")
    await call.answer(reason="surgical removal")
    assert (bool(call.dialing), "Our staff book that" in call.heard) == (True, True)


@by_voice
async def test_a_child_is_refused_an_adults_reason_and_is_not_thanked_for_calling(line):
    call = await line.call(OKAFOR_PHONE)
    await call.answer(intent="I'd like an appointment for Botox", **MAYA)
    assert "Thanks, I've found Maya." in call.heard
    assert ("only for patients aged 18 and over" in call.heard, bool(call.dialing)) == (True, True)


async def test_a_provider_who_does_not_see_children_is_replaced_by_one_who_does(line):
    call = await line.call(OKAFOR_PHONE)
    await call.answer(intent="a rash, with Leila Haddad, next week", **MAYA)
    assert "Leila Haddad only sees patients aged 12 and over" in call.heard
    await call.answer(slot="1", confirm_booking="yes")
    assert [visit.provider.name == "Leila Haddad" for visit in line.visits("Maya", "Okafor")] == [False]


@pytest.mark.parametrize(("year", "is_new"), [(2022, True), (2025, False)])
async def test_a_patient_who_has_lapsed_is_new_and_cannot_join_a_closed_panel(line, year, is_new):
    line.rsi.appointments.clear()
    saw(line, "Omar Haddad", datetime(year, 1, 10, 9))
    saw(line, "Omar Haddad", datetime(2026, 1, 12, 9), "noshow")
    call = await line.verified("a rash, with Omar Haddad, next week")
    assert ("isn't taking new patients" in call.heard) is is_new
    visit = await booked(line, call)
    assert (visit.visit_type.name == "New", visit.provider.name != "Omar Haddad") == (is_new, is_new)


async def test_the_usual_provider_and_place_are_offered_unasked(line):
    saw(line, "Leila Haddad", datetime(2025, 11, 4, 9))
    visit = await booked(line, await line.verified("a rash, next week"))
    assert (visit.provider.name, visit.location.name) == ("Leila Haddad", "Southside")


async def test_a_follow_up_stays_with_the_last_provider_even_for_the_soonest(line):
    saw(line, "Ivan Petrov", datetime(2025, 11, 4, 9))
    line.rsi.close_calendar(at(3, 9).date(), at(20, 9).date(), "Ivan Petrov")
    visit = await booked(line, await line.verified("I need a follow-up as soon as possible"))
    assert visit.provider.name == "Ivan Petrov"


@pytest.mark.parametrize(
    ("words", "fitting"),
    [
        ("acne next week", {"Tess Okoro"}),
        ("acne next week with a doctor, not a PA", {"Omar Haddad", "Leila Haddad"}),
        ("acne next week, and I'd like to see a man", {"Omar Haddad"}),
        ("ear wax next week with a woman doctor", {"Leila Haddad"}),
        ("a hearing test next week with Dr. Okoro", {"Ivan Petrov"}),
    ],
)
async def test_who_is_offered(line, words, fitting):
    assert (await booked(line, await line.verified(words))).provider.name in fitting


async def test_the_other_provider_of_that_name(line):
    saw(line, "Leila Haddad", datetime(2025, 11, 4, 9))
    call = await line.verified("a rash, next week")
    await call.answer(slot="can I see the other Dr. Haddad")
    assert (await booked(line, call)).provider.name == "Omar Haddad"


async def test_nothing_is_offered_on_a_closed_day(line):
    call = await line.verified("a rash, on March 16th")
    assert (await booked(line, call)).start.day not in (16, 17)


@by_voice
async def test_the_number_dialled_picks_the_place_and_the_desk(line):
    call = await line.verified("a rash, next week", called=NORTH_NUMBER)
    assert (await booked(line, call)).location.name == "NTH"
    await call.say("0")
    assert call.dialing == NORTH_DESK


async def test_a_site_that_cannot_take_the_visit_does_not_hide_one_that_can(line):
    call = await line.verified("a hearing test next week", called=NORTH_NUMBER)
    assert (await booked(line, call)).location.name == "Southside"


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("how long does the visit take?", "about 20 minutes"),
        ("how much will it cost?", "90 dollars"),
        ("what do I need to bring?", "insurance card"),
        ("do you take Medicaid?", "needs a referral"),
    ],
)
async def test_questions_about_the_visit_are_answered_from_the_catalogue(line, question, reply):
    call = await line.verified("a mole check next week")
    await call.answer(slot=question)
    assert (reply in call.heard, call.asking) == (True, "slot")


@pytest.mark.parametrize("is_texted", [False, True])
@by_voice
async def test_preparation_is_said_and_is_texted_only_by_choice(line, is_texted):
    line.practice["text_preparation"] = is_texted
    await line.restart()
    call = await line.verified("ear wax next week")
    await booked(line, call)
    assert "olive oil" in call.heard
    await call.answer(confirm_text="yes")
    assert ["olive oil" in body for _, _, body in await line.texts()] == [is_texted]


@pytest.mark.parametrize(("day", "is_late"), [(5, True), (12, False)])
async def test_a_late_fee_is_said_before_the_yes_and_only_when_it_applies(line, day, is_late):
    saw(line, "Tess Okoro", at(day, 9), "booked")
    call = await (await line.call()).answer(intent="cancel my appointment", **KATHERINE)
    assert (call.asking, "40 dollar fee" in call.heard) == ("confirm_cancel", is_late)


async def test_a_search_that_is_cut_short_never_says_that_there_is_nothing(line):
    [where] = line.rsi.locations = places("Southside")
    line.rsi.providers = [provider(f"Alex Doe{n}", [where], ()) for n in range(70)]
    line.rsi.providers.append(provider("Zoe Zane", [where], procedures(["F/U 15"])))
    await line.restart()
    call, rounds = await line.verified("I need a follow-up as soon as possible"), 1
    while call.asking == "confirm_keep_looking":
        assert len(line.requests("search_slots")) == 32 * rounds
        await call.say("yes")
        rounds += 1
    assert ("the soonest that I found" in call.heard, "nothing" in call.everything_heard) == (True, False)
    assert (await booked(line, call)).provider.name == "Zoe Zane"


async def test_a_keypad_caller_can_choose_the_office_and_the_provider(line):
    call = await line.verified("a rash, next week")
    await call.answer(slot="8", location="Southside", provider="Omar Haddad")
    assert (await booked(line, call)).provider.name == "Omar Haddad"


async def test_running_late_leaves_a_note_without_a_queue(line):
    call = await (await line.call()).answer(intent="I'm running ten minutes late", name=KATHERINE["name"])
    [task] = await line.tasks()
    assert (task.topic, task.name, call.asking) == ("running late", KATHERINE["name"], "anything_else")


@by_voice
async def test_a_visit_that_the_line_may_not_book_is_not_moved_into_another(line):
    patient = line.rsi.patient("Katherine", "Whitfield")
    hidden = {"procedure_name": "zz A DOCTOR BLOCK", "visit_type_name": "Established"}
    line.rsi.add_appointment(patient, "Tess Okoro", at(12, 9), **hidden)
    call = await (await line.call()).answer(intent="move my appointment", **KATHERINE)
    assert (bool(call.dialing), line.rsi.writes) == (True, [])


async def test_moving_a_first_visit_does_not_open_a_closed_panel(line):
    patient = line.rsi.patient("Katherine", "Whitfield")
    line.rsi.add_appointment(patient, "Leila Haddad", at(12, 9), procedure_name="RSH", visit_type_name="New")
    call = await (await line.call()).answer(intent="move my appointment", **KATHERINE)
    await call.answer(when="next Friday with Omar Haddad")
    assert "Omar Haddad isn't taking new patients" in call.heard


async def test_the_usual_providers_broken_calendar_does_not_hide_the_others(line):
    saw(line, "Leila Haddad", datetime(2025, 11, 4, 9))
    line.rsi.faults.add("search_slots", Fault.UPSTREAM_UNAVAILABLE, times=2)
    assert (await line.verified("a rash, next week")).asking == "slot"
