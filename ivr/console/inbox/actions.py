"""Claiming, noting and closing a task. Each can be sent twice with no harm."""

from fastapi import Response, status
from fastapi.responses import JSONResponse

from ivr.console.inbox.cards import NOTES, Cards, StaffNote
from ivr.console.pages import SAFE_HEADERS, Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.storage.note_drafts import NoteDrafts
from ivr.storage.tasks import HeldTask, TaskStore

SAME_NOTE_SECONDS = 60
PROBLEMS = {
    "claim": "Someone else claimed or closed that task first.",
    "close": "Someone else has claimed or closed that task, so you have not closed it.",
    "release": "That task is no longer yours.",
    "note": "That task has been erased, so nothing was saved.",
}


class TaskActions:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._pages = pages
        self._tasks = TaskStore(runtime.database)
        self._cards = Cards(runtime.database)
        self._drafts = NoteDrafts(runtime.database)
        self._now = runtime.database.now
        self._actions = {
            "claim": self._claim,
            "release": self._release,
            "close": self._close,
            "reopen": self._reopen,
        }

    async def act(self, visit: Visit) -> Response:
        """Whatever is typed as a note is kept, whichever button was pressed."""
        task, action = await self._task(visit), visit.form.get("action", "")
        if task is None or not await self._add_note(visit, task):
            failed = "note"
        else:
            failed = (
                action if action in self._actions and not await self._actions[action](visit, task) else ""
            )
        if "in_place" in visit.form:
            return JSONResponse({"problem": PROBLEMS.get(failed)}, headers=SAFE_HEADERS)
        return self._pages.redirect(f"#task-{task.id}" if task and not failed else "", late=failed)

    async def keep_draft(self, visit: Visit) -> Response:
        if task := await self._task(visit):
            await self._drafts.keep(visit.staff, task.id, visit.form.get("note", ""))
        return Response(status_code=status.HTTP_204_NO_CONTENT, headers=SAFE_HEADERS)

    async def _task(self, visit: Visit) -> HeldTask | None:
        task_id = visit.request.path_params["task_id"]
        return (await self._tasks.these([task_id])).get(task_id) if task_id.isalnum() else None

    async def _claim(self, visit: Visit, task: HeldTask) -> bool:
        """Taking over names the owner, so a click that was aimed at a free task cannot do it."""
        queue = await self._cards.queue()
        if (waiting := queue.tasks.get(task.id)) is None:
            return False
        owner = queue.owner(waiting)
        is_taking_over = owner not in (None, visit.staff)
        if is_taking_over and owner != visit.form.get("owner"):
            return False
        if not await self._tasks.claim(queue.claimed_with(waiting), visit.staff, held_by=owner):
            return False
        if task.claimed_by != visit.staff:
            await self._record(visit, task, "took over a task" if is_taking_over else "claimed a task")
        return True

    async def _release(self, visit: Visit, task: HeldTask) -> bool:
        together = (await self._cards.queue()).along_with(task.id)
        if await self._tasks.release([each.id for each in together], visit.staff):
            return await self._record(visit, task, "released a task")
        return task.claimed_by is None

    async def _close(self, visit: Visit, task: HeldTask) -> bool:
        queue = await self._cards.queue()
        may = task.id in queue.tasks and queue.owner(queue.tasks[task.id]) in (None, visit.staff)
        if may and await self._tasks.close(task.id, visit.staff):
            return await self._record(visit, task, "closed a task")
        now = await self._task(visit)
        return now is not None and now.closed_by == visit.staff

    async def _reopen(self, visit: Visit, task: HeldTask) -> bool:
        if await self._tasks.reopen(task.id, visit.staff):
            await self._record(visit, task, "reopened a task")
        return True

    async def _add_note(self, visit: Visit, task: HeldTask) -> bool:
        note = StaffNote(visit.staff, self._now(), visit.form.get("note", "").strip())
        is_new = False

        def with_note(stored: bytes | None) -> bytes:
            nonlocal is_new
            notes = NOTES.validate_json(stored or b"[]")
            recent = (each for each in notes if each.at > note.at - SAME_NOTE_SECONDS)
            is_new = all((each.staff, each.text) != (note.staff, note.text) for each in recent)
            return NOTES.dump_json([*notes, note] if is_new else notes)

        if note.text and not await self._tasks.change_notes(task.id, with_note):
            return False
        if is_new:
            await self._record(visit, task, "added a note to a task")
        if note.text:
            await self._drafts.keep(visit.staff, task.id, "")
        return True

    async def _record(self, visit: Visit, task: HeldTask, action: str) -> bool:
        await self._pages.record(visit, action, task.id, task.call_id)
        return True
