"""The line itself fails or is replaced around a write: no write is doubled, and none goes untold."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from pydantic import create_model
from sqlalchemy import update

from ivr.config.settings import Settings
from ivr.dialogue import Heard
from ivr.dialogue.replies import HOLD
from ivr.flows.video import codes
from ivr.runtime.exchange import Exchange
from ivr.runtime.switchboard import Input, Switchboard
from ivr.sandbox.rsi import Fault
from ivr.services.doctorsa import operations as doctorsa
from ivr.services.rsi import operations
from ivr.storage.tables import calls
from tests.harness import DESK, ROBERTS, at
from tests.video import at_code, code


def shorten_turns(monkeypatch):
    monkeypatch.setattr("ivr.channels.turns.LONGEST_TURN_SECONDS", 0.5)


@asynccontextmanager
async def calls_locked(line):
    """By another connection, as a slow report or a backup tool would."""
    other = Settings.model_validate(line.settings).database(line.clock)
    with other.snapshot() as connection:
        connection.execute(update(calls).values(version=calls.c.version))
        yield
    other.close()


async def about_the_booking(line):
    await line.wait(15)
    await line.wait(15)
    [task] = [task for task in await line.tasks() if "book 2026-03-12 15:30" in task.details]
    assert "Katherine Whitfield" in task.patient
    return task.details


async def test_a_yes_that_finds_the_database_locked_is_not_booked_later_and_staff_are_told(line, monkeypatch):
    call = await line.at_read_back()
    shorten_turns(monkeypatch)
    async with calls_locked(line):
        await call.answer(confirm_booking="yes")
    assert ("can't tell whether" in call.heard, call.dialing) == (True, DESK)
    await call.desk("completed")
    assert "was not done" in await about_the_booking(line)
    assert not line.rsi.writes


async def test_a_turn_that_times_out_after_its_write_tells_staff_that_it_went_through(line, monkeypatch):
    async def stall(*_):
        await asyncio.sleep(5)

    call = await line.at_read_back()
    shorten_turns(monkeypatch)
    monkeypatch.setattr(Exchange, "_wait_for", stall)
    await call.answer(confirm_booking="yes")
    await call.desk("completed")
    assert "did go through" in await about_the_booking(line)
    assert line.starts() == [at(12, 15, 30)]


async def test_a_break_is_reported_though_the_call_had_outlived_an_earlier_one(line, monkeypatch):
    failures, handle = [OSError], Switchboard.handle

    async def fail_once(*arguments):
        if failures:
            raise failures.pop()
        return await handle(*arguments)

    monkeypatch.setattr(Switchboard, "handle", fail_once)
    call = await line.at_offers(send_twice="sequential")
    await line.wait(15)
    await call.answer(slot="Thursday")
    failures += [OSError] * 2
    await call.answer(confirm_booking="yes")
    await call.desk("completed")
    assert "was not done" in await about_the_booking(line)


async def test_a_caller_whom_the_line_never_hears_from_again_after_a_write_is_reported(line):
    await (await line.at_read_back()).answer(confirm_booking="yes")
    line.clock.advance(minutes=11)
    await line.runtime.tidy()
    assert "did go through" in await about_the_booking(line)


def with_new_field(monkeypatch, kind, default):
    """As a deploy would leave it. A default of `...` means that every new one has a value of its own."""
    old = getattr(operations, kind)
    fill = {"added": "by the new version"} if default is ... else {}
    new = create_model(kind, __base__=old, added=(str | None, None if fill else default))
    for module in ("booking.book", "booking.slot_search", "appointments.existing"):
        monkeypatch.setattr(
            f"ivr.flows.{module}.{kind}", lambda **fields: new(**fields, **fill), raising=False
        )


@pytest.mark.parametrize("default", [None, ...], ids=["left at its default", "filled in"])
@pytest.mark.parametrize("kind", ["Book", "FindSlots", "CheckSlot"])
async def test_a_deploy_that_adds_a_field_just_after_the_yes_books_once(line, monkeypatch, kind, default):
    call = await line.at_offers()
    await call.answer(slot="Thursday")
    line.rsi.faults.delay("book", 0.6)
    await call.say("yes", through_holds=False)
    with_new_field(monkeypatch, kind, default)
    await call.answer(hold="")
    assert "booked for Thursday, March 12th at 3:30" in call.heard
    await call.answer(confirm_text="no", anything_else="no")
    assert len(line.rsi.writes) == 1


async def test_a_deploy_that_adds_a_field_before_the_yes_asks_nothing_twice(line, monkeypatch):
    call = await line.at_offers()
    await call.answer(slot="Thursday")
    with_new_field(monkeypatch, "Book", None)
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


@pytest.mark.parametrize(("kind", "asked"), [("FindSlots", "slot"), ("Book", "confirm_booking")])
async def test_a_deploy_that_voids_a_yes_says_that_nothing_is_booked(line, monkeypatch, kind, asked):
    call = await line.at_offers()
    await call.answer(slot="Thursday")
    with_new_field(monkeypatch, kind, ...)
    await call.answer(confirm_booking="yes")
    assert (call.asking, line.starts(), "haven't done that yet" in call.heard) == (asked, [], True)
    if asked == "slot":
        await call.answer(slot="Thursday")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


@pytest.mark.parametrize("kind", ["StartSession", "SendCode", "SetPatient"])
async def test_a_deploy_that_adds_a_field_while_a_code_is_awaited_sends_no_other(line, monkeypatch, kind):
    call = await at_code(line)
    new = create_model(kind, __base__=getattr(doctorsa, kind), added=(str | None, None))
    for module in (doctorsa, codes):
        monkeypatch.setattr(module, kind, lambda **fields: new(**fields, added="now"), raising=False)
    await call.answer(code=code(line))
    assert (call.asking, len(line.doctorsa.codes), len(line.doctorsa.sessions)) == ("hold", 1, 1)


async def test_each_half_finished_move_of_a_call_reaches_the_patient_and_staff(line):
    call = await line.as_robert("move my Thursday appointment to March 17th at 10")
    await call.answer(confirm_booking="yes", confirm_cancel="start over")
    await call.answer(
        intent="move my appointment with Dr. Bob", when="March 18th at 11", confirm_booking="yes"
    )
    await call.hang_up()
    await line.wait(5)
    assert len(line.visits(*ROBERTS)) == 4
    assert await line.concerns() == ["half_moved"] * 2
    assert ["Reply STOP" in body and "Robert" not in body for _, _, body in await line.texts()] == [True] * 2


async def test_a_second_message_does_not_replace_one_that_was_left_part_way(line):
    call = await line.call()
    await call.say("0")
    await call.desk("no-answer")
    await call.answer(message="about my cream", name="start over")
    await call.answer(intent="0", message="about my bill", name="Dana Reyes", confirm_caller_id="yes")
    await call.hang_up()
    await line.wait(5)
    assert {task.details for task in await line.tasks()} == {"about my cream", "about my bill"}


async def failed_booking(line, fault):
    """The reply that tells of the failure is made, and the caller has yet to answer it."""
    call = await line.at_read_back()
    line.rsi.faults.add("book", fault)
    await call.answer(confirm_booking="yes")
    return call


@pytest.mark.parametrize("fault", [Fault.DECLINED, Fault.SLOT_TAKEN])
async def test_a_failure_told_just_as_the_caller_hangs_up_reaches_staff_and_the_next_call(line, fault):
    call = await failed_booking(line, fault)
    await line.runtime.switchboard.end(call.phone.sid)
    assert "was not done" in await about_the_booking(line)
    again = await line.verified("I'd like to make an appointment")
    if again.asking == "confirm_resume":
        await again.say("no")
    assert "didn't go through" in again.everything_heard


async def test_a_failure_that_the_desk_has_picked_up_needs_no_task(line):
    call = await failed_booking(line, Fault.DECLINED)
    await call.staff_press("1")
    await call.hang_up()
    await line.wait(15)
    assert await line.tasks() == []


async def test_a_failure_that_is_in_the_callers_message_makes_one_task(line):
    call = await failed_booking(line, Fault.DECLINED)
    await call.desk("no-answer")
    await call.hang_up()
    await line.wait(15)
    assert ["book 2026-03-12 15:30" in task.not_done for task in await line.tasks()] == [True]


@pytest.mark.parametrize("fault", [Fault.DECLINED, Fault.SLOT_TAKEN])
@pytest.mark.only_by("gather")
async def test_a_caller_who_got_a_hold_in_place_of_the_failure_is_told_it_next(line, fault):
    """A webhook sent twice can reach a second worker while the first has saved only its hold."""
    call = await failed_booking(line, fault)
    switchboard, sid = line.runtime.switchboard, call.phone.sid
    missed = (await switchboard.handle(Input(sid, None, turn=-1))).reply
    hello = Heard(text="hello", at=line.clock(), locale=missed.locale)
    again = (await switchboard.handle(Input(sid, None, missed.turn, HOLD, hello))).reply
    assert (again.statements or again.prompt)[0] == (missed.statements or missed.prompt)[0]
    await switchboard.end(sid)
    assert "was not done" in await about_the_booking(line)
