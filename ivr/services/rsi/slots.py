"""Searches RSI's calendars for a wish, nearest days first, within a budget of requests."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.config.rules import Proposal, judge
from ivr.dialogue import Failed, Trouble
from ivr.services.jobs import Handlers, Job
from ivr.services.rsi import offers
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.directory import Catalogue
from ivr.services.rsi.models import Directory, Slot, SlotDetail
from ivr.services.rsi.offers import Look, Round
from ivr.services.rsi.operations import CheckSlot, FindSlots, Offers

REQUESTS = 32
REQUESTS_TO_SEE_ALL = 128
"""Allowed where the first number covers every calendar, since that search can end in a true answer."""
AT_ONCE = 16
DEADLINE_SECONDS = 8


class Slots:
    def __init__(self, client: RsiClient, directory: Catalogue, practice: Practice, clock: Clock) -> None:
        self._client = client
        self._directory = directory
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {FindSlots: self._find, CheckSlot: self._check}

    async def _check(self, check: CheckSlot, _job: Job) -> SlotDetail | None:
        return await self._client.slot(check.slot_id)

    async def _find(self, wanted: FindSlots, _job: Job) -> Offers:
        directory = self._directory.latest or await self._directory.current()
        now = self._clock().astimezone(self._practice.timezone)
        reason = next((each.name for each in directory.reasons if each.id == wanted.procedure_id), None)
        if reason is None:
            return Offers(slots=())
        proposal = Proposal(now, reason, wanted.born)
        return await _Search(self._client, self._practice, directory, wanted, proposal).run()


class _Search:
    def __init__(
        self,
        client: RsiClient,
        practice: Practice,
        directory: Directory,
        wanted: FindSlots,
        proposal: Proposal,
    ) -> None:
        self._client = client
        self._practice = practice
        self._providers = {provider.id: provider.name for provider in directory.providers}
        self._wanted = wanted
        self._proposal = proposal
        self._requests_left = REQUESTS if len(wanted.calendars) > REQUESTS else REQUESTS_TO_SEE_ALL
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._seen: dict[Look, list[Slot]] = {}
        self._missed_some = False
        self._error: BaseException | None = None

    async def run(self) -> Offers:
        wanted, found, done = self._wanted, list[Slot](), 0
        rounds = offers.plan(wanted, self._proposal.now.date())
        for each, following in zip(rounds, [*rounds[1:], None], strict=False):
            skipped = min(len(each.looks), max(0, wanted.browsing.looked_at - done))
            looks = self._affordable(each.looks[skipped:])
            found += await self._fan_out(looks, each)
            done += skipped + len(looks)
            if self._error and not found and each.reach is not offers.Reach.PREFERRED:
                raise self._error
            ran_out = skipped + len(looks) < len(each.looks)
            is_enough = len({slot.start for slot in found}) >= offers.OFFERS
            if ran_out or is_enough or (found and (following is None or following.reach != each.reach)):
                return Offers(
                    slots=offers.closest(found, wanted.wish, wanted.browsing),
                    widened=each.reach is offers.Reach.WIDER,
                    cut_short=ran_out or self._missed_some or wanted.browsing.looked_at > 0,
                    looked_at=done,
                )
        return Offers(slots=())

    def _affordable(self, looks: Sequence[Look]) -> Sequence[Look]:
        for at, look in enumerate(looks):
            if look not in self._seen:
                if not self._requests_left:
                    return looks[:at]
                self._requests_left -= 1
        return looks

    async def _fan_out(self, looks: Sequence[Look], during: Round) -> list[Slot]:
        """One slow or broken calendar must not hide the others, nor pass for an empty one."""
        searches = [asyncio.create_task(self._look(look, during)) for look in looks]
        try:
            done, late = await asyncio.wait(searches, timeout=DEADLINE_SECONDS) if searches else ((), ())
        finally:
            for task in searches:
                task.cancel()
        errors = [error for task in done if (error := task.exception())]
        if errors or late:
            self._error = errors[0] if errors else Failed(Trouble.UNAVAILABLE)
            self._missed_some = True
        return [slot for task in done if not task.exception() for slot in task.result()]

    async def _look(self, look: Look, during: Round) -> list[Slot]:
        if look in self._seen:
            return [slot for slot in self._seen[look] if self._suits(slot, during)]
        wanted, slots, suiting = self._wanted, list[Slot](), list[Slot]()
        pages = self._client.slots(
            *look.calendar, wanted.visit_type_id, wanted.procedure_id, look.first, look.last
        )
        async with self._turns, aclosing(pages):
            async for page, has_more in pages:
                slots += page
                suiting += [slot for slot in page if self._suits(slot, during)]
                # RSI promises no order, so later pages can be left only where it has kept to one.
                is_in_order = slots == sorted(slots, key=lambda slot: slot.start)
                if has_more and is_in_order and len(suiting) >= offers.OFFERS:
                    return suiting
                if has_more and not self._requests_left and suiting:
                    self._missed_some = True
                    return suiting
                self._requests_left = max(0, self._requests_left - has_more)
        self._seen[look] = slots
        return suiting

    def _suits(self, slot: Slot, during: Round) -> bool:
        wish, provider = self._wanted.wish, self._providers.get(slot.provider_id)
        return (
            (
                not wish.rules_out(slot.wall_time)
                if during.reach is offers.Reach.WIDER
                else wish.admits(slot.wall_time)
            )
            and offers.not_passed_over(slot, self._wanted.browsing)
            and provider is not None
            and judge(self._practice, replace(self._proposal, provider=provider, start=slot.start)) is None
        )
