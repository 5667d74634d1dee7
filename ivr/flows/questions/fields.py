"""Questions that take a name, a spelling, a birth date or a phone number, by voice or by keys."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar

from ivr.dialogue import Attempt, Heard, Listening, Partly, Phrase, Question, Value
from speech.interpretation import Act, DateParts, Field, Interpretation, Name, PhoneReading
from speech.keypad import is_unfinished, keyed_date, keyed_phone
from speech.values.positions import at_place, picked

KEYED_NAME_BREAK = re.compile(r"[01*]+")
NAME_LISTENING = Listening(key_count=None)
NO_OTHER_HALF, NO_OTHER_HALF_KEY = Name(), "1"
DATE_KEYS, SHORT_DATE_KEYS = 8, 6
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class InLetters(Question[T]):
    """Keyed letters have no set length, so only the pound key ends them."""

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        return heard.pound is False and heard.keys != NO_OTHER_HALF_KEY


@dataclass(frozen=True, kw_only=True)
class FullName(InLetters[Name]):
    """Half a name is an answer too; the flow asks for the other half."""

    answer_type = Name
    listening: Listening = NAME_LISTENING

    def read(self, heard: Heard, attempt: Attempt) -> Name | None:
        if not heard.keys:
            return heard.meant.given.name
        first, *rest = KEYED_NAME_BREAK.split(heard.keys.strip("01*"))
        return Name(first, "".join(rest)) if len(first) > 1 else None

    def overhear(self, heard: Heard, current: Name | None) -> Name | Partly | None:
        return heard.meant.given.name or (Partly() if heard.meant.does(Act.CHANGE_NAME) else None)

    def leftover(self, heard: Heard, answer: Name | Partly) -> Interpretation:
        others = tuple(each for each in heard.meant.mentions if each.field not in (Field.FIRST, Field.LAST))
        return replace(heard.meant, mentions=others).giving(name=None)


@dataclass(frozen=True, kw_only=True)
class NamePart(InLetters[Name]):
    """A first or a last name. Callers often give the whole name again."""

    answer_type = Name
    shares_answer = False
    listening: Listening = NAME_LISTENING

    def read(self, heard: Heard, attempt: Attempt) -> Name | None:
        if heard.keys == NO_OTHER_HALF_KEY or heard.meant.given.has_one_name:
            return NO_OTHER_HALF
        if heard.keys:
            return Name(keyed) if (keyed := _keyed_letters(heard.keys)) else None
        return heard.meant.given.name


@dataclass(frozen=True, kw_only=True)
class Spelling(InLetters[str]):
    answer_type = str
    shares_answer = False
    listening: Listening = Listening(pause=3, key_count=None, dictated="letters")  # noqa: RUF009 (frozen)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return _keyed_letters(heard.keys) if heard.keys else heard.meant.given.spelling


class UnsureDate(Value):
    parts: DateParts | None = None
    readings: tuple[date, ...] = ()


@dataclass(frozen=True, kw_only=True)
class BirthDate(Question[date]):
    answer_type = date
    listening: Listening = Listening(key_count=DATE_KEYS)  # noqa: RUF009 (frozen)

    day_first: bool

    def prompt(self, attempt: Attempt) -> Phrase:
        unsure = attempt.so_far(UnsureDate) or UnsureDate()
        if unsure.readings:
            return self.phrase(attempt, "_which", one=unsure.readings[0], other=unsure.readings[1])
        if unsure.parts and not attempt.manner:
            missing = [
                Phrase.of(f"date.{part}")
                for part in ("month", "day", "year")
                if not getattr(unsure.parts, part)
            ]
            return self.phrase(attempt, "_rest", missing=missing)
        return self.phrase(
            attempt, order=Phrase.of("date.day_first" if self.day_first else "date.month_first")
        )

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        # Six digits are a date too, unless they end where a year might begin.
        is_mid_year = len(heard.keys) == SHORT_DATE_KEYS and heard.keys.endswith(("19", "20"))
        return len(heard.keys) < DATE_KEYS and (is_mid_year or self.read(heard, attempt) is None)

    def read(self, heard: Heard, attempt: Attempt) -> date | Partly | None:
        unsure, today = attempt.so_far(UnsureDate) or UnsureDate(), heard.at.date()
        if unsure.readings and (chosen := _pick(heard, unsure.readings)):
            return chosen
        if heard.keys:
            return keyed_date(heard.keys, heard.locale, today, unsure.parts)
        match heard.meant.given.born:
            case (date() as born,):
                return born
            case DateParts() as parts:
                return Partly(UnsureDate(parts=parts))
            case tuple(readings):
                return Partly(UnsureDate(readings=readings))
        return None

    def overhear(self, heard: Heard, current: date | None) -> date | Partly | None:
        if isinstance(born := heard.meant.given.born, tuple):
            return born[0]
        return Partly() if heard.meant.does(Act.CHANGE_BORN) else None

    def leftover(self, heard: Heard, answer: date | Partly) -> Interpretation:
        return heard.meant.giving(born=None)


@dataclass(frozen=True, kw_only=True)
class PhoneNumber(Question[str]):
    """A number in E.164."""

    answer_type = str
    shares_answer = False
    listening: Listening = Listening(pause=3, key_count=None, dictated="digits")  # noqa: RUF009 (frozen)

    caller: str | None = None
    """What "this one" means."""
    may_decline: bool = False
    """Whether "I have none" is an answer, and gives an empty number."""
    volunteered: bool = False
    """Whether a number mentioned at some other question is taken to be this one."""

    def prompt(self, attempt: Attempt) -> Phrase:
        if (digits := attempt.so_far(str)) and not attempt.manner:
            return Phrase.of("ask.phone_rest", digits=digits)
        return self.phrase(attempt)

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        reading = self._reading(heard, attempt)
        return bool(reading and not reading.number and is_unfinished(reading.digits, heard.locale.country))

    def read(self, heard: Heard, attempt: Attempt) -> str | Partly | None:
        reading = self._reading(heard, attempt)
        declines = heard.meant.does(Act.HAS_NONE) or (
            reading is None and heard.meant.does(Act.NO, Act.WITHDRAW)
        )
        if self.may_decline and declines and not (reading and reading.number):
            return ""
        if heard.meant.does(Act.THIS_PHONE) and not (reading and reading.number):
            return self.caller
        if reading is None:
            return None
        # The pound key says that a keyed number is finished, so a short one is a mistake.
        return reading.number or (None if heard.keys else Partly(reading.digits))

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        reading = heard.meant.given.phone
        return reading.number if reading and self.volunteered else None

    def _reading(self, heard: Heard, attempt: Attempt) -> PhoneReading | None:
        if heard.keys:
            return keyed_phone(heard.keys, heard.locale, attempt.so_far(str) or "")
        return heard.meant.given.phone


def _keyed_letters(keys: str) -> str | None:
    letters = KEYED_NAME_BREAK.sub("", keys)
    return letters if len(letters) > 1 else None


def _pick(heard: Heard, readings: tuple[date, ...]) -> date | None:
    """One of two dates, by position or by a part that only it has."""
    if heard.keys:
        return {"1": readings[0], "2": readings[1]}.get(heard.keys)
    meant, said = heard.meant, heard.meant.given.born
    chosen = picked(meant.picks, readings, readings) if meant.picks else []
    if meant.position or (len(chosen) == 1 and not (isinstance(said, DateParts) and said.month)):
        return at_place(meant.position, readings) if meant.position else chosen[0]
    if isinstance(said, DateParts):
        fits = [
            day
            for day in readings
            if all(part in (None, getattr(day, name)) for name, part in vars(said).items())
        ]
        return fits[0] if len(fits) == 1 else None
    return None
