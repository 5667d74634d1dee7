"""Every write crossed with every fault: one write or none, and the caller is told which."""

import asyncio

import pytest

from ivr.sandbox.rsi import Fault
from tests.desk import Desk, add_account
from tests.harness import DESK, NEW_PATIENT, STRANGER
from tests.servers import until


async def before_book(line):
    return await line.at_read_back()


async def before_cancel(line):
    return await line.as_robert("cancel my Thursday appointment")


async def before_confirm(line):
    return await line.as_robert("confirm my Thursday appointment")


async def before_create(line):
    return await (await line.call(STRANGER)).answer(**NEW_PATIENT)


async def before_update(line):
    return await (await line.as_robert("I need to change my phone number")).answer(phone="512 555 0188")


# Each write: how to reach its read-back, the words that claim it, and the read that proves it.
WRITES = {
    "book": (before_book, "booked for", "list_appointments"),
    "cancel": (before_cancel, "is cancelled", "get_appointment"),
    "create_patient": (before_create, "is registered", "match"),
    "update_patient": (before_update, "That's updated", "get_patient"),
    "confirm": (before_confirm, "That's confirmed", "get_appointment"),
}
TWO_PHASE = list(WRITES)[:4]
PERMANENT = [
    Fault.FORBIDDEN_SCOPE,
    Fault.FORBIDDEN_TENANT,
    Fault.NOT_SUPPORTED,
    Fault.DECLINED,
    Fault.NOT_FOUND,
]
PASSING = [fault for fault in Fault if fault not in (*PERMANENT, Fault.SLOT_TAKEN, Fault.BAD_CURSOR)]
BEFORE_ANY_TOKEN = [
    Fault.REPLY_LOST_BEFORE,
    Fault.INTERNAL_BEFORE,
    Fault.UNAUTHORIZED,
    Fault.UPSTREAM_UNAVAILABLE,
    Fault.HTML_PAGE_BEFORE,
]

# When the RSI client retries is the same under any channel, and these tables are long.
about_the_client = pytest.mark.only_by("gather")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for module in ("two_phase", "connection"):
        monkeypatch.setattr(f"ivr.services.rsi.{module}.RETRY_PAUSE_SECONDS", 0)


async def consent_despite(line, operation, fault, **options):
    """Returns how many writes were made, having checked that the caller heard the truth."""
    reach, claim, _ = WRITES[operation]
    call = await reach(line)
    line.rsi.faults.add(operation, fault, **options)
    await call.say("yes")
    await line.settle()
    writes = len(line.rsi.writes)
    assert writes <= 1
    if "can't tell whether" in call.heard:
        assert "unknown_outcome" in await line.concerns()
    else:
        assert (claim in call.heard) == bool(writes), call
    assert claim in call.heard or call.dialing == DESK or call.asking == "slot"
    return writes if "can't tell whether" not in call.heard else None


@pytest.mark.parametrize("operation", TWO_PHASE)
@pytest.mark.parametrize(
    ("fault", "phase"), [*((f, 2) for f in PASSING), *((f, 1) for f in BEFORE_ANY_TOKEN)]
)
async def test_a_passing_fault_ends_in_one_write(line, operation, fault, phase):
    assert await consent_despite(line, operation, fault, phase=phase) == 1


@pytest.mark.parametrize("operation", TWO_PHASE)
@pytest.mark.parametrize("fault", PERMANENT)
@pytest.mark.parametrize("phase", [1, 2])
@about_the_client
async def test_a_refusal_is_not_retried(line, operation, fault, phase):
    assert await consent_despite(line, operation, fault, phase=phase) == 0
    assert len(line.requests(operation)) == phase


@pytest.mark.parametrize("operation", TWO_PHASE)
@pytest.mark.parametrize("fault", PASSING)
@about_the_client
async def test_a_call_that_has_failed_twice_is_not_sent_again(line, operation, fault):
    await consent_despite(line, operation, fault, phase=2, times=None)
    statuses = [request.status for request in line.requests(operation)]
    assert len(statuses) <= 4
    assert sum(status not in (200, 201, 428) for status in statuses) <= 2


@pytest.mark.parametrize(
    "fault", [*BEFORE_ANY_TOKEN, Fault.REPLY_LOST_AFTER, Fault.INTERNAL_AFTER, Fault.CONFLICT, *PERMANENT]
)
async def test_confirming_attendance_recovers_or_says_so(line, fault):
    call = await before_confirm(line)
    line.rsi.faults.add("confirm", fault)
    await call.say("yes")
    assert ("That's confirmed" in call.heard) == bool(line.rsi.writes) == (fault not in PERMANENT)


@pytest.mark.parametrize("operation", TWO_PHASE)
@pytest.mark.parametrize(
    ("fault", "news"), [(Fault.INTERNAL_AFTER, "did go"), (Fault.INTERNAL_BEFORE, "did not go")]
)
async def test_an_unknown_outcome_is_admitted_and_reconciled_after_the_call(line, operation, fault, news):
    reach, _, proof = WRITES[operation]
    call = await reach(line)
    line.rsi.faults.delay(operation, 0.1)
    line.rsi.faults.add(operation, fault, phase=2)
    answering = asyncio.create_task(call.say("yes"))
    await until(lambda: line.requests(operation))
    line.rsi.faults.add(proof, Fault.UPSTREAM_UNAVAILABLE, times=None)
    await answering
    assert "can't tell whether" in call.heard
    await call.hang_up()
    await line.wait(40)
    line.rsi.faults.clear()
    await line.wait(120)
    unknown, found = await line.tasks()
    assert len(unknown.trace_id) == 32
    assert news in found.details
    assert len(line.rsi.writes) == (news == "did go")


@pytest.mark.parametrize("operation", TWO_PHASE)
@pytest.mark.parametrize("token_is_kept", [True, False])
async def test_a_worker_that_dies_after_phase_two_is_taken_over_without_a_second_write(
    line, operation, token_is_kept, monkeypatch
):
    async def die(*_):
        raise ConnectionError

    reach, claim, _ = WRITES[operation]
    call = await reach(line)
    with monkeypatch.context() as patch:
        patch.setattr(line.runtime.worker.store, "finish", die)
        await call.say("yes", through_holds=False)
    if not token_is_kept:
        line.rsi.faults.add(operation, Fault.TOKEN_FORGOTTEN)
    await line.restart()
    await line.wait(11)
    await call.answer(hold="")
    assert claim in call.heard
    assert len(line.rsi.writes) == 1


@pytest.mark.parametrize("operation", TWO_PHASE)
async def test_a_lost_reply_followed_by_an_outage_is_not_called_a_failure(line, operation):
    call = await WRITES[operation][0](line)
    line.rsi.faults.add(operation, Fault.REPLY_LOST_BEFORE, phase=2)
    line.rsi.faults.add(operation, Fault.UPSTREAM_UNAVAILABLE, phase=2, times=None)
    await call.say("yes")
    assert "can't tell whether" in call.heard


@pytest.mark.parametrize(
    ("operation", "change"),
    [("book", "book 2026-03-12 15:30"), ("cancel", "cancel the appointment on 2026-03-05 09:00")],
)
async def test_the_message_after_a_refused_write_tells_staff_what_was_agreed(line, operation, change):
    call = await WRITES[operation][0](line)
    line.rsi.faults.add(operation, Fault.DECLINED)
    await call.say("yes")
    await call.desk("no-answer")
    await call.hang_up()
    await line.wait(5)
    await add_account(line)
    await (desk := Desk(line)).log_in()
    assert f"the line could not do it: {change}" in await desk.read("/")


@pytest.mark.parametrize("doubt", [Fault.REPLY_LOST_BEFORE, Fault.HTML_PAGE_BEFORE, Fault.INCOMPLETE_BEFORE])
@pytest.mark.parametrize("refusal", [Fault.SLOT_TAKEN, Fault.DECLINED, Fault.FORBIDDEN_SCOPE])
async def test_a_refusal_after_a_doubtful_attempt_leaves_the_outcome_unknown(line, doubt, refusal):
    call = await before_book(line)
    for fault in (doubt, refusal):
        line.rsi.faults.add("book", fault, phase=2)
    await call.say("yes")
    assert ("can't tell whether" in call.heard, await line.concerns()) == (True, ["unknown_outcome"])


async def test_a_write_that_an_outage_held_up_for_long_goes_to_staff_instead(line):
    call = await line.at_read_back()
    line.rsi.faults.delay("book", 3)
    await call.say("yes", through_holds=False)
    await line.runtime.worker.drain(0)
    line.rsi.faults.clear()
    await line.wait(3600)
    await line.wait(200)
    assert not line.rsi.writes
    assert "did not go through" in (await line.tasks())[-1].details


READS = {
    "search_patients": before_cancel,
    "match": before_cancel,
    "list_appointments": before_cancel,
    "search_slots": before_book,
    "get_slot": before_book,
    "get_patient": lambda line: line.as_robert("I need to change my phone number"),
}


@pytest.mark.parametrize("operation", READS)
@pytest.mark.parametrize("fault", BEFORE_ANY_TOKEN)
@about_the_client
async def test_a_read_survives_one_passing_fault(line, operation, fault):
    line.rsi.faults.add(operation, fault)
    assert (await READS[operation](line)).asking in ("confirm_cancel", "confirm_booking", "phone")


@pytest.mark.parametrize("operation", READS)
@pytest.mark.parametrize(
    "fault", [*BEFORE_ANY_TOKEN, Fault.FORBIDDEN_SCOPE, Fault.FORBIDDEN_TENANT, Fault.DECLINED]
)
@about_the_client
async def test_a_read_that_keeps_failing_goes_to_the_desk(line, operation, fault):
    line.rsi.faults.add(operation, fault, times=None)
    call = await READS[operation](line)
    assert (call.dialing, "I'm sorry" in call.heard) == (DESK, True)
