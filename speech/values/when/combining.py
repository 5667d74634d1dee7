"""Makes one wish of the caller's new words and what they wished before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time

from speech.locale import Locale
from speech.values.when.alternatives import Alternative, alternatives
from speech.values.when.clauses import NO_PREFERENCE, Sorted, sort_terms
from speech.values.when.said import TimeSaid
from speech.values.when.terms import Context, Impossible, Item, Mark
from speech.values.when.wish import DAY, HORIZON, Stretch, Wish

ALWAYS = Stretch()
# Nobody states a wish in more pieces than this, and pairing them takes quadratic time.
MOST_MATCHES = 120


def make_wish(
    times: Sequence[TimeSaid],
    locale: Locale,
    now: datetime,
    *,
    earlier: Wish | None = None,
    offered: datetime | None = None,
) -> Wish | None:
    """The time that the caller wishes for, or None if there is none, or it is impossible or past.

    `earlier` is what they wished before, which the new words refine. "Thursday", "the week after" and
    "the same time" count from what was just `offered`.
    """
    if sum(len(said.parts) for said in times) > MOST_MATCHES:
        return None
    around = offered.date() if offered else None
    last_named = around or (min(earlier.days, default=None) if earlier and earlier.names_days else None)
    try:
        said = sort_terms(times, Context(locale, now, earlier, around, last_named))
    except Impossible:
        return None
    readings = (
        _within_horizon(reading, now.date())
        for new in _statements(said)
        for reading in _readings(new, earlier, said.wanted)
    )
    wish = next((wish for wish in readings if _is_to_come(wish, now)), None)
    return _at_same_time(wish, offered) if wish and offered and Mark.SAME_TIME in said.wanted else wish


def _statements(said: Sorted) -> Iterator[Wish]:
    """A bare weekday is the coming one, unless that is ruled out: "I'm away this week, so a Thursday"."""
    wanted = alternatives(said.wanted)
    refused = [each.stretch for refusal in said.refusals for each in alternatives(refusal, recurring=True)]
    if len(wanted) == 1:
        refused += [side for limit in said.limits for side in limit.stretch.outside()]
    if wanted or refused or any(mark in said.wanted for mark in NO_PREFERENCE):
        yield _stated(wanted, refused)
    if any(gap.first != date.min or gap.last != date.max for gap in refused):
        yield _stated(alternatives(said.wanted, recurring=True), refused)


def _at_same_time(wish: Wish, offered: datetime) -> Wish:
    """ "The same time next week" is on the same day, too."""
    same_day = tuple(Stretch(day, day) for day in wish.days if day.weekday() == offered.weekday())
    wanted = same_day if len(same_day) == 1 else tuple(each.all_day for each in wish.wanted)
    return replace(wish, wanted=wanted, time=offered.time(), exact=True)


def _stated(wanted: list[Alternative], refused: list[Stretch]) -> Wish:
    """The new words alone, not yet cut to the days that can be searched."""
    stretches = [each.stretch for each in wanted] or [ALWAYS]
    start = min(stretch.first for stretch in stretches)
    if start != date.min and all(stretch.last == date.max for stretch in stretches):
        refused = [*refused, Stretch(last=start - DAY)]  # "after the 20th" also says "not before"
    wish = Wish(tuple(stretches), tuple(refused), names_days=any(s.all_day != ALWAYS for s in stretches))
    clocks = {each.clock for each in wanted}
    clock = clocks.pop() if len(clocks) == 1 else None
    if clock is None:
        return wish
    whole_days = tuple(stretch.all_day for stretch in stretches if not stretch.is_empty)
    return replace(wish, wanted=whole_days, time=time(*divmod(clock.minute, 60)), exact=clock.exact)


def _readings(new: Wish, earlier: Wish | None, said: list[Item]) -> Iterator[Wish]:
    """The ways to take the new words, keeping as much as possible of the earlier wish first."""
    if earlier and Mark.SOONEST not in said:
        refused = earlier.refused
        if Mark.ANY_HOUR in said:
            refused = tuple(stretch for stretch in refused if stretch == stretch.all_day)
        if Mark.ANY_DAY in said:
            refused = tuple(stretch for stretch in refused if stretch != stretch.all_day)
        narrowed = replace(new, refused=refused + new.refused)
        on_days = narrowed if Mark.ANY_DAY in said else _with_days_of(earlier, narrowed)
        if Mark.ANY_HOUR not in said:
            yield _with_hours_of(earlier, on_days, new)
        yield on_days
        yield narrowed
    yield new


def _with_days_of(earlier: Wish, wish: Wish) -> Wish:
    only_weekdays = all(s.first == date.min and s.last == date.max for s in wish.wanted)
    if not (earlier.names_days and only_weekdays):
        return wish
    wanted = tuple(old.all_day & stretch for old in earlier.wanted for stretch in wish.wanted)
    return replace(wish, wanted=wanted, names_days=True)


def _with_hours_of(earlier: Wish, wish: Wish, new: Wish) -> Wish:
    if new.time is not None or any(stretch.every_day != ALWAYS for stretch in new.wanted):
        return wish
    # Hours that went with certain days, as in "Monday morning or Friday afternoon", stay with them.
    wanted = [old & stretch for old in earlier.wanted for stretch in wish.wanted]
    if len({old.every_day for old in earlier.wanted}) == 1 or all(stretch.is_empty for stretch in wanted):
        wanted = [old.every_day & stretch for old in earlier.wanted for stretch in wish.wanted]
    return replace(wish, wanted=tuple(wanted), time=earlier.time, exact=earlier.exact)


def _within_horizon(wish: Wish, today: date) -> Wish:
    """Without the past, and with a last day for each stretch that has none."""
    start = today
    for gap in sorted(wish.refused, key=lambda stretch: stretch.first):
        if gap == Stretch(gap.first, gap.last) and gap.first <= start <= gap.last < date.max:
            start = gap.last + DAY
    wanted = []
    for stretch in wish.wanted:
        first = max(stretch.first, start)
        last = first + HORIZON - DAY if stretch.last == date.max else stretch.last
        wanted.append(replace(stretch, first=first, last=last))
    return replace(
        wish,
        wanted=tuple(dict.fromkeys(stretch for stretch in wanted if not stretch.is_empty)),
        refused=tuple(dict.fromkeys(stretch for stretch in wish.refused if not stretch.is_empty)),
    )


def _is_to_come(wish: Wish, now: datetime) -> bool:
    if wish.time is not None:
        return any(datetime.combine(day, wish.time) >= now for day in wish.days)
    return any(end > now for _, end in wish.windows)
