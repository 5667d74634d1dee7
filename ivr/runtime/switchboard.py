"""Finds the call that an input belongs to, and lets each turn be taken once."""

import asyncio
from dataclasses import dataclass, replace
from datetime import datetime
from weakref import WeakValueDictionary

import structlog
from sqlalchemy import Connection

from ivr.clock import Clock
from ivr.dialogue import Ask, Event, HangUp, Heard, Record, Reply
from ivr.runtime.aftercare import schedule_wrap_up
from ivr.runtime.editions import Editions
from ivr.runtime.exchange import Exchange, Overtaken
from ivr.runtime.saved import SavedCall
from ivr.runtime.threads import LAPSES_AFTER
from ivr.runtime.worker import Worker
from ivr.services.reminders.operations import Reminder
from ivr.storage.calls import CallRow, CallStore
from ivr.storage.database import Database

SECONDS_A_DAY = 24 * 3600
IDLE_CALL_SECONDS = 600
LONGEST_READ_BACK_SECONDS = 45
"""With its answer. A call that outlasted this without a turn had lost touch with the line."""
MOST_SOCKETS = 2

log = structlog.get_logger()


@dataclass(frozen=True)
class Input:
    call_id: str
    caller: str | None
    turn: int = 0
    key: str | None = None
    event: Event | None = None
    forwarded_from: str | None = None
    called: str | None = None
    socket: int | None = None
    """The one that it came by."""
    follows: str = ""
    """The words before, if these may be the rest of their sentence."""
    instead_of: bytes | None = None
    """A standing's `before`, to take that turn again."""
    reminder: Reminder | None = None
    """What the line has rung about."""


@dataclass(frozen=True)
class Standing:
    """Where a call has got to."""

    reply: Reply
    socket: int | None = None
    """The number of the one that may carry it. None by <Gather>."""
    awaited: tuple[str, ...] = ()
    """The jobs that it is held for."""
    before: bytes | None = None
    """The call before this turn, if the turn did nothing but read."""


class UnknownCall(Exception):
    pass


class Superseded(Exception):
    """The call has moved to another socket, or to <Gather>."""


class Switchboard:
    def __init__(self, database: Database, worker: Worker, editions: Editions, clock: Clock) -> None:
        self._database = database
        self._worker = worker
        self._calls = CallStore(database)
        self._editions = editions
        self._clock = clock
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def handle(self, given: Input) -> Standing:
        # The lock only lets a duplicate wait for the finished reply; the version check keeps one writer.
        async with self._locks.setdefault(given.call_id, asyncio.Lock()):
            try:
                return await self._handle(given)
            except Overtaken:
                return await self._handle(replace(given, turn=-1))

    async def standing(self, call_id: str) -> Standing | None:
        """Of a call in progress."""
        row = await self._calls.load(call_id)
        return (
            self._standing(row.id, SavedCall.model_validate_json(row.state))
            if row and not row.ended
            else None
        )

    async def replace_socket(self, call_id: str, lost: int, *, for_good: bool) -> Standing:
        """From now on the lost one can take no turn, should its worker be still alive."""
        async with self._locks.setdefault(call_id, asyncio.Lock()):
            while row := await self._calls.load(call_id):
                saved = SavedCall.model_validate_json(row.state)
                if saved.socket != lost:
                    return self._standing(call_id, saved)
                saved.socket = None if for_good or lost >= MOST_SOCKETS else lost + 1
                if await self._calls.amend(replace(row, state=saved.model_dump_json().encode())):
                    return self._standing(call_id, saved)
        raise UnknownCall

    async def end(self, call_id: str, *, unnoticed: bool = False) -> None:
        def end(connection: Connection) -> None:
            if ending := self._calls.end(connection, call_id, unnoticed=unnoticed):
                went_quiet = ending.seconds_since_last_turn > LONGEST_READ_BACK_SECONDS
                broke_off = went_quiet and ending.last_question is not None and not ending.by_text
                schedule_wrap_up(self._worker, connection, call_id, "the end", broke_off=broke_off)

        await self._database.transact(end)
        log.info("call_ended")

    async def end_idle_calls(self) -> None:
        """Twilio's word that a call has ended is best effort."""
        lapsed = await self._calls.idle(LAPSES_AFTER.total_seconds(), by_text=True)
        for call_id in (*await self._calls.idle(IDLE_CALL_SECONDS), *lapsed):
            await self.end(call_id, unnoticed=True)

    async def _handle(self, given: Input) -> Standing:
        row, now = await self._calls.load(given.call_id), self._clock()
        if row is None:
            if given.turn:
                raise UnknownCall
            row, saved = CallRow(given.call_id, 0, b""), await self._new_call(given, now)
        else:
            saved = SavedCall.model_validate_json(row.state)
        is_new = not saved.reply or given.turn == saved.reply.turn
        if given.socket and (given.socket != saved.socket or not is_new):
            raise Superseded
        before, key = row.state, given.key
        if given.instead_of:
            saved, before = saved.rewound_to(given.instead_of), given.instead_of
            key = saved.reply.key if isinstance(saved.reply, Ask) else None
        edition = await self._editions.numbered(saved.settings_version)
        event, line = given.event, edition.line_for(saved)
        if is_new and isinstance(event, Heard):
            event = await edition.listener.hear(event, saved.record, line.directory, given.follows)
        if row.ended and not _matters_after_hang_up(key, event):
            return Standing(
                HangUp(turn=saved.record.turn, locale=saved.record.locale, slow=False, statements=())
            )
        if not is_new:
            return self._standing(row.id, saved)
        await edition.listener.catch_up(saved.record)
        exchange = Exchange(self._database, self._worker, row, saved, line, now)
        await exchange.answer(key, event)
        return replace(self._standing(row.id, saved), before=before if exchange.has_only_read else None)

    def _standing(self, call_id: str, saved: SavedCall) -> Standing:
        assert saved.reply
        record = saved.record
        awaited = (work.id for work in record.work.values() if record.holding and not work.done)
        return Standing(
            saved.reply, saved.socket, tuple(self._worker.job_id(call_id, each) for each in awaited)
        )

    async def _new_call(self, given: Input, now: datetime) -> SavedCall:
        edition = await self._editions.latest()
        earlier = await self._calls.count_from(given.caller, SECONDS_A_DAY) if given.caller else 0
        return SavedCall(
            caller=given.caller,
            forwarded_from=given.forwarded_from,
            called=given.called,
            is_over_the_limit=earlier >= edition.practice.limits.calls_a_day,
            began=now,
            record=Record(locale=given.reminder.locale if given.reminder else edition.practice.locale),
            reminders=(given.reminder,) if given.reminder else (),
            settings_version=edition.number,
            socket=1 if edition.practice.streaming else None,
        )


def _matters_after_hang_up(key: str | None, event: Event | None) -> bool:
    """Last words may arrive after the hang-up. Staff still need a message, or a cry for help."""
    return key == "message" or (isinstance(event, Heard) and event.meant.alarm is not None)
