from datetime import timedelta

import pytest

from ivr.runtime.texts import Incoming
from ivr.sandbox.rsi import Fault, seed
from ivr.sandbox.world import LINE_NUMBER
from tests.harness import KATHERINE_PHONE, MOLE_CHECK, OKAFOR_PHONE, ROBERT_PHONE, at

pytestmark = pytest.mark.only_by("gather")

VISIT = at(12, 15, 30)


async def book(line, request=f"{MOLE_CHECK} on March 12th at 3:30", agree="yes", **practice):
    line.practice |= practice
    await line.restart()
    call = await line.verified(request)
    await call.answer(confirm_booking="yes", confirm_text=agree, anything_else="no")
    await line.settle()
    line.messages.delivered.clear()


async def go_to(line, moment):
    await line.wait((moment - line.clock()).total_seconds())
    return [body for _, _, body in await line.texts()]


async def reminded(line):
    await book(line)
    assert len(await go_to(line, at(11, 16))) == 1


async def reply(line, words, sender=KATHERINE_PHONE):
    """What the phone receives in answer."""
    line.messages.delivered.clear()
    await line.messages.text_in(sender, LINE_NUMBER, words)
    return " ".join(body for _, _, body in await line.texts())


async def test_one_reminder_across_a_restart_with_no_reason(line):
    await book(line)
    await line.restart()
    assert await go_to(line, at(11, 15, 29)) == []
    await line.restart()
    await go_to(line, at(11, 15, 31))
    assert await go_to(line, at(12, 15)) == [
        "Ear & Skin Partners: Katherine has an appointment tomorrow, Thursday, March 12th at 3:30 "
        "in the afternoon with Priya Raman at Mueller Office. Reply 1 to confirm, or 2 if you cannot come. "
        "Reply STOP to opt out."
    ]


async def test_no_consent_means_no_reminder(line):
    await book(line, agree="no")
    assert await go_to(line, at(12, 9)) == []


async def test_a_lead_in_days_keeps_the_wall_time_when_the_clocks_change(line):
    await book(line, f"{MOLE_CHECK} on Monday at 10", reminders=["2 days"])
    assert await go_to(line, at(7, 9, 59)) == []
    assert len(await go_to(line, at(7, 10, 1))) == 1


@pytest.mark.parametrize(
    ("practice", "sent_at"),
    [
        ({"reminders": "5 hours"}, at(9, 8)),
        ({"reminders": "2 hours", "quiet_hours": "8pm-9:30am"}, at(8, 19, 30)),
    ],
    ids=["put off to the morning", "brought forward to the evening"],
)
async def test_never_in_quiet_hours(line, practice, sent_at):
    await book(line, f"{MOLE_CHECK} on Monday at 10", **practice)
    assert await go_to(line, sent_at - timedelta(minutes=1)) == []
    assert len(await go_to(line, sent_at + timedelta(minutes=1))) == 1


async def test_a_server_that_comes_back_at_night_waits_and_sends_only_the_latest(line):
    await book(line, reminders=["3 days", "1 day"])
    assert await go_to(line, at(11, 23)) == []
    assert len(await go_to(line, at(12, 8, 1))) == 1


@pytest.mark.parametrize("change", ["cancelled", "STOP", "new number"])
async def test_what_is_no_longer_true_or_wanted_is_not_sent(line, change):
    await book(line)
    [visit] = line.visits()
    if change == "STOP":
        await reply(line, "STOP")
    visit.status = "cancelled" if change == "cancelled" else visit.status
    visit.patient.phone = "5125550188" if change == "new number" else visit.patient.phone
    accepted = len(line.messages.accepted)
    await go_to(line, at(12, 9))
    assert len(line.messages.accepted) == accepted


async def test_a_reminder_waits_until_rsi_can_be_read(line):
    await book(line)
    line.rsi.faults.add("get_appointment", Fault.UPSTREAM_UNAVAILABLE, times=None)
    assert await go_to(line, at(11, 16)) == []
    line.rsi.faults.clear()
    assert len(await go_to(line, at(11, 16, 10))) == 1


async def test_looking_up_asks_once_and_never_doubles_a_reminder(line):
    await (await line.as_robert("when is my appointment?")).answer(confirm_text="yes", anything_else="no")
    await line.settle()
    assert (await line.as_robert("when is my appointment?")).asking == "anything_else"
    assert len(await go_to(line, at(4, 10))) == 1
    assert len(await go_to(line, at(9, 12))) == 2
    assert {to for _, to, _ in await line.texts()} == {ROBERT_PHONE}


@pytest.mark.parametrize("words", ["1", " 1.", "c", "ok see you then", "sí", "Yes", "Confirmed, thanks!"])
async def test_ordinary_replies_confirm(line, words):
    await reminded(line)
    assert "is confirmed" in await reply(line, words)
    assert (line.visits()[0].status, await line.tasks()) == ("confirmed", [])


@pytest.mark.parametrize("words", ["2", "sorry I can't make it", "no puedo ir"])
async def test_a_cancel_is_read_back_and_needs_a_second_reply(line, words):
    await reminded(line)
    read_back = await reply(line, words)
    assert ("3:30" in read_back, "CANCEL" in read_back, "YES" in read_back) == (True, False, False)
    assert line.starts() == [VISIT]
    line.rsi.faults.add("cancel", Fault.LOST_AFTER_THEN_FORGOTTEN)
    assert "is cancelled" in await reply(line, "2")
    assert [write.operation for write in line.rsi.writes] == ["book", "cancel"]


@pytest.mark.parametrize(
    ("second", "minutes", "status"), [("1", 0, "confirmed"), ("ok", 0, "booked"), ("2", 90, "booked")]
)
async def test_only_a_prompt_2_completes_a_cancel(line, second, minutes, status):
    await reminded(line)
    await reply(line, "2")
    line.clock.advance(minutes=minutes)
    await reply(line, second)
    assert line.visits()[0].status == status


async def test_a_webhook_sent_twice_is_one_reply(line):
    await reminded(line)
    for _ in range(2):
        await line.runtime.texts.receive(Incoming("SM1", KATHERINE_PHONE, "2"))
        await line.settle()
    assert line.starts() == [VISIT]


async def test_two_reminders_on_one_phone_cannot_be_confused(line):
    children = {"Maya": ("August 21 2019", "10"), "Aiden": ("May 9 2016", "3:30")}
    for name, (born, hour) in children.items():
        call = await line.call(OKAFOR_PHONE)
        await call.answer(intent=f"acne with Dr. Raman on March 12th at {hour}")
        await call.answer(name=f"{name} Okafor", dob=born)
        if call.asking == "spell_first_name":
            await call.say(" ".join(name))
        await call.answer(confirm_booking="yes", confirm_text="yes", anything_else="no")
    await go_to(line, at(11, 16))
    for _ in range(2):
        assert "Reply B for Aiden" in await reply(line, "2", OKAFOR_PHONE)
    assert "Aiden's appointment" in await reply(line, "b", OKAFOR_PHONE)
    await reply(line, "2", OKAFOR_PHONE)
    await reply(line, "1", OKAFOR_PHONE)
    assert [[visit.status for visit in line.visits(name, "Okafor")] for name in children] == [
        ["confirmed"],
        [],
    ]


@pytest.mark.parametrize("stale", ["moved", "past"])
async def test_a_stale_reply_changes_nothing(line, stale):
    await reminded(line)
    await reply(line, "2")
    if stale == "moved":
        line.visits()[0].start += timedelta(days=1)
    else:
        await go_to(line, at(12, 16))
    for words in ("2", "1"):
        await reply(line, words)
    assert [write.operation for write in line.rsi.writes] == ["book"]


@pytest.mark.parametrize(
    ("words", "concern"),
    [
        ("ok but can I come at 4?", "text_received"),
        ("1 but he has chest pain", "emergency"),
        ("CANCEL", "call_back"),
    ],
)
async def test_any_other_reply_goes_to_staff(line, words, concern):
    await reminded(line)
    await reply(line, words)
    assert (await line.concerns(), line.visits()[0].status) == ([concern], "booked")


async def test_a_reply_that_rsi_refuses_is_admitted(line):
    await reminded(line)
    line.rsi.faults.add("confirm", Fault.NOT_SUPPORTED)
    assert "could not complete" in await reply(line, "1")
    assert await line.concerns() == ["call_back"]


@pytest.mark.parametrize(
    "words",
    [
        "Sorry I can't make it, please cancel",
        "my car is in the shop so tomorrow is not going to happen",
        "Lo siento, no puedo ir, cancele la cita",
    ],
)
async def test_a_wish_to_cancel_is_read_back_and_no_yes_turns_it_into_a_confirmation(line, words):
    await reminded(line)
    assert "Reply 2 again to cancel" in await reply(line, words)
    assert "Reply 2 again to cancel" in await reply(line, "yes")
    await line.wait(2 * 3600)
    assert "never confirmed" in (await line.tasks())[-1].details
    assert "Reply 1 if you are coming" in await reply(line, "yes")
    assert [write.operation for write in line.rsi.writes] == ["book"]


@pytest.mark.parametrize("words", ["is there a fee if I move it to Friday?", "STOP", "who is this"])
async def test_after_any_other_text_only_a_1_confirms(line, words):
    await reminded(line)
    await reply(line, words)
    await reply(line, "yes")
    assert line.visits()[0].status == "booked"
    await reply(line, "1")
    assert line.visits()[0].status == "confirmed"


async def test_a_reminder_names_the_provider_that_the_desk_has_changed_to(line):
    await book(line)
    line.visits()[0].provider = next(p for p in seed.PROVIDERS if p.name == "Jane Smith")
    [reminder] = await go_to(line, at(11, 16))
    assert ("Jane Smith" in reminder, "Raman" in reminder) == (True, False)
    assert "Jane Smith" in await reply(line, "1")


@pytest.mark.parametrize("as_a_new_row", [False, True])
@pytest.mark.parametrize("moved_to", [at(6, 11), at(12, 9), at(12, 16), at(19, 11)], ids=str)
async def test_a_visit_that_the_desk_has_moved_is_reminded_of_once_at_its_new_time(
    line, moved_to, as_a_new_row
):
    await book(line)
    [visit] = line.visits()
    if as_a_new_row:
        visit.status = "rescheduled"
        line.rsi.add_appointment(visit.patient, "Priya Raman", moved_to)
    else:
        visit.start = moved_to
    while line.clock() < moved_to - timedelta(hours=12):
        await line.wait(6 * 3600)
    [reminder] = await go_to(line, at(20, 9))
    assert f"March {moved_to.day}th at {moved_to.hour % 12} in" in reminder


@pytest.mark.parametrize(("within", "is_late"), [("2 days", True), ("2 hours", False)])
async def test_a_late_fee_is_told_before_a_cancellation_by_text(line, within, is_late):
    line.practice["late_cancellation"] = {"within": within, "say": "There is a 40 dollar fee."}
    await line.restart()
    await reminded(line)
    read_back = await reply(line, "2")
    assert ("Reply 2 again to cancel" in read_back, "40 dollar fee" in read_back) == (True, is_late)
