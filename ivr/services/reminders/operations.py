from datetime import datetime

from ivr.dialogue import Operation, Phrase, Repeat, Value
from ivr.services.messaging.operations import Text
from ivr.services.rsi.models import Appointment, Patient
from ivr.services.rsi.operations import Cancel
from ivr.services.staff.operations import Concern, TellStaff
from speech.locale import Locale


class Reminder(Value):
    patient: Patient
    appointment: Appointment
    number: str
    locale: Locale
    by_call: bool = False

    @property
    def key(self) -> str:
        """Of its wording."""
        return "text.reminder"

    @property
    def wording(self) -> dict[str, str | Phrase]:
        return {"name": self.patient.first_name, "visit": self.appointment.described()}


class ReminderCall(Text):
    reminder: Reminder


class ScheduleReminders(Operation[None]):
    kind = "reminders.schedule"

    reminder: Reminder


class WatchVisit(Operation[None]):
    """RSI has no webhook, and the desk may move a visit to before its reminder."""

    kind = "reminders.watch"

    reminder: Reminder


class Remind(Operation[None]):
    kind = "reminders.send"
    repeat = Repeat.NEVER

    reminder: Reminder
    due: datetime


class CloseReminder(Operation[None]):
    """Its visit is gone, so no later text is an answer to it."""

    kind = "reminders.close"

    number: str
    appointment_id: str


def never_confirmed(reminder: Reminder) -> TellStaff:
    cancel = Cancel(patient=reminder.patient, appointment=reminder.appointment)
    return TellStaff(
        concern=Concern.CALL_BACK,
        details=f"Asked by text, but never confirmed, so not done: {cancel.summary}.",
        phone=reminder.number,
        patient=str(reminder.patient),
    )


def consent_to_calls(patient: Patient) -> str:
    """Whose consent is recorded, so that a yes to texts is no yes to calls."""
    return f"calls to {patient.id}"
