"""Builds the running parts from the settings, and keeps the background work going."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import httpx
import structlog

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.config.settings import Settings
from ivr.dialogue import Failed
from ivr.runtime.conversations import Conversations
from ivr.runtime.edition import Shared
from ivr.runtime.editions import Editions
from ivr.runtime.filing import figures_of, terms_of
from ivr.runtime.listener import in_turn
from ivr.runtime.load import Load
from ivr.runtime.switchboard import Switchboard
from ivr.runtime.texts import Texts
from ivr.runtime.transfers import Transfers
from ivr.runtime.worker import Worker
from ivr.services.jobs import Handlers
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.connection import Connection, Credentials
from ivr.services.rsi.directory import DirectoryCache
from ivr.services.staff.inbox import about_stored
from ivr.services.transport import LeanTransport
from ivr.storage.call_index import CallIndex
from ivr.storage.calls import CallStore
from ivr.storage.daily_counts import DailyCounts
from ivr.storage.jobs import LEASE_SECONDS, JobStore
from ivr.storage.messages import MessageStore
from ivr.storage.retention import Retention
from ivr.storage.tallies import Tallies
from ivr.storage.tasks import TaskStore
from speech.context import Asked, Context
from speech.matching.meaning import Meaning
from speech.values.addresses import place_of_zip
from speech.values.when import make_wish

UPSTREAM_TIMEOUT = httpx.Timeout(15, connect=4)
JOB_POLL_SECONDS = 1
TIDY_SECONDS = 60
INDEX_SECONDS = 5
INDEXED_EACH_TIME = 1000
WARM_UP_SECONDS = 3
DRAIN_SECONDS = 20

log = structlog.get_logger()


class Runtime:
    def __init__(
        self, settings: Settings, practice: Practice, clock: Clock, transport: httpx.AsyncBaseTransport | None
    ) -> None:
        """`practice` is what practice.toml holds."""
        self.settings = settings
        self.clock = clock
        meaning = Meaning.load(settings.ivr_model_dir, practice.examples, practice.languages)
        # As a mount it leaves in force any proxy that the environment names.
        mounts = None if transport else {"": LeanTransport()}
        self._http = httpx.AsyncClient(transport=transport, mounts=mounts, timeout=UPSTREAM_TIMEOUT)
        self._jobs_polled_at = -math.inf
        self.database = database = settings.database(clock)
        self.directory = None
        if credentials := Credentials.from_settings(settings):
            client = RsiClient(Connection(self._http, credentials, clock), practice.timezone)
            self.directory = DirectoryCache(client, clock)

        self.worker = Worker(database, JobStore(database))
        shared = Shared(settings, clock, self._http, database, self.worker, meaning, self.directory)
        self.editions = Editions(practice, shared)
        self.switchboard = Switchboard(database, self.worker, self.editions, clock)
        self.conversations = Conversations(database, self.worker, self.editions, self.switchboard, clock)
        self.worker.register(
            [*self.editions.last_seen.handlers, *self.conversations.handlers], self._handlers
        )
        self.transfers = Transfers(CallStore(database), practice, settings.twilio_phone_number)
        self.load = Load(practice.limits.calls_at_once, lambda: in_turn(time.monotonic))
        self.index = CallIndex(database, terms_of)
        self.counts = DailyCounts(database, practice.timezone, figures_of)
        self._warm_up()

    @property
    def practice(self) -> Practice:
        """With what has been published in the console."""
        return self.editions.last_seen.practice

    @property
    def texts(self) -> Texts:
        return self.editions.last_seen.texts

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.database.migrate()
        if self.directory:
            # The first greeting then has its hints, but a scheduler that is down does not keep the line shut.
            with suppress(Failed, TimeoutError):
                await asyncio.wait_for(self.directory.current(), WARM_UP_SECONDS)
        await self._poll_jobs()
        chores = [
            asyncio.create_task(self.load.watch()),
            asyncio.create_task(_every(JOB_POLL_SECONDS, self._poll_jobs)),
            asyncio.create_task(_every(TIDY_SECONDS, self.tidy)),
            asyncio.create_task(_every(INDEX_SECONDS, self._index_ended_calls)),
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

    async def tidy(self) -> None:
        await self.switchboard.end_idle_calls()
        await self.counts.count_ended_calls()
        await TaskStore(self.database).fill_in_about(about_stored)
        await Tallies(self.database).purge()
        await MessageStore(self.database).purge()
        await Retention(self.database).purge(self.practice.keep_days)

    async def _handlers(self, version: int | None) -> Handlers:
        return {**await self.editions.handlers(version), **self.conversations.handlers}

    async def _poll_jobs(self) -> None:
        await self.editions.latest()
        await self.worker.take_up_due_jobs()
        self._jobs_polled_at = time.monotonic()

    async def _index_ended_calls(self) -> None:
        await self.index.catch_up(INDEXED_EACH_TIME, ended_only=True)

    def _warm_up(self) -> None:
        """These take up to half a second over their first use, which no caller should wait for."""
        practice, now = self.practice, self.clock()
        place_of_zip("78701", practice.country)
        context = Context(Asked.WHEN, practice.locale, now.date())
        first_words = self.editions.last_seen.interpreter.interpret("March 3rd", context)
        make_wish(first_words.times, practice.locale, practice.wall_clock(now))


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception:
            log.exception("chore_failed")
        await asyncio.sleep(seconds)
