"""Work that outlives a request: rows that one worker at a time holds under a short lease."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import structlog
from cryptography.exceptions import InvalidTag
from sqlalchemy import Connection, Row, select, update

from ivr.storage.database import Database
from ivr.storage.tables import jobs

LEASE_SECONDS = 10
UNREADABLE_RETRY_SECONDS = 3600

log = structlog.get_logger()


@dataclass(frozen=True)
class JobRow:
    id: str
    call_id: str
    kind: str
    operation: bytes
    progress: bytes | None = None
    runs: int = 1
    age: float = 0


class JobStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._vault = database.vault
        self._owner = owner

    def add(self, connection: Connection, job: JobRow, *, in_seconds: float | None = None) -> bool:
        """Add a job inside the caller's transaction: held by this worker, or for anyone at a later time."""
        now, held = self._database.now(), in_seconds is None
        row = {
            "id": job.id,
            "call_id": job.call_id,
            "kind": job.kind,
            "operation": self._vault.seal(job.operation, job.id),
            "created_at": now + (in_seconds or 0),
            "due_at": now + (LEASE_SECONDS if in_seconds is None else in_seconds),
            "owner": self._owner if held else None,
            "runs": int(held),
        }
        return connection.execute(self._database.insert_new(jobs), row).rowcount == 1

    async def claim(self, running: Collection[str], most: int) -> list[JobRow]:
        """Renew the leases of the running jobs, and take up those that are due."""

        def claim(connection: Connection) -> list[JobRow]:
            now = self._database.now()
            lease = update(jobs).values(due_at=now + LEASE_SECONDS, owner=self._owner)
            if running:
                connection.execute(lease.where(jobs.c.id.in_(running), jobs.c.owner == self._owner))
            due = select(jobs).where(jobs.c.due_at <= now).order_by(jobs.c.due_at).limit(most)
            rows = connection.execute(due.with_for_update(skip_locked=True)).all()
            if rows:
                connection.execute(
                    lease.values(runs=jobs.c.runs + 1).where(jobs.c.id.in_([r.id for r in rows]))
                )
            return [job for row in rows if (job := self._open(connection, row))]

        return await self._database.transact(claim)

    async def save_progress(self, job_id: str, progress: bytes) -> bool:
        """False when another worker has taken the job over."""
        return await self._update(job_id, progress=self._vault.seal(progress, job_id))

    async def postpone(self, job_id: str, seconds: float, *, runs: int) -> None:
        await self._update(job_id, due_at=self._database.now() + seconds, owner=None, runs=runs)

    async def finish(self, job_id: str, outcome: bytes) -> None:
        await self._update(job_id, outcome=self._vault.seal(outcome, job_id), due_at=None, owner=None)

    async def outcomes(self, job_ids: Sequence[str]) -> dict[str, bytes]:
        """The outcomes of those jobs that have finished."""
        query = select(jobs.c.id, jobs.c.outcome).where(jobs.c.id.in_(job_ids), jobs.c.outcome.is_not(None))
        return {row.id: self._vault.open(row.outcome, row.id) for row in await self._database.rows(query)}

    async def operation(self, job_id: str) -> bytes:
        [row] = await self._database.rows(select(jobs.c.operation).where(jobs.c.id == job_id))
        return self._vault.open(row.operation, job_id)

    def _open(self, connection: Connection, row: Row[Any]) -> JobRow | None:
        try:
            operation = self._vault.open(row.operation, row.id)
            progress = row.progress and self._vault.open(row.progress, row.id)
        except InvalidTag:
            # One unreadable row must not hold up the others. It waits for the right key to come back.
            log.error("job_unreadable", job=row.id)
            later = self._database.now() + UNREADABLE_RETRY_SECONDS
            connection.execute(update(jobs).where(jobs.c.id == row.id).values(due_at=later, owner=None))
            return None
        return JobRow(
            row.id,
            row.call_id,
            row.kind,
            operation,
            progress,
            row.runs + 1,
            self._database.now() - row.created_at,
        )

    async def _update(self, job_id: str, **values: object) -> bool:
        statement = update(jobs).where(jobs.c.id == job_id, jobs.c.owner == self._owner).values(values)
        return await self._database.change(statement) == 1
