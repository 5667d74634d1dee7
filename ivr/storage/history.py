"""Past calls, as staff look them up."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select

from ivr.storage.database import Database
from ivr.storage.tables import calls, jobs, messages


@dataclass(frozen=True)
class PastCall:
    id: str
    started_at: float
    ended_at: float | None
    outcome: str
    last_question: str | None
    state: bytes | None
    """None when the present key does not open it."""


@dataclass(frozen=True)
class PastWork:
    kind: str
    at: float
    operation: bytes
    outcome: bytes | None


@dataclass(frozen=True)
class PastText:
    at: float
    delivery: int
    details: bytes


class History:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def search(
        self, *, number: str | None, outcome: str | None, since: float, before: float, most: int
    ) -> list[PastCall]:
        """Newest first. A number may be the caller's or the patient's."""
        wanted = [calls.c.started_at >= since, calls.c.started_at < before]
        if number:
            hashed = self._vault.hash(number)
            theirs = select(calls.c.id).where(
                or_(calls.c.caller_hash == hashed, calls.c.phone_hash == hashed)
            )
            wanted.append(calls.c.id.in_(theirs))
        if outcome:
            wanted.append(calls.c.outcome == outcome)
        return await self._calls(wanted, most)

    async def call(self, call_id: str) -> PastCall | None:
        return next(iter(await self._calls([calls.c.id == call_id], 1)), None)

    async def work(self, call_id: str) -> list[PastWork]:
        rows = await self._database.rows(select(jobs).where(jobs.c.call_id == call_id))
        return [
            PastWork(row.kind, row.created_at, operation, self._vault.open_or_none(row.outcome, row.id))
            for row in rows
            if (operation := self._vault.open_or_none(row.operation, row.id))
        ]

    async def texts(self, call_id: str) -> list[PastText]:
        rows = await self._database.rows(select(messages).where(messages.c.call_id == call_id))
        return [
            PastText(row.created_at, row.delivery, details)
            for row in rows
            if (details := self._vault.open_or_none(row.details, row.id))
        ]

    async def _calls(self, wanted: list[ColumnElement[bool]], most: int) -> list[PastCall]:
        rows = await self._database.rows(
            select(calls).where(*wanted).order_by(calls.c.started_at.desc()).limit(most)
        )
        return [
            PastCall(
                r.id,
                r.started_at,
                r.ended_at,
                r.outcome,
                r.last_question,
                self._vault.open_or_none(r.state, r.id),
            )
            for r in rows
        ]
