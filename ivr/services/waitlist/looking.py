"""Looks for openings, in a number of requests that grows with the calendars and not with the patients.

RSI searches one calendar for one kind of visit. Each look tries one kind a calendar, the kinds in turn,
and asks about a patient's own kind only once there is an opening that suits them.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import aclosing, suppress
from datetime import date
from typing import NamedTuple

from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.errors import RsiError
from ivr.services.rsi.models import Appointment, Calendar, Slot
from ivr.services.rsi.offers import windows
from ivr.services.waitlist.operations import Kind, Opening, Waiting

AT_ONCE = 4
"""Few, since callers' own searches come first."""


class Search(NamedTuple):
    calendar: Calendar
    kind: Kind
    first: date
    last: date


class Spent(Exception):
    """The look has made all the requests that it may."""


def plan(everyone: Iterable[Waiting], today: date, turn: int, most: int) -> list[Search]:
    """Where there are more than `most`, the next turn goes on from where this one stops."""
    days: dict[Calendar, set[date]] = defaultdict(set)
    kinds: dict[Calendar, set[Kind]] = defaultdict(set)
    for waiting in everyone:
        wanted = waiting.days(today)
        for calendar in waiting.calendars:
            days[calendar].update(wanted)
            kinds[calendar].add(waiting.kind)
    spans = [(calendar, window) for calendar in sorted(days) for window in windows(days[calendar])]
    count = min(most, len(spans))
    searches = []
    for position in range(turn * count, (turn + 1) * count):
        lap, at = divmod(position, len(spans))
        calendar, window = spans[at]
        searches.append(Search(calendar, sorted(kinds[calendar])[lap % len(kinds[calendar])], *window))
    return searches


class Look:
    """One look's requests to RSI."""

    def __init__(self, client: RsiClient, budget: int) -> None:
        self._client = client
        self._left = budget
        self._found: dict[tuple[Calendar, Kind, date], list[Slot]] = {}

    async def openings(self, searches: Iterable[Search]) -> set[Opening]:
        """A calendar that cannot be read is left for the next look."""
        turns = asyncio.Semaphore(AT_ONCE)

        async def search(each: Search) -> None:
            async with turns:
                with suppress(RsiError, Spent):
                    await self._search(each)

        await asyncio.gather(*map(search, searches))
        return {
            Opening(calendar=calendar, start=slot.start)
            for (calendar, _, _), slots in self._found.items()
            for slot in slots
        }

    async def slot(self, opening: Opening, kind: Kind) -> Slot | None:
        day = opening.start.date()
        if (key := (opening.calendar, kind, day)) not in self._found:
            await self._search(Search(opening.calendar, kind, day, day))
        return next((slot for slot in self._found.setdefault(key, []) if slot.start == opening.start), None)

    async def visits(self, patient_id: str) -> list[Appointment]:
        self._spend()
        return await self._client.appointments(patient_id)

    async def _search(self, search: Search) -> None:
        self._spend()
        async with aclosing(
            self._client.slots(*search.calendar, *search.kind, search.first, search.last)
        ) as pages:
            async for page, has_more in pages:
                for slot in page:
                    self._found.setdefault((search.calendar, search.kind, slot.start.date()), []).append(slot)
                if has_more:
                    self._spend()

    def _spend(self) -> None:
        if self._left <= 0:
            raise Spent
        self._left -= 1
