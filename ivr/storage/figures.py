"""Counts for monitoring."""

from sqlalchemy import func, select

from ivr.storage.database import Database
from ivr.storage.tables import calls, jobs, tasks


class Figures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def touch(self) -> None:
        await self._database.rows(select(calls.c.id).limit(1))

    async def calls_by_outcome(self, seconds: float) -> list[tuple[str, int]]:
        recent = select(calls.c.outcome, func.count()).where(
            calls.c.started_at > self._database.now() - seconds
        )
        return [
            (outcome, count) for outcome, count in await self._database.rows(recent.group_by(calls.c.outcome))
        ]

    async def open_tasks(self) -> list[tuple[str, int]]:
        waiting = select(tasks.c.kind, func.count()).where(tasks.c.closed_at.is_(None))
        return [(kind, count) for kind, count in await self._database.rows(waiting.group_by(tasks.c.kind))]

    async def overdue_jobs(self, seconds: float) -> int:
        [(count,)] = await self._database.rows(
            select(func.count()).where(jobs.c.due_at < self._database.now() - seconds)
        )
        return int(count)
