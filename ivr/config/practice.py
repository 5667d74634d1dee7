"""What a practice manager decides, as read from practice.toml."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, DirectoryPath, Field, model_validator

from ivr.config.written import (
    FILE_LOCALE,
    AgeRange,
    Country,
    Days,
    Dialable,
    Duration,
    Hours,
    Many,
    Phone,
    TimeRange,
    Words,
    Zone,
)
from speech.locale import Locale, languages
from speech.values.phones import without_extension
from speech.values.places import read_language
from speech.values.when import age_on

SPEECH_MODELS = r"default|phone_call|numbers_and_commands|experimental_\w+|(googlev2|deepgram)_\S+"
EMERGENCY_NUMBERS = {
    "US": "911",
    "CA": "911",
    "MX": "911",
    "PR": "911",
    "GB": "999",
    "AU": "000",
    "NZ": "111",
}
TEXT_COUNTRIES = tuple("US CA MX PR GB IE AU NZ AT BE CH DE DK ES FI FR GR IT NL NO PT SE".split())  # noqa: SIM905
CRISIS_LINES = {"US": "988", "CA": "988", "PR": "988"}


def emergency_number_in(country: str) -> str:
    return EMERGENCY_NUMBERS.get(country, "112")


def setting_name(typed: str) -> str:
    return re.sub(r"[ -]", "_", typed.lower())


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        keys = {setting_name(key): value for key, value in keys.items()}
        if problems := [cls._no_such(key) for key in keys if key not in cls.model_fields]:
            raise ValueError("\n  ".join(problems))
        return keys

    @classmethod
    def _no_such(cls, key: str) -> str:
        if key in Practice.model_fields:
            return f"{key}: is below a [heading], so it belongs there. Move it above any [heading]."
        close = get_close_matches(key, cls.model_fields, n=1)
        return f"{key}: is not a setting; " + (
            f"did you mean {close[0]}?" if close else "see docs/settings.md"
        )


class VisitTypes(Section):
    """RSI's names for the visit types to book under, where they do not say "new" or "established"."""

    new: Many[Words] = ()
    existing: Many[Words] = ()


class Location(Section):
    """What to tell callers, where RSI has nothing or has it wrong."""

    address: str | None = None
    hours: Hours = ()
    fax: str | None = None


class Limits(Section):
    minutes_a_call: int = Field(default=45, ge=1)
    calls_a_day: int = Field(default=100, ge=1)
    texts_a_day: int = Field(default=30, ge=1)
    text_countries: Many[Country] = TEXT_COUNTRIES


def _voice(name: str) -> str:
    if not (found := re.fullmatch(r"(polly|google)\.(\S+)", name, re.IGNORECASE)):
        raise ValueError('use one of Twilio\'s Polly or Google voices, such as "Polly.Joanna-Neural"')
    maker = found[1].title()
    return f"{maker}.{found[2].title() if maker == 'Polly' else found[2]}"


def _speech_model(name: str) -> str:
    if not re.fullmatch(SPEECH_MODELS, name := name.lower()):
        raise ValueError('use one of Twilio\'s speech models, such as "phone_call" or "deepgram_nova-3"')
    return name


def _language(written: str) -> str:
    code = read_language(written, FILE_LOCALE) or written.lower()
    if code not in languages():
        raise ValueError(f"use one of the line's languages: {', '.join(languages())}")
    return code


Language = Annotated[str, AfterValidator(_language)]
Translated = str | dict[Language, str]
"""Words in the default language, or a table of them by language."""


class Practice(Section):
    name: str = Field(min_length=1)
    timezone: Zone
    country: Country
    transfer_number: Dialable
    emergency_number: str = Field(default_factory=lambda keys: emergency_number_in(keys.get("country", "")))
    crisis_line: str = Field(default_factory=lambda keys: CRISIS_LINES.get(keys.get("country", ""), ""))

    hours: Hours = ()
    holidays: Days = ()
    on_call_number: Dialable | None = None
    routes: dict[Words, Dialable] = {}
    direct_callers: Many[Phone] = ()
    alert_numbers: Many[Phone] = ()
    own_numbers: Many[Dialable] = ()

    sound_alike_names: bool = True
    staff_only_ages: Many[AgeRange] = ()
    staff_only_numbers: Many[Phone] = ()
    visit_types: VisitTypes = VisitTypes()
    desk_only_reasons: Many[Words] = ()
    minimum_notice: Duration = timedelta()

    languages: Many[Language] = Field(default=("en", "es"), min_length=1)
    reminders: Many[Duration] = (timedelta(days=1),)
    quiet_hours: TimeRange = (time(21), time(8))

    greeting: str | None = None
    voice: Annotated[str, AfterValidator(_voice)] | None = None
    speech_model: Annotated[str, AfterValidator(_speech_model)] = "phone_call"
    aliases: dict[Words, Many[str]] = {}
    pronunciations: dict[str, Translated] = {}
    wording: dict[Language, dict[str, Any]] = {}
    examples: DirectoryPath | None = None
    locations: dict[str, Location] = {}
    answers: dict[Words, Translated] = {}

    limits: Limits = Limits()
    keep_days: int = Field(default=30, ge=1)
    idle_logout_minutes: int = Field(default=30, ge=1)

    @property
    def locale(self) -> Locale:
        return self.locales[0]

    @property
    def locales(self) -> list[Locale]:
        return [Locale(language, self.country) for language in self.languages]

    def translate(self, words: Translated, locale: Locale) -> str | None:
        return ({self.languages[0]: words} if isinstance(words, str) else words).get(locale.language)

    @property
    def staff_numbers(self) -> set[str]:
        on_call = [self.on_call_number] if self.on_call_number else []
        numbers = (self.transfer_number, *on_call, *self.routes.values(), *self.own_numbers)
        return set(map(without_extension, numbers))

    def wall_clock(self, moment: datetime) -> datetime:
        return moment.astimezone(self.timezone).replace(tzinfo=None)

    def is_staff_only(self, born: date, phones: Iterable[str], today: date) -> bool:
        age = age_on(today, born)
        in_range = any(youngest <= age <= oldest for youngest, oldest in self.staff_only_ages)
        return in_range or any(phone in self.staff_only_numbers for phone in phones)
