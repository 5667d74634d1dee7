"""Makes a change in RSI, and keeps looking when its outcome is unknown."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ivr.dialogue import Failed, Trouble
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.rsi.connection import Connection, Json
from ivr.services.rsi.errors import RsiError
from ivr.services.rsi.operations import Change, Reconcile
from ivr.services.rsi.two_phase import Write, write_once
from ivr.services.staff.operations import Concern, TellStaff

CONSENT_LASTS_SECONDS = 300
"""After an outage longer than this, the caller has given up, and may have made other plans."""
FIRST_LOOK_SECONDS = 30
SETTLES_WITHIN_SECONDS = 120
KEEP_LOOKING_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Procedure:
    """How one kind of change is made."""

    request: Callable[[Any, Job], Awaitable[Write]]
    landed: Callable[[Any], Awaitable[Json | None]]
    result: Callable[[Any, Json, Job], Awaitable[Any]]
    """Reads RSI's reply, and does whatever follows from the change."""
    refusal: Callable[[RsiError], Any] = lambda error: None
    """A result for an error that the flow can mend."""


class Writes:
    def __init__(self, connection: Connection, procedures: Mapping[type[Change], Procedure]) -> None:
        self._connection = connection
        self._procedures = procedures

    @property
    def handlers(self) -> Handlers:
        return {Reconcile: self._reconcile, **dict.fromkeys(self._procedures, self.perform)}

    async def perform(self, change: Change, job: Job) -> Any:
        procedure = self._procedures[type(change)]
        try:
            if job.age > CONSENT_LASTS_SECONDS:
                raise Failed(Trouble.UNKNOWN)
            write = job.progress(Write) or await procedure.request(change, job)
            reply = await write_once(self._connection, job, write, lambda: procedure.landed(change))
        except RsiError as error:
            if (result := procedure.refusal(error)) is None:
                raise
            return result
        except Failed as failed:
            # Done here rather than in the flow, because the caller may have hung up.
            if failed.trouble is Trouble.UNKNOWN:
                await _tell_staff(change, job, Concern.UNKNOWN_OUTCOME, "Outcome unknown", failed.trace_id)
                await job.post(Reconcile(change=change), f"reconcile {job.id}", in_seconds=FIRST_LOOK_SECONDS)
            raise
        return await procedure.result(change, reply, job)

    async def _reconcile(self, reconcile: Reconcile, job: Job) -> None:
        """Only ever reads: by now the caller has been told not to count on it, and may have done it again."""
        change = reconcile.change
        procedure = self._procedures[type(change)]
        try:
            reply = await procedure.landed(change)
        except RsiError:
            if job.age < KEEP_LOOKING_SECONDS:
                raise Later(max(FIRST_LOOK_SECONDS, job.age / 4)) from None
            return
        if reply:
            await procedure.result(change, reply, job)
        elif job.age < SETTLES_WITHIN_SECONDS:
            raise Later(FIRST_LOOK_SECONDS)
        await _tell_staff(
            change, job, Concern.OUTCOME_FOUND, "This did go through" if reply else "This did not go through"
        )


async def _tell_staff(
    change: Change, job: Job, concern: Concern, news: str, trace_id: str | None = None
) -> None:
    patient = change.patient
    details = f"{news}: {change.summary}."
    task = TellStaff(
        concern=concern, details=details, phone=patient.phone, patient=str(patient), trace_id=trace_id
    )
    await job.post(task, f"{concern} {job.id}")
