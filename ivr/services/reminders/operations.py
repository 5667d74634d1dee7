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


class Remind(Operation[None]):
    kind = "reminders.send"
    repeat = Repeat.NEVER

    reminder: Reminder
    due: datetime


class ActOnReply(Operation[None]):
    kind = "reminders.reply"

    number: str
    body: str


class ChangeByText(Operation[None]):
    kind = "reminders.change"
    repeat = Repeat.BY_TOKEN

    reminder: Reminder
    change: Cancel | ConfirmAttendance
