"""The waitlist's handlers."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.messaging.operations import Delivery, Purpose, Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.timing import quiet_until
from ivr.services.rsi.operations import OfferFreed
from ivr.services.rsi.service import Rsi
from ivr.services.waitlist.looking import Look, plan
from ivr.services.waitlist.matching import Matching, row_of
from ivr.services.waitlist.operations import (
    JoinWaitlist,
    LeaveWaitlist,
    MakeOffer,
    Offer,
    Opening,
    PassOffer,
    RenewOffer,
    Waiting,
    WatchCalendars,
)
from ivr.storage.calls import CallStore
from ivr.storage.database import Database
from ivr.storage.waitlist import WaitlistStore
from ivr.wording import in_words

WATCHER = "waitlist"
"""In place of a call's id, for the job that belongs to no patient."""
LONGEST_SLEEP = timedelta(minutes=5)


class Waitlist:
    def __init__(
        self, rsi: Rsi, outbox: Outbox, database: Database, practice: Practice, clock: Clock
    ) -> None:
        self._rsi = rsi
        self._outbox = outbox
        self._store = WaitlistStore(database)
        self._calls = CallStore(database)
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {
            JoinWaitlist: self._join,
            LeaveWaitlist: self._leave,
            WatchCalendars: self._watch,
            OfferFreed: self._offer_freed,
            MakeOffer: self._make_offer,
            RenewOffer: self._renew,
            PassOffer: self._pass,
        }

    @property
    def _now(self) -> datetime:
        return self._clock().astimezone(self._practice.timezone)

    async def _join(self, join: JoinWaitlist, job: Job) -> None:
        waiting, today = join.waiting, self._now.date()
        last = max(waiting.days(today), default=date.min)
        expires = datetime.combine(max(last + timedelta(days=1), today), time.min, self._practice.timezone)
        entry_id = self._store.id_for(waiting.patient.id, waiting.kind[1])
        details = waiting.model_dump_json().encode()
        await self._store.put(entry_id, waiting.number, waiting.patient.id, expires.timestamp(), details)
        await self._watch_today(job)

    async def _leave(self, leave: LeaveWaitlist, _job: Job) -> None:
        await self._store.remove(entry_id=leave.entry_id, number=leave.number, patient_id=leave.patient_id)

    async def _watch_today(self, job: Job) -> None:
        today = self._now.date()
        await job.post(WatchCalendars(day=today), f"watch {today}", in_seconds=0, apart=WATCHER)

    async def _watch(self, watch: WatchCalendars, job: Job) -> None:
        """One job for all workers, which hands on to the next day's while anyone is waiting."""
        if watch.day < self._now.date():
            if await self._store.count():
                await self._watch_today(job)
            return
        every, (looks, looked_at) = self._practice.waitlist_check, job.progress(tuple[int, float]) or (0, 0.0)
        if every and self._now.timestamp() >= looked_at + every.total_seconds():
            await job.save((looks + 1, self._now.timestamp()))
            await self._look(job, turn=watch.day.toordinal() + looks)
        raise Later(min(every or LONGEST_SLEEP, LONGEST_SLEEP).total_seconds())

    async def _offer_freed(self, freed: OfferFreed, job: Job) -> None:
        if await self._store.count():
            directory = self._rsi.catalogue.latest
            openings = [
                Opening(calendar=(provider.id, location_id), start=freed.start)
                for provider in (directory.providers if directory else ())
                for location_id in provider.location_ids
                if freed.provider in (provider.id, provider.name) and freed.location_id in (location_id, None)
            ]
            await self._look(job, only=openings)

    async def _make_offer(self, make: MakeOffer, job: Job) -> None:
        offer = make.offer
        if until := await self._store.held_until(offer.id):
            left = until - self._now.timestamp()
            if not (await self._send(offer, left, job)).failed:
                raise Later(left)
            await self._store.close(offer.id)
        await self._look(job, only=[offer.opening])

    async def _send(self, offer: Offer, seconds: float, job: Job) -> Delivery:
        name, body = (
            f"offer {offer.id}",
            in_words(self._practice, offer.locale, self._now, offer.key, **offer.wording),
        )
        text = Text(to=offer.number, body=body, valid_seconds=max(1, int(seconds)), purpose=Purpose.OUTREACH)
        # First, since the answer may come before the send returns.
        if not await self._outbox.has_tried(name):
            await self._store.mark(offer.id, is_sent=True)
        try:
            delivery = await self._outbox.send(text, name, job)
        except Later:
            await self._store.mark(offer.id, is_sent=False)
            raise
        if delivery is Delivery.UNKNOWN:
            await self._store.mark(offer.id, is_sent=True, is_in_doubt=True)
        return delivery

    async def _renew(self, renew: RenewOffer, _job: Job) -> bool:
        slot = renew.offer.booking.slot
        offer = renew.offer.model_copy(update={"until": self._practice.offer_ends(self._now, slot.start)})
        live = await self._rsi.client.slot(slot.id)
        is_open = bool(live and live.available and live.start == slot.start) and offer.until > self._now
        return is_open and await self._store.hold(row_of(self._store, offer), again=True)

    async def _pass(self, passed: PassOffer, job: Job) -> None:
        await self._store.close(passed.offer.id)
        await self._look(job, only=[passed.offer.opening])

    async def _look(self, job: Job, *, turn: int = 0, only: Sequence[Opening] | None = None) -> None:
        """Whatever fails here, or falls in the quiet hours, is left to a later look."""
        practice, now = self._practice, self._now
        if (
            not practice.waitlist_check
            or quiet_until(practice, now)
            or not (rows := await self._store.waiting())
        ):
            return
        queue = await asyncio.to_thread(lambda: [(r, Waiting.model_validate_json(r.details)) for r in rows])
        budget = practice.limits.waitlist_requests
        look = Look(self._rsi.client, budget)
        with suppress(Failed):
            directory = await self._rsi.catalogue.current()
            if only is None:
                # The rest is for further pages, and for the offers.
                searches = await asyncio.to_thread(plan, (w for _, w in queue), now.date(), turn, budget // 3)
                only = list(await look.openings(searches))
            matching = Matching(self._store, self._calls, self._outbox, practice, directory, look, job, now)
            await matching.run(queue, only)
