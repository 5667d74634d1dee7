"""Moving an appointment: two requests, each with its own read-back and yes.

The new time is booked first, so that a hang-up never leaves the patient with nothing.
"""

from ivr.dialogue import Failed, Scope
from ivr.flows.appointments import cancel_appointment, choose_appointment
from ivr.flows.book import schedule
from ivr.flows.desk import tell_staff
from ivr.flows.identify import identify
from ivr.flows.line import IS_NEW, Call
from ivr.flows.scheduling import open_directory
from ivr.flows.texts import offer_details
from ivr.flows.visit import choose_visit
from ivr.services.rsi.models import MOVING
from ivr.services.rsi.operations import Cancel, WatchMove
from ivr.services.staff.operations import Concern


def move(call: Call) -> None:
    directory = open_directory(call, *MOVING)
    patient = identify(call)
    old = choose_appointment(call, patient)
    call.say_once(Scope.TASK, "moving", visit=old.described(briefly=True))
    visit = choose_visit(call, directory, new_patient=bool(call.recall(IS_NEW)), replacing=old)
    booked = schedule(call, directory, patient, visit)
    if booked is None:
        return
    try:
        cancel_appointment(call, patient, old, replaced=True)
    except Failed as failed:
        call.announce("move_unknown" if failed.trouble.leaves_doubt else "move_half_done", start=old.start)
        details = f"The new time is booked. Still to do: {Cancel(patient=patient, appointment=old).summary}."
        tell_staff(call, Concern.HALF_MOVED, details, trace_id=failed.trace_id)
    call.withdraw(WatchMove)
    offer_details(call, patient, booked)
