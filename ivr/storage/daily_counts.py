"""Calls counted by day and site, so that the overview costs the same however many there have been.

The counts say nothing about anyone, and outlast the calls themselves.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from enum import StrEnum, auto

from sqlalchemy import Connection, delete, select, update

from ivr.storage.database import Database
from ivr.storage.history import PastCall, past_call
from ivr.storage.tables import calls, site_counts, stumbles

CALLS_AT_ONCE = 50
SETTLED_SECONDS = 2
"""A turn that was in flight at the hang-up may still change the outcome until then."""


class Measure(StrEnum):
    OUTCOME = auto()
    """One for each call: how it ended."""
    DONE = auto()
    """One for each thing that a call did."""
    WHY_STAFF = auto()
    MINUTES = auto()
    SECONDS = auto()
    LAST_QUESTION = auto()
    """Of calls that were abandoned."""
    STUMBLE = auto()
    CHANNEL = auto()
    """Of those that were not incoming calls."""


Figures = Counter[tuple[Measure, str]]
"""By measure and label."""


@dataclass(frozen=True)
class Count:
    day: date
    site: str
    measure: Measure
    label: str
    count: int


class DailyCounts:
    def __init__(self, database: Database, zone: tzinfo, figures_of: Callable[[PastCall], Figures]) -> None:
        self._database = database
        self._zone = zone
        self._figures_of = figures_of

    async def count_ended_calls(self) -> None:
        while await self._database.transact(self._count_some) == CALLS_AT_ONCE:
            pass

    async def since(self, first: date) -> list[Count]:
        rows = await self._database.rows(select(site_counts).where(site_counts.c.day >= first.isoformat()))
        return [
            Count(date.fromisoformat(day), site, Measure(measure), label, count)
            for day, site, measure, label, count in rows
        ]

    def _count_some(self, connection: Connection) -> int:
        uncounted = select(calls).where(calls.c.count_at < self._database.now() - SETTLED_SECONDS)
        rows = connection.execute(uncounted.limit(CALLS_AT_ONCE).with_for_update(skip_locked=True)).all()
        if not rows:
            return 0
        places = {
            row.id: (datetime.fromtimestamp(row.started_at, self._zone).date().isoformat(), row.site)
            for row in rows
        }
        counts: Counter[tuple[str, str, Measure, str]] = Counter()
        for row in rows:
            for figure, count in self._figures_of(past_call(row, self._database.vault)).items():
                counts[*places[row.id], *figure] += count
        theirs = delete(stumbles).where(stumbles.c.call_id.in_(places))
        for call_id, question in connection.execute(
            theirs.returning(stumbles.c.call_id, stumbles.c.question)
        ):
            counts[*places[call_id], Measure.STUMBLE, question] += 1
        # In one order, so that two workers cannot deadlock.
        for (day, site, measure, label), count in sorted(counts.items()):
            key = {"day": day, "site": site, "measure": measure.value, "label": label}
            connection.execute(self._database.insert_new(site_counts), {**key, "count": 0})
            connection.execute(update(site_counts).filter_by(**key).values(count=site_counts.c.count + count))
        connection.execute(update(calls).where(calls.c.id.in_(places)).values(count_at=None))
        return len(rows)
