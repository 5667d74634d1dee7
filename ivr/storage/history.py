"""Past calls, as staff look them up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, Select, exists, select

from ivr.storage.database import Database
from ivr.storage.tables import call_terms, calls, jobs, messages
from ivr.storage.vault import Vault

TERM_HASH_LENGTH = 16


@dataclass(frozen=True)
class Search:
    terms: Sequence[str] = ()
    """A call must have them all. The rarest goes first."""
    since: float = 0
    before: float = math.inf


@dataclass(frozen=True)
class PastCall:
    id: str
    started_at: float
    ended_at: float | None
    outcome: str
    last_question: str | None
    site: str
    state: bytes | None
    """None when the present key does not open it."""
    by_text: bool = False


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

    async def search(self, search: Search, most: int) -> list[PastCall]:
        """Newest first."""
        terms = [term_hash(self._vault, term) for term in search.terms]
        # Whichever table leads has an index that is already in order of time.
        leading = call_terms if terms else calls
        query = select(calls).where(
            leading.c.started_at >= search.since, leading.c.started_at < search.before
        )
        if terms:
            query = query.join(call_terms, call_terms.c.call_id == calls.c.id).where(
                call_terms.c.term == terms[0]
            )
        for term in terms[1:]:
            also = call_terms.alias()
            is_its = (also.c.started_at == calls.c.started_at, also.c.call_id == calls.c.id)
            query = query.where(exists().where(also.c.term == term, *is_its))
        return await self._calls(query.order_by(leading.c.started_at.desc()).limit(most))

    async def call(self, call_id: str) -> PastCall | None:
        return next(iter(await self._calls(select(calls).where(calls.c.id == call_id))), None)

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

    async def _calls(self, query: Select[*tuple[Any, ...]]) -> list[PastCall]:
        return [past_call(row, self._vault) for row in await self._database.rows(query)]


def past_call(row: Row[*tuple[Any, ...]], vault: Vault) -> PastCall:
    state = vault.open_or_none(row.state, row.id)
    return PastCall(
        row.id, row.started_at, row.ended_at, row.outcome, row.last_question, row.site, state, row.by_text
    )


def term_hash(vault: Vault, term: str) -> str:
    return vault.hash(f"term {term}")[:TERM_HASH_LENGTH]
