"""The rules that name times of day."""

from collections.abc import Callable
from dataclasses import replace

from speech.values.when.said import Found
from speech.values.when.terms import Clock, Context, Facet, Impossible, Term
from speech.values.when.wish import MIDNIGHT, Stretch, minute_of

HALF_DAY = MIDNIGHT // 2
# With no a.m. or p.m., an hour is one at which a clinic is open: 7 is morning and 6 is evening.
EARLIEST_HOUR = 7
EVENING = 17 * 60
VISIT_MINUTES = 30


def hours_between(start: Clock, end: Clock) -> Term:
    """A range, in which one end can settle the other's half of the day: "7 to 8 p.m."."""
    opens, closes = start.minute, end.minute
    if end.guessed:
        closes = opens + ((closes - opens) % HALF_DAY or HALF_DAY)
    elif start.guessed:
        opens = closes - (closes - opens) % HALF_DAY
    if not 0 <= opens < closes <= MIDNIGHT:
        raise Impossible
    return Term(Facet.HOURS, Stretch(opens=opens, closes=closes))


def in_part_of_day(term: Term, part: Stretch) -> Term:
    """An hour with no a.m. or p.m. goes in the half of the day that was named: "tonight, at 7"."""
    clock = term.clock
    if not (clock and clock.guessed) or part.opens <= clock.minute <= part.closes:
        return term
    if part.opens >= HALF_DAY > clock.minute:
        return _at(replace(clock, minute=clock.minute + HALF_DAY))
    return (
        _at(replace(clock, minute=clock.minute - HALF_DAY))
        if part.closes <= HALF_DAY and clock.minute >= EVENING
        else term
    )


def _clock(found: Found, context: Context) -> Term:
    hour, minute = found.number("hour"), found.number("minute")
    if hour > 23 or minute > 59:
        raise Impossible
    guessed = "half" not in found and 1 <= hour <= 12 and "zero" not in found
    if guessed:
        hour += 12 if hour < EARLIEST_HOUR else 0
    elif "half" in found and hour <= 12:
        hour = hour % 12 + found.number("half")
    minute += hour * 60 + found.number("past") - found.number("to")
    return _at(Clock(minute, exact="about" not in found and "ish" not in found, guessed=guessed))


def _from_now(found: Found, context: Context) -> Term:
    minute = minute_of(context.now) + found.number("count") * found.number("minutes")
    term = _at(Clock(minute, exact=False))
    return replace(term, stretch=term.stretch & Stretch(context.today, context.today))


def _part(found: Found, context: Context) -> Term:
    opens, closes = (round(hour * 60) for hour in found.groups["part" if "part" in found else "end_of_day"])
    return Term(Facet.HOURS, Stretch(opens=opens, closes=closes), rough=True)


def _at(clock: Clock) -> Term:
    if not 0 <= clock.minute < MIDNIGHT:
        raise Impossible
    opens = clock.minute if clock.exact else clock.minute - VISIT_MINUTES
    return Term(
        Facet.HOURS, Stretch() & Stretch(opens=opens, closes=clock.minute + VISIT_MINUTES), clock=clock
    )


RULES: dict[str, Callable[[Found, Context], Term]] = {
    "clock": _clock,
    "bare_clock": _clock,
    "from_now": _from_now,
    "part": _part,
    "bare_part": _part,
}
