"""Saying a new booking again, for a caller who asks "what time was that?" once the call has moved on."""

from ivr.dialogue import Heard, Note, Scope, SideQuestion, Value
from ivr.flows.appointments.scheduling import has
from ivr.flows.line import Call
from ivr.services.rsi.models import Appointment, Patient
from speech.interpretation import Act

ASIDE = "recap"
STRAIGHT_AFTER = (("confirm_text", 0), ("anything_else", 1))
"""The questions that follow a booking, each with the number of tasks finished since."""


class Recap(Value):
    patient: Patient
    appointment: Appointment
    task: int


LAST_BOOKING = Note("last booking", Recap, Scope.PATIENT)


def remember_booking(call: Call, patient: Patient, appointment: Appointment) -> None:
    call.keep(LAST_BOOKING, Recap(patient=patient, appointment=appointment, task=call.tasks_done))


def side_question(call: Call, heard: Heard) -> SideQuestion | None:
    """Only straight after the booking, since a later task may have changed it or spoken of another."""
    recap = call.recall(LAST_BOOKING)
    is_fresh = recap and (heard.asked, call.tasks_done - recap.task) in STRAIGHT_AFTER
    if is_fresh and heard.meant.does(Act.RECAP):
        return SideQuestion(ASIDE)
    return None


def say_again(call: Call) -> None:
    recap = call.recall(LAST_BOOKING)
    assert recap is not None
    call.announce("upcoming", who=has(call, recap.patient), visits=[recap.appointment.described()])
