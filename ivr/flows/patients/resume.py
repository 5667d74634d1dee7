"""Picking up after a dropped call, once the caller has been verified again."""

from ivr.dialogue import Failed, Note, Phrase, Scope, Trouble, YesNo
from ivr.flows.line import IS_NEW, ONLY_VISIT, Call
from ivr.flows.questions.request import current_request, gave_details, switch_to
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.calls import DroppedCall, FindDroppedCall, UnheardChange
from ivr.services.rsi.models import Patient, Person
from ivr.services.rsi.operations import Book, Cancel, ConfirmAttendance, CreatePatient
from speech.interpretation import Intent

CAUGHT_UP = Note("caught up on a dropped call", bool, Scope.PATIENT)
WORTH_RESUMING = {"reason", "location", "provider", "when", "appointment", "field"}
REQUESTS = {"book": Intent.BOOK, "cancel": Intent.CANCEL, "confirm": Intent.CONFIRM, "update": Intent.UPDATE}


def dropped_call(call: Call, person: Person) -> DroppedCall:
    patient_id = person.id if isinstance(person, Patient) else None
    try:
        return call.fetch(
            FindDroppedCall(person=person.search_key, patient_id=patient_id, phone=person.phone)
        )
    except Failed:
        return DroppedCall()


def catch_up(call: Call, patient: Patient) -> None:
    if call.recall(CAUGHT_UP):
        return
    dropped = dropped_call(call, patient)
    unheard = dropped.unheard
    if unheard and unheard.failure and unheard.failure.trouble is Trouble.UNKNOWN:
        call.announce("dropped_unknown")
        to_desk(call, cause=Cause.FAULT)
    resumes = _wants_to_resume(call, dropped)
    call.keep(CAUGHT_UP, True)
    if IS_NEW.name in dropped.answers or (unheard and isinstance(unheard.change, CreatePatient)):
        call.keep(IS_NEW, True)
    if resumes:
        call.adopt(dropped.answers)
    if unheard:
        _tell(call, unheard)
    request = current_request(call)
    new_time_is_booked = unheard is None or (unheard.was_done == isinstance(unheard.change, Book))
    if dropped.half_move and new_time_is_booked and request in (Intent.RESCHEDULE, Intent.BOOK):
        call.say("dropped_half_move")
        call.keep(ONLY_VISIT, dropped.half_move.old.id)
        switch_to(call, Intent.CANCEL)
    if unheard and unheard.was_done and not unheard.announced:
        finished = REQUESTS.get(unheard.change.action) is request or (
            dropped.half_move and request is Intent.RESCHEDULE
        )
        if finished:
            call.finish_task()


def _wants_to_resume(call: Call, dropped: DroppedCall) -> bool:
    """Not offered to a caller who has opened with a request of their own."""
    if not WORTH_RESUMING & dropped.answers.keys() or "intent" not in dropped.answers or gave_details(call):
        return False
    earlier = Intent(str(dropped.answers["intent"].value))
    if current_request(call) not in (earlier, Intent.BOOK):
        return False
    return call.ask(YesNo(key="confirm_resume", values={"task": Phrase.of(f"task.{earlier}")}))


def _tell(call: Call, unheard: UnheardChange) -> None:
    change = unheard.change
    if not unheard.was_done:
        call.announce("dropped_not_done")
    elif isinstance(change, Book):
        call.announce("dropped_book", provider=change.provider_name, start=change.slot.start)
    elif isinstance(change, Cancel | ConfirmAttendance):
        call.announce(f"dropped_{change.action}", start=change.appointment.start)
    else:
        call.announce(f"dropped_{change.action}")
