"""Moving an appointment: two requests, each with its own read-back and yes."""

from ivr.dialogue import Scope
from ivr.flows.appointments.existing import choose_appointment
from ivr.flows.appointments.scheduling import open_directory
from ivr.flows.asides.visit_facts import warn_of_late_fee
from ivr.flows.booking.book import preparation, schedule
from ivr.flows.booking.visit import choose_visit
from ivr.flows.line import Call
from ivr.flows.patients.identify import identify
from ivr.flows.questions.texts import offer_details
from ivr.services.rsi.models import MOVING


def move(call: Call) -> None:
    directory = open_directory(call, *MOVING)
    patient = identify(call)
    old = choose_appointment(call, patient)
    call.say_once(Scope.TASK, "moving", visit=old.described(briefly=True))
    warn_of_late_fee(call, old)
    visit = choose_visit(call, directory, patient, replacing=old)
    if booked := schedule(call, directory, patient, visit):
        offer_details(call, patient, booked, preparation(call, visit))
