"""What is owed after a call has ended, and what a caller who rings straight back can pick up."""

from pydantic import TypeAdapter
from sqlalchemy import Connection

from ivr.dialogue import Record, Trouble
from ivr.dialogue.values import fingerprint
from ivr.runtime.saved import SavedCall
from ivr.runtime.worker import Outcome, Worker
from ivr.services.calls import DroppedCall, FindDroppedCall, UnheardChange, WrapUp
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.rsi.operations import Change, WatchMove
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.calls import CallStore

RESUMABLE_SECONDS = 15 * 60
WAIT_FOR_WRITE_SECONDS = 5
WRAP_UP_SECONDS = 2
"""Twilio may report a hang-up before the words that came just ahead of it."""

_changes: TypeAdapter[Change] = TypeAdapter(Change)


def schedule_wrap_up(worker: Worker, connection: Connection, call_id: str, after: str) -> None:
    row = worker.job_row(call_id, f"wrap up after {after}", WrapUp())
    worker.store.add(connection, row, in_seconds=WRAP_UP_SECONDS)


class Aftercare:
    def __init__(self, calls: CallStore, worker: Worker) -> None:
        self._calls = calls
        self._worker = worker

    @property
    def handlers(self) -> Handlers:
        return {WrapUp: self._wrap_up, FindDroppedCall: self._find_dropped}

    async def _wrap_up(self, _wrap_up: WrapUp, job: Job) -> None:
        record = await self._record(job.call_id)
        if record.unheard:
            stored_id = self._worker.job_id(job.call_id, record.unheard.work_id)
            if not await self._worker.store.outcomes([stored_id]):
                raise Later(WAIT_FOR_WRITE_SECONDS)
            if (unheard := await self._unheard(job.call_id, record)) and not unheard.announced:
                await _report_if_not_done(unheard, job)
        for kind, operation in record.pledges.items():
            await job.post(self._worker.operation(kind, operation), f"pledge {fingerprint(kind, operation)}")

    async def _find_dropped(self, find: FindDroppedCall, job: Job) -> DroppedCall:
        call_id = await self._calls.latest_about(find.person, besides=job.call_id, within=RESUMABLE_SECONDS)
        if call_id is None:
            return DroppedCall()
        record = await self._record(call_id)
        half_move = record.pledges.get(WatchMove.kind)
        return DroppedCall(
            unheard=await self._unheard(call_id, record),
            half_move=WatchMove.model_validate(half_move) if half_move else None,
            answers=record.unfinished_answers(),
        )

    async def _unheard(self, call_id: str, record: Record) -> UnheardChange | None:
        if record.unheard is None or not record.unheard.kind.startswith("rsi."):
            return None
        stored_id = self._worker.job_id(call_id, record.unheard.work_id)
        outcome: Outcome = await self._worker.outcome(stored_id)
        change = _changes.validate_json(await self._worker.store.operation(stored_id))
        return UnheardChange(
            change=change, result=outcome.result, failure=outcome.failure, announced=record.unheard.announced
        )

    async def _record(self, call_id: str) -> Record:
        row = await self._calls.load(call_id)
        assert row is not None
        return SavedCall.model_validate_json(row.state).record


async def _report_if_not_done(unheard: UnheardChange, job: Job) -> None:
    """A caller who said yes and hung up believes that it is done."""
    if unheard.was_done or (unheard.failure and unheard.failure.trouble is Trouble.UNKNOWN):
        return
    patient = unheard.change.patient
    task = TellStaff(
        concern=Concern.CALL_BACK,
        details=f"The caller hung up before hearing that this was not done: {unheard.change.summary}.",
        phone=patient.phone,
        patient=str(patient),
        trace_id=unheard.failure.trace_id if unheard.failure else None,
    )
    await job.post(task, "unheard failure")
