"""What the visit is for, where, and with whom: the four ids that a slot search needs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ivr.config.practice import Practice
from ivr.dialogue import Failed, Heard, Note, Scope
from ivr.flows.line import Call
from ivr.flows.questions.directory_choices import (
    ANY,
    NOT_LISTED,
    DirectoryChoice,
    ReasonChoice,
    directory_choice,
)
from ivr.flows.staff.desk import to_desk
from ivr.services.rsi.models import Appointment, Directory, Entry, Provider, VisitType
from ivr.services.rsi.operations import NeedsInsurance
from speech.interpretation import Field

CARRIED_FROM = Note("appointment carried over from", str)


@dataclass(frozen=True)
class Visit:
    visit_type: VisitType
    reason: Entry
    calendars: tuple[tuple[str, str], ...]
    """Each pair of provider id and location id that would do."""
    questions: tuple[DirectoryChoice, DirectoryChoice, DirectoryChoice]
    replacing: Appointment | None

    def try_anyone(self, call: Call) -> None:
        """Widen a search for one provider to all of them. Returns if it was that wide already."""
        _, where, who = self.questions
        named = call.known(who)
        if named and named != ANY and len(who.options) > 1:
            call.say("provider_has_nothing", provider=named.name)
            call.assume(where, ANY)
            call.revise(who, ANY)

    def is_contradicted(self, heard: Heard, provider: Entry, location: Entry) -> bool:
        settled = (self.reason, location, provider)
        return any(q.names_other_than(heard, entry) for q, entry in zip(self.questions, settled, strict=True))


def choose_visit(
    call: Call, directory: Directory, *, new_patient: bool, replacing: Appointment | None = None
) -> Visit:
    same_type = [kind for kind in directory.visit_types if replacing and kind.id == replacing.visit_type_id]
    visit_types = same_type or visit_types_for(call.setting.practice, directory, new_patient)
    reasons = list({p.id: p for visit_type in visit_types for p in visit_type.procedures}.values())
    if not reasons or not directory.providers:
        to_desk(call, "cannot_do")
    why = ReasonChoice(
        **vars(directory_choice("reason", Field.REASON, reasons)), meaning=call.setting.meaning
    )
    if replacing:
        _carry_over(call, directory, why, replacing)
    reason = _choose(call, why)
    if reason.plain_name in call.setting.practice.desk_only_reasons:
        to_desk(call, "desk_books_that")
    if not (replacing and replacing.reason == reason.name):
        _mention_insurance(call, reason)
    where, who, calendars = _choose_calendars(call, directory)
    visit_type = next(visit_type for visit_type in visit_types if reason in visit_type.procedures)
    return Visit(visit_type, reason, calendars, (why, where, who), replacing)


def _carry_over(call: Call, directory: Directory, why: DirectoryChoice, old: Appointment) -> None:
    """Whatever RSI says of the old appointment, and is still on offer, need not be asked."""
    known = (
        (why, None, old.reason),
        (
            directory_choice("location", Field.PLACE, directory.locations),
            old.location_id,
            old.location_name,
        ),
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
        for option in question.options:
            if option.id == entry_id or (not entry_id and option.value.name == name):
                call.assume(question, option.value)


def _mention_insurance(call: Call, reason: Entry) -> None:
    with suppress(Failed):
        if call.fetch(NeedsInsurance(procedure_id=reason.id)):
            call.say_once(Scope.TASK, "needs_insurance", reason=reason.name)


def _choose_calendars(
    call: Call, directory: Directory
) -> tuple[DirectoryChoice, DirectoryChoice, tuple[tuple[str, str], ...]]:
    def where(among: Sequence[Provider]) -> DirectoryChoice:
        places = [place for place in directory.locations if any(place.id in p.location_ids for p in among)]
        return directory_choice("location", Field.PLACE, places, directory.locations, "any_location")

    def who(among: Sequence[Provider]) -> DirectoryChoice:
        return directory_choice("provider", Field.PROVIDER, among, directory.providers, "any_provider")

    everyone = directory.providers
    while True:
        # A provider named early narrows the places, often to one that needs no question.
        anyone = who(everyone)
        named = call.ask(anyone) if call.is_half_answered(anyone) else call.known(anyone)
        location = _choose(call, where([p for p in everyone if named and p.id == named.id] or everyone))
        on_site = [p for p in everyone if location.id in (ANY.id, *p.location_ids)]
        provider = _choose(call, who(on_site))
        calendars = [
            (p.id, place)
            for p in on_site
            for place in p.location_ids
            if provider.id in (ANY.id, p.id) and location.id in (ANY.id, place)
        ]
        if calendars:
            return where(everyone), anyone, tuple(calendars)
        call.say("not_at_location", provider=provider.name, location=location.name)
        location_is_newer = on_site and call.said_after(where(everyone), anyone)
        call.forget(anyone if location_is_newer else where(everyone))


def _choose(call: Call, question: DirectoryChoice) -> Entry:
    entry = call.choose(question) if question.options else call.known(question) or NOT_LISTED
    if entry == NOT_LISTED:
        to_desk(call)
    return entry


def visit_types_for(practice: Practice, directory: Directory, new_patient: bool) -> Sequence[VisitType]:
    everything = directory.visit_types
    if mapped := practice.visit_types.new if new_patient else practice.visit_types.existing:
        return [kind for kind in everything if kind.plain_name in mapped]
    for_new = [kind for kind in everything if kind.is_for_new_patients]
    for_returning = [kind for kind in everything if kind.is_for_returning_patients]
    for_either = [kind for kind in everything if kind not in (*for_new, *for_returning)]
    return (for_new if new_patient else for_returning) or for_either
