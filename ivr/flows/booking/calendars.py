"""Whose calendars to search, and where. Neither is asked unless the caller has left a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

from ivr.config.practice import Practice
from ivr.config.rules import Proposal, judge
from ivr.dialogue import Attempt, Heard, Option, Partly, Question, Value
from ivr.flows.booking.history import History
from ivr.flows.booking.refusals import refuse_provider
from ivr.flows.line import Call
from ivr.flows.questions.directory_choices import ANY, NOT_LISTED, DirectoryChoice, directory_choice
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.rsi.models import Calendar, Directory, Entry, Provider
from speech.interpretation import Act, Field, Role, Trait

ASSISTANTS = ("assistants", "assistant", "pa", "pas", "np", "nps", "nurse practitioners")
"""The names of a group whose providers are no doctors."""


class Description(Value):
    """Which providers will do, short of naming one."""

    wanted: tuple[Trait, ...] = ()
    refused: tuple[Trait, ...] = ()
    refused_ids: tuple[str, ...] = ()

    def fits(self, provider: Provider, practice: Practice) -> bool:
        rules = practice.provider(provider.name)
        is_assistant = not set(ASSISTANTS).isdisjoint(rules.groups)
        own = {
            rules.gender,
            Trait.ASSISTANT if is_assistant else Trait.DOCTOR,
            *Trait.of_groups(rules.groups),
        }
        return (
            own.issuperset(self.wanted)
            and own.isdisjoint(self.refused)
            and provider.id not in self.refused_ids
        )


@dataclass(frozen=True, kw_only=True)
class Described(Question[Description]):
    """Never asked: "a woman", "not a PA", "anyone but Dr. Voss"."""

    answer_type = Description

    everyone: Sequence[Provider]

    def read(self, heard: Heard, attempt: Attempt) -> None:
        return None

    def overhear(self, heard: Heard, current: Description | None) -> Description | None:
        meant, names = heard.meant, [each.name for each in self.everyone]
        before = Description() if current is None or meant.does(Act.ANY_PROVIDER) else current
        wanted, refused = (
            ()
            if heard.named(names, Field.PROVIDER, role)
            else tuple(t for t in meant.traits(role) if t.is_lasting)
            for role in (Role.WANTED, Role.REFUSED)
        )
        refused_ids = (self.everyone[at].id for at in heard.named(names, Field.PROVIDER, Role.REFUSED))
        now = Description(
            wanted=wanted or before.wanted,
            refused=refused or before.refused,
            refused_ids=(*before.refused_ids, *refused_ids),
        )
        return None if now == (current or Description()) else now


@dataclass(frozen=True, kw_only=True)
class ProviderChoice(DirectoryChoice):
    usual: Provider | None

    def match(self, heard: Heard, among: Sequence[Option[Entry]]) -> Sequence[Option[Entry]]:
        named = super().match(heard, among)
        usual = [option for option in named or among if option.value == self.usual]
        return usual if usual and Trait.USUAL in heard.meant.traits(Role.WANTED) else named

    def read(self, heard: Heard, attempt: Attempt) -> Entry | Partly | None:
        is_named = self.match(heard, [*self.options, *self.unlisted])
        return ANY if not is_named and _describes(heard) else super().read(heard, attempt)

    def overhear(self, heard: Heard, current: Entry | None) -> Entry | Partly | None:
        named = self.match(heard, [*self.options, *self.unlisted])
        if Trait.OTHER in heard.meant.traits(Role.WANTED) and len(named) > 1:
            return self.narrow([option for option in named if option.value != (current or self.usual)])
        if named:
            return super().overhear(heard, current)
        if _describes(heard):
            return ANY if current else None
        is_unknown = (
            heard.meant.pieces(Field.PROVIDER) and heard.asked != self.key and not heard.meant.is_question
        )
        return super().overhear(heard, current) or (Partly() if is_unknown and current is None else None)


def _describes(heard: Heard) -> bool:
    is_lasting = any(trait.is_lasting for trait in heard.meant.traits(Role.WANTED))
    return is_lasting or bool(heard.meant.pieces(Field.PROVIDER, Role.REFUSED))


@dataclass(frozen=True)
class Calendars:
    every: tuple[Calendar, ...]
    preferred: tuple[Calendar, ...]
    """Offered first, where they have anything."""
    where: DirectoryChoice
    who: DirectoryChoice
    location: Entry
    provider: Entry
    """These two may be ANY."""

    def widen(self, call: Call) -> None:
        """After a search that found nothing. Returns if it was as wide as the caller allows."""
        if self.provider != ANY and len(self.who.options) > 1:
            call.say("provider_has_nothing", provider=self.provider.name)
            call.revise(self.who, ANY)
        if self.location != ANY and call.known(self.where) is None:
            call.say("location_has_nothing", location=self.location.name)
            call.revise(self.where, ANY)

    def let_caller_choose(self, call: Call) -> NoReturn:
        call.forget(self.who)
        call.assume(self.who, Partly())
        call.revise(self.where, Partly())


def choose_calendars(call: Call, directory: Directory, proposal: Proposal, history: History) -> Calendars:
    practice, rules = call.setting.practice, call.setting.practice.reason(proposal.reason)
    allowed = [
        each for each in directory.providers if not judge(practice, replace(proposal, provider=each.name))
    ]
    allowed = allowed or (list(directory.providers) if call.has_written else [])
    if not allowed:
        to_desk(call, "nobody_for_that")
    who = _who(allowed, directory, history)
    fitting = _as_described(call, directory, allowed)
    stated, location, where = _as_stated(call, directory, proposal, history, fitting)
    usual, usual_place = history.usual(fitting if stated in (None, ANY) else allowed, directory.locations)
    is_there = usual and (location is None or location.id in (ANY.id, *usual.location_ids))
    provider = stated or (usual if usual and is_there and rules.follow_up else ANY)
    among = [each for each in allowed if each == provider] or fitting
    location = location or _site(call, directory, among)
    every = tuple((each.id, at) for each in among for at in each.location_ids if location.id in (ANY.id, at))

    wants_soonest = any(heard.meant.does(Act.SOONEST) for heard in call.remarks)
    first: list[Calendar] = []
    if usual and (provider == usual or not (stated or wants_soonest)):
        theirs = [calendar for calendar in every if calendar[0] == usual.id]
        first = [calendar for calendar in theirs if usual_place and calendar[1] == usual_place.id] or theirs
    favoured = {each.id for each in among if practice.is_among(each.name, rules.prefer)}
    preferred = tuple(first or (calendar for calendar in every if calendar[0] in favoured))
    return Calendars(every, preferred if preferred != every else (), where, who, location, provider)


def _as_stated(
    call: Call, directory: Directory, proposal: Proposal, history: History, fitting: Sequence[Provider]
) -> tuple[Entry | None, Entry | None, DirectoryChoice]:
    """The provider and place that the caller has chosen, once they are allowed and go together."""
    while True:
        # A provider who is named narrows the places, often to one.
        anyone = _who(fitting, directory, history)
        named = _settled(call, anyone) if call.is_half_answered(anyone) else call.known(anyone)
        where = _where([each for each in fitting if each == named] or fitting, directory)
        location = _settled(call, where)
        on_site = [
            each for each in fitting if location is None or location.id in (ANY.id, *each.location_ids)
        ]
        provider = _settled(call, _who(on_site or fitting, directory, history))
        if call.has_written:
            return provider, location, where
        if isinstance(provider, Provider):
            if ground := judge(call.setting.practice, replace(proposal, provider=provider.name)):
                refuse_provider(call, provider, ground)
                call.revise(anyone, ANY)
            if location and location.id not in (ANY.id, *provider.location_ids):
                call.say("not_at_location", provider=provider.name, location=location.name)
                call.forget(anyone if on_site and call.said_after(where, anyone) else where)
                continue
        elif location and not on_site:
            call.say("not_done_there", location=location.name)
            call.revise(where, ANY)
        return provider, location, where


def _as_described(call: Call, directory: Directory, allowed: list[Provider]) -> list[Provider]:
    description = call.known(Described(key="kind of provider", everyone=directory.providers)) or Description()
    fitting = [each for each in allowed if description.fits(each, call.setting.practice)]
    if not fitting:
        call.say("nobody_like_that")
    return fitting or allowed


def _settled(call: Call, question: DirectoryChoice) -> Entry | None:
    """The caller's own answer. They are asked only if they have begun one, or want to choose."""
    entry = call.choose(question) if call.is_reopened(question) else call.known(question)
    return to_desk(call, cause=Cause.NOT_LISTED) if entry == NOT_LISTED else entry


def _site(call: Call, directory: Directory, among: Sequence[Provider]) -> Entry:
    """The place whose number was dialled, if one of these providers works there."""
    dialled = (place for place in _places(among, directory) if place.plain_name == call.setting.site)
    return next(dialled, ANY)


def _places(among: Sequence[Provider], directory: Directory) -> list[Entry]:
    return [place for place in directory.locations if any(place.id in each.location_ids for each in among)]


def _where(among: Sequence[Provider], directory: Directory) -> DirectoryChoice:
    return directory_choice(
        "location", Field.PLACE, _places(among, directory), directory.locations, "any_location"
    )


def _who(among: Sequence[Provider], directory: Directory, history: History) -> ProviderChoice:
    usual = history.usual(among, ())[0] or history.usual(directory.providers, ())[0]
    choice = directory_choice("provider", Field.PROVIDER, among, directory.providers, "any_provider")
    return ProviderChoice(**vars(choice), usual=usual)
