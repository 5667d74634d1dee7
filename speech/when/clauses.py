"""Sorts the terms of an utterance into those wanted and those refused, and applies corrections."""

from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile

from speech.when.phrases import SAID_AFTERWARDS, bound
from speech.when.terms import Facet, Item, Mark, Term
from speech.when.wish import Stretch

LINKS = (Mark.OR, Mark.AND)
REFUSALS = (Mark.NOT, Mark.UNSUITABLE)


@dataclass
class Sorted:
    """Terms in spoken order, with the marks that stood between them."""

    wanted: list[Item] = field(default_factory=list)
    refusals: list[list[Item]] = field(default_factory=list)


def sort_terms(items: list[Item], around: date | None) -> Sorted:
    result = Sorted()
    latest = Term(Facet.DAY, Stretch(around, around)) if around else None
    position = clause_start = 0
    while position < len(items):
        item = items[position]
        position += 1
        if item in REFUSALS:
            refused = _refused_next(items[position:]) if item is Mark.NOT else []
            position += len(refused)
            if not terms_in(refused):
                refused, result.wanted = result.wanted[clause_start:], result.wanted[:clause_start]
            result.refusals.append(refused)
            latest = [latest, *terms_in(refused)][-1]
        elif item is Mark.CORRECTION:
            result.wanted = _corrected(result.wanted, items[position:])
        elif item in (Mark.BEFORE_THAT, Mark.AFTER_THAT) and latest:
            result.wanted = [kept for kept in result.wanted if kept is not latest]
            result.wanted.append(bound(SAID_AFTERWARDS[item], latest))
        else:
            result.wanted.append(item)
            latest = item if isinstance(item, Term) else latest
        ends_clause = item is Mark.COMMA and not _list_goes_on(items[position:])
        if ends_clause or item in (Mark.STOP, Mark.CORRECTION, *REFUSALS):
            clause_start = len(result.wanted)
    return result


def terms_in(items: list[Item]) -> list[Term]:
    return [item for item in items if isinstance(item, Term)]


def _refused_next(items: list[Item]) -> list[Item]:
    """How far a "not" reaches: over "Monday, Tuesday or Friday", but not to the end of "Monday, Tuesday"."""
    previous: Term | None = None
    for index, item in enumerate(items):
        if item in (Mark.STOP, Mark.CORRECTION, Mark.BEFORE_THAT, Mark.AFTER_THAT, *REFUSALS):
            return items[:index]
        if item in LINKS:
            previous = None
        elif item is Mark.COMMA and not _list_goes_on(items[index + 1 :]):
            return items[:index]
        elif isinstance(item, Term):
            if previous and _clash(previous, item) and not _list_goes_on(items[index:]):
                return items[:index]
            previous = item
    return items


def _clash(one: Term, other: Term) -> bool:
    return (one.stretch & other.stretch).is_empty


def _list_goes_on(items: list[Item]) -> bool:
    """Whether these begin with the rest of a list, which ends in "or" or "and" and one more term."""
    run = list(takewhile(lambda item: isinstance(item, Term) or item in (Mark.COMMA, *LINKS), items))
    return any(item in LINKS and terms_in(run[index:]) for index, item in enumerate(run))


def _corrected(before: list[Item], following: list[Item]) -> list[Item]:
    """What still stands of the earlier words: "Tuesday at 3, no, Thursday" keeps the 3."""
    after = terms_in(list(takewhile(lambda item: item not in REFUSALS, following)))
    replaced = {term.facet for term in after}
    if any(term.stretch.first != date.min for term in after):
        replaced |= {Facet.PERIOD, Facet.DAY}
    return [item for item in before if not (isinstance(item, Term) and item.facet in replaced)]
