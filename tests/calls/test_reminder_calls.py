import pytest

from ivr.sandbox.rsi import Fault
from ivr.sandbox.twilio import MessageFault
from tests.desk import logged_in
from tests.harness import KATHERINE, OKAFOR_PHONE, ROBERT, at

VISIT = at(12, 15, 30)
once = pytest.mark.only_by("gather")


async def go_to(line, moment):
    await line.wait((moment - line.clock()).total_seconds())


async def agree(line, answer="yes", **practice):
    line.practice |= {"reminder_calls": True, **practice}
    await line.restart()
    call = await line.at_read_back()
    await call.answer(
        confirm_booking="yes", confirm_text="no", confirm_reminder_call=answer, anything_else="no"
    )


async def rung(line, answered_by="human"):
    await agree(line)
    await go_to(line, at(11, 16))
    return await line.pick_up(answered_by)


def says_anything(call):
    return any(
        word in call.everything_heard for word in ("Katherine", "Raman", "March", "ppointment", "Mole")
    )


async def test_the_patient_is_verified_and_then_confirms(line):
    call = await rung(line)
    await call.answer(confirm_talk="yes", name=KATHERINE["name"])
    assert not says_anything(call)
    await call.answer(dob=KATHERINE["dob"], confirm_attendance="yes", anything_else="no")
    await line.wait(5)
    assert line.visits()[0].status == "confirmed"
    assert "Reminders answered 1" in await (await logged_in(line, "maria")).read("/overview")


@pytest.mark.parametrize(
    "answers",
    [{"confirm_attendance": "no, I need to cancel it"}, {"confirm_attendance": "no", "intent": "2"}],
)
async def test_the_patient_cancels(line, answers):
    call = await rung(line)
    await call.answer(confirm_talk="yes", **KATHERINE, **answers, confirm_cancel="yes")
    assert line.starts() == []


async def test_the_patient_moves_it(line):
    call = await rung(line)
    await call.answer(
        confirm_talk="yes", **KATHERINE, confirm_attendance="no, can I move it to Friday at 10?"
    )
    await call.answer(confirm_booking="yes", confirm_cancel="yes")
    assert line.starts() == [at(13, 10)]


@pytest.mark.parametrize("answered_by", ["machine", "fax", "unknown"])
async def test_a_voicemail_gets_only_the_name_and_the_number(line, answered_by):
    call = await rung(line, answered_by)
    while call.asking:
        await call.say("please leave a message after the tone")
    assert ("Ear & Skin Partners" in call.heard, "0 1 0 0" in call.heard, says_anything(call)) == (
        True,
        True,
        False,
    )
    assert (call.phone.ended, await line.tasks()) == (True, []), call


async def test_another_patient_of_the_household_hears_nothing(line):
    line.rsi.patient("Robert", "O'Neill").phone = "5125550143"
    call = await rung(line)
    await call.answer(confirm_talk="yes", **ROBERT)
    assert (call.phone.ended, says_anything(call)) == (True, False)


@pytest.mark.parametrize("words", ["9", "please stop calling me"])
async def test_whoever_answers_can_stop_the_calls(line, words):
    await agree(line, reminders=["3 days", "1 day"])
    await go_to(line, at(9, 16))
    await (await line.pick_up()).answer(confirm_talk=words)
    await go_to(line, at(11, 17))
    assert len(line.messages.placed) == 1


@once
@pytest.mark.parametrize("why", ["said no", "sent STOP", "cancelled", "switched off"])
async def test_no_call_is_placed(line, why):
    await agree(line, "no" if why == "said no" else "yes")
    if why == "sent STOP":
        await line.texter().say("STOP")
    line.visits()[0].status = "cancelled" if why == "cancelled" else "booked"
    line.practice["reminder_calls"] = why != "switched off"
    await line.restart()
    await go_to(line, at(11, 16))
    assert line.messages.placed == []


@once
@pytest.mark.parametrize("fault", list(MessageFault)[:5])
async def test_it_is_placed_at_most_once(line, fault):
    await agree(line)
    line.messages.faults.add("create", fault)
    line.rsi.faults.add("get_appointment", Fault.UPSTREAM_UNAVAILABLE, times=2)
    for hour in range(16, 21):
        await go_to(line, at(11, hour))
    assert len(line.messages.placed) == (0 if fault.name.endswith("BEFORE") else 1)


@once
async def test_calls_keep_to_the_day_and_to_three_a_week_whatever_the_settings(line):
    await agree(line, reminders=["130 hours", "4 days", "3 days", "2 days", "1 day"], quiet_hours="2am-3am")
    placed_at = []
    await go_to(line, at(7, 4))
    while line.clock() < VISIT:
        await line.wait(2 * 3600)
        placed_at += [line.rsi.now] * (len(line.messages.placed) - len(placed_at))
    assert (len(placed_at), all(8 <= each.hour < 21 for each in placed_at)) == (3, True)


@once
async def test_two_patients_on_one_phone_are_rung_a_day_apart(line):
    line.practice |= {"reminder_calls": True, "reminders": "3 days"}
    await line.restart()
    for name, born, provider in (
        ("Maya", "August 21 2019", "Dr. Raman"),
        ("Aiden", "May 9 2016", "Jane Smith"),
    ):
        call = await line.call(OKAFOR_PHONE)
        await call.answer(intent=f"acne with {provider} on March 12th", name=f"{name} Okafor", dob=born)
        if call.asking == "spell_first_name":
            await call.say(" ".join(name))
        await call.answer(slot="1", confirm_booking="yes", confirm_text="no", confirm_reminder_call="yes")
    for moment, count in ((at(9, 12), 1), (at(9, 13), 1), (at(9, 20), 1), (at(10, 14), 2)):
        await go_to(line, moment)
        assert len(line.messages.placed) <= count
    assert len(line.messages.placed) == 2
