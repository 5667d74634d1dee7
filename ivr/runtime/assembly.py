"""Builds the running parts from the settings, and keeps the background work going."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import httpx
import structlog

from ivr.clock import Clock
from ivr.config.desk_hours import next_open
from ivr.config.practice import Practice
from ivr.config.settings import Settings
from ivr.dialogue import Failed
from ivr.flows import Line
from ivr.runtime.aftercare import Aftercare
from ivr.runtime.dropped_calls import DroppedCalls
from ivr.runtime.listener import Listener
from ivr.runtime.saved import SavedCall
from ivr.runtime.switchboard import Switchboard
from ivr.runtime.texts import Texts
from ivr.runtime.transfers import Transfers
from ivr.runtime.worker import Worker
from ivr.services.doctorsa.booking import Booking
from ivr.services.doctorsa.client import DoctorsaClient
from ivr.services.doctorsa.follow_up import FollowUps
from ivr.services.doctorsa.visits import Visits
from ivr.services.messaging.operations import Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.messaging.twilio import TwilioMessages
from ivr.services.reminders.replies import Replies
from ivr.services.reminders.sending import Reminders
from ivr.services.rsi.service import Rsi
from ivr.services.staff.inbox import Inbox
from ivr.storage.calls import CallStore
from ivr.storage.daily_counts import DailyCounts
from ivr.storage.jobs import LEASE_SECONDS, JobStore
from ivr.storage.messages import MessageStore
from ivr.storage.reminders import ReminderStore
from ivr.storage.retention import Retention
from ivr.storage.tallies import Tallies
from ivr.storage.tasks import TaskStore
from ivr.storage.video_visits import VideoVisitStore
from ivr.wording import in_words
from speech.context import Asked, Context
from speech.decide import Interpreter
from speech.matching.meaning import Meaning, TextReader
from speech.taggers.learned import shipped_tagger
from speech.values.addresses import place_of_zip
from speech.values.when import make_wish

UPSTREAM_TIMEOUT = httpx.Timeout(15, connect=4)
JOB_POLL_SECONDS = 1
TIDY_SECONDS = 60
WARM_UP_SECONDS = 3
DRAIN_SECONDS = 20

log = structlog.get_logger()


class Runtime:
    def __init__(
        self, settings: Settings, practice: Practice, clock: Clock, transport: httpx.AsyncBaseTransport | None
    ) -> None:
        self.practice = practice
        self.clock = clock
        self._meaning = Meaning.load(settings.ivr_model_dir, practice.examples, practice.languages)
        # These take up to half a second over their first use, which no caller should wait for.
        place_of_zip("78701", practice.country)
        interpreter = Interpreter(
            shipped_tagger(), self._meaning, practice.locales, [*practice.answers, *practice.routes]
        )
        first_words = interpreter.interpret("March 3rd", Context(Asked.WHEN, practice.locale, clock().date()))
        make_wish(first_words.times, practice.locale, practice.wall_clock(clock()))
        self._has_video = settings.doctorsa_base_url is not None
        self._http = httpx.AsyncClient(transport=transport, timeout=UPSTREAM_TIMEOUT)

        self.database = settings.database(clock)
        self._jobs_polled_at = -math.inf
        self._tallies = Tallies(self.database)
        inbox = Inbox(TaskStore(self.database), _alerts(settings, practice, clock))
        self._rsi = Rsi.from_settings(settings, self._http, self.database, practice, clock)

        self._messages = MessageStore(self.database)
        outbox = Outbox(TwilioMessages(self._http, settings), self._messages, practice)

        self.worker = Worker(self.database, JobStore(self.database))
        calls = CallStore(self.database)
        aftercare, dropped = Aftercare(calls, self.worker), DroppedCalls(calls, self.worker)
        self.worker.register(inbox.handlers, outbox.handlers, aftercare.handlers, dropped.handlers)
        replies = None
        if rsi := self._rsi:
            sent = ReminderStore(self.database)
            replies = Replies(rsi.client, rsi.writes, outbox, sent, practice, clock)
            reminders = Reminders(rsi.client, outbox, sent, practice, clock)
            self.worker.register(rsi.handlers, reminders.handlers, replies.handlers)
        if settings.doctorsa_base_url:
            doctorsa = DoctorsaClient(self._http, settings.doctorsa_base_url)
            visits = Visits(doctorsa, VideoVisitStore(self.database), outbox, practice, clock)
            booking, follow_ups = (
                Booking(doctorsa, visits, self._tallies, clock),
                FollowUps(visits, outbox, clock),
            )
            self.worker.register(visits.handlers, booking.handlers, follow_ups.handlers)
        self.switchboard = Switchboard(
            self.database, self.worker, self._line_for, Listener(interpreter), practice, clock
        )
        self.transfers = Transfers(calls, practice, settings.twilio_phone_number)
        reader = TextReader(self._meaning, practice.locales, interpreter.alarm)
        self.texts = Texts(self.database, outbox, replies, self.worker, reader, practice, clock)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.database.migrate()
        if self._rsi:
            # The first greeting then has its hints, but a scheduler that is down does not keep the line shut.
            with suppress(Failed, TimeoutError):
                await asyncio.wait_for(self._rsi.directory.current(), WARM_UP_SECONDS)
        await self._poll_jobs()
        chores = [
            asyncio.create_task(_every(JOB_POLL_SECONDS, self._poll_jobs)),
            asyncio.create_task(_every(TIDY_SECONDS, self.tidy)),
        ]
        try:
            yield
        finally:
            await self.worker.drain(DRAIN_SECONDS)
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            await self._http.aclose()
            self.database.close()

    @property
    def is_taking_jobs(self) -> bool:
        return time.monotonic() - self._jobs_polled_at < LEASE_SECONDS

    async def _poll_jobs(self) -> None:
        await self.worker.take_up_due_jobs()
        self._jobs_polled_at = time.monotonic()

    async def tidy(self) -> None:
        await self.switchboard.end_idle_calls()
        await DailyCounts(self.database, self.practice.timezone).count_ended_calls()
        await self._tallies.purge()
        await self._messages.purge()
        await Retention(self.database).purge(self.practice.keep_days)

    def _line_for(self, call: SavedCall) -> Line:
        practice = self.practice
        now = practice.wall_clock(self.clock())
        site = practice.site(filter(None, (call.forwarded_from, call.called)))
        desk = practice.location(site)
        desk_opens = next_open(now, desk.desk_hours or practice.hours, practice.holidays)
        return Line(
            practice=practice,
            caller=None if call.caller in practice.staff_numbers else call.caller,
            has_called_too_often=call.is_over_the_limit,
            forwarded_from=call.forwarded_from,
            site=site,
            desk_number=desk.transfer_number or practice.transfer_number,
            desk_has_hours=bool(desk.desk_hours or practice.hours),
            desk_is_open=desk_opens == now,
            desk_opens=desk_opens,
            began=call.began.astimezone(practice.timezone),
            has_scheduling=self._rsi is not None,
            meaning=self._meaning,
            has_video=self._has_video,
            directory=self._rsi.directory.latest if self._rsi else None,
        )


def _alerts(settings: Settings, practice: Practice, clock: Clock) -> list[Text]:
    body = in_words(
        practice, practice.locale, clock(), "text.urgent_task", link=f"{settings.ivr_public_url}/console"
    )
    return [Text(to=number, body=body) for number in practice.alert_numbers]


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception:
            log.exception("chore_failed")
        await asyncio.sleep(seconds)
