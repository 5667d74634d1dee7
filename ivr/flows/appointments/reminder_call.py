"""A call that the line has placed. Whoever answers is told nothing until they are verified as the patient."""

from dataclasses import dataclass
from typing import NoReturn

from ivr.dialogue import Heard, Partly, Scope, YesNo
from ivr.flows.appointments.existing import confirm_visit
from ivr.flows.appointments.scheduling import open_directory
from ivr.flows.line import ONLY_VISIT, Call, Outcome
from ivr.flows.patients.identify import identify
from ivr.flows.questions.request import assume_request, switch_to
from ivr.services.reminders.operations import Reminder
from ivr.services.rsi.models import CONFIRMING
from ivr.services.rsi.operations import Upcoming
from speech.interpretation import Intent


@dataclass(frozen=True, kw_only=True)
class GoodTime(YesNo):
    shares_answer = False

    def apology(self, heard: Heard) -> None:
        """Most people answer the phone with words of their own."""


GOOD_TIME = GoodTime(key="confirm_talk", scope=Scope.CALL, tries=2, otherwise=False)


def open_reminder_call(call: Call, reminder: Reminder) -> None:
    """Returns once the patient wants something other than to confirm, or is done with that."""
    practice = call.setting.practice
    call.say_once(Scope.CALL, "reminder_call", practice=practice.name)
    # A voicemail that Twilio took for a person cannot say yes.
    if not call.ask(GOOD_TIME):
        _leave_number(call)
    open_directory(call, *CONFIRMING)
    patient = identify(call)
    if patient.id != reminder.patient.id:
        call.say("call_was_for_another")
        _leave_number(call)
    visit = next(
        (v for v in call.fetch(Upcoming(patient_id=patient.id)) if v.id == reminder.appointment.id), None
    )
    call.mark(Outcome.REMINDER_ANSWERED)
    if visit:
        call.keep(ONLY_VISIT, visit.id)
    if assume_request(call, Intent.CONFIRM if visit else Intent.LOOKUP) is Intent.CONFIRM and visit:
        if not confirm_visit(call, patient, visit):
            switch_to(call, Partly([Intent.RESCHEDULE, Intent.CANCEL]))
        call.finish_task()


def _leave_number(call: Call) -> NoReturn:
    call.say("please_call", practice=call.setting.practice.name, number=call.setting.own_number)
    call.hang_up()
