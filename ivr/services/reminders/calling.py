"""Places each reminder call at most once, within the hours and the counts that US rules allow."""

from datetime import time, timedelta

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.services.jobs import Job, Later
from ivr.services.messaging.operations import Purpose
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.operations import Reminder, ReminderCall
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore
from ivr.storage.tallies import Tallies

EARLIEST, LATEST = time(8), time(21)
"""Whatever the practice's quiet hours are."""
MOST = {timedelta(days=1): 1, timedelta(weeks=1): 3}
"""Reminders, offers and calls together, to one phone."""
RETRY_SECONDS = 1800
TURN_LASTS = timedelta(hours=23)


class ReminderCalls:
    def __init__(self, outbox: Outbox, database: Database, practice: Practice, clock: Clock) -> None:
        self._outbox = outbox
        self._messages = MessageStore(database)
        self._tallies = Tallies(database)
        self._practice = practice
        self._clock = clock

    async def place(self, reminder: Reminder, name: str, job: Job) -> None:
        """Raises `Later` until it may be."""
        if not self._practice.reminder_calls or await self._outbox.has_tried(name):
            return
        is_day = EARLIEST <= self._practice.wall_clock(self._clock()).time() < LATEST
        if (
            not is_day
            or await self._has_had_enough(reminder.number)
            or not await self._take_turn(reminder.number, job)
        ):
            raise Later(RETRY_SECONDS)
        call = ReminderCall(to=reminder.number, body="", purpose=Purpose.CALL, reminder=reminder)
        await self._outbox.send(call, name, job)

    async def _has_had_enough(self, number: str) -> bool:
        for period, most in MOST.items():
            sent = await self._messages.sent_within(
                number, period.total_seconds(), (Purpose.OUTREACH, Purpose.CALL)
            )
            if sent >= most:
                return True
        return False

    async def _take_turn(self, number: str, job: Job) -> bool:
        """The counts do not show a call that another worker is placing now, or whose outcome is unknown."""
        if has_turn := job.progress(bool) or await self._tallies.claim(f"calling {number}", TURN_LASTS):
            await job.save(True)
        return has_turn
