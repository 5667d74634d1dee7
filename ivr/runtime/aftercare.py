"""What is owed after a call has ended or broken off."""

from typing import Any

from pydantic_core import from_json
from sqlalchemy import Connection

from ivr.dialogue import Operation, Trouble
from ivr.dialogue.values import fingerprint
from ivr.flows import verified_in
from ivr.runtime.saved import SavedCall
from ivr.runtime.worker import Outcome, Worker
from ivr.services.calls import ReportBreak, WrapUp, took_effect
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.rsi.operations import Change
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.calls import CallStore, Transfer

WAIT_FOR_WRITE_SECONDS = 5
WRAP_UP_SECONDS = 2
"""Twilio may report a hang-up before the words that came just ahead of it."""


def schedule_wrap_up(
    worker: Worker, connection: Connection, call_id: str, after: str, *, broke_off: bool = False
) -> None:
    row = worker.job_row(call_id, f"wrap up after {after}", WrapUp(broke_off=broke_off))
    worker.store.add(connection, row, in_seconds=WRAP_UP_SECONDS)


class Aftercare:
    def __init__(self, calls: CallStore, worker: Worker) -> None:
        self._calls = calls
        self._worker = worker

    @property
    def handlers(self) -> Handlers:
        return {WrapUp: self._wrap_up, ReportBreak: self._report_break}

    async def _wrap_up(self, wrap_up: WrapUp, job: Job) -> None:
        if call := await self._load(job):
            await self._account_for_writes(call, job, broke_off=wrap_up.broke_off)
            for pledge in call.record.pledged:
                operation = self._worker.operation(pledge.kind, pledge.fields)
                await job.post(operation, f"pledge {fingerprint(pledge.kind, pledge.fields)}")

    async def _report_break(self, _report: ReportBreak, job: Job) -> None:
        if call := await self._load(job):
            await self._account_for_writes(call, job, broke_off=True)

    async def _account_for_writes(self, call: SavedCall, job: Job, *, broke_off: bool) -> None:
        """Staff are told wherever what the caller believes may differ from what is so."""
        record, worker = call.record, self._worker
        if broke_off and (proposed := record.proposed):
            news = "The call broke off at the read-back, so the caller may have agreed. This was not done"
            task = _task(call, worker.operation(proposed.kind, proposed.fields), Concern.CALL_BACK, news)
            await job.post(task, f"unanswered {record.turn}")
        if (unheard := record.unheard) is None:
            return
        stored_id = worker.job_id(job.call_id, unheard.work_id)
        if not (finished := await worker.store.outcomes([stored_id])):
            raise Later(WAIT_FOR_WRITE_SECONDS)
        outcome = Outcome.model_validate_json(finished[stored_id])
        write = worker.operation(unheard.kind, from_json(await worker.store.operation(stored_id)))
        if outcome.failure and outcome.failure.trouble is Trouble.UNKNOWN:
            return  # The job has told staff itself.
        if not took_effect(write, outcome.result, outcome.failure):
            # That it was announced proves nothing: the caller may have hung up before the reply played.
            is_told = unheard.announced and record.is_written and not outcome.failure
            if (
                is_told
                or unheard.left_to_staff
                or (unheard.announced and await self._reached_staff(call, write, job))
            ):
                return
            task = _task(call, write, Concern.CALL_BACK, "The caller may not know that this was not done")
        elif (record.holding or unheard.announced) and not broke_off:
            return  # A caller who said yes and hung up believes that it is done.
        else:
            task = _task(
                call, write, Concern.OUTCOME_FOUND, "The caller may not know that this did go through"
            )
        trace_id = outcome.failure.trace_id if outcome.failure else None
        await job.post(task.model_copy(update={"trace_id": trace_id}), f"unheard {unheard.work_id}")

    async def _reached_staff(self, call: SavedCall, write: Operation[Any], job: Job) -> bool:
        pledged = (self._worker.operation(pledge.kind, pledge.fields) for pledge in call.record.pledged)
        if any(isinstance(task, TellStaff) and task.not_done == write.summary for task in pledged):
            return True
        return await self._calls.transfer(job.call_id) is Transfer.ACCEPTED

    async def _load(self, job: Job) -> SavedCall | None:
        row = await self._calls.load(job.call_id)
        return SavedCall.model_validate_json(row.state) if row else None


def _task(call: SavedCall, write: Operation[Any], concern: Concern, news: str) -> TellStaff:
    patient = write.patient if isinstance(write, Change) else verified_in(call.record)
    return TellStaff(
        concern=concern,
        details=f"{news}: {write.summary}.",
        phone=patient.phone if patient else call.caller,
        patient=str(patient) if patient else None,
        language=call.record.locale.language,
    )
