"""Which days to search, and which open slots to offer. Pure."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple
from zlib import crc32

from ivr.services.rsi.models import Calendar, Slot
from ivr.services.rsi.operations import Browsing, FindSlots
from speech.values.when import Wish

OFFERS = 3
WINDOW_DAYS = 14
WIDEN_BACK_DAYS = 7
WIDEN_ON_DAYS = 56
ANOTHER_DAY, ANOTHER_PART_OF_DAY, ANOTHER_HOUR = (timedelta(hours=hours) for hours in (12, 3, 1))
# How many days away a time at the wished hour must be before another hour on the wished day is closer.
OTHER_HOUR_ON_THE_ONE_DAY = 1.5
OTHER_HOUR = 7


class Reach(Enum):
    PREFERRED = auto()
    WISHED = auto()
    WIDER = auto()


class Look(NamedTuple):
    """One request, or its first page."""

    calendar: Calendar
    first: date
    last: date


class Round(NamedTuple):
    reach: Reach
    looks: list[Look]


def plan(search: FindSlots, today: date) -> list[Round]:
    """The preferred calendars' first days, then all calendars a window at a time, then beyond the wish."""
    # Where there are too many to see, it is not always the same providers who go unseen.
    others = sorted(search.calendars, key=lambda calendar: crc32(f"{today} {calendar}".encode()))
    every = list(dict.fromkeys([*search.preferred, *others]))
    wished, wider = (
        list(windows(days(search.wish, search.browsing, today))) for days in (wished_days, wider_days)
    )
    stages = (
        (Reach.PREFERRED, search.preferred, wished[:1]),
        (Reach.WISHED, every, wished),
        (Reach.WIDER, every, wider),
    )
    return [
        Round(reach, [Look(calendar, *window) for calendar in calendars])
        for reach, calendars, spans in stages
        for window in spans
        if calendars
    ]


def windows(days: Iterable[date]) -> Iterator[tuple[date, date]]:
    """The fewest spans that RSI will search and that cover these days, in order."""
    left = sorted(days)
    while left:
        inside = [day for day in left if (day - left[0]).days < WINDOW_DAYS]
        yield inside[0], inside[-1]
        left = left[len(inside) :]


def wished_days(wish: Wish, browsing: Browsing, today: date) -> list[date]:
    return [day for day in wish.days if day >= today and _day_is_open(day, browsing)]


def wider_days(wish: Wish, browsing: Browsing, today: date) -> list[date]:
    first = max(today, wish.days[0] - timedelta(days=WIDEN_BACK_DAYS))
    last = max(today, wish.days[-1]) + timedelta(days=WIDEN_ON_DAYS)
    days = (first + timedelta(days=offset) for offset in range((last - first).days + 1))
    return [day for day in days if _day_is_open(day, browsing)]


def not_passed_over(slot: Slot, browsing: Browsing) -> bool:
    moment = slot.wall_time
    return (
        slot.id not in browsing.gone
        and moment not in browsing.passed
        and moment.date() not in browsing.passed_days
        and (browsing.after or datetime.min) < moment < (browsing.before or datetime.max)
    )


def closest(slots: Iterable[Slot], wish: Wish, browsing: Browsing) -> tuple[Slot, ...]:
    """The few slots nearest to the wish that are far enough apart to be real choices, earliest first."""
    days = wish.days
    ranked = sorted(
        slots, key=lambda slot: (_distance(slot.wall_time, wish, days), slot.start, slot.provider_id)
    )
    chosen: list[Slot] = []
    gaps = (ANOTHER_DAY, ANOTHER_PART_OF_DAY, ANOTHER_HOUR)
    for gap in gaps[0 if browsing.spread else 2 if wish.time else 1 :]:
        for slot in ranked:
            if len(chosen) < OFFERS and all(abs(slot.start - other.start) >= gap for other in chosen):
                chosen.append(slot)
    # Two adjacent times are better than one.
    chosen += [slot for slot in ranked if len(chosen) == 1 and slot.start != chosen[0].start][:1]
    return tuple(sorted(chosen, key=lambda slot: slot.start))


def _distance(moment: datetime, wish: Wish, days: Sequence[date]) -> tuple[float, float]:
    days_off: float = min(abs((moment.date() - day).days) for day in days)
    if not wish.admits_hour(moment) and not wish.time:
        days_off += OTHER_HOUR_ON_THE_ONE_DAY if len(days) == 1 else OTHER_HOUR
    hours_off = abs(moment - datetime.combine(moment, wish.time)) / timedelta(hours=1) if wish.time else 0
    return days_off + hours_off, hours_off


def _day_is_open(day: date, browsing: Browsing) -> bool:
    first, last = browsing.after or datetime.min, browsing.before or datetime.max
    return day not in browsing.passed_days and first.date() <= day <= last.date()
