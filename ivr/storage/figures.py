"""Counts for monitoring."""

import os
import shutil
from uuid import uuid4

from sqlalchemy import Connection, delete, func, insert, select

from ivr.storage.database import Database
from ivr.storage.tables import calls, jobs, tasks

PROBE_BYTES = 16 * 1024
LEAST_FREE_BYTES = 8 * 1024 * 1024


class Figures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def try_writing(self) -> None:
        """As much as a turn writes. A full disk still answers reads."""
        probe = {"id": uuid4().hex, "call_id": "", "kind": "probe", "created_at": 0, "runs": 0}

        def write(connection: Connection) -> None:
            connection.execute(insert(jobs), {**probe, "operation": os.urandom(PROBE_BYTES)})
            connection.execute(delete(jobs).where(jobs.c.id == probe["id"]))

        await self._database.transact(write)

    @property
    def disk_is_nearly_full(self) -> bool:
        """SQLite can reuse its own pages for a while, so a write that works does not settle it."""
        file = self._database.file
        return file is not None and shutil.disk_usage(file.absolute().parent).free < LEAST_FREE_BYTES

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
