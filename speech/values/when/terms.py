"""What the rules make of the words: terms that name a time, and marks that relate them."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, StrEnum, auto

from speech.locale import Locale
from speech.values.when.wish import Stretch, Wish


class Impossible(Exception):
    """The words name a time that cannot be, such as the 30th of February."""


class Facet(Enum):
    """Terms of different facets narrow each other: next week, Thursday, after 3."""

    PERIOD = auto()
    DAY = auto()
    HOURS = auto()


class Mark(StrEnum):
    """Words that name no time. Each is a rule in `when.toml`. GAP is whatever cannot be placed."""

    SOONEST = auto()
    ANY_DAY = auto()
    ANY_HOUR = auto()
    EARLY = auto()
    MIDDLE = auto()
    LATE = auto()
    FIRST_HALF = auto()
    SECOND_HALF = auto()
    BEFORE = auto()
    UNTIL = auto()
    AFTER = auto()
    FROM = auto()
    BETWEEN = auto()
    TO = auto()
    OR_EARLIER = auto()
    OR_LATER = auto()
    BEFORE_THAT = auto()
    AFTER_THAT = auto()
    SAME_TIME = auto()
    NEXT_ONE = auto()
    OR = auto()
    AND = auto()
    GAP = auto()


@dataclass(frozen=True)
class Clock:
    minute: int
    exact: bool = True
    guessed: bool = False  # said with no a.m. or p.m.


@dataclass(frozen=True)
class Term:
    facet: Facet
    stretch: Stretch
    coming: Stretch | None = None  # the dates that a bare weekday means when no period places it
    clock: Clock | None = None
    rough: bool = False  # a part of the day, which gives way to hours said in numbers

    @property
    def alone(self) -> Stretch:
        return self.stretch & self.coming if self.coming else self.stretch


Item = Term | Mark


@dataclass(frozen=True)
class Context:
    locale: Locale
    now: datetime
    earlier: Wish | None
    around: date | None
    last_named: date | None  # what "that day" and "the week after" count from

    @property
    def today(self) -> date:
        return self.now.date()
