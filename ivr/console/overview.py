"""How the line is doing."""

from collections import Counter
from datetime import timedelta

from fastapi import Response

from ivr.console.pages import Pages, Visit
from ivr.flows.line import Outcome
from ivr.runtime.assembly import Runtime
from ivr.storage.daily_counts import MOST_MINUTES, DailyCounts, Measure

PERIODS = {"1": "Today", "7": "7 days", "30": "30 days"}
MOST_QUESTIONS = 8
FOR_STAFF = (Outcome.TRANSFERRED, Outcome.MESSAGE, Outcome.EMERGENCY)


def ending(outcome: str) -> str:
    return "lost" if outcome == Outcome.ABANDONED else "staff" if outcome in FOR_STAFF else "resolved"


class OverviewPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages
        self._counts = DailyCounts(runtime.database, runtime.practice.timezone)

    async def show(self, visit: Visit) -> Response:
        period = visit.query("days") if visit.query("days") in PERIODS else "7"
        today = self._runtime.practice.wall_clock(self._runtime.clock()).date()
        days = [today - timedelta(days=ago) for ago in reversed(range(int(period)))]
        await self._counts.count_ended_calls()
        totals = await self._counts.totals(days[0])
        by_day: dict[object, Counter[str]] = {day: Counter() for day in days}
        for day, outcome, count in await self._counts.outcomes_by_day(days[0]):
            by_day.get(day, Counter())[ending(outcome)] += count
        lengths = [
            (f"{minutes} to {minutes + 1}" if minutes < MOST_MINUTES else f"{minutes} or more", count)
            for minutes in range(max(map(int, totals[Measure.MINUTES]), default=0) + 1)
            for count in [totals[Measure.MINUTES][str(minutes)]]
        ]
        return await self._pages.show(
            visit,
            "overview",
            periods=PERIODS,
            period=period,
            calls=totals[Measure.OUTCOME].total(),
            endings=sum(by_day.values(), Counter[str]()),
            ending=ending,
            seconds=totals[Measure.SECONDS].total(),
            by_day=by_day,
            busiest=max(counts.total() for counts in by_day.values()),
            outcomes=totals[Measure.OUTCOME].most_common(),
            lengths=lengths,
            stumbles=totals[Measure.STUMBLE].most_common(MOST_QUESTIONS),
            hang_ups=totals[Measure.LAST_QUESTION].most_common(MOST_QUESTIONS),
        )
