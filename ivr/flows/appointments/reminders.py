"""Reminders, for patients who have agreed to them."""

from collections.abc import Sequence
from contextlib import suppress

from ivr.dialogue import Failed, Permission, Scope
from ivr.flows.line import Call
from ivr.services.messaging.operations import CheckNumber, HasConsented, RecordConsent
from ivr.services.reminders.operations import Reminder, ScheduleReminders
from ivr.services.rsi.models import Appointment, Patient

WANTS_REMINDERS = Permission(
    key="confirm_text",
    wording="confirm_reminder",
    scope=Scope.PATIENT,
    tries=2,
    otherwise=False,
)


def is_worth_reminding(call: Call, visit: Appointment) -> bool:
    leads = call.setting.practice.reminders
    return bool(leads) and (visit.start - min(leads)).date() > call.setting.today


def remind(call: Call, patient: Patient, visit: Appointment, number: str) -> None:
    reminder = Reminder(patient=patient, appointment=visit, number=number, locale=call.locale)
    call.post(ScheduleReminders(reminder=reminder))


def offer_reminders(call: Call, patient: Patient, visits: Sequence[Appointment]) -> None:
    """For appointments that the caller has just heard. Someone who has agreed before is not asked again."""
    visits = [visit for visit in visits if is_worth_reminding(call, visit)]
    with suppress(Failed):
        if not visits or call.fetch(CheckNumber(number=patient.phone)).failed:
            return
        if not call.fetch(HasConsented(number=patient.phone, patient=patient.id)):
            if not call.ask(WANTS_REMINDERS):
                return
            call.post(RecordConsent(number=patient.phone, patient=patient.id))
            call.say("will_remind")
        for visit in visits:
            remind(call, patient, visit, patient.phone)
