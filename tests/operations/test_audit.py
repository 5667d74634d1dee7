"""The drill's audit catches each kind of harm when it is planted."""

from datetime import timedelta
from random import Random
from types import SimpleNamespace

import pytest

from benchmarks.audit import audit
from benchmarks.crowd import new_errand, run_errand
from benchmarks.outreach import Phone, audit_outreach
from ivr.sandbox.twilio import Message
from ivr.sandbox.twilio.placed import PlacedCall
from ivr.services.staff.operations import Concern, TellStaff


async def errand_done(line, task="book"):
    random = Random(1)
    errand = new_errand(line, task, random)
    await run_errand(errand, line, line, None, random)
    return errand


def faults(line, errand, *details):
    tasks = {errand.call.phone.sid: [TellStaff(concern=Concern.CALL_BACK, details=each) for each in details]}
    return [wrong.partition(":")[0] for wrong in audit(line, [errand], tasks)[1]]


def start_of(line, errand):
    return f"{line.rsi.appointments_of(errand.patient)[0].start:%Y-%m-%d %H:%M}"


@pytest.mark.parametrize("task", ["book", "cancel", "register", "update"])
async def test_a_doubled_write(line, task):
    errand = await errand_done(line, task)
    assert faults(line, errand) == []
    line.rsi.writes.append(line.rsi.writes[0])
    assert faults(line, errand) == ["DOUBLED"]


async def test_a_write_after_a_no(line):
    errand = await errand_done(line)
    errand.said = [answer._replace(words="no") for answer in errand.said]
    assert faults(line, errand) == ["UNCONSENTED"]


async def test_a_write_of_another_time_than_was_read_back(line):
    errand = await errand_done(line)
    [visit] = line.rsi.appointments_of(errand.patient)
    visit.start += timedelta(minutes=30)
    assert faults(line, errand) == ["UNCONSENTED"]


async def test_a_write_for_someone_who_never_called(line):
    await (await line.at_read_back()).answer(confirm_booking="yes")
    assert faults(line, await errand_done(line)) == ["UNCONSENTED"]


@pytest.mark.parametrize(
    ("task", "change"), [("book", "book {}"), ("cancel", "cancel the appointment on {}")]
)
async def test_a_lost_write_is_excused_only_by_a_task_about_it(line, task, change):
    errand = await errand_done(line, task)
    line.rsi.writes.clear()
    others = (
        "about my cream",
        change.format("2026-03-04 07:00"),
        f"confirm the appointment on {start_of(line, errand)}",
    )
    assert faults(line, errand) == faults(line, errand, *others) == ["LOST"]
    assert faults(line, errand, change.format(start_of(line, errand))) == []


async def test_a_write_that_nobody_was_told_of(line):
    errand = await errand_done(line)
    [yes] = (answer for answer in errand.said if answer.key == "confirm_booking")
    errand.call.phone.transcript[yes.position + 1] = ("line", "I'm sorry, something went wrong on my end.")
    assert faults(line, errand, "The line failed during this call.") == ["UNTOLD"]
    assert faults(line, errand, f"This did go through: book {start_of(line, errand)}") == []


async def test_an_offer_to_carry_on_from_someone_elses_call(line):
    await (await line.at_read_back()).hang_up()
    errand = await errand_done(line)
    errand.call = await line.verified("I'd like an appointment")
    assert faults(line, errand) == ["DISCLOSED"]


@pytest.mark.parametrize(
    ("second_at", "answered_at", "stopped_at", "calls", "fault"),
    [
        (20, None, None, 1, None),
        (5, 4, None, 1, None),
        (5, None, None, 1, "OFFERED TO TWO AT ONCE"),
        (20, None, 15, 1, "SENT AFTER AN OPT-OUT"),
        (20, None, None, 2, "RUNG TWICE"),
    ],
)
def test_what_must_not_be_sent_is_found(second_at, answered_at, stopped_at, calls, fault):
    body = "A time has opened for Nora, on Friday at 9. Shall I book it?"
    offers = [
        Message("SM", "sms", "", to, body, 10, at=at) for to, at in (("first", 0), ("second", second_at))
    ]
    placed = [PlacedCall("CA", "", "first", "", None, None, at=0)] * calls
    phones = {"first": Phone([answered_at] if answered_at else []), "second": Phone(stopped_at=stopped_at)}
    _, wrongs = audit_outreach(SimpleNamespace(delivered=offers, accepted=offers, placed=placed), phones)
    assert [wrong.partition(":")[0] for wrong in wrongs] == ([fault] if fault else [])
