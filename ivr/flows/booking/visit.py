"""What the visit is for, where, and with whom: all that a slot search needs but the time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ivr.config.rules import Proposal, judge
from ivr.dialogue import Heard, Note
from ivr.flows.booking.calendars import Calendars, choose_calendars
from ivr.flows.booking.history import History, history_of
from ivr.flows.booking.reason import choose_reason, reason_question
from ivr.flows.line import IS_NEW, Call
from ivr.flows.patients.identify import has_been_seen
from ivr.flows.questions.directory_choices import DirectoryChoice, directory_choice
from ivr.flows.staff.desk import to_desk
from ivr.services.rsi.models import Appointment, Directory, Entry, Patient, VisitType
from speech.interpretation import Field

CARRIED_FROM = Note("appointment carried over from", str)


@dataclass(frozen=True)
class Visit:
    visit_type: VisitType
    reason: Entry
    why: DirectoryChoice
    calendars: Calendars
    proposal: Proposal
    like: Appointment | None
    """The visit being moved or booked again, whose reason, provider and place are carried over."""
    replacing: Appointment | None

    @property
    def is_reason_carried(self) -> bool:
        """An existing appointment's reason is never spoken, so neither is one that is carried over."""
        return self.like is not None and self.like.reason == self.reason.name

    def is_contradicted(self, heard: Heard, provider: Entry, location: Entry) -> bool:
        settled = ((self.why, self.reason), (self.calendars.where, location), (self.calendars.who, provider))
        return any(question.names_other_than(heard, entry) for question, entry in settled)


def choose_visit(call: Call, directory: Directory, patient: Patient, like: Appointment | None) -> Visit:
    history = history_of(call, directory, patient)
    same_type = [kind for kind in directory.visit_types if like and kind.id == like.visit_type_id]
    is_new = bool(call.recall(IS_NEW)) or (history.has_lapsed(call) if like else _is_new(call, history))
    visit_types = same_type or directory.visit_types_for(call.setting.practice, is_new)
    reasons = directory.reasons_in(visit_types)
    if not reasons or not directory.providers:
        to_desk(call, "cannot_do")
    proposal = Proposal(call.setting.began, "", patient.born, is_new=is_new)
    if like:
        proposal = _for_move(call, proposal, like, same_type)
    why = reason_question(call, reasons, proposal)
    if like:
        _carry_over(call, directory, why, like)
    reason = choose_reason(call, why, proposal, carried=like.reason if like else None)
    proposal = replace(proposal, reason=reason.name)
    visit_type = next(visit_type for visit_type in visit_types if reason in visit_type.procedures)
    calendars = choose_calendars(call, directory, proposal, history)
    return Visit(visit_type, reason, why, calendars, proposal, like, None if like in history.past else like)


def _is_new(call: Call, history: History) -> bool:
    if history.has_lapsed(call):
        call.say("booked_as_new")
        return True
    return not history.kept and not has_been_seen(call)


def _for_move(call: Call, proposal: Proposal, old: Appointment, same_type: Sequence[VisitType]) -> Proposal:
    """A visit that the line may not book it may not move, nor say why."""
    practice = call.setting.practice
    if old.reason and not call.has_written and judge(practice, replace(proposal, reason=old.reason)):
        to_desk(call, "cannot_do")
    is_new = proposal.is_new or any(kind.is_for_new_patients for kind in same_type)
    # A provider whose panel is closed has already taken this patient on.
    return replace(proposal, is_new=is_new and practice.provider(old.provider_name or "").new_patients)


def _carry_over(call: Call, directory: Directory, why: DirectoryChoice, old: Appointment) -> None:
    """Whatever RSI says of the old appointment, and is still on offer, need not be asked."""
    known = (
        (why, None, old.reason),
        (directory_choice("location", Field.PLACE, directory.locations), old.location_id, old.location_name),
        (
            directory_choice("provider", Field.PROVIDER, directory.providers),
            old.provider_id,
            old.provider_name,
        ),
    )
    if call.recall(CARRIED_FROM) == old.id:
        return
    if call.recall(CARRIED_FROM):
        call.forget(*(question for question, _, _ in known))
    call.keep(CARRIED_FROM, old.id)
    for question, entry_id, name in known:
        for option in (*question.options, *question.unlisted):
            if option.id == entry_id or (not entry_id and name and option.value.name == name):
                call.assume(question, option.value)
