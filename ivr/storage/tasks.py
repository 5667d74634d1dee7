"""Tasks for staff."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, update

from ivr.storage.database import Database
from ivr.storage.tables import calls, tasks

_IS_OPEN = tasks.c.closed_at.is_(None)


@dataclass(frozen=True)
class TaskRow:
    id: str
    call_id: str
    kind: str
    urgent: bool
    details: bytes


@dataclass(frozen=True)
class HeldTask:
    id: str
    call_id: str | None
    """None when it came by text, or its call has been purged."""
    kind: str
    created_at: float
    claimed_by: str | None
    closed_by: str | None
    closed_at: float | None
    details: bytes | None
    """None when the present key does not open it."""
    notes: bytes | None


class TaskStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, name: str) -> str:
        return self._vault.hash(f"task {name}")

    async def add(self, task: TaskRow) -> bool:
        row = {
            **vars(task),
            "details": self._vault.seal(task.details, task.id),
            "created_at": self._database.now(),
        }
        return await self._database.change(self._database.insert_new(tasks).values(row)) == 1

    async def replace_details(self, task: TaskRow) -> None:
        """Reopens it, since staff may have closed it on less."""
        await self._set(
            task.id, details=self._vault.seal(task.details, task.id), closed_at=None, closed_by=None
        )

    async def waiting(self, most: int | None = None) -> list[HeldTask]:
        """Urgent ones first, then the oldest."""
        order = (tasks.c.urgent.desc(), tasks.c.created_at)
        return await self._held(_with_calls().where(_IS_OPEN).order_by(*order).limit(most))

    async def closed(self, most: int) -> list[HeldTask]:
        return await self._held(_with_calls().where(~_IS_OPEN).order_by(tasks.c.closed_at.desc()).limit(most))

    async def of_call(self, call_id: str) -> list[HeldTask]:
        return await self._held(_with_calls().where(tasks.c.call_id == call_id).order_by(tasks.c.created_at))

    async def count_waiting(self) -> tuple[int, int]:
        """All of them, and the urgent ones."""
        query = select(func.count(), func.count().filter(tasks.c.urgent)).where(_IS_OPEN)
        [(waiting, urgent)] = await self._database.rows(query)
        return waiting, urgent

    async def claim(self, task_id: str, staff: str) -> bool:
        return await self._set(task_id, _IS_OPEN, tasks.c.claimed_by.is_(None), claimed_by=staff)

    async def release(self, task_id: str, _staff: str) -> bool:
        return await self._set(task_id, tasks.c.claimed_by.is_not(None), claimed_by=None)

    async def close(self, task_id: str, staff: str) -> bool:
        return await self._set(task_id, _IS_OPEN, closed_by=staff, closed_at=self._database.now())

    async def reopen(self, task_id: str, _staff: str) -> bool:
        return await self._set(task_id, ~_IS_OPEN, closed_by=None, closed_at=None, claimed_by=None)

    async def change_notes(self, task_id: str, change: Callable[[bytes | None], bytes]) -> bool:
        def write(connection: Connection) -> bool:
            row = connection.execute(
                select(tasks.c.notes).where(tasks.c.id == task_id).with_for_update()
            ).first()
            if row is not None:
                notes = self._vault.seal(change(row.notes and self._vault.open(row.notes, task_id)), task_id)
                connection.execute(update(tasks).where(tasks.c.id == task_id).values(notes=notes))
            return row is not None

        return await self._database.transact(write)

    async def _set(self, task_id: str, *only_if: ColumnElement[bool], **values: object) -> bool:
        return (
            await self._database.change(update(tasks).where(tasks.c.id == task_id, *only_if).values(values))
            == 1
        )

    async def _held(self, query: Select[*tuple[Any, ...]]) -> list[HeldTask]:
        return [
            HeldTask(
                row.id,
                row.held_call,
                row.kind,
                row.created_at,
                row.claimed_by,
                row.closed_by,
                row.closed_at,
                self._vault.open_or_none(row.details, row.id),
                self._vault.open_or_none(row.notes, row.id),
            )
            for row in await self._database.rows(query)
        ]


def _with_calls() -> Select[*tuple[Any, ...]]:
    return select(tasks, calls.c.id.label("held_call")).outerjoin(calls, calls.c.id == tasks.c.call_id)
