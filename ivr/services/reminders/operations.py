from datetime import datetime

from ivr.dialogue import Operation, Phrase, Repeat, Value
from ivr.services.rsi.models import Appointment, Patient
from ivr.services.rsi.operations import Cancel, ConfirmAttendance
from speech.locale import Locale


class Reminder(Value):
    patient: Patient
    appointment: Appointment
    number: str
    locale: Locale

    @property
    def wording(self) -> dict[str, str | Phrase]:
        return {"name": self.patient.first_name, "visit": self.appointment.described()}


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


class ActOnReply(Operation[None]):
    kind = "reminders.reply"

    number: str
    body: str
    cannot_come: bool = False
    """The words seem to say so, which is enough for a read-back and not for the cancellation."""


class ChaseCancellation(Operation[None]):
    """Tell staff of someone who said that they cannot come, and never answered the read-back."""

    kind = "reminders.chase"

    reminder: Reminder


class ChangeByText(Operation[None]):
    kind = "reminders.change"
    repeat = Repeat.BY_TOKEN

    reminder: Reminder
    change: Cancel | ConfirmAttendance

    @property
    def summary(self) -> str:
        return self.change.summary
