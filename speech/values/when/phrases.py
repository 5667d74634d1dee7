"""Gives each match its value, and joins neighbours into one term: "end of" + "next week"."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from speech.values.when import days, hours
from speech.values.when.said import Found
from speech.values.when.terms import Context, Facet, Impossible, Item, Mark, Term
from speech.values.when.wish import DAY, Stretch

RULES = days.RULES | hours.RULES
# The first and last day of each portion, counted from 0: of a week, then of a month.
PORTIONS = {
    Mark.EARLY: ((0, 2), (0, 9)),
    Mark.MIDDLE: ((1, 3), (10, 19)),
    Mark.LATE: ((3, 6), (20, 30)),
    Mark.FIRST_HALF: ((0, 2), (0, 14)),
    Mark.SECOND_HALF: ((2, 6), (15, 30)),
}
SAID_AFTERWARDS = {
    Mark.OR_EARLIER: Mark.UNTIL,
    Mark.OR_LATER: Mark.FROM,
    Mark.BEFORE_THAT: Mark.BEFORE,
    Mark.AFTER_THAT: Mark.AFTER,
}


def read_items(matches: Iterable[Found], context: Context) -> list[Item]:
    items: list[Item] = []
    for found in matches:
        item = RULES[found.rule](found, context) if found.rule in RULES else Mark(found.rule)
        if isinstance(item, Term) and item.alone.first != date.min:
            context = replace(context, last_named=item.alone.first)
        items.append(item)
    for join in (_portions, _ranges, _bounds):
        joined: list[Item] = []
        for item in items:
            joined.append(item)
            join(joined)
        items = joined
    return items


def bound(mark: Mark, term: Term) -> Term:
    """All the time to one side of a term. FROM and UNTIL include the term; AFTER and BEFORE do not."""
    at = term.alone
    if term.facet is Facet.HOURS:
        opens, closes = (term.clock.minute,) * 2 if term.clock else (at.opens, at.closes)
        sides = {
            Mark.BEFORE: Stretch(closes=opens),
            Mark.UNTIL: Stretch(closes=closes),
            Mark.FROM: Stretch(opens=opens),
            Mark.AFTER: Stretch(opens=closes),
        }
        return Term(Facet.HOURS, sides[mark] & at.all_day)
    edge = at.first if mark in (Mark.BEFORE, Mark.FROM) else at.last
    if edge in (date.min, date.max):
        raise Impossible
    sides = {
        Mark.BEFORE: Stretch(last=edge - DAY),
        Mark.UNTIL: Stretch(last=edge),
        Mark.FROM: Stretch(first=edge),
        Mark.AFTER: Stretch(first=edge + DAY),
    }
    return Term(Facet.PERIOD, sides[mark])


# Each of these rewrites the end of the list, to which one item has just been added.


def _portions(items: list[Item]) -> None:
    match items[-2:]:
        case [Mark() as portion, Term(Facet.PERIOD, whole)] if portion in PORTIONS:
            of_week, of_month = PORTIONS[portion]
            counts = of_week if whole.last - whole.first < days.WEEK else of_month
            first, last = (whole.first + count * DAY for count in counts)
            items[-2:] = [Term(Facet.PERIOD, whole & Stretch(first, last))]


def _ranges(items: list[Item]) -> None:
    match items[-4:]:
        case [Mark.BETWEEN | Mark.FROM, Term() as start, Mark.TO | Mark.UNTIL, Term() as end]:
            length = 4
        case [Mark.BETWEEN, Term() as start, Mark.AND, Term() as end]:
            length = 4
        case [*_, Term() as start, Mark.TO | Mark.UNTIL, Term() as end]:
            length = 3
        case _:
            return
    if (start.facet is Facet.HOURS) == (end.facet is Facet.HOURS):
        items[-length:] = [_range(start, end)]


def _range(start: Term, end: Term) -> Term:
    if start.clock and end.clock:
        return hours.hours_between(start.clock, end.clock)
    if start.facet is Facet.DAY and end.facet is Facet.DAY and end.coming:
        first = start.alone.first
        run = Stretch(first, first + (end.alone.first - first).days % 7 * DAY)
        if start.coming:
            return Term(
                Facet.DAY, Stretch(weekdays=frozenset(day.weekday() for day in run.days())), coming=run
            )
        return Term(Facet.PERIOD, run)
    opening = bound(Mark.FROM, start)
    return Term(opening.facet, opening.stretch & bound(Mark.UNTIL, end).stretch)


def _bounds(items: list[Item]) -> None:
    match items[-2:]:
        case [Mark.BEFORE | Mark.UNTIL | Mark.AFTER | Mark.FROM as mark, Term() as term]:
            items[-2:] = [bound(mark, term)]
        case [Term() as term, Mark.OR_EARLIER | Mark.OR_LATER as mark]:
            items[-2:] = [bound(SAID_AFTERWARDS[mark], term)]
