"""A patient's existing appointments: hearing them, confirming one, cancelling one. Never their reasons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ivr.dialogue import Choice, Failed, Heard, Option, Partly, Phrase, ReadBack, YesNo
from ivr.flows.appointments.reminders import offer_reminders
from ivr.flows.appointments.scheduling import has, open_directory, owner
from ivr.flows.asides.visit_facts import warn_of_late_fee
from ivr.flows.booking.wishes import as_wanted, names_other_time, points_at, wished_times
from ivr.flows.line import LAST_CHANGE, ONLY_VISIT, OPENINGS, PLACE, REASON, Call, Outcome
from ivr.flows.patients.identify import identify
from ivr.flows.staff.desk import tell_staff
from ivr.services.rsi.models import CANCELLING, CONFIRMING, LOOKING_UP, Appointment, Patient
from ivr.services.rsi.operations import Cancel, ConfirmAttendance, Upcoming, WatchMove
from ivr.services.staff.operations import Concern
from speech.interpretation import Act, Field, Intent, Interpretation, Place, Role
from speech.values.when import TimeSaid

SAID_AT_ONCE = 3
NAMES = {Field.PROVIDER: "provider_name", Field.PLACE: "location_name"}


@dataclass(frozen=True, kw_only=True)
class AppointmentChoice(Choice[Appointment]):
    more: str = "list.a_later_one"

    def match(self, heard: Heard, among: Sequence[Option[Appointment]]) -> Sequence[Option[Appointment]]:
        """By day, time, provider or place. Every one of them that the words give must fit."""
        tests = [_fits_time(heard, among), *(_fits_name(heard, among, field) for field in NAMES)]
        given = [fitting for fitting in tests if fitting is not None]
        # Each needs a yes of its own, so "both" begins with the first.
        if (
            not given
            and heard.meant.waitlist is None
            and (heard.meant.points_to(Place.FIRST) or heard.meant.points_to(Place.ALL))
        ):
            return among[:1] if heard.asked in OPENINGS or heard.meant.points_to(Place.ALL) else []
        return [option for option in among if given and all(option in fitting for fitting in given)]

    def overhear(self, heard: Heard, current: Appointment | None) -> Appointment | Partly | None:
        others = [option for option in self.options if option.value != current]
        if current and heard.meant.points_to(Place.OTHER):
            return self.narrow(self.match(heard, others) or others)
        may_name_one = heard.asked in (*OPENINGS, "confirm_cancel", "confirm_attendance")
        return self.narrow(self.match(heard, self.options)) if may_name_one else None

    def leftover(self, heard: Heard, answer: Appointment | Partly) -> Interpretation:
        meant = heard.meant
        names_new_time = wished_times(heard) and (meant.does(Act.MOVE) or as_wanted(meant.times, Role.HELD))
        return replace(
            meant.in_passing(), requests=meant.requests, times=meant.times if names_new_time else ()
        )


def _fits_time(heard: Heard, among: Sequence[Option[Appointment]]) -> list[Option[Appointment]] | None:
    times = _times_of_visit(heard)
    if not times:
        return None
    return [option for option in among if points_at(heard, option.value.start, times)]


def _times_of_visit(heard: Heard) -> list[TimeSaid]:
    """In "I can't make Friday", Friday is the visit that is meant. In "move it to Friday", it is not."""
    times = heard.meant.times
    if held := as_wanted(times, Role.HELD):
        return held
    if heard.asked in OPENINGS:
        return as_wanted(times, Role.REFUSED) or ([] if heard.meant.does(Act.MOVE) else wished_times(heard))
    return [] if heard.meant.does(Act.MOVE) else wished_times(heard)


def _fits_name(
    heard: Heard, among: Sequence[Option[Appointment]], field: Field
) -> list[Option[Appointment]] | None:
    names = [getattr(option.value, NAMES[field]) or "" for option in among]
    named = {names[at] for at in heard.named(names, field, Role.WANTED, Role.HELD)}
    return [option for option, name in zip(among, names, strict=True) if name in named] if named else None


def look_up(call: Call) -> None:
    open_directory(call, *LOOKING_UP)
    patient = identify(call)
    visits = upcoming(call, patient)
    call.forget(REASON)
    call.mark(Outcome.LOOKED_UP)
    for start in range(0, len(visits), SAID_AT_ONCE):
        if start and not call.ask(YesNo(key="confirm_more", otherwise=False), about=start):
            break
        call.announce(
            "upcoming",
            who=has(call, patient),
            visits=[v.described() for v in visits[start : start + SAID_AT_ONCE]],
        )
    offer_reminders(call, patient, visits)


def confirm(call: Call) -> None:
    """Callers who say "confirm" often only want to hear it, and RSI cannot undo a confirmation."""
    open_directory(call, *CONFIRMING)
    patient = identify(call)
    visit = choose_appointment(call, patient)
    call.keep(LAST_CHANGE, Intent.CONFIRM, about=call.tasks_done)
    if not confirm_visit(call, patient, visit):
        call.say("left_as_it_is")
        call.mark(Outcome.LOOKED_UP)


def confirm_visit(call: Call, patient: Patient, visit: Appointment) -> bool:
    """False after a no."""
    if visit.status == "confirmed":
        call.announce("already_confirmed", visit=visit.described())
        call.mark(Outcome.LOOKED_UP)
        return True
    write = ConfirmAttendance(patient=patient, appointment=visit)
    if is_confirmed := bool(call.commit(write, _read_back(call, "attendance", patient, visit))):
        call.announce("confirmed", start=visit.start)
        call.mark(Outcome.CONFIRMED)
    return is_confirmed


def cancel(call: Call) -> None:
    open_directory(call, *CANCELLING)
    patient = identify(call)
    visit = choose_appointment(call, patient)
    call.keep(LAST_CHANGE, Intent.CANCEL, about=call.tasks_done)
    _cancel(call, patient, visit)


def cancel_replaced(call: Call, patient: Patient, old: Appointment) -> None:
    """The second half of a move. The new booking stands whatever happens here."""
    try:
        _cancel(call, patient, old, replaced=True)
    except Failed as failed:
        call.announce("move_unknown" if failed.trouble.leaves_doubt else "move_half_done", start=old.start)
        details = f"The new time is booked. Still to do: {failed.summary}."
        tell_staff(call, Concern.HALF_MOVED, details, trace_id=failed.trace_id)
        call.leave_write_to_staff()
    call.withdraw(WatchMove)


def _cancel(call: Call, patient: Patient, visit: Appointment, *, replaced: bool = False) -> None:
    warn_of_late_fee(call, visit)
    read_back = _read_back(call, "cancel", patient, visit, "old_visit" if replaced else "visit")
    # By text, the visit may have been read from RSI long before the yes.
    write = Cancel(patient=patient, appointment=visit, if_unchanged=call.by_text)
    if (done := call.commit(write, read_back)) is None:
        call.say("kept_both" if replaced else "left_as_it_is")
    elif done:
        call.mark(Outcome.MOVED if replaced else Outcome.CANCELLED)
        call.announce("cancelled", start=visit.start)
    else:
        call.announce("visit_has_changed")
        details = f"Not done, since the visit had changed: {write.summary}."
        tell_staff(call, Concern.HALF_MOVED if replaced else Concern.CALL_BACK, details)


def choose_appointment(call: Call, patient: Patient) -> Appointment:
    visits = upcoming(call, patient)
    visits = [visit for visit in visits if visit.id == call.recall(ONLY_VISIT)] or visits
    options = [Option(visit.id, visit.described(briefly=True), visit) for visit in visits]
    visit = call.choose(AppointmentChoice(key="appointment", options=options, lists_at_once=True))
    call.keep(PLACE, visit.location_id or "")
    call.forget(REASON)
    return visit


def upcoming(call: Call, patient: Patient) -> Sequence[Appointment]:
    """Ends the task if there are none."""
    if visits := call.fetch(Upcoming(patient_id=patient.id)):
        call.keep(PLACE, visits[0].location_id or "")
        return visits
    call.say("no_appointments")
    call.mark(Outcome.LOOKED_UP)
    call.finish_task()


def _read_back(
    call: Call, what: str, patient: Patient, visit: Appointment, wording: str = "visit"
) -> ReadBack:
    def contradicts(heard: Heard) -> bool:
        doctor = (Field.PROVIDER, Role.WANTED, Role.HELD)
        other_doctor = heard.meant.pieces(*doctor) and not heard.named([visit.provider_name or ""], *doctor)
        return bool(
            names_other_time(heard, visit.start) or other_doctor or heard.meant.points_to(Place.OTHER)
        )

    details = Phrase.of(f"read_back.{wording}", whose=owner(call, patient), visit=visit.described())
    return ReadBack(key=f"confirm_{what}", details=details, contradicts=contradicts, no_is_final=True)
