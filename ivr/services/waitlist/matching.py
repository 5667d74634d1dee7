"""Gives each opening to the patient who has waited longest for one like it, and may have it."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from ivr.config.practice import Practice
from ivr.config.rules import Proposal, judge
from ivr.services.jobs import Job
from ivr.services.messaging.outbox import Outbox
from ivr.services.rsi.errors import RsiError
from ivr.services.rsi.models import Appointment, Directory, Slot
from ivr.services.rsi.operations import Book
from ivr.services.waitlist.looking import Look, Spent
from ivr.services.waitlist.operations import MakeOffer, Offer, Opening, Waiting
from ivr.storage.calls import CallStore
from ivr.storage.waitlist import EntryRow, Offered, OfferRow, WaitlistStore

MOST_OFFERS_A_DAY = 3
"""To one phone."""

Queue = Sequence[tuple[EntryRow, Waiting]]


def opening_key(store: WaitlistStore, opening: Opening) -> str:
    """Not the slot's id, which may differ with the kind of visit."""
    return store.id_for(opening.calendar[0], opening.start.timestamp())


def row_of(store: WaitlistStore, offer: Offer) -> OfferRow:
    opening, details = offer.opening, offer.model_dump_json().encode()
    times = offer.until.timestamp(), opening.start.timestamp()
    return OfferRow(offer.id, offer.entry_id, offer.number, opening_key(store, opening), *times, details)


@dataclass(frozen=True)
class Matching:
    """One pass down the list."""

    store: WaitlistStore
    calls: CallStore
    outbox: Outbox
    practice: Practice
    directory: Directory
    look: Look
    job: Job
    now: datetime

    async def run(self, queue: Queue, openings: Collection[Opening]) -> None:
        offered = await self.store.offered()
        with suppress(Spent):
            for row, waiting, fitting in await asyncio.to_thread(self._candidates, queue, openings, offered):
                free = [(key, each) for key, each in fitting if key not in offered.held_openings]
                if free and row.number_hash not in offered.held_numbers:
                    with suppress(RsiError):
                        if key := await self._give_one(row, waiting, free):
                            offered.held_openings.add(key)
                            offered.held_numbers.add(row.number_hash)

    def _candidates(
        self, queue: Queue, openings: Collection[Opening], offered: Offered
    ) -> list[tuple[EntryRow, Waiting, list[tuple[str, Opening]]]]:
        by_calendar = defaultdict(list)
        for opening in openings:
            by_calendar[opening.calendar].append((opening_key(self.store, opening), opening))
        candidates = []
        for row, waiting in queue:
            fitting = [
                (key, opening)
                for calendar in waiting.calendars
                for key, opening in by_calendar[calendar]
                if waiting.wants(opening) and (row.id, key) not in offered.tried
            ]
            if fitting and offered.today[row.number_hash] < MOST_OFFERS_A_DAY:
                candidates.append((row, waiting, sorted(fitting, key=lambda each: each[1].start)))
        return candidates

    async def _give_one(
        self, row: EntryRow, waiting: Waiting, free: Sequence[tuple[str, Opening]]
    ) -> str | None:
        """The key of the opening that is now theirs."""
        if (await self.outbox.obstacle(waiting.number)).failed:
            return None
        visits = None
        for key, opening in free:
            if not (
                self._is_allowed(waiting, opening) and (slot := await self.look.slot(opening, waiting.kind))
            ):
                continue
            visits = await self.look.visits(waiting.patient.id) if visits is None else visits
            later = self._visit_for(waiting, visits)
            if (waiting.later and not later) or (later and not waiting.later and later.start <= slot.start):
                await self.store.remove(
                    entry_id=row.id
                )  # They have given up the visit, or have had it booked.
                return None
            if (later and later.start <= slot.start) or any(
                v.overlaps(slot) for v in visits if v is not later
            ):
                continue
            # An offer would cut across the question that they are answering, so it keeps until the next look.
            if not await self.calls.is_texting(waiting.number):
                await self._offer(row, waiting, slot, later, key)
            return key
        return None

    async def _offer(
        self, row: EntryRow, waiting: Waiting, slot: Slot, later: Appointment | None, key: str
    ) -> None:
        name_of = self.directory.name_of
        booking = Book(
            patient=waiting.patient,
            slot=slot,
            provider_name=name_of(slot.provider_id),
            location_name=name_of(slot.location_id),
        )
        offer = Offer(
            id=self.store.id_for(row.id, key),
            entry_id=row.id,
            number=waiting.number,
            locale=waiting.locale,
            booking=booking,
            later=later,
            until=self.practice.offer_ends(self.now, slot.start),
        )
        if await self.store.hold(row_of(self.store, offer)):
            await self.job.post(MakeOffer(offer=offer), "offer", apart=f"WL{offer.id}")

    def _is_allowed(self, waiting: Waiting, opening: Opening) -> bool:
        provider_id, location_id = opening.calendar
        provider = next((each for each in self.directory.providers if each.id == provider_id), None)
        reason = self._reason(waiting)
        if not (reason and provider and location_id in provider.location_ids):
            return False
        proposal = Proposal(
            self.now, reason, waiting.patient.born, waiting.is_new, provider.name, opening.start
        )
        return judge(self.practice, proposal) is None

    def _visit_for(self, waiting: Waiting, visits: Sequence[Appointment]) -> Appointment | None:
        """The one that they were waiting to better, or else one that has been booked for it since."""
        upcoming = [visit for visit in visits if visit.start > self.now]
        same = [visit for visit in upcoming if waiting.later and visit.id == waiting.later.id]
        alike = [visit for visit in upcoming if visit.reason and visit.reason == self._reason(waiting)]
        return next(iter(same or [visit for visit in alike if visit.id not in waiting.besides]), None)

    def _reason(self, waiting: Waiting) -> str | None:
        return next((each.name for each in self.directory.reasons if each.id == waiting.kind[1]), None)
