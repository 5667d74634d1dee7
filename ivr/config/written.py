"""Values as people type them into a settings file. Each error says how to write it instead."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo, available_timezones

import phonenumbers
from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from ivr.config.written_days import read_days
from speech.locale import Locale
from speech.text.words import plain
from speech.values.opening_hours import Opening, read_opening
from speech.values.phones import to_e164, with_extension, written_extension
from speech.values.places import read_country

T = TypeVar("T")

FILE_LOCALE = Locale("en", "US")
OLDEST = 130
UNITS = {
    "mo": timedelta(days=365 / 12),
    "m": timedelta(minutes=1),
    "s": timedelta(seconds=1),
    "h": timedelta(hours=1),
    "d": timedelta(days=1),
    "w": timedelta(weeks=1),
    "y": timedelta(days=365.25),
}


def _listed(written: object) -> object:
    return written if isinstance(written, list | tuple) else [written]


def _country(written: str) -> str:
    code = written.strip().upper()
    if found := code if code in phonenumbers.SUPPORTED_REGIONS else read_country(written, FILE_LOCALE):
        return found
    raise ValueError('use a two-letter country code, such as "US" or "GB"')


@cache
def _zone_names() -> set[str]:
    return available_timezones()


def _zone(written: object) -> ZoneInfo:
    name = str(written).strip().casefold().replace(" ", "_")
    # A bare "EST" is a zone too, but one with no daylight saving.
    for zone in _zone_names():
        if zone.casefold() == name and ("/" in zone or zone == "UTC"):
            return ZoneInfo(zone)
    raise ValueError('use a time zone name, such as "America/Chicago"')


def _dialable(written: str, info: ValidationInfo) -> str:
    if number := to_e164(written, _country_of(info)):
        return with_extension(number, written_extension(written))
    raise ValueError(
        f'"{written}": write the whole phone number with its area code, such as "(512) 555-0199"'
    )


def _phone(written: str, info: ValidationInfo) -> str:
    if written_extension(written):
        raise ValueError(
            f'"{written}": texts and caller IDs have no extension, so write the number without it'
        )
    return _dialable(written, info)


def _hours(written: object) -> list[Opening]:
    if isinstance(written, dict):
        written = [
            f"{days} {', '.join(times) if isinstance(times, list) else times}"
            for days, times in written.items()
        ]
    entries = written if isinstance(written, list) else [written]
    return [opening for entry in entries for opening in read_opening(entry, FILE_LOCALE)]


def _days(written: object, info: ValidationInfo) -> list[object]:
    day_first = Locale("en", _country_of(info)).keys_day_first
    entries = written if isinstance(written, list | tuple) else [written]
    return [
        day
        for entry in entries
        for day in (read_days(entry, day_first) if isinstance(entry, str) else [entry])
    ]


def _moment(written: object) -> datetime:
    with suppress(ValueError):
        moment = datetime.fromisoformat(str(written).strip())
        if moment.tzinfo is None and moment.year < date.max.year:
            has_time = ":" in str(written)
            return moment if has_time else moment + timedelta(days=1)
    raise ValueError('write the day and the time at the practice, such as "2027-01-15 12:00"')


def _duration(written: object) -> timedelta:
    units = r"mo(?:nths?|s)?|m(?:in\w*)?|[shdwy]\w*"
    if found := re.fullmatch(rf"(\d+(?:\.\d+)?) ?({units})", str(written).strip().lower()):
        unit = next(unit for start, unit in UNITS.items() if found[2].startswith(start))
        if float(found[1]) > OLDEST * UNITS["y"] / unit:
            raise ValueError(f"keep it under {OLDEST} years")
        return float(found[1]) * unit
    raise ValueError('write a number and a unit, such as "2 hours" or "1 day"')


def _interval(written: object) -> timedelta | None:
    if str(written).strip().lower() in ("off", "false", "never", "no"):
        return None
    if (interval := _duration(written)) < UNITS["s"]:
        raise ValueError('write one second or more, or "off"')
    return interval


def _time_range(written: object) -> tuple[time, time]:
    ends = [
        re.fullmatch(r"(\d\d?)(?::(\d\d))? ?(?:([ap])\.?m\.?)?", end)
        for end in re.split(r" ?(?:-|to) ?", str(written).lower())
    ]
    if len(ends) != 2 or not all(end and (end[2] or end[3]) for end in ends):
        raise ValueError('write a start and an end, such as "9pm-8am" or "21:00-08:00"')
    first, last = (
        time(int(e[1]) % 12 + 12 * (e[3] == "p") if e[3] else int(e[1]), int(e[2] or 0)) for e in ends if e
    )
    return first, last


def _ages(written: Any) -> tuple[int, int]:
    text = re.sub(r"\b(?:ages?|aged|from|years?|yrs?|old)\b", "", str(written).lower()).strip()
    if found := re.fullmatch(r"(\d{1,3}) *(?:\+|(?:and|or|&) (?:up|over|older|above))", text):
        return int(found[1]), OLDEST
    if found := re.fullmatch(r"(?:under|below|<) *([1-9]\d?)", text):
        return 0, int(found[1]) - 1
    if found := re.fullmatch(r"(\d{1,3}) *(?:and|or|&) (?:under|younger|below)", text):
        return 0, int(found[1])
    # Any two numbers are a range, unless a word or sign makes one of them a limit.
    ages = [int(age) for age in re.findall(r"\d+", text)]
    if len(ages) != 2 or ages[0] > ages[1] or re.search(r"month|week|under|over|[<>+]", text):
        raise ValueError('write the youngest and the oldest age in years, such as "13-17" or "18+"')
    return ages[0], ages[1]


def _country_of(info: ValidationInfo) -> str:
    return str(info.data.get("country", "US"))


Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
"""A list, or one value without the brackets."""
Country = Annotated[str, AfterValidator(_country)]
Zone = Annotated[ZoneInfo, BeforeValidator(_zone)]
Phone = Annotated[str, AfterValidator(_phone)]
Dialable = Annotated[str, AfterValidator(_dialable)]
"""A number that may have an extension."""
Hours = Annotated[tuple[Opening, ...], BeforeValidator(_hours)]
Days = Annotated[tuple[date, ...], BeforeValidator(_days)]
Moment = Annotated[datetime, BeforeValidator(_moment)]
"""On the wall clock. A day alone is the end of that day."""
Duration = Annotated[timedelta, BeforeValidator(_duration)]
Interval = Annotated[timedelta | None, BeforeValidator(_interval)]
"""None is off."""
TimeRange = Annotated[tuple[time, time], BeforeValidator(_time_range)]
AgeRange = Annotated[tuple[int, int], BeforeValidator(_ages)]
Words = Annotated[str, AfterValidator(plain)]
"""A name that is compared without regard to case or punctuation."""
