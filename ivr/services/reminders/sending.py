"""Sends each reminder once, about the visit as RSI has it then, and follows a visit that the desk moves."""

from datetime import datetime

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.messaging.operations import Purpose, Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.calling import ReminderCalls
from ivr.services.reminders.operations import CloseReminder, Remind, Reminder, ScheduleReminders, WatchVisit
from ivr.services.reminders.timing import due_times, quiet_until
from ivr.services.rsi.appointments import read_appointment
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.errors import RsiError
from ivr.services.rsi.models import Appointment
from ivr.storage.calls import CallStore
from ivr.storage.database import Database
from ivr.storage.reminders import ReminderStore
from ivr.wording import in_words
from speech.values.phones import to_e164

RETRY_SECONDS = 300
WATCH_SECONDS = 4 * 3600
VALID_SECONDS = 1800
"""Short, so that a text which is held up does not arrive in the night."""


class Reminders:
    def __init__(
        self, client: RsiClient, outbox: Outbox, database: Database, practice: Practice, clock: Clock
    ) -> None:
        self._client = client
        self._outbox = outbox
        self._store = ReminderStore(database)
        self._conversations = CallStore(database)
        self._calls = ReminderCalls(outbox, database, practice, clock)
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {
            ScheduleReminders: self._schedule,
            WatchVisit: self._watch,
            Remind: self._remind,
            CloseReminder: self._close,
        }

    async def _close(self, close: CloseReminder, _job: Job) -> None:
        await self._store.close(close.number, close.appointment_id)

    async def _schedule(self, schedule: ScheduleReminders, job: Job) -> None:
        await self._plan(schedule.reminder, job, was_moved=False)

    async def _plan(self, reminder: Reminder, job: Job, *, was_moved: bool) -> None:
        """A moved visit whose reminder is already overdue gets one at once."""
        now, times = self._clock(), due_times(self._practice, reminder.appointment.start)
        overdue = [due for due in times if due <= now][-1:] if was_moved else []
        for due in (*overdue, *(due for due in times if due > now)):
            seconds = (due - now).total_seconds()
            name = _name(reminder, due, self._store)
            await job.post(
                Remind(reminder=reminder, due=due), name, in_seconds=seconds if seconds > 0 else None
            )
        name = f"watch {_name(reminder, now if was_moved else reminder.appointment.start, self._store)}"
        await job.post(WatchVisit(reminder=reminder), name, in_seconds=WATCH_SECONDS)

    async def _watch(self, watch: WatchVisit, job: Job) -> None:
        if watch.reminder.appointment.start > self._clock() and await self._if_unmoved(watch.reminder, job):
            raise Later(WATCH_SECONDS)

    async def _remind(self, remind: Remind, job: Job) -> None:
        practice, now = self._practice, self._clock()
        start = remind.reminder.appointment.start
        overtaken = any(remind.due < due <= now for due in due_times(practice, start))
        if start <= now or overtaken or not practice.reminders:
            return None
        if morning := quiet_until(practice, now):
            raise Later((morning - now).total_seconds())
        if (reminder := await self._if_unmoved(remind.reminder, job)) is None:
            return None
        name = _name(reminder, remind.due, self._store)
        if reminder.by_call:
            return await self._calls.place(reminder, name, job)
        if await self._outbox.has_tried(name):
            return None
        if await self._conversations.is_texting(reminder.number):
            raise Later(RETRY_SECONDS)  # Its 1 and 2 would cut across the question that they are answering.
        # Stored first, since the reply may come before the send returns.
        await self._store.open(
            reminder.number, reminder.appointment.id, reminder.model_dump_json().encode(), start.timestamp()
        )
        body = in_words(practice, reminder.locale, now, reminder.key, **reminder.wording)
        text = Text(to=reminder.number, body=body, valid_seconds=VALID_SECONDS, purpose=Purpose.OUTREACH)
        may_have_gone = False
        try:
            may_have_gone = not (await self._outbox.send(text, name, job)).failed
        finally:
            if not may_have_gone:
                await self._store.close(reminder.number, reminder.appointment.id)

    async def _if_unmoved(self, reminder: Reminder, job: Job) -> Reminder | None:
        """The reminder with today's details. If the visit has a new time, that is planned for instead."""
        try:
            visits = [] if await self._number_was_replaced(reminder) else await self._as_it_is_now(reminder)
        except RsiError:
            raise Later(RETRY_SECONDS) from None
        old = reminder.appointment
        for visit in visits:
            current = reminder.model_copy(update={"appointment": visit})
            if (visit.id, visit.start) == (old.id, old.start):
                return current
            await self._plan(current, job, was_moved=True)
        return None

    async def _as_it_is_now(self, reminder: Reminder) -> list[Appointment]:
        old, visit = reminder.appointment, await read_appointment(self._client, reminder.appointment.id)
        if visit is None or (visit.status or "").lower() != "rescheduled":
            return [_with_names_from(old, visit)] if visit and visit.stands else []
        # RSI does not say what took its place.
        return [
            other
            for other in await self._client.appointments(reminder.patient.id)
            if (other.provider_id and other.provider_id == old.provider_id)
            or (other.reason and other.reason == visit.reason)
        ]

    async def _number_was_replaced(self, reminder: Reminder) -> bool:
        """Consent was for one number, so reminders stop rather than follow the patient to another."""
        if reminder.number != reminder.patient.phone:
            return False
        record = await self._client.patient(reminder.patient.id)
        return reminder.number not in [to_e164(phone, self._practice.country) for phone in record.phones]


def _with_names_from(old: Appointment, visit: Appointment) -> Appointment:
    """RSI may leave a name out, and the old one holds as long as its id does."""
    kept = {
        f"{what}_name": getattr(old, f"{what}_name")
        for what in ("provider", "location")
        if getattr(visit, f"{what}_name") is None
        and getattr(visit, f"{what}_id") == getattr(old, f"{what}_id")
    }
    return visit.model_copy(update=kept)


def _name(reminder: Reminder, due: datetime, store: ReminderStore) -> str:
    """The same from whichever call it was scheduled."""
    visit_id, start = store.id_for(reminder.number, reminder.appointment.id), reminder.appointment.start
    return f"reminder {visit_id} {start.timestamp():.0f} {due.timestamp():.0f}"
