"""The keyed hashes by which calls are found. They are made after a turn, never during one."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from ivr.storage.database import Database
from ivr.storage.history import PastCall, past_call, term_hash
from ivr.storage.tables import call_terms, calls, tasks

CALLS_AT_ONCE = 25
"""Few, since live calls wait for the database meanwhile."""

TermsOf = Callable[[PastCall, Sequence[bytes]], Iterable[str]]
"""Given a call, and the details of its tasks."""


class CallIndex:
    def __init__(self, database: Database, terms_of: TermsOf) -> None:
        self._database = database
        self._vault = database.vault
        self._terms_of = terms_of

    async def catch_up(self, most: float = math.inf, *, ended_only: bool = False) -> bool:
        """The latest first. Returns whether none is left."""
        while most > 0:
            if (
                await self._database.transact(lambda connection: self._index_some(connection, ended_only))
                < CALLS_AT_ONCE
            ):
                return True
            most -= CALLS_AT_ONCE
        return False

    def _index_some(self, connection: Connection, ended_only: bool) -> int:
        changed = select(calls).where(calls.c.index_at.is_not(None)).order_by(calls.c.index_at.desc())
        if ended_only:
            # Written so that the database has no index on the end to prefer.
            changed = changed.where(func.coalesce(calls.c.ended_at, 0) > 0)
        rows = connection.execute(changed.limit(CALLS_AT_ONCE).with_for_update(skip_locked=True)).all()
        if not (ids := [row.id for row in rows]):
            return 0
        tasks_of = defaultdict(list)
        for task in connection.execute(select(tasks).where(tasks.c.call_id.in_(ids))):
            if details := self._vault.open_or_none(task.details, task.id):
                tasks_of[task.call_id].append(details)
        terms = [
            {"term": term_hash(self._vault, term), "started_at": row.started_at, "call_id": row.id}
            for row in rows
            for term in set(self._terms_of(past_call(row, self._vault), tasks_of[row.id]))
        ]
        connection.execute(delete(call_terms).where(call_terms.c.call_id.in_(ids)))
        if terms:
            connection.execute(insert(call_terms), terms)
        connection.execute(update(calls).where(calls.c.id.in_(ids)).values(index_at=None))
        return len(rows)
