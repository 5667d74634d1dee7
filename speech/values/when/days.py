"""The rules that name days. Weeks run from Monday to Sunday."""

from collections.abc import Callable
from datetime import date

from speech.values.when.dates import calendar_date, offset
from speech.values.when.said import Found
from speech.values.when.terms import Context, Facet, Impossible, Item, Mark, Term
from speech.values.when.wish import DAY, Stretch

WEEK = 7 * DAY
THURSDAY, SATURDAY, SUNDAY = 3, 5, 6
LAST = -1
# A date this recently gone is a slip or a story, not a wish for next year.
JUST_PAST = 14 * DAY
LEEWAY = {"day": DAY, "week": 3 * DAY, "month": WEEK}


def _named_day(found: Found, context: Context) -> Term:
    return _on(offset(context.today, found.number("named_day"), "day"))


def _that_day(found: Found, context: Context) -> Item:
    if context.last_named is None:
        return Mark.GAP
    return _on(context.last_named + found.number("that_day") * DAY)


def _same_day(found: Found, context: Context) -> Item:
    """That very day, or in "the same day next week" its weekday."""
    if (day := context.last_named) is None:
        return Mark.GAP
    return Term(Facet.DAY, Stretch(weekdays=frozenset({day.weekday()})), coming=Stretch(day, day))


def _date(found: Found, context: Context) -> Term:
    day = _day_of(found, context, found.number("day"), found.number("month"))
    if "weekday" in found and found.number("weekday") != day.weekday():
        raise Impossible
    return _on(day)


def _numeric_date(found: Found, context: Context) -> Term:
    month, day = found.number("left"), found.number("right")
    if month > 12 or (context.locale.day_first and day <= 12):
        month, day = day, month
    return _on(_day_of(found, context, day, month))


def _weekday(found: Found, context: Context) -> Term:
    weekday = found.number("weekday")
    day = _coming(weekday, context)
    return Term(Facet.DAY, Stretch(weekdays=frozenset({weekday})), coming=Stretch(day, day))


def _weekday_ahead(found: Found, context: Context) -> Term:
    weekday, weeks = found.number("weekday"), found.number("ahead")
    if weeks == 0:
        return _on(_on_or_after(context.today, weekday))
    return _on(_monday_of(context.today) + weeks * WEEK + weekday * DAY)


def _recurring(found: Found, context: Context) -> Term:
    weekdays = found.groups["days_of_week"] if "days_of_week" in found else [found.number("weekday")]
    return Term(Facet.DAY, Stretch(weekdays=frozenset(weekdays)))


def _nth_weekday(found: Found, context: Context) -> Term:
    days = _month_of(found, context)
    if "weekday" in found:
        days &= Stretch(weekdays=frozenset({found.number("weekday")}))
    return _on(_nth(found, days))


def _nth_week(found: Found, context: Context) -> Term:
    # A week belongs to the month that holds its Thursday, and so most of its days.
    month = _month_of(found, context)
    week = _week_of(_nth(found, month & Stretch(weekdays=frozenset({THURSDAY}))))
    return Term(Facet.PERIOD, month & (Stretch(first=week.first) if found.number("nth") == LAST else week))


def _week(found: Found, context: Context) -> Term:
    return Term(Facet.PERIOD, _week_of(offset(context.today, found.number("ahead"), "week")))


def _that_week(found: Found, context: Context) -> Term:
    # With no week named yet, "the week after" is short for "the week after next".
    day = context.last_named or (context.today + WEEK if "after_next" in found else context.today)
    return Term(Facet.PERIOD, _week_of(day + found.number("that_week") * WEEK))


def _week_of_date(found: Found, context: Context) -> Term:
    day = _date(found, context).stretch.first
    return Term(Facet.PERIOD, _week_of(day + DAY if day.weekday() == SUNDAY else day))


def _weekend(found: Found, context: Context) -> Term:
    week = _week(found, context).stretch
    return Term(Facet.PERIOD, Stretch(week.first + SATURDAY * DAY, week.last))


def _month(found: Found, context: Context) -> Term:
    return Term(Facet.PERIOD, _month_of(found, context))


def _within(found: Found, context: Context) -> Term:
    count = found.number("up_to", found.number("count"))
    return Term(Facet.PERIOD, Stretch(context.today, offset(context.today, count, found.groups["unit"])))


def _offset(found: Found, context: Context) -> Term:
    base = context.today + found.number("named_day") * DAY
    if found.rule == "offset_from_that":
        base = context.last_named or base
    if "weekday" in found:
        base = _on_or_after(context.today, found.number("weekday"))
    count, unit = found.number("count"), found.groups["unit"]
    first, last = offset(base, count, unit), offset(base, found.number("up_to", count), unit)
    if "about" in found:
        first, last = first - LEEWAY[unit], last + LEEWAY[unit]
    if first < last:
        return Term(Facet.PERIOD, Stretch(first, last))
    if unit == "week" and "weekday" not in found:
        # Alone it is one day, but "Friday in two weeks" picks from that whole week.
        return Term(Facet.PERIOD, _week_of(first), coming=Stretch(first, first))
    return _on(first)


def _monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def _week_of(day: date) -> Stretch:
    return Stretch(_monday_of(day), _monday_of(day) + WEEK - DAY)


def _on(day: date) -> Term:
    return Term(Facet.DAY, Stretch(day, day))


def _on_or_after(day: date, weekday: int) -> date:
    return day + (weekday - day.weekday()) % 7 * DAY


def _coming(weekday: int, context: Context) -> date:
    """The day that a bare weekday means: in the week on offer, in the days wished for, or the next."""
    candidates = [_monday_of(context.around) + weekday * DAY] if context.around else []
    if context.earlier and context.earlier.names_days:
        candidates += [day for day in context.earlier.days if day.weekday() == weekday]
    return next(
        (day for day in candidates if day >= context.today), _on_or_after(context.today + DAY, weekday)
    )


def _nth(found: Found, stretch: Stretch) -> date:
    days, nth = list(stretch.days()), found.number("nth")
    if nth > len(days):
        raise Impossible
    return days[LAST if nth == LAST else nth - 1]


def _month_of(found: Found, context: Context) -> Stretch:
    unnamed = "month" not in found and "ahead" not in found
    first = ((unnamed and context.last_named) or context.today).replace(day=1)
    months = found.number("ahead")
    if "month" in found:
        months = (found.number("month") - first.month) % 12
    first = offset(first, months, "month")
    if found.number("year", first.year) != first.year:
        first = _day_of(found, context, 1, first.month)
    return Stretch(first, offset(first, 1, "month") - DAY)


def _day_of(found: Found, context: Context, day: int, month: int) -> date:
    """The first such day that is still to come, in the month and year if they were said."""
    today = context.today
    if "year" in found:
        year = found.number("year")
        months = [(year if year > 99 else 2000 + year, month)]
    elif month:
        months = [(today.year, month), (today.year + 1, month)]
    elif "ahead" in found:
        first = _month_of(found, context).first
        months = [(first.year, first.month)]
    else:
        firsts = (offset((context.last_named or today).replace(day=1), count, "month") for count in range(3))
        months = [(first.year, first.month) for first in firsts]
    for candidate in filter(None, (calendar_date(year, number, day) for year, number in months)):
        if today <= candidate and candidate.year <= today.year + 2:
            return candidate
        if month and today - candidate <= JUST_PAST:
            break
    raise Impossible


RULES: dict[str, Callable[[Found, Context], Item]] = {
    "named_day": _named_day,
    "that_day": _that_day,
    "same_day": _same_day,
    "date": _date,
    "day_of_month": _date,
    "numeric_date": _numeric_date,
    "weekday": _weekday,
    "weekday_ahead": _weekday_ahead,
    "recurring": _recurring,
    "nth_weekday": _nth_weekday,
    "nth_week": _nth_week,
    "week": _week,
    "that_week": _that_week,
    "week_of_date": _week_of_date,
    "weekend": _weekend,
    "month": _month,
    "within": _within,
    "offset": _offset,
    "offset_from_that": _offset,
}
