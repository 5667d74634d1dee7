"""Calls counted by day, so that the overview costs the same however many there have been.

The counts say nothing about anyone, and outlast the calls themselves.
"""

from collections import Counter
from datetime import date, datetime, tzinfo
from enum import StrEnum, auto

from sqlalchemy import Connection, delete, func, select, update

from ivr.storage.database import Database
from ivr.storage.tables import calls, daily_counts, stumbles

CALLS_AT_ONCE = 200
SETTLED_SECONDS = 2
"""A turn that was in flight at the hang-up may still change the outcome until then."""
MOST_MINUTES = 10


class Measure(StrEnum):
    OUTCOME = auto()
    MINUTES = auto()
    """Labelled with whole minutes, up to MOST_MINUTES."""
    SECONDS = auto()
    LAST_QUESTION = auto()
    """Of calls that were abandoned."""
    STUMBLE = auto()


class DailyCounts:
    def __init__(self, database: Database, zone: tzinfo) -> None:
        self._database = database
        self._zone = zone

    async def count_ended_calls(self) -> None:
        while await self._database.transact(self._count_some) == CALLS_AT_ONCE:
            pass

    async def totals(self, since: date) -> dict[Measure, Counter[str]]:
        by = (daily_counts.c.measure, daily_counts.c.label)
        query = select(*by, func.sum(daily_counts.c.count)).where(daily_counts.c.day >= since.isoformat())
        totals: dict[Measure, Counter[str]] = {measure: Counter() for measure in Measure}
        for measure, label, count in await self._database.rows(query.group_by(*by)):
            totals[measure][label] = int(count)
        return totals

    async def outcomes_by_day(self, since: date) -> list[tuple[date, str, int]]:
        query = select(daily_counts.c.day, daily_counts.c.label, daily_counts.c.count).where(
            daily_counts.c.day >= since.isoformat(), daily_counts.c.measure == Measure.OUTCOME.value
        )
        return [(date.fromisoformat(day), label, n) for day, label, n in await self._database.rows(query)]

    def _count_some(self, connection: Connection) -> int:
        uncounted = select(
            calls.c.id, calls.c.started_at, calls.c.ended_at, calls.c.outcome, calls.c.last_question
        )
        uncounted = uncounted.where(calls.c.count_at < self._database.now() - SETTLED_SECONDS)
        rows = connection.execute(uncounted.limit(CALLS_AT_ONCE).with_for_update(skip_locked=True)).all()
        if not rows:
            return 0
        days = {row.id: datetime.fromtimestamp(row.started_at, self._zone).date().isoformat() for row in rows}
        counts: Counter[tuple[str, Measure, str]] = Counter()
        for call_id, started_at, ended_at, outcome, last_question in rows:
            day, seconds = days[call_id], round(ended_at - started_at)
            counts[day, Measure.OUTCOME, outcome] += 1
            counts[day, Measure.MINUTES, str(min(seconds // 60, MOST_MINUTES))] += 1
            counts[day, Measure.SECONDS, ""] += seconds
            if outcome == "abandoned" and last_question:
                counts[day, Measure.LAST_QUESTION, last_question] += 1
        theirs = delete(stumbles).where(stumbles.c.call_id.in_(days))
        for call_id, question in connection.execute(
            theirs.returning(stumbles.c.call_id, stumbles.c.question)
        ):
            counts[days[call_id], Measure.STUMBLE, question] += 1
        # In one order, so that two workers cannot deadlock.
        for (day, measure, label), count in sorted(counts.items()):
            row = {"day": day, "measure": measure.value, "label": label}
            connection.execute(self._database.insert_new(daily_counts), {**row, "count": 0})
            connection.execute(
                update(daily_counts).filter_by(**row).values(count=daily_counts.c.count + count)
            )
        connection.execute(update(calls).where(calls.c.id.in_(days)).values(count_at=None))
        return len(rows)
