"""How the line is doing. Each figure leads to its calls."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from fastapi import Response

from ivr.console.inbox.queue import NO_SITE
from ivr.console.pages import Pages, Visit
from ivr.flows.line import Outcome
from ivr.runtime.assembly import Runtime
from ivr.runtime.filing import Ending
from ivr.storage.daily_counts import Measure

PERIODS = {"1": "Today", "7": "7 days", "30": "30 days"}
MOST_QUESTIONS = 8
KEPT_FULL = (
    (Measure.DONE, Outcome.REFILLED),
    (Measure.DONE, Outcome.REMINDER_ANSWERED),
    (Measure.CHANNEL, "text"),
    (Measure.CHANNEL, "reminder_call"),
)


class OverviewPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages

    async def show(self, visit: Visit) -> Response:
        runtime, site = self._runtime, visit.query("site")
        period = visit.query("days") if visit.query("days") in PERIODS else "7"
        today = runtime.practice.wall_clock(runtime.clock()).date()
        days = [today - timedelta(days=ago) for ago in reversed(range(int(period)))]
        await runtime.counts.count_ended_calls()
        totals: dict[Measure, Counter[str]] = {measure: Counter() for measure in Measure}
        by_day: dict[date, Counter[str]] = {day: Counter() for day in days}
        by_site: dict[str, Counter[str]] = defaultdict(Counter)
        for each in await runtime.counts.since(days[0]):
            if each.day in by_day and site in ("", each.site or NO_SITE):
                totals[each.measure][each.label] += each.count
                if each.measure is Measure.OUTCOME:
                    by_day[each.day][Ending.of(each.label)] += each.count
                    by_site[each.site or NO_SITE][Ending.of(each.label)] += each.count
        minutes = totals[Measure.MINUTES]
        return await self._pages.show(
            visit,
            "overview",
            periods=PERIODS,
            period=period,
            no_site=NO_SITE,
            scope={"day": days[0], "until": today, "site": site},
            calls=totals[Measure.OUTCOME].total(),
            endings=sum(by_day.values(), Counter[str]()),
            ending=Ending.of,
            seconds=totals[Measure.SECONDS].total(),
            timed=minutes.total(),
            kept_full={(measure, key): totals[measure][key] for measure, key in KEPT_FULL},
            by_day=by_day,
            by_site=sorted(by_site.items(), key=lambda row: -row[1].total()),
            busiest=max(counts.total() for counts in by_day.values()),
            done=totals[Measure.DONE].most_common(),
            outcomes=totals[Measure.OUTCOME].most_common(),
            causes=totals[Measure.WHY_STAFF].most_common(),
            lengths=[(str(n), minutes[str(n)]) for n in range(max(map(int, minutes), default=0) + 1)],
            stumbles=totals[Measure.STUMBLE].most_common(MOST_QUESTIONS),
            hang_ups=totals[Measure.LAST_QUESTION].most_common(MOST_QUESTIONS),
        )
