"""Makes one wish of the caller's new words and what they wished before."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time

from speech.locale import Locale
from speech.when.alternatives import Alternative, alternatives
from speech.when.clauses import sort_terms
from speech.when.phrases import read_items
from speech.when.scanning import scan
from speech.when.terms import Context, Impossible, Item, Mark
from speech.when.wish import DAY, HORIZON, Stretch, Wish

ALWAYS = Stretch()
NO_PREFERENCE = (Mark.SOONEST, Mark.ANY_DAY, Mark.ANY_HOUR)
# Nobody states a wish in more pieces than this, and pairing them takes quadratic time.
MOST_MATCHES = 120


def read_wish(
    text: str,
    locale: Locale,
    now: datetime,
    *,
    earlier: Wish | None = None,
    around: date | None = None,
    asked: bool = True,
) -> Wish | None:
    """The time that the caller wishes for, or None if there is none, or it is impossible or past.

    `earlier` is what they wished before, which the new words refine. `around` is the day just
    offered, which "Thursday" and "the week after" count from. Unless they were `asked` for a time,
    only an unmistakable wish counts.
    """
    matches = list(scan(text, locale, asked=asked))
    if len(matches) > MOST_MATCHES:
        return None
    last_named = around or (min(earlier.days, default=None) if earlier and earlier.names_days else None)
    try:
        items = read_items(matches, Context(locale, now, earlier, around, last_named))
        said = sort_terms(items, around)
    except Impossible:
        return None
    wanted = alternatives(said.wanted)
    refused = [each.stretch for refusal in said.refusals for each in alternatives(refusal, recurring=True)]
    if not (wanted or refused or any(mark in said.wanted for mark in NO_PREFERENCE)):
        return None
    new = _stated(wanted, refused)
    readings = (_within_horizon(wish, now.date()) for wish in _readings(new, earlier, said.wanted))
    return next((wish for wish in readings if _is_to_come(wish, now)), None)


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
