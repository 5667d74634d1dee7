"""Reminders, for patients who have agreed to them."""

from collections.abc import Sequence
from contextlib import suppress

from ivr.dialogue import Failed, Permission, Scope
from ivr.flows.line import Call, texting_number
from ivr.services.messaging.operations import CheckNumber, HasConsented, Purpose, RecordConsent
from ivr.services.reminders.operations import Reminder, ScheduleReminders, consent_to_calls
from ivr.services.rsi.models import Appointment, Patient

WANTS_REMINDERS = Permission(
    key="confirm_text",
    wording="confirm_reminder",
    scope=Scope.PATIENT,
    tries=2,
    otherwise=False,
)
WANTS_CALLS = Permission(key="confirm_reminder_call", scope=Scope.PATIENT, tries=2, otherwise=False)


def is_worth_reminding(call: Call, visit: Appointment) -> bool:
    leads = call.setting.practice.reminders
    return bool(leads) and (visit.start - min(leads)).date() > call.setting.today


def remind(call: Call, patient: Patient, visit: Appointment, number: str, *, by_call: bool = False) -> None:
    reminder = Reminder(
        patient=patient, appointment=visit, number=number, locale=call.locale, by_call=by_call
    )
    call.post(ScheduleReminders(reminder=reminder))


def offer_reminders(call: Call, patient: Patient, visits: Sequence[Appointment]) -> None:
    """For appointments that the caller has just heard. Someone who has agreed before is not asked again."""
    if not _offer(call, patient, visits, Purpose.NOTICE):
        offer_reminder_calls(call, patient, visits)


def offer_reminder_calls(call: Call, patient: Patient, visits: Sequence[Appointment]) -> None:
    """To a patient who takes no texts."""
    if call.setting.practice.reminder_calls and not call.by_text:
        _offer(call, patient, visits, Purpose.CALL)


def _offer(call: Call, patient: Patient, visits: Sequence[Appointment], purpose: Purpose) -> bool:
    visits, number = (
        [visit for visit in visits if is_worth_reminding(call, visit)],
        texting_number(call, patient),
    )
    by_call = purpose is Purpose.CALL
    whose = consent_to_calls(patient) if by_call else patient.id
    with suppress(Failed):
        if not visits or call.fetch(CheckNumber(number=number, purpose=purpose)).failed:
            return False
        if not call.fetch(HasConsented(number=number, patient=whose)):
            if not call.ask(WANTS_CALLS if by_call else WANTS_REMINDERS):
                return False
            call.post(RecordConsent(number=number, patient=whose))
            call.say("will_ring" if by_call else "will_remind")
        for visit in visits:
            remind(call, patient, visit, number, by_call=by_call)
        return True
    return False
