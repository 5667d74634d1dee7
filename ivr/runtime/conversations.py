"""Conversations by text: the turns of a call, each taken by a job and answered by one message.

A text's SID is saved with its turn, and the reply is stored in the same transaction, so a job that runs again
neither takes a text twice nor answers it twice.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from weakref import WeakValueDictionary

import structlog
from sqlalchemy import Connection

from ivr.clock import Clock
from ivr.dialogue import Ask, Event, HangUp, Heard, Missed, Record, WorkDone
from ivr.flows.line import Outcome
from ivr.runtime.editions import Editions
from ivr.runtime.exchange import Exchange, Overtaken
from ivr.runtime.saved import Said, SavedCall
from ivr.runtime.switchboard import Switchboard
from ivr.runtime.text_limits import TextLimits
from ivr.runtime.threads import Prompt, Thread, Threads
from ivr.runtime.worker import Worker
from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import CarryOnByText, PassOn, Purpose, SendText, TakeText, Text
from ivr.services.reminders.operations import Reminder
from ivr.services.waitlist.operations import Offer
from ivr.storage.calls import CallRow, CallStore, Summary
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore
from ivr.storage.waitlist import WaitlistStore
from ivr.wording import in_words
from speech.guards.texts import will_attend
from speech.locale import Locale

RANG_MEANWHILE = "(They rang the line, and asked to go on by text.)"
WORK_SECONDS = 5
TIME_TO_READ = timedelta(seconds=3)
DIGITS = re.compile(r"#?\s*(\d+)[.)!]?")


class Conversations:
    def __init__(
        self, database: Database, worker: Worker, editions: Editions, switchboard: Switchboard, clock: Clock
    ) -> None:
        self._database = database
        self._calls = CallStore(database)
        self._messages = MessageStore(database)
        self._waitlist = WaitlistStore(database)
        self._threads = Threads(database, clock)
        self._worker = worker
        self._editions = editions
        self._switchboard = switchboard
        self._clock = clock
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def handlers(self) -> Handlers:
        return {TakeText: self._take, CarryOnByText: self._carry_on}

    async def reply_as_staff(self, number: str, staff: str, words: str, token: str) -> str:
        """The line says no more until it is handed back. A form that is sent twice has one `token`."""
        while True:
            async with self._one_at_a_time(number):
                thread = await self._threads.latest(number)
                row, saved = (
                    (thread.row, thread.saved)
                    if thread and thread.is_live
                    else await self._begin(number, thread)
                )
                if token not in saved.texts_taken:
                    await self._save_for_staff(row, saved, staff, words, token)
                return row.id

    async def _save_for_staff(
        self, row: CallRow, saved: SavedCall, staff: str, words: str, token: str
    ) -> None:
        assert saved.caller
        body = words if saved.staff else f"{self._editions.last_seen.practice.name}: {words}"
        saved.staff, saved.record.outcomes = (
            staff,
            [*dict.fromkeys([*saved.record.outcomes, Outcome.TRANSFERRED])],
        )
        saved.texts_taken.append(token)
        saved.transcript.append(Said(by="staff", text=body, staff=staff))
        send = SendText(text=Text(to=saved.caller, body=body, purpose=Purpose.REPLY))
        job = self._worker.job_row(row.id, token, send)
        summary = Summary(
            saved.caller, Outcome.TRANSFERRED, None, site=saved.site, by_text=True, with_staff=True
        )

        def write(connection: Connection) -> None:
            if not self._calls.save(
                connection, replace(row, state=saved.model_dump_json().encode()), summary
            ):
                raise Overtaken
            self._worker.store.add(connection, job)

        await self._messages.cast_doubt(saved.caller)
        await self._database.transact(write)
        self._worker.run(job)

    async def _take(self, text: TakeText, job: Job) -> None:
        call_id = job.progress(str)
        while True:
            async with self._one_at_a_time(text.number):
                taken = call_id and await self._load(call_id)
                if not (taken and text.sid in taken[1].texts_taken):
                    call_id = await self._conversation_for(text)
                    await job.save(call_id)
                    await self._hear(call_id, text)
                assert call_id
                return await self._finish(call_id)

    async def _carry_on(self, carry_on: CarryOnByText, job: Job) -> None:
        while True:
            async with self._one_at_a_time(carry_on.number):
                thread = await self._threads.latest(carry_on.number)
                if thread and job.id in thread.saved.texts_taken:
                    return await self._finish(thread.row.id)
                if thread and thread.is_with_staff:
                    return await job.post(PassOn(number=carry_on.number, body=RANG_MEANWHILE), "for staff")
                await self._messages.cast_doubt(carry_on.number)
                _, spoken = await self._load(job.call_id) or (None, None)
                if spoken is None:
                    return None
                row, saved = await self._begin(carry_on.number, thread, spoken.record.locale)
                saved.take_over_from(spoken)
                saved.texts_taken.append(job.id)
                saved.unsent = [self._words(saved.record.locale, "text.going_on")]
                await self._turn(row, saved, None)
                return await self._finish(row.id)

    async def _conversation_for(self, text: TakeText) -> str:
        """A text belongs to whatever we sent last, unless it is no answer to that."""
        thread = await self._threads.latest(text.number)
        live = thread if thread and thread.is_live else None
        prompt = await self._threads.prompt(text.number, thread)
        if prompt and text.received_at.timestamp() < prompt.sent_at:
            prompt = None
        if prompt and live and (live.last_at >= prompt.sent_at or live.is_with_staff):
            prompt = None
        if prompt and not text.is_plain_reply and (prompt.is_in_doubt or (live and live.is_mid_task)):
            prompt = None
        if prompt and prompt.is_in_doubt and thread and thread.has_just_confirmed and _is_okay(text):
            prompt = None
        call_id = await self._live_or_new(text, thread, prompt)
        await self._messages.cast_doubt(text.number)
        return call_id

    async def _live_or_new(self, text: TakeText, thread: Thread | None, prompt: Prompt | None) -> str:
        if thread and thread.is_live and not prompt:
            return thread.row.id
        row, saved = await self._begin(text.number, thread, text.locale)
        saved.is_opening = True
        if prompt:
            self._take_up(prompt, saved, text)
        elif thread and thread.is_mid_task and text.is_plain_reply:
            saved.unsent = [self._words(saved.record.locale, "text.lapsed")]
        await self._note_lapsed_offer(saved)
        await self._turn(row, saved, None)
        return row.id

    async def _note_lapsed_offer(self, saved: SavedCall) -> None:
        """At each text up to the yes, since the opening may have passed to someone else meanwhile."""
        if saved.offer and not (saved.offer_has_lapsed or saved.record.wrote_at):
            saved.offer_has_lapsed = not await self._waitlist.held_until(saved.offer.id)

    def _take_up(self, prompt: Prompt, saved: SavedCall, text: TakeText) -> None:
        saved.reminders, saved.offer = prompt.reminders, prompt.offer
        saved.is_in_doubt = prompt.has_rival or (
            prompt.is_in_doubt and not (prompt.reminders and DIGITS.fullmatch(text.body))
        )
        answered: Sequence[Reminder | Offer] = [prompt.offer] if prompt.offer else prompt.reminders
        for sent in answered:
            # A "1" or a "yes" is in no language.
            saved.record.locale = text.locale if len(text.body.split()) > 2 else sent.locale
            saved.transcript.append(Said(by="line", text=self._words(sent.locale, sent.key, **sent.wording)))

    async def _begin(
        self, number: str, after: Thread | None, locale: Locale | None = None
    ) -> tuple[CallRow, SavedCall]:
        if after and not after.row.ended:
            await self._switchboard.end(after.row.id, unnoticed=True)
        edition, now = await self._editions.latest(), self._clock()
        record = Record(locale=locale or edition.practice.locale, is_written=True)
        saved = SavedCall(caller=number, began=now, record=record, settings_version=edition.number)
        return self._threads.next_row(number, after, now), saved

    async def _hear(self, call_id: str, text: TakeText) -> None:
        if (loaded := await self._load(call_id)) is None:
            return None
        row, saved = loaded
        if saved.staff:
            await self._threads.note_aside(call_id, text.sid, text.body)
            return await self._worker.post(call_id, text.sid, PassOn(number=text.number, body=text.body))
        await self._note_lapsed_offer(saved)
        edition = await self._editions.numbered(saved.settings_version)
        keys = _as_keys(text.body, saved)
        heard = Heard(
            text="" if keys else text.body,
            keys=keys,
            pound=bool(keys),
            missed=Missed.STATEMENT if _cannot_be_its_answer(text, saved) else None,
            at=edition.practice.wall_clock(text.received_at),
            locale=saved.record.locale,
        )
        heard = await edition.listener.hear(heard, saved.record, edition.line_for(saved).directory)
        saved.texts_taken.append(text.sid)
        saved.is_opening = saved.is_in_doubt = False
        await self._turn(row, saved, heard)
        if saved.got_nowhere:
            await TextLimits(self._database, edition.practice).note_fruitless(text.number, text.sid)

    async def _finish(self, call_id: str) -> None:
        """Nobody is kept on hold: the one reply goes when the work is done."""
        while loaded := await self._load(call_id):
            row, saved = loaded
            if isinstance(saved.reply, HangUp):
                return await self._switchboard.end(call_id)
            if not saved.record.holding or saved.staff:
                return None
            awaited = (work.id for work in saved.record.work.values() if not work.done)
            with suppress(TimeoutError):
                async with asyncio.timeout(WORK_SECONDS):
                    for work_id in awaited:
                        await self._worker.outcome(self._worker.job_id(call_id, work_id))
            await self._turn(row, saved, WorkDone())

    async def _turn(self, row: CallRow, saved: SavedCall, event: Event | None) -> None:
        structlog.contextvars.bind_contextvars(call=row.id)
        line = (await self._editions.numbered(saved.settings_version)).line_for(saved)
        key = saved.reply.key if isinstance(saved.reply, Ask) else None
        await Exchange(self._database, self._worker, row, saved, line, self._clock()).answer(key, event)

    async def _load(self, call_id: str) -> tuple[CallRow, SavedCall] | None:
        row = await self._calls.load(call_id)
        return (row, SavedCall.model_validate_json(row.state)) if row else None

    @asynccontextmanager
    async def _one_at_a_time(self, number: str) -> AsyncIterator[None]:
        """Leaves its block early if another worker has saved first, so that it can be tried again."""
        async with self._locks.setdefault(number, asyncio.Lock()):
            with suppress(Overtaken):
                yield

    def _words(self, locale: Locale, key: str, **values: object) -> str:
        return in_words(self._editions.last_seen.practice, locale, self._clock(), key, **values)


def _is_okay(text: TakeText) -> bool:
    return not DIGITS.fullmatch(text.body) and will_attend(text.body, text.locale)


def _as_keys(body: str, saved: SavedCall) -> str:
    """Several digits are keys only where several are wanted. Elsewhere "10" is a time or a day."""
    digits = found[1] if (found := DIGITS.fullmatch(body)) else ""
    takes_many = isinstance(saved.reply, Ask) and saved.reply.listening.key_count != 1
    return digits if len(digits) == 1 or takes_many else ""


def _cannot_be_its_answer(text: TakeText, saved: SavedCall) -> bool:
    """It was on its way before our question was. Texts can overtake each other, so "yes" to one read-back may
    also arrive just after the correction that replaced it."""
    if saved.is_opening or saved.is_in_doubt:
        return saved.is_in_doubt
    return (
        saved.replied_at is not None
        and text.received_at < saved.replied_at + TIME_TO_READ * saved.has_replaced_read_back
    )
