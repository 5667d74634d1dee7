"""Puts tasks in the inbox, and tells staff by text when one is urgent."""

from collections.abc import Sequence

from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import SendText, Text
from ivr.services.staff.operations import LeaveMessage, TellStaff
from ivr.storage.tasks import TaskRow, TaskStore


class Inbox:
    def __init__(self, store: TaskStore, alerts: Sequence[Text]) -> None:
        self._store = store
        self._alerts = alerts

    @property
    def handlers(self) -> Handlers:
        return {TellStaff: self._add, LeaveMessage: self._add_message}

    async def _add(self, task: TellStaff, job: Job) -> None:
        await self._store.add(self._row(task, job.id, job))
        if task.concern.urgent:
            for at, alert in enumerate(self._alerts):
                await job.post(SendText(text=alert), f"alert {at} of {job.id}")

    async def _add_message(self, message: LeaveMessage, job: Job) -> None:
        row = self._row(message, f"{job.call_id} message {message.number}", job)
        if not await self._store.add(row) and message.details:
            await self._store.replace_details(row)

    def _row(self, task: TellStaff, name: str, job: Job) -> TaskRow:
        details = task.model_dump_json().encode()
        return TaskRow(self._store.id_for(name), job.call_id, task.concern, task.concern.urgent, details)
