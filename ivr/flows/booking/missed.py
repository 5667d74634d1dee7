"""A visit that the patient missed, which they may be ringing to book again."""

from datetime import timedelta

from ivr.dialogue import YesNo
from ivr.flows.booking.history import history_of
from ivr.flows.booking.wishes import as_wanted, points_at
from ivr.flows.line import JUST_BOOKED, OPENINGS, Call
from ivr.services.rsi.models import Appointment, Directory, Patient
from ivr.services.rsi.operations import Upcoming
from speech.interpretation import Field, Role

RECENT = timedelta(days=60)
NOT_YET_MARKED = timedelta(days=7)


def missed_visit_to_book(call: Call, directory: Directory, patient: Patient) -> Appointment | None:
    """For a caller who wants a visit and has not said what for."""
    last = _last_visit(call, directory, patient)
    if last is None or not last.was_missed or _upcoming(call, patient):
        return None
    has_reason = any(remark.meant.pieces(Field.REASON) for remark in call.remarks)
    return _if_wanted(call, last, ask=not has_reason)


def missed_visit_to_move(call: Call, directory: Directory, patient: Patient) -> Appointment | None:
    """People "reschedule" a visit that they have missed, often before the desk has marked it so."""
    last = _last_visit(call, directory, patient)
    if last is None or not (last.was_missed or (last.stands and _age(call, last) < NOT_YET_MARKED)):
        return None
    upcoming = _upcoming(call, patient)
    names_upcoming = any(
        points_at(heard, visit.start, as_wanted(heard.meant.times, Role.HELD, Role.REFUSED))
        for heard in call.remarks
        for visit in upcoming
        if heard.asked in OPENINGS
    )
    return _if_wanted(call, last, ask=not upcoming or (last.was_missed and not names_upcoming))


def _last_visit(call: Call, directory: Directory, patient: Patient) -> Appointment | None:
    past = history_of(call, directory, patient).past
    return past[0] if past and _age(call, past[0]) < RECENT else None


def _upcoming(call: Call, patient: Patient) -> tuple[Appointment, ...]:
    return call.fetch(Upcoming(patient_id=patient.id))


def _age(call: Call, visit: Appointment) -> timedelta:
    return call.setting.began - visit.start


def _if_wanted(call: Call, visit: Appointment, *, ask: bool) -> Appointment | None:
    question = YesNo(key="confirm_rebook", values={"visit": visit.described()})
    wanted = call.known(question, about=visit.id)
    if wanted is None and ask and not call.has_written and not call.recall(JUST_BOOKED):
        wanted = call.ask(question, about=visit.id)
    return visit if wanted else None
