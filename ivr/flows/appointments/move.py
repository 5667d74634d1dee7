"""Moving an appointment: two requests, each with its own read-back and yes."""

from ivr.dialogue import Scope
from ivr.flows.appointments.existing import choose_appointment
from ivr.flows.appointments.scheduling import open_directory
from ivr.flows.asides.visit_facts import warn_of_late_fee
from ivr.flows.booking.book import book_visit
from ivr.flows.booking.missed import missed_visit_to_move
from ivr.flows.line import Call
from ivr.flows.patients.identify import identify
from ivr.services.rsi.models import MOVING


def move(call: Call) -> None:
    directory = open_directory(call, *MOVING)
    patient = identify(call)
    old = missed_visit_to_move(call, directory, patient)
    if old is None:
        old = choose_appointment(call, patient)
        call.say_once(Scope.TASK, "moving", visit=old.described(briefly=True))
        warn_of_late_fee(call, old)
    book_visit(call, directory, patient, like=old)
