from datetime import date

import pytest

from tests.harness import DESK, KATHERINE, KATHERINE_PHONE, MOLE_CHECK, NEW_PATIENT, OKAFOR_PHONE, STRANGER
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text

BOOK = {"intent": "book an appointment"}


@pytest.mark.parametrize("caller", ["anonymous", "+266696687", "client:alice", DESK])
@by_voice
async def test_without_a_useful_caller_id_the_phone_is_asked(line, caller):
    call = await line.call(caller)
    await call.answer(**BOOK, **KATHERINE)
    assert "Katherine" not in call.everything_heard
    await call.answer(phone="five one two, five five five, oh one four three")
    assert call.asking == "reason"


async def test_from_another_phone_they_say_that_they_have_been_seen_and_give_the_one_on_file(line):
    call = await line.call(STRANGER)
    await call.answer(**BOOK, **KATHERINE, existing_patient="yes")
    assert "Katherine" not in call.everything_heard
    await call.answer(phone="512 555 0143")
    assert call.asking == "reason"


@pytest.mark.parametrize(
    ("caller", "first", "later"),
    [(STRANGER, {}, {"confirm_caller_id": "yes"}), ("anonymous", {"phone": STRANGER[2:] + "#"}, {})],
)
@by_voice
async def test_someone_with_no_record_registers_without_repeating_a_detail(line, caller, first, later):
    call = await line.call(caller)
    await call.answer(**BOOK, name="Dana Reyes", dob="June 1st 1952", **first, existing_patient="no, never")
    await call.answer(confirm_name="yes", **later)
    await call.answer(**{key: NEW_PATIENT[key] for key in ("email", "confirm_email", "address", "zip")})
    await call.answer(confirm_register="yes")
    dana = line.rsi.patient("Dana", "Reyes")
    assert (dana.date_of_birth, dana.phone[-4:], call.asking) == (date(1952, 6, 1), STRANGER[-4:], "reason")


@pytest.mark.parametrize(("answer", "visit_type"), [("yes", "Established Patient"), ("no", "New Patient")])
async def test_a_record_with_no_visit_leaves_it_to_their_own_word(line, answer, visit_type):
    line.rsi.add_patient("Dana", "Reyes", date(1952, 6, 1), STRANGER[2:])
    call = await line.call(STRANGER)
    await call.answer(intent=f"{MOLE_CHECK} on Friday at 10", name="Dana Reyes", dob="June 1st 1952")
    await call.answer(existing_patient=answer, confirm_booking="yes")
    assert [visit.visit_type.name for visit in line.visits("Dana", "Reyes")] == [visit_type]
    assert [write.operation for write in line.rsi.writes] == ["book"]


@by_voice
async def test_half_answers_are_kept(line):
    call = await line.call("anonymous")
    await call.answer(**BOOK, name="Katherine", last_name="Whitfield", dob="November 4th")
    assert "year" in call.heard
    await call.answer(dob="fifty eight", phone="555 0143")
    await call.answer(phone="512")
    assert call.asking == "reason"


async def test_a_surname_alone_gets_the_first_name_asked(line):
    call = await line.call()
    await call.answer(**BOOK, name="Whitfield", last_name="Whitfield", first_name="Kathy", dob="11041958")
    assert call.asking == "reason"


async def test_details_given_early_are_not_asked_again(line):
    call = await line.call()
    await call.answer(intent="This is Katherine Whitfield, born November 4th 1958. I need an appointment.")
    await call.answer(reason="acne")
    assert call.asking == "when"


async def test_a_patient_called_smith_has_not_asked_for_dr_smith(line):
    line.rsi.add_patient("Jane", "Smith", date(1980, 4, 2), "5125550177")
    call = await line.call(STRANGER)
    await call.answer(**BOOK, name="Jane Smith, April 2nd 1980", existing_patient="yes", reason="acne")
    assert call.asking == "when"


async def test_match_is_sent_the_record_as_it_is_written(line):
    call = await line.call("+15125550161")
    await call.answer(**BOOK, name="jose garcia lopez", dob="February 17 1971")
    assert call.asking == "reason"
    sent = line.requests("match")[-1].body
    assert (sent["firstName"], sent["lastName"], sent["phone"]) == ("José", "García-López", "(512) 555-0161")


async def test_a_badly_heard_name_is_spelled(line):
    call = await line.call()
    await call.answer(
        **BOOK, name="Katherine Winter", dob="11041958", existing_patient="yes", phone="this one"
    )
    await call.answer(spell_last_name="W H I T F I E L D")
    assert call.asking == "reason"


@by_voice
async def test_twins_spell_the_first_name_even_when_one_matched_as_heard(line):
    call = await line.call(OKAFOR_PHONE)
    await call.answer(intent="a rash, with Dr. Raman, Friday at 10, for my son")
    await call.answer(name="Aiden Okafor", dob="May 9 2016", spell_first_name="Aiden")
    await call.answer(spell_first_name="A Y D E N")
    assert "Ayden's" in call.heard
    await call.answer(confirm_booking="yes")
    assert (len(line.visits("Ayden", "Okafor")), len(line.visits("Aiden", "Okafor"))) == (1, 0)


@by_voice
async def test_keyed_letters_that_fit_two_records_verify_nobody(line):
    line.rsi.add_patient("Kim", "Lee", date(2015, 1, 2), "5125550177")
    line.rsi.add_patient("Lin", "Lee", date(2015, 1, 2), "5125550177")
    call = await line.call(STRANGER)
    await call.answer(**BOOK, name="546*533#", dob="01022015", existing_patient="yes")
    assert call.asking == "phone"
    assert not line.requests("match")


async def fail_to_verify(line, caller, name="Katherine Whitfield", dob="01011960"):
    call = await line.call(caller)
    first, last = (" ".join(part) for part in name.split())
    answers = {"phone": "5125550143#", "spell_last_name": last, "spell_first_name": first, "dob": dob}
    answers["existing_patient"] = "yes"
    await call.answer(**BOOK, name=name)
    while call.asking:
        await call.say(answers[call.asking])
    return call


@by_voice
async def test_the_caller_cannot_tell_which_detail_was_wrong(line):
    wrong_date = await fail_to_verify(line, KATHERINE_PHONE)
    wrong_name = await fail_to_verify(line, KATHERINE_PHONE, "Maria Whitfield", "11041958")
    assert wrong_date.everything_heard == wrong_name.everything_heard
    assert wrong_date.dialing == DESK
    assert not line.requests("list_appointments")


async def test_a_misheard_birth_date_gets_a_last_check(line):
    call = await line.call()
    await call.answer(**BOOK, name="Katherine Whitfield", dob="November 14th 1958", existing_patient="yes")
    await call.answer(phone="same number")
    await call.answer(
        spell_last_name="W H I T F I E L D", spell_first_name="K A T H E R I N E", dob="11041958"
    )
    assert call.asking == "reason"


async def test_a_birth_date_can_be_corrected_at_the_next_question(line):
    call = await line.call()
    await call.answer(**BOOK, name="Katherine Whitfield", dob="November 14th 1958")
    await call.answer(existing_patient="sorry, I was born November 4th 1958")
    assert call.asking == "reason"


@by_voice
async def test_failures_across_calls_lock_the_patient_for_a_day(line):
    for attempt in range(5):
        await fail_to_verify(line, f"+1512555018{attempt}", dob=f"0101196{attempt}")
    assert (await line.verified("book an appointment")).dialing == DESK
    line.clock.advance(days=1, minutes=1)
    assert (await line.verified("book an appointment")).asking == "reason"


@by_voice
async def test_failures_across_calls_lock_the_caller(line):
    for name in ("Ann Bell", "Tom Reed", "Sue Park", "Max Hill", "Eva Cruz"):
        await fail_to_verify(line, STRANGER, name, dob=f"01{len(name) + ord(name[0]) % 20:02}1960")
    call = await line.call(STRANGER)
    await call.answer(**BOOK, **KATHERINE)
    assert call.dialing == DESK


@by_voice
async def test_repairs_that_end_well_never_lock_anyone_out(line):
    for _ in range(7):
        call = await line.call(STRANGER)
        await call.answer(**BOOK, **KATHERINE, existing_patient="yes", phone="5125550143#")
        assert call.asking == "reason"


async def test_sound_alikes_can_be_turned_off(line):
    line.practice["sound_alike_names"] = False
    await line.restart()
    call = await line.call()
    await call.answer(**BOOK, name="Catherine Whitfield", dob="11041958", existing_patient="yes")
    assert call.asking == "phone"


@pytest.mark.parametrize(
    "rule", [{"staff_only_ages": [[60, 70]]}, {"staff_only_numbers": ["(512) 555-0143"]}]
)
@by_voice
async def test_staff_only_patients_are_never_looked_up(line, rule):
    line.practice |= rule
    await line.restart()
    assert (await line.verified("book an appointment")).dialing == DESK
    assert not line.requests("search_patients")


async def test_i_meant_my_daughter_starts_identity_again(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="no, sorry, I meant my daughter")
    await call.answer(name="Maya Okafor", dob="August 21 2019", existing_patient="yes")
    await call.answer(phone="512 555 0152", confirm_booking="yes")
    assert (len(line.visits("Maya", "Okafor")), len(line.visits())) == (1, 0)


async def test_i_meant_another_child_by_name_starts_identity_again(line):
    call = await line.call(OKAFOR_PHONE)
    await call.answer(intent="a rash, for my daughter, with Dr. Raman, Friday at 10")
    await call.answer(name="Maya Okafor", dob="August 21 2019", confirm_booking="sorry, it's for Ayden")
    assert (call.asking in ("name", "last_name"), line.rsi.writes) == (True, [])
