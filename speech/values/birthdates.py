"""Birth dates: spoken as an answer, volunteered in passing, or keyed."""

import re
from collections.abc import Container, Iterator
from dataclasses import astuple
from datetime import date

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import phrases
from speech.values.date_layouts import DateParts, Group, best_readings, whole_date
from speech.values.numbers import dictated_words

__all__ = ["DateParts", "keyed_birth_date", "read_birth_date"]

_FULL_YEAR = re.compile(r"(?:19|20)\d\d")
_YEAR_AT_END = re.compile(r" (?:19|20) ?\d\d$")
_PUNCTUATED_DATE = re.compile(r"\b\d\d?([/.-])\d\d?\1\d\d\b")
# How many words before a date can say what it is the date of.
_CUE_REACH = 4


def read_birth_date(
    text: str, locale: Locale, today: date, so_far: DateParts | None = None
) -> tuple[date, ...] | DateParts | None:
    """One date, or two to choose between, or the parts that are known if some are missing."""
    known = so_far or DateParts()
    heard = _read(_prepared(text, locale), known, locale, today)
    if isinstance(heard, tuple):
        return heard
    # "March for 1950" holds a homophone, but "for March 3rd 1950" does not, so this comes second.
    months = vocabulary(locale.language, "birthdates")["months"]
    retried = _read(_prepared(text, locale, months), known, locale, today)
    return retried if isinstance(retried, tuple) else heard


def keyed_birth_date(digits: str, locale: Locale, today: date) -> date | None:
    """Eight digits, or six, in the country's order and no other."""
    if not re.fullmatch(r"[0-9]{6}|[0-9]{8}", digits):
        return None
    day, month = (digits[:2], digits[2:4]) if locale.keys_day_first else (digits[2:4], digits[:2])
    groups = [Group(day, is_ordinal=True), Group(month, is_month=True), Group(digits[4:])]
    readings = best_readings(groups, DateParts(), True, today)
    return next((whole_date(parts) for parts in readings if parts.day == int(day)), None)


def _prepared(text: str, locale: Locale, like_digits: Container[str] = ()) -> str:
    """Plain words and digits, with "3rd" and "2000 and 9" each in one piece."""
    numbers = vocabulary(locale.language, "numbers")
    suffix = "|".join(set(numbers["ordinal_suffixes"].values()))
    words = " ".join(dictated_words(with_slips_marked(text, locale.language), locale, like_digits))
    words = re.sub(rf"(?<=\d) ({suffix})\b", r"\1", words)
    for said, written in vocabulary(locale.language, "birthdates")["rewrites"].items():
        words = re.sub(said, written, words)
    words = re.sub(
        rf"\b(19|20)00{numbers['scale_link']}(\d\d?)(?:{suffix})?\b(?! \d)",
        lambda year: year[1] + year[2].zfill(2),
        words,
    )
    return phrases(locale.language, "birthdates", "asides").sub("_", words)


def _read(
    prepared: str, known: DateParts, locale: Locale, today: date
) -> tuple[date, ...] | DateParts | None:
    readings: list[DateParts] = []
    for attempt in _attempts(prepared, locale.language):
        earlier = readings[:2] or [known]
        readings = list(
            dict.fromkeys(new for old in earlier for new in _readings(attempt, old, locale, today))
        )
    dates = tuple(filter(None, map(whole_date, readings)))
    if 0 < len(dates) == len(readings) <= 2:
        return dates
    agreed = DateParts(*(_agreed(values) for values in zip(*map(astuple, readings), strict=True)))
    return None if agreed == DateParts() else agreed


def _agreed(values: tuple[int | None, ...]) -> int | None:
    return values[0] if len(set(values)) == 1 else None


def _attempts(prepared: str, language: str) -> list[str]:
    """The first try at the date and each correction of it, without what the caller rules out."""
    tries = phrases(language, "numbers", "corrections").split(prepared)
    tries = [_without_denial(attempt, language) for attempt in tries]
    return [attempt for attempt in tries if any(_runs(attempt, language))]


def _without_denial(attempt: str, language: str) -> str:
    before = phrases(language, "numbers", "denials").split(attempt)[0]
    return before if any(_runs(before, language)) else attempt


def _readings(attempt: str, known: DateParts, locale: Locale, today: date) -> list[DateParts]:
    """A date that stands whole among other numbers, or else all the numbers taken together."""
    runs = [groups for _, groups in _runs(attempt, locale.language)]
    if len(runs) > 1:
        alone = (parts for run in runs for parts in best_readings(run, DateParts(), locale.day_first, today))
        if whole := list(filter(whole_date, alone)):
            return whole
    return best_readings([group for run in runs for group in run], known, locale.day_first, today)


def _runs(prepared: str, language: str) -> Iterator[tuple[str, list[Group]]]:
    """Each unbroken row of numbers and months, with the words that lead up to it."""
    data = vocabulary(language, "birthdates")
    lead_in: list[str] = []
    groups: list[Group] = []
    for word in prepared.split():
        group = _group(word, data["months"])
        has_ended = len(groups) >= 3 and _FULL_YEAR.fullmatch(groups[-1].digits)
        if groups and (has_ended or not (group or word in data["links"])):
            yield " ".join(lead_in[-_CUE_REACH:]), groups
            lead_in, groups = [], []
        if group:
            groups.append(group)
        elif not groups:
            lead_in.append(word)
    if groups:
        yield " ".join(lead_in[-_CUE_REACH:]), groups


def _group(word: str, months: dict[str, int]) -> Group | None:
    if word in months:
        return Group(f"{months[word]:02}", is_month=True)
    number = re.match(r"[0-9]+", word)
    return Group(number[0], is_ordinal=number[0] != word) if number else None
