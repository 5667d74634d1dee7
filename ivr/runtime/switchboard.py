"""Finds the call that a webhook belongs to, and lets each turn be taken once."""

import asyncio
from dataclasses import dataclass, replace
from datetime import datetime
from weakref import WeakValueDictionary

import structlog
from sqlalchemy import Connection

from ivr.clock import Clock
from ivr.dialogue import Event, HangUp, Heard, Record, Reply
from ivr.runtime.aftercare import schedule_wrap_up
from ivr.runtime.editions import Editions
from ivr.runtime.exchange import Exchange, Overtaken
from ivr.runtime.saved import SavedCall
from ivr.runtime.worker import Worker
from ivr.storage.calls import CallRow, CallStore
from ivr.storage.database import Database

SECONDS_A_DAY = 24 * 3600
IDLE_CALL_SECONDS = 600
LONGEST_READ_BACK_SECONDS = 45
"""With its answer. A call that outlasted this without a webhook had lost touch with the line."""

log = structlog.get_logger()


@dataclass(frozen=True)
class Webhook:
    call_id: str
    caller: str | None
    turn: int = 0
    key: str | None = None
    event: Event | None = None
    forwarded_from: str | None = None
    called: str | None = None


class UnknownCall(Exception):
    pass


class Switchboard:
    def __init__(self, database: Database, worker: Worker, editions: Editions, clock: Clock) -> None:
        self._database = database
        self._worker = worker
        self._calls = CallStore(database)
        self._editions = editions
        self._clock = clock
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def handle(self, webhook: Webhook) -> Reply:
        # The lock only lets a duplicate wait for the finished reply; the version check keeps one writer.
        async with self._locks.setdefault(webhook.call_id, asyncio.Lock()):
            try:
                return await self._handle(webhook)
            except Overtaken:
                return await self._handle(replace(webhook, turn=-1))

    async def end(self, call_id: str, *, unnoticed: bool = False) -> None:
        def end(connection: Connection) -> None:
            if ending := self._calls.end(connection, call_id, unnoticed=unnoticed):
                went_quiet = ending.seconds_since_last_turn > LONGEST_READ_BACK_SECONDS
                broke_off = went_quiet and ending.last_question is not None
                schedule_wrap_up(self._worker, connection, call_id, "the end", broke_off=broke_off)

        await self._database.transact(end)
        log.info("call_ended")

    async def end_idle_calls(self) -> None:
        """Twilio's word that a call has ended is best effort."""
        for call_id in await self._calls.idle(IDLE_CALL_SECONDS):
            await self.end(call_id, unnoticed=True)

    async def _handle(self, webhook: Webhook) -> Reply:
        row, now = await self._calls.load(webhook.call_id), self._clock()
        if row is None:
            if webhook.turn:
                raise UnknownCall
            row, saved = CallRow(webhook.call_id, 0, b""), await self._new_call(webhook, now)
        else:
            saved = SavedCall.model_validate_json(row.state)
        edition = await self._editions.numbered(saved.settings_version)
        event, is_new = webhook.event, not saved.reply or webhook.turn == saved.reply.turn
        if is_new and isinstance(event, Heard):
            event = await edition.listener.hear(event, saved.record, edition.line_for(saved).directory)
        if row.ended and not _matters_after_hang_up(webhook.key, event):
            return HangUp(turn=saved.record.turn, locale=saved.record.locale, slow=False, statements=())
        if saved.reply and not is_new:
            return saved.reply
        await edition.listener.catch_up(saved.record)
        exchange = Exchange(self._database, self._worker, row, saved, edition.line_for(saved), now)
        return await exchange.answer(webhook.key, event)

    async def _new_call(self, webhook: Webhook, now: datetime) -> SavedCall:
        edition = await self._editions.latest()
        earlier = await self._calls.count_from(webhook.caller, SECONDS_A_DAY) if webhook.caller else 0
        return SavedCall(
            caller=webhook.caller,
            forwarded_from=webhook.forwarded_from,
            called=webhook.called,
            is_over_the_limit=earlier >= edition.practice.limits.calls_a_day,
            began=now,
            record=Record(locale=edition.practice.locale),
            settings_version=edition.number,
        )


def _matters_after_hang_up(key: str | None, event: Event | None) -> bool:
    """Last words may arrive after the hang-up. Staff still need a message, or a cry for help."""
    return key == "message" or (isinstance(event, Heard) and event.meant.alarm is not None)
