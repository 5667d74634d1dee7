"""Questions that take a name, a spelling, a birth date or a phone number, by voice or by keys."""

import re
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from ivr.dialogue import Attempt, Heard, Listening, Partly, Phrase, Question, Value
from speech.interpretation import Field
from speech.matching.choices import Detail, read_position, wants_other
from speech.matching.cues import declines, means_this_phone
from speech.text.words import plain
from speech.values.birthdates import DateParts, keyed_birth_date, read_birth_date, spot_birth_date
from speech.values.names import Name, has_one_name, spot_name
from speech.values.phones import PhoneReading, is_unfinished, read_phone, split_extension, spot_phone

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
            return heard.meant.name
        first, *rest = KEYED_NAME_BREAK.split(heard.keys.strip("01*"))
        return Name(first, "".join(rest)) if len(first) > 1 else None

    def overhear(self, heard: Heard, current: Name | None) -> Name | Partly | None:
        if name := spot_name(heard.text, heard.locale):
            return name
        return Partly() if wants_other(heard.text, Detail.NAME, heard.locale) else None

    def leftover(self, heard: Heard, answer: Name | Partly) -> str:
        """Without the name, so that a patient called Smith has not asked for Dr. Smith."""
        taken = plain(f"{answer.first} {answer.last}").split() if isinstance(answer, Name) else []
        words = []
        for word in heard.text.split():
            if (parts := plain(word).split()) and parts[0] in taken:
                taken.remove(parts[0])
            else:
                words.append(word)
        return " ".join(words)


@dataclass(frozen=True, kw_only=True)
class NamePart(InLetters[Name]):
    """A first or a last name. Callers often give the whole name again."""

    answer_type = Name
    shares_answer = False
    listening: Listening = NAME_LISTENING

    def read(self, heard: Heard, attempt: Attempt) -> Name | None:
        if heard.keys == NO_OTHER_HALF_KEY or has_one_name(heard.text, heard.locale):
            return NO_OTHER_HALF
        if heard.keys:
            return Name(keyed) if (keyed := _keyed_letters(heard.keys)) else None
        return heard.meant.name


@dataclass(frozen=True, kw_only=True)
class Spelling(InLetters[str]):
    answer_type = str
    shares_answer = False
    listening: Listening = Listening(pause=3, key_count=None, dictated="letters")  # noqa: RUF009 (frozen)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return _keyed_letters(heard.keys) if heard.keys else heard.meant.spelling


class UnsureDate(Value):
    parts: DateParts | None = None
    readings: tuple[date, ...] = ()


@dataclass(frozen=True, kw_only=True)
class BirthDate(Question[date]):
    answer_type = date
    shares_answer = False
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
        if heard.keys and not _is_missing_year(heard.keys, unsure.parts):
            return keyed_birth_date(heard.keys, heard.locale, today)
        match _birth_date(heard, unsure.parts):
            case (date() as born,):
                return born
            case DateParts() as parts:
                return Partly(UnsureDate(parts=parts))
            case tuple(readings):
                return Partly(UnsureDate(readings=readings))
        return None

    def overhear(self, heard: Heard, current: date | None) -> date | Partly | None:
        if born := spot_birth_date(heard.text, heard.locale, heard.at.date()):
            return born
        return Partly() if wants_other(heard.text, Detail.BIRTH_DATE, heard.locale) else None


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
        if self.may_decline and not (reading and reading.number) and declines(heard.text, heard.locale):
            return ""
        if reading is None:
            return self.caller if means_this_phone(heard.text, heard.locale) else None
        if not reading.number and spot_birth_date(heard.text, heard.locale, heard.at.date()):
            return None
        # The pound key says that a keyed number is finished, so a short one is a mistake.
        return reading.number or (None if heard.keys else Partly(reading.digits))

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return spot_phone(heard.text, heard.locale) if self.volunteered else None

    def _reading(self, heard: Heard, attempt: Attempt) -> PhoneReading | None:
        number, _ = split_extension(heard.keys or heard.text, heard.locale)
        return read_phone(number, heard.locale, attempt.so_far(str) or "")


def _birth_date(heard: Heard, so_far: DateParts | None) -> tuple[date, ...] | DateParts | None:
    """From the marked words, which may give the year first, or failing that from all of them."""
    pieces = heard.meant.pieces(Field.BORN)
    tries = (" ".join(pieces), heard.keys or heard.text, " ".join([*pieces[1:], *pieces[:1]]))
    readings = [read_birth_date(words, heard.locale, heard.at.date(), so_far) for words in tries]
    return next((reading for reading in readings if isinstance(reading, tuple)), readings[1])


def _keyed_letters(keys: str) -> str | None:
    letters = KEYED_NAME_BREAK.sub("", keys)
    return letters if len(letters) > 1 else None


def _is_missing_year(keys: str, parts: DateParts | None) -> bool:
    return bool(parts and parts.month and parts.day and re.fullmatch(r"(19|20)\d\d", keys))


def _pick(heard: Heard, readings: tuple[date, ...]) -> date | None:
    """One of two dates, by position or by a part that only it has."""
    if heard.keys:
        return {"1": readings[0], "2": readings[1]}.get(heard.keys)
    said = read_birth_date(heard.text, heard.locale, heard.at.date())
    position = read_position(heard.text, len(readings), heard.locale)
    if position is not None and not (isinstance(said, DateParts) and said.month):
        return readings[position]
    if isinstance(said, DateParts):
        fits = [
            day
            for day in readings
            if all(part in (None, getattr(day, name)) for name, part in vars(said).items())
        ]
        return fits[0] if len(fits) == 1 else None
    return None
