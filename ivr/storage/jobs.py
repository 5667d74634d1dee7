"""Work that outlives a request: rows that one run at a time holds under a short lease."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import structlog
from cryptography.exceptions import InvalidTag
from sqlalchemy import Connection, Row, and_, bindparam, select, update

from ivr.storage.database import Database
from ivr.storage.tables import jobs

LEASE_SECONDS = 10
UNREADABLE_RETRY_SECONDS = 3600

# Building a statement costs more than running it.
_IS_HELD = and_(jobs.c.id == bindparam("job"), jobs.c.owner == bindparam("claim"))
_HOLDS = select(jobs.c.id).where(_IS_HELD).with_for_update()
_UPDATE = update(jobs).where(_IS_HELD)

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
    claim: str = field(default_factory=lambda: uuid4().hex)
    """Names one run. A run whose lease has passed to another, even in its own process, can change nothing."""
    settings_version: int | None = None


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def add(self, connection: Connection, job: JobRow, *, in_seconds: float | None = None) -> bool:
        """Add a job inside the caller's transaction: held under its claim, or for anyone at a later time."""
        now, held = self._database.now(), in_seconds is None
        row = {
            "id": job.id,
            "call_id": job.call_id,
            "kind": job.kind,
            "operation": self._vault.seal(job.operation, job.id),
            "created_at": now + (in_seconds or 0),
            "due_at": now + (LEASE_SECONDS if in_seconds is None else in_seconds),
            "owner": job.claim if held else None,
            "runs": int(held),
            "settings_version": job.settings_version,
        }
        return connection.execute(self._database.insert_new(jobs), row).rowcount == 1

    async def claim(self, running: Collection[JobRow], most: int) -> list[JobRow]:
        """Renew the leases of the running jobs, and take up those that are due."""

        def claim(connection: Connection) -> list[JobRow]:
            now, claim = self._database.now(), uuid4().hex
            lease = update(jobs).values(due_at=now + LEASE_SECONDS)
            if running:
                ids, claims = {job.id for job in running}, {job.claim for job in running}
                connection.execute(lease.where(jobs.c.id.in_(ids), jobs.c.owner.in_(claims)))
            due = select(jobs).where(jobs.c.due_at <= now).order_by(jobs.c.due_at).limit(most)
            rows = connection.execute(due.with_for_update(skip_locked=True)).all()
            if rows:
                taken = lease.values(owner=claim, runs=jobs.c.runs + 1)
                connection.execute(taken.where(jobs.c.id.in_([row.id for row in rows])))
            return [job for row in rows if (job := self._open(connection, row, claim))]

        return await self._database.transact(claim)

    def holds(self, connection: Connection, job: JobRow) -> bool:
        return connection.execute(_HOLDS, _held(job)).first() is not None

    async def save_progress(self, job: JobRow, progress: bytes) -> bool:
        """False when another run has taken the job over."""
        return await self._update(job, progress=self._vault.seal(progress, job.id))

    async def postpone(self, job: JobRow, seconds: float, *, runs: int) -> None:
        await self._update(job, due_at=self._database.now() + seconds, owner=None, runs=runs)

    async def finish(self, job: JobRow, outcome: bytes) -> bool:
        return await self._update(job, outcome=self._vault.seal(outcome, job.id), due_at=None, owner=None)

    async def outcomes(self, job_ids: Sequence[str]) -> dict[str, bytes]:
        """The outcomes of those jobs that have finished."""
        query = select(jobs.c.id, jobs.c.outcome).where(jobs.c.id.in_(job_ids), jobs.c.outcome.is_not(None))
        return {row.id: self._vault.open(row.outcome, row.id) for row in await self._database.rows(query)}

    async def operation(self, job_id: str) -> bytes:
        [row] = await self._database.rows(select(jobs.c.operation).where(jobs.c.id == job_id))
        return self._vault.open(row.operation, job_id)

    def _open(self, connection: Connection, row: Row[Any], claim: str) -> JobRow | None:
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
            claim,
            row.settings_version,
        )

    async def _update(self, job: JobRow, **values: object) -> bool:
        return await self._database.change(_UPDATE, _held(job) | values) == 1


def _held(job: JobRow) -> dict[str, object]:
    return {"job": job.id, "claim": job.claim}
