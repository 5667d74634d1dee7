import pytest

from ivr.sandbox.rsi import Fault
from tests.harness import KATHERINE, MOLE_CHECK, NEW_PATIENT, OKAFOR_PHONE, STRANGER, at

MAYA = {"name": "Maya Okafor", "dob": "August 21 2019"}


@pytest.mark.parametrize(
    "opening",
    [
        ["I need an appointment for my son too"],
        ["I need another appointment", "no"],
        ["book one for Aiden too"],
    ],
)
async def test_a_parent_books_two_children(line, opening):
    call = await line.call(OKAFOR_PHONE)
    await call.answer(intent="my daughter has a rash, Dr. Raman on Friday at 10", **MAYA)
    await call.answer(confirm_booking="yes", confirm_text="no")
    for words in opening:
        await call.say(words)
    await call.answer(name="Aiden Okafor", dob="May 9 2016", spell_first_name="A I D E N")
    await call.answer(reason="acne", confirm_back_to_back="no")
    await call.answer(when="Monday at 10 with Dr. Raman", confirm_booking="yes")
    booked = [
        (v.patient.first_name, v.procedure.name)
        for name in ("Maya", "Aiden")
        for v in line.visits(name, "Okafor")
    ]
    assert booked == [("Maya", "Rash"), ("Aiden", "Acne")]


@pytest.mark.parametrize(("minutes", "question"), [(14, "confirm_resume"), (16, "reason")])
async def test_a_dropped_call_can_be_resumed_for_fifteen_minutes(line, minutes, question):
    await (await line.at_read_back()).hang_up()
    line.clock.advance(minutes=minutes)
    call = await line.verified("hi, I got cut off")
    assert call.asking == question


async def test_a_resumed_call_verifies_again_and_needs_a_new_yes(line):
    await (await line.at_read_back()).hang_up()
    call = await line.call()
    await call.answer(intent="I'd like an appointment", name=KATHERINE["name"])
    assert "cut off" not in call.everything_heard
    await call.answer(dob=KATHERINE["dob"], confirm_resume="yes")
    assert not line.requests("book")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def hang_up_during(line, call, operation):
    line.rsi.faults.delay(operation, 0.7)
    await call.say("yes", through_holds=False)
    await call.hang_up()


async def test_a_booking_that_landed_unheard_is_told_and_not_made_twice(line):
    await hang_up_during(line, await line.at_read_back(), "book")
    call = await line.verified(f"{MOLE_CHECK} on March 12th at 3:30")
    assert "did go through" in call.heard
    assert call.asking == "anything_else"
    await line.wait(5)
    assert (line.starts(), await line.tasks()) == ([at(12, 15, 30)], [])


async def test_a_booking_that_failed_unheard_goes_to_staff(line):
    line.rsi.faults.add("book", Fault.SLOT_TAKEN)
    await hang_up_during(line, await line.at_read_back(), "book")
    await line.wait(5)
    assert await line.concerns() == ["call_back"]
    assert "didn't go through" in (await line.verified("book an appointment")).heard


async def test_a_registration_that_landed_unheard_carries_on_as_a_new_patient(line):
    await hang_up_during(line, await (await line.call(STRANGER)).answer(**NEW_PATIENT), "create_patient")
    await line.settle()
    call = await line.call(STRANGER)
    await call.answer(**dict(list(NEW_PATIENT.items())[:5]))
    assert "you're registered" in call.heard
    await call.answer(reason="acne with Dr. Raman on Friday at 10", confirm_booking="yes")
    assert [write.operation for write in line.rsi.writes] == ["create_patient", "book"]
    assert line.visits("Dana", "Reyes")[0].visit_type.name == "New Patient"


async def test_two_children_are_booked_back_to_back(line):
    call = await line.call(OKAFOR_PHONE)
    await call.answer(intent="my daughter has a rash, Dr. Raman on Friday at 10", **MAYA)
    await call.answer(confirm_booking="yes", confirm_text="no", anything_else="one for my son too")
    await call.answer(name="Aiden Okafor", dob="May 9 2016", spell_first_name="A I D E N", reason="acne")
    await call.answer(confirm_back_to_back="yes please", confirm_booking="yes")
    [first], [second] = line.visits("Maya", "Okafor"), line.visits("Aiden", "Okafor")
    assert (second.start, second.provider) == (at(6, 10, 30), first.provider)
