"""Tasks for staff."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, func, or_, select, update

from ivr.storage.database import Database
from ivr.storage.tables import calls, tasks

_IS_OPEN = tasks.c.closed_at.is_(None)
_IS_FREE = tasks.c.claimed_by.is_(None)
_WITH_CALLS = tasks.outerjoin(calls, calls.c.id == tasks.c.call_id)
_HELD = select(tasks, calls.c.id.label("held_call"), calls.c.site).select_from(_WITH_CALLS)


@dataclass(frozen=True)
class About:
    """Whom a task concerns. Tasks that share either are one person's to deal with."""

    phone: str | None = None
    patient: str | None = None


@dataclass(frozen=True)
class TaskRow:
    id: str
    call_id: str
    kind: str
    urgent: bool
    details: bytes
    about: About


@dataclass(frozen=True)
class HeldTask:
    id: str
    call_id: str | None
    """None when it came by text, or its call has been purged."""
    kind: str
    site: str
    created_at: float
    claimed_by: str | None
    closed_by: str | None
    closed_at: float | None
    details: bytes | None
    """None when the present key does not open it."""
    notes: bytes | None


class OpenTask(NamedTuple):
    """Enough to sort, group and filter by, with nothing to unseal."""

    id: str
    kind: str
    urgent: bool
    created_at: float
    claimed_by: str | None
    phone_hash: str | None
    patient_hash: str | None
    site: str | None


@dataclass(frozen=True)
class Backlog:
    waiting: int
    urgent: int
    unclaimed_urgent: int
    newest_urgent_at: float | None


class TaskStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, name: str) -> str:
        return self._vault.hash(f"task {name}")

    async def add(self, task: TaskRow, *, replace: bool = False) -> None:
        """One that is replaced is reopened, since staff may have closed it on less."""
        content = {"details": self._vault.seal(task.details, task.id), **self._hashes(task.about)}
        row = {"id": task.id, "call_id": task.call_id, "kind": task.kind, "urgent": task.urgent, **content}

        def add(connection: Connection) -> None:
            now = self._database.now()
            connection.execute(update(calls).filter_by(id=task.call_id).values(index_at=now))
            added = connection.execute(self._database.insert_new(tasks), {**row, "created_at": now}).rowcount
            if replace and not added:
                reopened = update(tasks).filter_by(id=task.id).values(closed_at=None, closed_by=None)
                connection.execute(reopened.values(content))

        await self._database.transact(add)

    async def fill_in_about(self, about: Callable[[bytes], About]) -> None:
        """For open tasks that an earlier release stored."""
        for task in await self._held(_HELD.where(_IS_OPEN, tasks.c.phone_hash.is_(None))):
            await self._set([task.id], **self._hashes(about(task.details) if task.details else About()))

    async def outline(self) -> list[OpenTask]:
        """Every open task, oldest first."""
        columns = (calls.c.site if name == "site" else tasks.c[name] for name in OpenTask._fields)
        rows = await self._database.rows(select(*columns).select_from(_WITH_CALLS).where(_IS_OPEN))
        return sorted((OpenTask(*row) for row in rows), key=lambda task: task.created_at)

    async def these(self, task_ids: Collection[str]) -> dict[str, HeldTask]:
        return {task.id: task for task in await self._held(_HELD.where(tasks.c.id.in_(task_ids)))}

    async def waiting(self) -> list[HeldTask]:
        """Urgent ones first, then the oldest."""
        return await self._held(_HELD.where(_IS_OPEN).order_by(tasks.c.urgent.desc(), tasks.c.created_at))

    async def closed(self, before: float, most: int) -> list[HeldTask]:
        query = _HELD.where(tasks.c.closed_at < before).order_by(tasks.c.closed_at.desc())
        return await self._held(query.limit(most))

    async def of_call(self, call_id: str) -> list[HeldTask]:
        return await self._held(_HELD.where(tasks.c.call_id == call_id).order_by(tasks.c.created_at))

    async def backlog(self) -> Backlog:
        counts = (
            func.count(),
            func.count().filter(tasks.c.urgent),
            func.count().filter(tasks.c.urgent, _IS_FREE),
        )
        newest = func.max(tasks.c.created_at).filter(tasks.c.urgent, _IS_FREE)
        [row] = await self._database.rows(select(*counts, newest).where(_IS_OPEN))
        return Backlog(*row)

    async def claim(self, task_ids: Collection[str], staff: str, *, held_by: str | None = None) -> bool:
        """All or none. Each must be free, theirs already, or held by the one whom they mean to relieve."""
        theirs = select(tasks.c.id, tasks.c.claimed_by).where(tasks.c.id.in_(task_ids), _IS_OPEN)

        def claim(connection: Connection) -> bool:
            holders = dict(connection.execute(theirs.order_by(tasks.c.id).with_for_update()).all())
            if may := bool(holders) and set(holders.values()) <= {None, staff, held_by}:
                connection.execute(update(tasks).where(tasks.c.id.in_(holders)).values(claimed_by=staff))
            return may

        return await self._database.transact(claim)

    async def release(self, task_ids: Collection[str], staff: str) -> bool:
        return await self._set(task_ids, _IS_OPEN, tasks.c.claimed_by == staff, claimed_by=None)

    async def close(self, task_id: str, staff: str) -> bool:
        may = or_(_IS_FREE, tasks.c.claimed_by == staff)
        return await self._set([task_id], _IS_OPEN, may, closed_by=staff, closed_at=self._database.now())

    async def reopen(self, task_id: str, staff: str) -> bool:
        """Someone who undoes their own closing still has their claim."""
        claim = case((tasks.c.claimed_by == staff, staff))
        return await self._set([task_id], ~_IS_OPEN, closed_by=None, closed_at=None, claimed_by=claim)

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

    def _hashes(self, about: About) -> dict[str, str]:
        known = {"phone_hash": about.phone, "patient_hash": about.patient}
        return {column: self._vault.hash(value) if value else "" for column, value in known.items()}

    async def _set(self, task_ids: Collection[str], *only_if: ColumnElement[bool], **values: object) -> bool:
        statement = update(tasks).where(tasks.c.id.in_(task_ids), *only_if).values(values)
        return await self._database.change(statement) > 0

    async def _held(self, query: Select[*tuple[Any, ...]]) -> list[HeldTask]:
        return [
            HeldTask(
                row.id,
                row.held_call,
                row.kind,
                row.site or "",
                row.created_at,
                row.claimed_by,
                row.closed_by,
                row.closed_at,
                self._vault.open_or_none(row.details, row.id),
                self._vault.open_or_none(row.notes, row.id),
            )
            for row in await self._database.rows(query)
        ]
