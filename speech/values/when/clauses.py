"""Sorts the times of an utterance into those wanted and those refused, by the role of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from speech.labels import Role
from speech.values.when.days import WEEK
from speech.values.when.phrases import RULES, SAID_AFTERWARDS, bound, read_items
from speech.values.when.said import Found, TimeSaid
from speech.values.when.terms import Context, Facet, Impossible, Item, Mark, Term
from speech.values.when.wish import Stretch

LIMITS = {Role.FROM: Mark.FROM, Role.AFTER: Mark.AFTER, Role.BEFORE: Mark.BEFORE}
UNWISHED = (Role.DROPPED, Role.ASIDE, Role.HELD)
NO_PREFERENCE = (Mark.SOONEST, Mark.ANY_DAY, Mark.ANY_HOUR, Mark.SAME_TIME)
_SHORT_WORD = 3
_OPENING, _CLOSING = (Mark.FROM, Mark.AFTER), (Mark.BEFORE, Mark.UNTIL)
_WHOLE_IN_THEMSELVES = (*NO_PREFERENCE, Mark.NEXT_ONE, Mark.BEFORE_THAT, Mark.AFTER_THAT)
_POINTING_BACK = ("that_day", "same_day", "that_week", "offset_from_that", Mark.BEFORE_THAT, Mark.AFTER_THAT)


@dataclass
class Sorted:
    """Terms in spoken order, with the marks that stood between them."""

    wanted: list[Item] = field(default_factory=list)
    refusals: list[list[Item]] = field(default_factory=list)
    limits: list[Term] = field(default_factory=list)
    """Those of the wanted terms that the caller cannot go beyond."""


def sort_terms(times: Sequence[TimeSaid], context: Context) -> Sorted:
    """Raises Impossible if a time that is wanted cannot be."""
    result = Sorted()
    latest = Term(Facet.DAY, Stretch(context.around, context.around)) if context.around else None
    points_back = any(found.rule in _POINTING_BACK for said in times for found in said.parts)
    for said in times:
        if said.role is Role.ASIDE and not points_back:
            continue
        try:
            items = _items(said, context, latest)
        except Impossible:
            if said.role in (*UNWISHED, Role.REFUSED):
                continue
            raise
        if any(found.rule in (Mark.BEFORE_THAT, Mark.AFTER_THAT) for found in said.parts):
            result.wanted = [item for item in result.wanted if item is not latest]
        for term in terms_in(items):
            latest = term
            if term.alone.first != date.min:
                context = replace(context, last_named=term.alone.first)
        if said.role is Role.REFUSED:
            result.refusals.append(items)
        elif said.role in LIMITS:
            _add_limit(result, said, items)
        elif said.role is Role.WANTED:
            result.wanted += [Mark.OR] * said.is_alternative + items
    return result


def is_understood(said: TimeSaid) -> bool:
    """Not if it names nothing, holds a stray number, or ends in an "after" or "before" with no time to it."""
    rules = [found.rule for found in said.parts]
    names = any(rule in RULES or rule in _WHOLE_IN_THEMSELVES for rule in rules)
    return names and Mark.GAP not in rules and rules[-1] not in (*_OPENING, *_CLOSING)


def is_unexplained(said: TimeSaid) -> bool:
    """A stray "on" or "later than" that the tagger marked by itself is no loss."""
    words = said.words.split()
    is_stray = len(words) <= 2 if said.parts else len(said.words) <= _SHORT_WORD
    return not is_understood(said) and not (is_stray and all(map(str.isalpha, words)))


def terms_in(items: list[Item]) -> list[Term]:
    return [item for item in items if isinstance(item, Term)]


def _items(said: TimeSaid, context: Context, latest: Term | None) -> list[Item]:
    parts: Sequence[Found] = said.parts
    if said.role in LIMITS and not _says_its_limit(said):
        # The "until" of "not until Friday" would point the other way.
        parts = parts[1:] if parts and parts[0].rule in (*_OPENING, *_CLOSING) else parts
    items: list[Item] = []
    for item in read_items(parts, context):
        if item in (Mark.BEFORE_THAT, Mark.AFTER_THAT) and (anchor := [latest, *terms_in(items)][-1]):
            items = [*(kept for kept in items if kept is not anchor), bound(SAID_AFTERWARDS[item], anchor)]
        elif (
            item is Mark.NEXT_ONE and latest and date.min < latest.alone.first <= latest.alone.last < date.max
        ):
            items.append(Term(latest.facet, Stretch(latest.alone.first + WEEK, latest.alone.last + WEEK)))
        else:
            items.append(item)
    return items


def _says_its_limit(said: TimeSaid) -> bool:
    agreeing = (*_CLOSING, Mark.OR_EARLIER) if said.role is Role.BEFORE else (*_OPENING, Mark.OR_LATER)
    is_range = any(found.rule in (Mark.TO, Mark.UNTIL) for found in said.parts[1:])
    return any(found.rule in agreeing for found in said.parts) and not is_range


def _add_limit(result: Sorted, said: TimeSaid, items: list[Item]) -> None:
    terms = terms_in(items)
    if not terms:
        return
    days = [term for term in terms if term.facet is not Facet.HOURS]
    hours = [term for term in terms if term.facet is Facet.HOURS]
    if _says_its_limit(said):
        limits = terms
    elif not days:
        limits = [bound(LIMITS[said.role], next((term for term in hours if term.clock), hours[0]))]
    else:
        span = days[0].alone if len(days) == 1 else days[0].stretch & days[1].stretch
        # With an hour, the day itself is open on the right side of it.
        mark = LIMITS[said.role] if not hours else Mark.UNTIL if said.role is Role.BEFORE else Mark.FROM
        limits = [bound(mark, Term(Facet.PERIOD, span))]
        if hours:
            open_hours = bound(LIMITS[said.role], hours[-1]).stretch
            result.refusals += [[Term(Facet.PERIOD, span & closed)] for closed in open_hours.outside()]
    result.wanted += [Mark.OR] * said.is_alternative + limits
    result.limits += limits
