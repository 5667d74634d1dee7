"""What a practice says of its reasons, providers and locations, in tables named as RSI names them."""

from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator

from ivr.config.section import Section, Translated
from ivr.config.written import AgeRange, Dialable, Duration, Hours, Many, Phone, Words
from speech.text.words import plain

T = TypeVar("T")

GENDERS = {
    "female": ("female", "f", "woman"),
    "male": ("male", "m", "man"),
    "other": ("other", "nonbinary", "non binary"),
}


class Booked(StrEnum):
    LINE = auto()
    DESK = auto()
    HIDDEN = auto()


def _booked(written: object) -> Booked:
    if (word := plain(str(written))) not in list(Booked):
        raise ValueError('write "line", "desk" or "hidden"')
    return Booked(word)


def _gender(written: object) -> str:
    for gender, words in GENDERS.items():
        if plain(str(written)) in words:
            return gender
    raise ValueError('write "female", "male" or "other"')


class Named(Section):
    say: Translated = ""
    also: Many[Translated] = ()

    @property
    def other_names(self) -> Iterator[str]:
        return _in_every_language((self.say, *self.also))

    @property
    def nicknames(self) -> Iterator[str]:
        return _in_every_language(self.also)


def _in_every_language(texts: Iterable[Translated]) -> Iterator[str]:
    for words in texts:
        yield from filter(None, [words] if isinstance(words, str) else words.values())


class ReasonRules(Named):
    book: Annotated[Booked, BeforeValidator(_booked)] = Booked.LINE
    providers: Many[Words] | None = None
    """Groups or names. None is everyone."""
    prefer: Many[Words] = ()
    ages: AgeRange | None = None
    follow_up: bool = False
    prepare: Translated = ""
    bring: Translated = ""
    length: Duration | None = None
    price: Translated = ""


class ProviderRules(Named):
    groups: Many[Words] = ()
    ages: AgeRange | None = None
    new_patients: bool = True
    gender: Annotated[Literal["female", "male", "other"], BeforeValidator(_gender)] | None = None


class Location(Named):
    address: str | None = None
    hours: Hours = ()
    fax: str | None = None
    """These three are for callers, where RSI has nothing or has it wrong."""
    number: Phone | None = None
    transfer_number: Dialable | None = None
    desk_hours: Hours = ()


class LateCancellation(Section):
    within: Duration
    say: Translated


def _each_once(tables: dict[str, T]) -> dict[str, T]:
    names = list(map(plain, tables))
    if twice := [name for name in tables if names.count(plain(name)) > 1]:
        raise ValueError(f"{' and '.join(twice)} are the same name. Keep one table for it.")
    return tables


Tables = Annotated[dict[str, T], AfterValidator(_each_once)]
