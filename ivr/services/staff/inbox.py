"""Puts tasks in the inbox, and texts staff about an urgent one until someone claims it."""

from collections.abc import Sequence
from datetime import timedelta

from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import SendText, Text
from ivr.services.staff.operations import AlertAgain, LeaveMessage, TellStaff
from ivr.storage.tasks import About, TaskRow, TaskStore
from speech.values.phones import without_extension


class Inbox:
    def __init__(self, store: TaskStore, alerts: Sequence[Text], again_after: Sequence[timedelta]) -> None:
        self._store = store
        self._alerts = alerts
        self._again_after = again_after

    @property
    def handlers(self) -> Handlers:
        return {TellStaff: self._add, LeaveMessage: self._add_message, AlertAgain: self._alert_again}

    async def _add(self, task: TellStaff, job: Job) -> None:
        await self._store.add(row := self._row(task, job.id, job))
        if task.concern.urgent and self._alerts:
            await self._alert(job)
            for seconds in (wait.total_seconds() for wait in self._again_after):
                await job.post(AlertAgain(task_id=row.id), f"{seconds} after {job.id}", in_seconds=seconds)

    async def _add_message(self, message: LeaveMessage, job: Job) -> None:
        row = self._row(message, f"{job.call_id} message {message.number}", job)
        await self._store.add(row, replace=bool(message.details))

    async def _alert_again(self, again: AlertAgain, job: Job) -> None:
        task = (await self._store.these([again.task_id])).get(again.task_id)
        if task and not (task.claimed_by or task.closed_at):
            await self._alert(job)

    async def _alert(self, job: Job) -> None:
        for at, alert in enumerate(self._alerts):
            await job.post(SendText(text=alert), f"alert {at} of {job.id}")

    def _row(self, task: TellStaff, name: str, job: Job) -> TaskRow:
        details, concern = task.model_dump_json().encode(), task.concern
        return TaskRow(self._store.id_for(name), job.call_id, concern, concern.urgent, details, _about(task))


def about_stored(details: bytes) -> About:
    return _about(TellStaff.model_validate_json(details))


def _about(task: TellStaff) -> About:
    return About(task.phone and without_extension(task.phone), task.patient)
