"""One of a list by its place in it: "the second", "the later one", "not the first two"."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeVar

from speech.labels import Role
from speech.locale import Locale, vocabulary
from speech.text.words import any_of, plain

T = TypeVar("T")


class Place(StrEnum):
    """In order of precedence: "the later of the two" is no number."""

    ALL = auto()
    FIRST_TWO = auto()
    LAST_TWO = auto()
    NEXT_TO_LAST = auto()
    LAST = auto()
    MIDDLE = auto()
    FIRST = auto()
    THIRD = auto()
    FOURTH = auto()
    OTHER = auto()
    SECOND = auto()


_SLICES = {
    Place.ALL: slice(None),
    Place.FIRST_TWO: slice(2),
    Place.LAST_TWO: slice(-2, None),
    Place.NEXT_TO_LAST: slice(-2, -1),
    Place.LAST: slice(-1, None),
    Place.MIDDLE: slice(1, -1),
    Place.FIRST: slice(1),
    Place.SECOND: slice(1, 2),
    Place.THIRD: slice(2, 3),
    Place.FOURTH: slice(3, 4),
    Place.OTHER: slice(None),
}
_COUNTED = (Place.SECOND, Place.THIRD, Place.FOURTH, Place.MIDDLE, Place.NEXT_TO_LAST)


@dataclass(frozen=True)
class Pick:
    words: str
    place: Place
    role: Role = Role.WANTED


def read_place(words: str, locale: Locale) -> Place | None:
    said, places = plain(words), vocabulary(locale.language, "positions")
    return next((place for place in Place if any_of([places[place]]).search(said)), None)


def read_bare_place(text: str, locale: Locale) -> Place | None:
    """Where the whole utterance is no more than "two" or "the last one"."""
    is_bare = any_of([vocabulary(locale.language, "positions")["bare"]]).fullmatch(plain(text))
    return read_place(text, locale) if is_bare else None


def is_ordinal(text: str, locale: Locale) -> bool:
    return any_of([vocabulary(locale.language, "positions")["ordinal"]]).search(plain(text)) is not None


def at_place(place: Place | None, listed: Sequence[T]) -> T | None:
    there = listed[_SLICES[place]] if place else ()
    return there[0] if len(there) == 1 else None


def picked(picks: Sequence[Pick], listed: Sequence[T], fitting: Sequence[T]) -> list[T]:
    """What the picks leave of those that fit the caller's other words.

    "The later one" is among those that fit, and "the second" is the second that was `listed`, if that fits.
    """
    refused = [each for pick in picks if pick.role is Role.REFUSED for each in _at(pick, listed)]
    left = [each for each in fitting if each not in refused]
    wanted = [pick for pick in picks if pick.role is Role.WANTED]
    if not wanted and any((pick.place, pick.role) == (Place.OTHER, Role.REFUSED) for pick in picks):
        return []
    chosen = [each for pick in wanted for each in _counted(pick, listed, left) or left[_SLICES[pick.place]]]
    return [each for each in left if each in chosen] if wanted else left


def _at(pick: Pick, listed: Sequence[T]) -> Sequence[T]:
    return () if pick.place is Place.OTHER else listed[_SLICES[pick.place]]


def _counted(pick: Pick, listed: Sequence[T], left: Sequence[T]) -> list[T]:
    return [each for each in _at(pick, listed) if each in left] if pick.place in _COUNTED else []
