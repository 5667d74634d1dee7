"""A wish is the stretches of time that a caller wants, less those that they cannot do."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

DAY = dt.timedelta(days=1)
HORIZON = 28 * DAY
MIDNIGHT = 24 * 60
NEAR_MINUTES = 60


@dataclass(frozen=True)
class Stretch:
    """The same hours on some days. Each field is a limit, so the default is all of time."""

    first: dt.date = dt.date.min
    last: dt.date = dt.date.max
    weekdays: frozenset[int] = frozenset(range(7))
    opens: int = 0  # minutes into the day
    closes: int = MIDNIGHT

    def __and__(self, other: "Stretch") -> "Stretch":
        return Stretch(
            max(self.first, other.first),
            min(self.last, other.last),
            self.weekdays & other.weekdays,
            max(self.opens, other.opens),
            min(self.closes, other.closes),
        )

    @property
    def is_empty(self) -> bool:
        return self.opens >= self.closes or next(self.days(), None) is None

    @property
    def all_day(self) -> "Stretch":
        return replace(self, opens=0, closes=MIDNIGHT)

    @property
    def every_day(self) -> "Stretch":
        return Stretch(opens=self.opens, closes=self.closes)

    def outside(self) -> list["Stretch"]:
        """All that is before or after its days, and before or after its hours."""
        sides = [Stretch(closes=self.opens), Stretch(opens=self.closes)]
        if self.first != dt.date.min:
            sides.append(Stretch(last=self.first - DAY))
        if self.last != dt.date.max:
            sides.append(Stretch(first=self.last + DAY))
        return [side for side in sides if not side.is_empty]

    def days(self) -> Iterator[dt.date]:
        if self.weekdays:
            ordinals = range(self.first.toordinal(), self.last.toordinal() + 1)
            yield from filter(self.has_day, map(dt.date.fromordinal, ordinals))

    def has_day(self, day: dt.date) -> bool:
        return self.first <= day <= self.last and day.weekday() in self.weekdays

    def has_hour(self, moment: dt.datetime) -> bool:
        return self.opens <= minute_of(moment) < self.closes


@dataclass(frozen=True)
class Wish:
    """When a caller would like to come, by the practice's wall clock."""

    wanted: tuple[Stretch, ...]
    refused: tuple[Stretch, ...] = ()
    time: dt.time | None = None
    exact: bool = True
    names_days: bool = False

    @classmethod
    def any_time(cls, now: dt.datetime) -> Self:
        return cls((Stretch(now.date(), now.date() + HORIZON - DAY),))

    @property
    def windows(self) -> list[tuple[dt.datetime, dt.datetime]]:
        """Sorted half-open intervals, none longer than a day; whole days when `time` is set."""
        return [
            (_moment(day, opens), _moment(day, closes))
            for day in sorted({day for stretch in self.wanted for day in stretch.days()})
            for opens, closes in self._hours_on(day)
        ]

    @property
    def days(self) -> list[dt.date]:
        return sorted({start.date() for start, _ in self.windows})

    def admits(self, moment: dt.datetime) -> bool:
        """Whether the moment is inside a window."""
        return any(opens <= minute_of(moment) < closes for opens, closes in self._hours_on(moment.date()))

    def admits_hour(self, moment: dt.datetime) -> bool:
        """Whether the time of day fits, whatever the day. Within an hour of `time` fits."""
        if any(stretch == stretch.every_day and stretch.has_hour(moment) for stretch in self.refused):
            return False
        if self.time is not None:
            return abs(minute_of(moment) - minute_of(self.time)) <= NEAR_MINUTES
        return any(stretch.has_hour(moment) for stretch in self.wanted)

    def suits(self, moment: dt.datetime) -> bool:
        """Whether the moment fits, even beyond the weeks that a wish with no days is searched for."""
        if self.names_days and not self.admits(moment):
            return False
        return self.admits_hour(moment) and not self.rules_out(moment)

    def rules_out(self, moment: dt.datetime) -> bool:
        """Whether the caller said that they cannot come then, which a wider search must respect."""
        return any(stretch.has_day(moment.date()) and stretch.has_hour(moment) for stretch in self.refused)

    def _hours_on(self, day: dt.date) -> list[tuple[int, int]]:
        hours: list[tuple[int, int]] = []
        for opens, closes in sorted((s.opens, s.closes) for s in self.wanted if s.has_day(day)):
            if hours and opens <= hours[-1][1]:
                hours[-1] = (hours[-1][0], max(hours[-1][1], closes))
            else:
                hours.append((opens, closes))
        if self.time is not None:
            return [] if self.rules_out(dt.datetime.combine(day, self.time)) else hours
        for gap in (stretch for stretch in self.refused if stretch.has_day(day)):
            hours = [
                (start, end)
                for opens, closes in hours
                for start, end in ((opens, min(closes, gap.opens)), (max(opens, gap.closes), closes))
                if start < end
            ]
        return hours


def minute_of(moment: dt.datetime | dt.time) -> int:
    return moment.hour * 60 + moment.minute


def _moment(day: dt.date, minute: int) -> dt.datetime:
    return dt.datetime.combine(day, dt.time.min) + dt.timedelta(minutes=minute)


def age_on(today: dt.date, born: dt.date) -> int:
    return today.year - born.year - ((today.month, today.day) < (born.month, born.day))
