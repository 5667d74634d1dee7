"""Searches RSI's calendars for a wish, and widens the search when they hold nothing."""

import asyncio
from collections.abc import Callable
from datetime import date, datetime

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed, Trouble
from ivr.services.jobs import Handlers, Job
from ivr.services.rsi import offers
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.models import Slot, SlotDetail
from ivr.services.rsi.operations import CheckSlot, FindSlots, Offers

CALENDARS_AT_ONCE = 12
MOST_CALENDARS = 36
DEADLINE_SECONDS = 8


class Slots:
    def __init__(self, client: RsiClient, practice: Practice, clock: Clock) -> None:
        self._client = client
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {FindSlots: self._find, CheckSlot: self._check}

    async def _check(self, check: CheckSlot, _job: Job) -> SlotDetail | None:
        return await self._client.slot(check.slot_id)

    async def _find(self, search: FindSlots, _job: Job) -> Offers:
        wish, browsing, today = search.wish, search.browsing, self._practice.wall_clock(self._clock()).date()
        if found := await self._gather(search, offers.wished_days(wish, browsing, today), wish.admits):
            return Offers(slots=offers.closest(found, wish, browsing))
        wider = offers.wider_days(wish, browsing, today)
        found = await self._gather(search, wider, lambda moment: not wish.rules_out(moment))
        return Offers(slots=offers.closest(found, wish, browsing), widened=True)

    async def _gather(
        self, search: FindSlots, days: list[date], suits: Callable[[datetime], bool]
    ) -> list[Slot]:
        """Search window after window, until there is enough to offer."""
        found: list[Slot] = []
        for first, last in offers.windows(days):
            for start in range(0, min(len(search.calendars), MOST_CALENDARS), CALENDARS_AT_ONCE):
                calendars = search.calendars[start : start + CALENDARS_AT_ONCE]
                slots = await self._fan_out(search, calendars, first, last)
                found += [slot for slot in slots if self._can_offer(slot, search) and suits(slot.wall_time)]
                if len({slot.start for slot in found}) >= offers.OFFERS:
                    return found
        return found

    def _can_offer(self, slot: Slot, search: FindSlots) -> bool:
        soonest = self._clock() + self._practice.minimum_notice
        return slot.start > soonest and offers.not_passed_over(slot, search.browsing)

    async def _fan_out(
        self, search: FindSlots, calendars: tuple[tuple[str, str], ...], first: date, last: date
    ) -> list[Slot]:
        """One slow or broken calendar must not hide the others, nor pass for an empty one."""
        ids = (search.visit_type_id, search.procedure_id)
        searches = [asyncio.create_task(self._client.slots(*pair, *ids, first, last)) for pair in calendars]
        try:
            done, late = await asyncio.wait(searches, timeout=DEADLINE_SECONDS)
        finally:
            for task in searches:
                task.cancel()
        errors = [error for task in done if (error := task.exception())]
        slots = [slot for task in done if not task.exception() for slot in task.result()]
        if not slots and (errors or late):
            raise errors[0] if errors else Failed(Trouble.UNAVAILABLE)
        return slots
