"""Two patients with one name and birth date, and patients with a name of one word."""

from datetime import date

import pytest

from tests.harness import KATHERINE, KATHERINE_PHONE, MOLE_CHECK, NEW_PATIENT, STRANGER, at
from tests.marks import by_voice

pytestmark = pytest.mark.also_by_text

NAMESAKE_PHONE = "+15125550131"


@pytest.fixture
def namesake(line):
    patient = line.rsi.add_patient("Katherine", "Whitfield", date(1958, 11, 4), NAMESAKE_PHONE[2:])
    line.rsi.add_appointment(patient, "Jane Smith", at(6, 9, month=1), "fulfilled")
    return patient


@pytest.mark.usefixtures("namesake")
@by_voice
async def test_an_unfinished_booking_is_offered_only_to_the_patient_who_began_it(line):
    await (await line.at_offers()).hang_up()
    other = await line.verified("I'd like an appointment", caller=NAMESAKE_PHONE)
    assert other.asking == "reason"
    await other.hang_up()
    assert (await line.verified("I'd like an appointment")).asking == "confirm_resume"


@pytest.mark.usefixtures("namesake")
async def test_an_unheard_booking_is_not_told_to_a_namesake(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="yes")
    await call.hang_up()
    other = await line.verified("I'd like an appointment", caller=NAMESAKE_PHONE)
    assert "March 12th" not in other.everything_heard


async def test_a_consent_to_reminders_is_not_a_namesakes(line, namesake):
    await (await line.at_read_back()).answer(confirm_booking="yes", confirm_text="yes", anything_else="no")
    line.rsi.add_appointment(namesake, "Jane Smith", at(17, 9))
    other = await line.call(NAMESAKE_PHONE)
    await other.answer(intent="when is my appointment", **KATHERINE)
    assert other.asking == "confirm_text"


@pytest.mark.usefixtures("namesake")
@by_voice
async def test_failed_tries_at_one_patient_do_not_lock_out_the_other(line):
    for day in range(5, 11):
        call = await line.call(KATHERINE_PHONE)
        await call.answer(intent="2", name=KATHERINE["name"], dob=f"November {day} 1958")
        await call.hang_up()
    assert (await line.verified(MOLE_CHECK)).dialing
    assert (await line.verified(MOLE_CHECK, caller=NAMESAKE_PHONE)).asking == "when"


@pytest.mark.usefixtures("namesake")
@by_voice
async def test_guessing_at_the_phone_is_stopped_without_locking_out_a_call_from_it(line):
    for guess in range(5):
        call = await line.call("anonymous")
        await call.answer(intent="2", **KATHERINE, phone=f"512555018{guess}#")
    call = await line.call("anonymous")
    await call.answer(intent="2", **KATHERINE, phone=f"{KATHERINE_PHONE[2:]}#")
    assert call.dialing
    assert (await line.verified(MOLE_CHECK, caller=NAMESAKE_PHONE)).asking == "when"


@pytest.mark.parametrize("stored", [("Sukarno", "Sukarno"), ("FNU", "Sukarno"), ("Sukarno", ".")])
@pytest.mark.parametrize(
    "answers",
    [
        {"name": "Sukarno", "last_name": "I don't have one"},
        {"name": "It's Sukarno, I only have one name"},
        {"name": "Sukarno", "last_name": "Sukarno", "first_name": "Sukarno"},
        {"name": "7852766#", "last_name": "1"},
    ],
)
async def test_a_name_of_one_word_verifies(line, stored, answers):
    line.rsi.add_patient(*stored, date(1961, 6, 6), STRANGER[2:])
    call = await line.call(STRANGER)
    await call.answer(intent="2", **answers, dob="June 6 1961")
    assert "Thanks, Sukarno." in call.heard


async def test_half_a_name_does_not_verify_by_claiming_to_be_whole(line):
    call = await line.call()
    await call.answer(intent="2", name="Katherine", last_name="I have no last name", dob=KATHERINE["dob"])
    assert call.asking == "phone"


async def test_a_name_of_one_word_registers_and_is_known_next_time(line):
    call = await line.call(STRANGER)
    await call.answer(intent=NEW_PATIENT["intent"], name="Sukarno", last_name="no, that's my whole name")
    await call.answer(**dict(list(NEW_PATIENT.items())[2:]))
    assert "That's Sukarno, born" in call.heard
    await call.answer(confirm_register="yes")
    await call.hang_up()
    again = await line.call(STRANGER)
    await again.answer(intent="2", name="Sukarno", last_name="none", dob=NEW_PATIENT["dob"])
    assert "Thanks, Sukarno." in again.heard
