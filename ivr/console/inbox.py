"""The inbox: tasks to claim, note and close."""

from dataclasses import dataclass

from fastapi import Response
from pydantic import TypeAdapter

from ivr.console.pages import Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.tasks import HeldTask, TaskStore

MOST_SHOWN = 100
RECORD_WATCHING_SECONDS = 15 * 60
UNREADABLE = "This task was stored under another IVR_SECRET_KEY, and cannot be read."
TOO_LATE = {
    "claim": "Someone else claimed or closed that task first.",
    "close": "Someone else closed that task first.",
    "note": "That task has been erased, so the note was not saved.",
}


@dataclass(frozen=True)
class StaffNote:
    staff: str
    at: float
    text: str


_notes = TypeAdapter(list[StaffNote])


@dataclass(frozen=True)
class Card:
    row: HeldTask
    task: TellStaff
    notes: list[StaffNote]

    @classmethod
    def of(cls, row: HeldTask) -> "Card":
        unreadable = TellStaff(concern=Concern(row.kind), details=UNREADABLE)
        task = TellStaff.model_validate_json(row.details) if row.details else unreadable
        return cls(row, task, _notes.validate_json(row.notes or b"[]"))


class InboxPages:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._pages = pages
        self._tasks = tasks = TaskStore(runtime.database)
        self._now = runtime.database.now
        self._last_recorded: dict[str, float] = {}
        self._actions = {
            "claim": (tasks.claim, "claimed a task"),
            "release": (tasks.release, "released a task"),
            "close": (tasks.close, "closed a task"),
            "reopen": (tasks.reopen, "reopened a task"),
        }

    async def waiting(self, visit: Visit) -> Response:
        await self._record_reading(visit, "opened the inbox")
        cards, notice = await self._waiting_cards(), TOO_LATE.get(visit.query("late"))
        return await self._pages.show(visit, "inbox", cards=cards, notice=notice, closed=False)

    async def closed(self, visit: Visit) -> Response:
        await self._pages.record(visit, "opened the closed tasks")
        cards = [Card.of(row) for row in await self._tasks.closed(MOST_SHOWN)]
        return await self._pages.show(visit, "inbox", cards=cards, notice=None, closed=True)

    async def live(self, visit: Visit) -> Response:
        """What an open page polls: the count, and for the inbox itself the tasks."""
        if not visit.query("tasks"):
            return await self._pages.show(visit, "live", cards=None)
        if self._now() - self._last_recorded.get(visit.staff, 0) > RECORD_WATCHING_SECONDS:
            await self._record_reading(visit, "had the inbox open")
        return await self._pages.show(visit, "live", cards=await self._waiting_cards())

    async def act(self, visit: Visit) -> Response:
        """Whatever is typed as a note is kept, whichever button was pressed."""
        task_id, action = visit.request.path_params["task_id"], visit.form.get("action", "")
        if not task_id.isalnum():
            return self._pages.redirect()
        if (text := visit.form.get("note", "").strip()) and not await self._add_note(visit, task_id, text):
            return self._pages.redirect(late="note")
        if action in self._actions:
            change, recorded_as = self._actions[action]
            if not await change(task_id, visit.staff):
                return self._pages.redirect(late=action)
            await self._pages.record(visit, recorded_as, task_id)
        return self._pages.redirect("" if action == "close" else f"#task-{task_id}")

    async def _record_reading(self, visit: Visit, action: str) -> None:
        await self._pages.record(visit, action)
        self._last_recorded[visit.staff] = self._now()

    async def _add_note(self, visit: Visit, task_id: str, text: str) -> bool:
        def with_note(notes: bytes | None) -> bytes:
            earlier = _notes.validate_json(notes or b"[]")
            return _notes.dump_json([*earlier, StaffNote(visit.staff, self._now(), text)])

        if added := await self._tasks.change_notes(task_id, with_note):
            await self._pages.record(visit, "added a note to a task", task_id)
        return added

    async def _waiting_cards(self) -> list[Card]:
        return [Card.of(row) for row in await self._tasks.waiting(MOST_SHOWN)]
