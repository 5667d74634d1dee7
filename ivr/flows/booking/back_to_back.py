"""One trip for two patients: a time beside the one that this call has booked for the other."""

from collections.abc import Sequence

from ivr.dialogue import Note, Scope, Value, YesNo
from ivr.flows.booking.wishes import When
from ivr.flows.line import Call
from ivr.services.rsi.models import Appointment, Calendar, Patient
from speech.values.when import Wish
from speech.values.when.wish import Stretch


class Booked(Value):
    patient_id: str
    visit: Appointment
    task: int


BOOKED = Note("booked by this caller", list[Booked], Scope.CALL)


def note_booking(call: Call, patient: Patient, visit: Appointment) -> None:
    earlier = [each for each in call.recall(BOOKED) or [] if each.task != call.task_id]
    call.keep(BOOKED, [*earlier, Booked(patient_id=patient.id, visit=visit, task=call.task_id)])


def companions_visit(call: Call, patient: Patient) -> Appointment | None:
    """The call's last booking before this task, if it was for someone else."""
    earlier = [each for each in call.recall(BOOKED) or [] if each.task != call.task_id]
    return earlier[-1].visit if earlier and earlier[-1].patient_id != patient.id else None


def calendars_beside(visit: Appointment, allowed: Sequence[Calendar]) -> tuple[Calendar, ...]:
    """The same provider if that is allowed, and otherwise the same place."""
    there = tuple(calendar for calendar in allowed if calendar[1] == visit.location_id)
    return tuple(calendar for calendar in there if calendar[0] == visit.provider_id) or there


def offer_back_to_back(call: Call, when: When, visit: Appointment) -> None:
    """Answers `when` on a yes. A caller who has named other times is not asked."""
    wish = call.known(when)
    if wish is not None and not _is_just_that_day(wish, visit):
        return
    if wish is not None or call.ask(YesNo(key="confirm_back_to_back", values={"start": visit.start})):
        day = visit.start.date()
        call.revise(when, Wish((Stretch(day, day),), time=visit.ends.time(), names_days=True))


def _is_just_that_day(wish: Wish, visit: Appointment) -> bool:
    day = visit.start.date()
    return wish.time is None and not wish.refused and wish.wanted == (Stretch(day, day),)
