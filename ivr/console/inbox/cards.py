"""A task as one member of staff sees it."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import TypeAdapter

from ivr.console.inbox.queue import Queue
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.database import Database
from ivr.storage.note_drafts import NoteDrafts
from ivr.storage.tasks import HeldTask, TaskStore

UNREADABLE = "This task was stored under another IVR_SECRET_KEY, and cannot be read."


@dataclass(frozen=True)
class StaffNote:
    staff: str
    at: float
    text: str


NOTES = TypeAdapter(list[StaffNote])


@dataclass(frozen=True)
class Card:
    row: HeldTask
    task: TellStaff
    notes: list[StaffNote]
    draft: str
    owner: str | None
    together: list[str]
    """The ids of all the patient's open tasks."""


class Cards:
    def __init__(self, database: Database) -> None:
        self._tasks = TaskStore(database)
        self._drafts = NoteDrafts(database)

    async def queue(self) -> Queue:
        return Queue(await self._tasks.outline())

    async def of(self, rows: Iterable[HeldTask], queue: Queue, staff: str) -> list[Card]:
        drafts = await self._drafts.of(staff)
        return [
            Card(
                row,
                _task(row),
                NOTES.validate_json(row.notes or b"[]"),
                drafts.get(row.id, ""),
                queue.owner(queue.tasks[row.id]) if row.id in queue.tasks else row.claimed_by,
                [task.id for task in queue.along_with(row.id)],
            )
            for row in rows
        ]


def _task(row: HeldTask) -> TellStaff:
    if row.details is None:
        return TellStaff(concern=Concern(row.kind), details=UNREADABLE)
    return TellStaff.model_validate_json(row.details)
