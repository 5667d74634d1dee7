"""Sends each reminder once, after checking that it is still true and still wanted."""

from datetime import datetime

from ivr.clock import Clock
from ivr.practice import Practice
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.messaging.operations import Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.operations import Remind, Reminder, ScheduleReminders
from ivr.services.reminders.timing import due_times, quiet_until
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.errors import Code, RsiError
from ivr.storage.reminders import ReminderStore
from ivr.wording import in_words
from speech.phones import to_e164

RETRY_SECONDS = 300
VALID_SECONDS = 1800
"""Short, so that a text which is held up does not arrive in the night."""


async def still_stands(client: RsiClient, reminder: Reminder) -> bool:
    try:
        now = await client.appointment(reminder.appointment.id)
    except RsiError as error:
        if error.code is Code.NOT_FOUND:
            return False
        raise
    then = reminder.appointment
    same_place = now.location_id is None or then.location_id in (None, now.location_id)
    return now.stands and now.start == then.start and same_place


class Reminders:
    def __init__(
        self, client: RsiClient, outbox: Outbox, store: ReminderStore, practice: Practice, clock: Clock
    ) -> None:
        self._client = client
        self._outbox = outbox
        self._store = store
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {ScheduleReminders: self._schedule, Remind: self._remind}

    async def _schedule(self, schedule: ScheduleReminders, job: Job) -> None:
        reminder = schedule.reminder
        for due in due_times(self._practice, reminder.appointment.start):
            if (seconds := (due - self._clock()).total_seconds()) > 0:
                await job.post(
                    Remind(reminder=reminder, due=due), _name(reminder, due, self._store), in_seconds=seconds
                )

    async def _remind(self, remind: Remind, job: Job) -> None:
        practice, reminder, now = self._practice, remind.reminder, self._clock()
        start = reminder.appointment.start
        overtaken = any(remind.due < due <= now for due in due_times(practice, start))
        if start <= now or overtaken or not practice.reminders:
            return
        if morning := quiet_until(practice, now):
            raise Later((morning - now).total_seconds())
        try:
            if not await still_stands(self._client, reminder) or await self._number_was_replaced(reminder):
                return
        except RsiError:
            raise Later(RETRY_SECONDS) from None
        # Stored first, since the reply may come before the send returns.
        await self._store.open(
            reminder.number, reminder.appointment.id, reminder.model_dump_json().encode(), start.timestamp()
        )
        body = in_words(practice, reminder.locale, now, "text.reminder", **reminder.wording)
        text = Text(to=reminder.number, body=body, valid_seconds=VALID_SECONDS)
        await self._outbox.send(text, _name(reminder, remind.due, self._store), job)

    async def _number_was_replaced(self, reminder: Reminder) -> bool:
        """Consent was for one number, so reminders stop rather than follow the patient to another."""
        if reminder.number != reminder.patient.phone:
            return False
        record = await self._client.patient(reminder.patient.id)
        return reminder.number not in [to_e164(phone, self._practice.country) for phone in record.phones]


def _name(reminder: Reminder, due: datetime, store: ReminderStore) -> str:
    """The same from whichever call it was scheduled."""
    return f"reminder {store.id_for(reminder.number, reminder.appointment.id)} {due.timestamp():.0f}"
