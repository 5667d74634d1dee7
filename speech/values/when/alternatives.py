"""Pairs days with hours: "Monday or Tuesday morning" is two alternatives that share the morning."""

from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from operator import and_

from speech.values.when.hours import in_part_of_day
from speech.values.when.terms import Clock, Facet, Item, Mark, Term
from speech.values.when.wish import MIDNIGHT, Stretch

ALL_DAY = Term(Facet.HOURS, Stretch(), rough=True)


@dataclass(frozen=True)
class Alternative:
    stretch: Stretch
    clock: Clock | None


def alternatives(items: list[Item], *, recurring: bool = False) -> list[Alternative]:
    """With `recurring`, a bare weekday is every such day, as it is in "not Friday"."""
    groups = _groups(items)
    for index in range(1, len(groups)):
        groups[index] = _shared(groups[index - 1], groups[index]) + groups[index]
    for index in reversed(range(len(groups) - 1)):
        groups[index] = groups[index] + _shared(groups[index + 1][::-1], groups[index])
    return [_alternative(group, recurring) for group in groups]


def _groups(items: list[Item]) -> list[list[Term]]:
    groups: list[list[Term]] = [[]]
    for item in items:
        if item is Mark.ANY_HOUR and not any(term.facet is Facet.HOURS for term in groups[-1]):
            groups[-1].append(ALL_DAY)  # So that it borrows no hours from its neighbour.
        elif item is Mark.OR:
            groups.append([])
        elif isinstance(item, Term):
            if any(_rivals(item, term) for term in groups[-1]):
                groups.append([])
            groups[-1].append(item)
    return [group for group in groups if group and group != [ALL_DAY]]


def _rivals(one: Term, other: Term) -> bool:
    return one.facet is other.facet and one.rough == other.rough and (one.stretch & other.stretch).is_empty


def _shared(neighbour: list[Term], group: list[Term]) -> list[Term]:
    """The neighbour's terms that stand outside the choice: the week in "next week, Monday or Friday"."""
    facets = {term.facet for term in group}
    outside = list(takewhile(lambda term: term.facet not in facets, neighbour))
    if len(outside) == len(neighbour):
        return []
    return [term for term in outside if not _overlap([term, *group]).is_empty]


def _alternative(group: list[Term], recurring: bool) -> Alternative:
    parts = [term.stretch for term in group if term.rough and term is not ALL_DAY]
    group = [in_part_of_day(term, parts[0]) for term in group] if parts else group
    if any(not term.rough and term.stretch.opens > 0 and term.stretch.closes < MIDNIGHT for term in group):
        group = [term for term in group if not term.rough]
    stretch = _overlap(group)
    days = [term for term in group if term.facet is not Facet.HOURS]
    if len(days) == 1 and not (recurring and days[0].facet is Facet.DAY):
        stretch &= days[0].alone
    return Alternative(stretch, next((term.clock for term in group if term.clock), None))


def _overlap(terms: list[Term]) -> Stretch:
    return reduce(and_, (term.stretch for term in terms))
