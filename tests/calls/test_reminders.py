from datetime import timedelta

import pytest

from ivr.runtime.texts import Incoming
from ivr.sandbox.rsi import Fault, seed
from ivr.sandbox.world import LINE_NUMBER
from tests.harness import KATHERINE, KATHERINE_PHONE, MOLE_CHECK, OKAFOR_PHONE, ROBERT_PHONE, at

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
    answer = " ".join(body for _, _, body in await line.texts())
    line.clock.advance(seconds=5)
    return answer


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


@pytest.mark.parametrize("words", ["2", "sorry I can't make it", "cant come"])
async def test_a_cancel_is_read_back_and_needs_a_second_reply(line, words):
    await reminded(line)
    read_back = await reply(line, words)
    assert ("3:30" in read_back, "CANCEL" in read_back, "YES" in read_back) == (True, False, False)
    assert line.starts() == [VISIT]
    line.rsi.faults.add("cancel", Fault.LOST_AFTER_THEN_FORGOTTEN)
    assert "is cancelled" in await reply(line, "2")
    assert [write.operation for write in line.rsi.writes] == ["book", "cancel"]


@pytest.mark.parametrize(
    ("second", "minutes", "status"),
    [("1", 0, "booked"), ("no", 0, "booked"), ("ok", 0, "booked"), ("2", 90, "booked")],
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
    assert "Reply 2 for Aiden" in await reply(line, "2", OKAFOR_PHONE)
    assert "Aiden's appointment" in await reply(line, "aiden", OKAFOR_PHONE)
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
        ("the cream you gave me has run out", "message"),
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
    assert "wasn't able to" in await reply(line, "1")
    [task] = await line.tasks()
    assert ("confirm the appointment" in task.not_done, "Whitfield" in task.patient) == (True, True)


@pytest.mark.parametrize(
    "words",
    [
        "Sorry I can't make it, please cancel",
        "my car is in the shop so tomorrow is not going to happen",
        "Lo siento, no puedo ir, cancele la cita",
    ],
)
async def test_a_wish_to_cancel_that_is_never_confirmed_reaches_staff_and_no_late_yes_acts_on_it(line, words):
    await reminded(line)
    texter = line.texter()
    await texter.say(words)
    assert texter.asking == "confirm_cancel"
    await texter.hang_up()
    assert "never confirmed" in (await line.tasks())[-1].details
    await texter.say("yes")
    assert (texter.asking, [write.operation for write in line.rsi.writes]) == ("confirm_attendance", ["book"])


@pytest.mark.parametrize("words", ["STOP", "Automatic reply: I am out of the office"])
async def test_after_a_text_that_was_no_answer_a_yes_is_asked_again(line, words):
    await reminded(line)
    await reply(line, words)
    await reply(line, "yes")
    assert line.visits()[0].status == "booked"
    await reply(line, "1")
    assert line.visits()[0].status == "confirmed"


async def test_a_side_question_is_answered_and_the_reminder_asked_again(line):
    await reminded(line)
    answer = await reply(line, "what are your hours?")
    assert ("Monday to Friday" in answer, "Reply 1 if you are coming" in answer) == (True, True)


@pytest.mark.parametrize("thanks", ["ok", "thanks"])
async def test_thanks_after_confirming_asks_nothing_about_the_visit_again(line, thanks):
    await reminded(line)
    await reply(line, "1")
    assert "Reply 1" not in await reply(line, thanks)
    assert [write.operation for write in line.rsi.writes] == ["book", "confirm"]


@pytest.mark.parametrize(
    "words", ["can't make it, can I come friday at 10 instead?", "pls move it to fri at 10"]
)
async def test_a_reply_can_move_that_visit_unverified(line, words):
    await reminded(line)
    texter = line.texter()
    await texter.say(words)
    await texter.answer(confirm_booking="yes", confirm_cancel="yes")
    assert (line.starts(), line.requests("match")[1:]) == ([at(13, 10)], [])


async def test_a_reply_hears_of_no_other_visit_until_it_is_verified(line):
    await reminded(line)
    line.rsi.add_appointment(line.visits()[0].patient, "Priya Raman", at(25, 9))
    texter = line.texter()
    await texter.say("please move it to friday at 10")
    assert "25th" not in texter.heard
    await texter.answer(**KATHERINE)
    assert "25th" in texter.heard


@pytest.mark.parametrize(
    "words", ["I need to book a rash visit for my son", "cancel my appointment on the 25th"]
)
async def test_other_business_needs_verifying(line, words):
    await reminded(line)
    texter = line.texter()
    await texter.say(words)
    assert texter.asking == "name", texter


async def test_a_reminder_waits_for_a_question_that_is_open(line):
    await book(line)
    await go_to(line, at(11, 15, 29))
    texter = await line.texter().answer(intent="I need to book a visit")
    await line.wait(120)
    assert await texter.read() == []
    await line.wait(600)
    assert "Reply 1 to confirm" in (await texter.read())[0]


async def test_with_conversations_off_only_replies_are_acted_on(line):
    await book(line, text_conversations=False)
    await go_to(line, at(11, 16))
    assert "passed your text" in await reply(line, "when is my son due for his checkup")
    await reply(line, "2")
    await reply(line, "2")
    assert (line.starts(), await line.concerns()) == ([], ["text_received"])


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


@pytest.mark.parametrize(
    "texts",
    [
        ["Yes I'll be there. Also I need a refill on my cream"],
        ["2", "I also need a refill on my cream please", "2"],
    ],
)
async def test_a_request_that_comes_with_a_reply_is_not_lost(line, texts):
    await reminded(line)
    texter = line.texter()
    for words in texts:
        await texter.say(words)
    assert any("cream" in task.details for task in await line.tasks()), texter


async def test_a_reminder_that_was_never_sent_tells_a_texter_nothing(line):
    await book(line)
    await reply(line, "STOP")
    await go_to(line, at(11, 16))
    await reply(line, "START")
    assert "Raman" not in await reply(line, "hello")
