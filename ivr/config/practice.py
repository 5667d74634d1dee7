"""What a practice manager decides, as read from practice.toml."""

import re
from collections.abc import Iterable
from copy import deepcopy
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, DirectoryPath, Field, ModelWrapValidatorHandler, model_validator

from ivr.config.catalogue import LateCancellation, Location, ProviderRules, ReasonRules, Tables
from ivr.config.desk_hours import next_open
from ivr.config.section import Language, Section, Translated
from ivr.config.written import (
    AgeRange,
    Country,
    Days,
    Dialable,
    Duration,
    Hours,
    Interval,
    Many,
    Moment,
    Phone,
    TimeRange,
    Words,
    Zone,
)
from speech.locale import Locale
from speech.text.words import plain
from speech.values.phones import without_extension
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
ANY_REASON, ANY_PROVIDER, ANY_LOCATION = ReasonRules(), ProviderRules(), Location()


def emergency_number_in(country: str) -> str:
    return EMERGENCY_NUMBERS.get(country, "112")


class VisitTypes(Section):
    """RSI's names for the visit types to book under, where they do not say "new" or "established"."""

    new: Many[Words] = ()
    existing: Many[Words] = ()


class Limits(Section):
    calls_at_once: int = Field(default=350, ge=1)
    minutes_a_call: int = Field(default=45, ge=1)
    calls_a_day: int = Field(default=100, ge=1)
    texts_a_day: int = Field(default=30, ge=1)
    texts_an_hour: int = Field(default=60, ge=1)
    waitlist_requests: int = Field(default=240, ge=3)
    text_countries: Many[Country] = TEXT_COUNTRIES


class Notice(Section):
    """Said to every caller after the greeting."""

    say: Translated
    until: Moment
    closed: bool = False
    """Until then the desk is not rung, and nothing is booked."""


def _voice(name: str) -> str:
    if not (found := re.fullmatch(r"(polly|google)\.(\S+)", name, re.IGNORECASE)):
        raise ValueError('use one of Twilio\'s Polly or Google voices, such as "Polly.Joanna-Neural"')
    maker = found[1].title()
    return f"{maker}.{found[2].title() if maker == 'Polly' else found[2]}"


def _speech_model(name: str) -> str:
    if not re.fullmatch(SPEECH_MODELS, name := name.lower()):
        raise ValueError('use one of Twilio\'s speech models, such as "phone_call" or "deepgram_nova-3"')
    return name


class Practice(Section):
    name: str = Field(min_length=1)
    timezone: Zone
    country: Country
    transfer_number: Dialable
    emergency_number: str = Field(default_factory=lambda keys: emergency_number_in(keys.get("country", "")))
    crisis_line: str = Field(default_factory=lambda keys: CRISIS_LINES.get(keys.get("country", ""), ""))

    hours: Hours = ()
    holidays: Days = ()
    notice: Notice | None = None
    on_call_number: Dialable | None = None
    routes: dict[Words, Dialable] = {}
    direct_callers: Many[Phone] = ()
    alert_numbers: Many[Phone] = ()
    alert_again: Many[Duration] = (timedelta(minutes=5), timedelta(minutes=15), timedelta(hours=1))
    own_numbers: Many[Dialable] = ()

    sound_alike_names: bool = True
    staff_only_ages: Many[AgeRange] = ()
    staff_only_numbers: Many[Phone] = ()
    visit_types: VisitTypes = VisitTypes()
    desk_only_reasons: Many[Words] = ()
    minimum_notice: Duration = timedelta(minutes=45)
    new_patient_after: Duration | None = None
    closed: Days = ()
    late_cancellation: LateCancellation | None = None
    reasons: Tables[ReasonRules] = {}
    providers: Tables[ProviderRules] = {}
    text_preparation: bool = False
    bring: Translated = ""
    insurers: dict[str, Translated] = {}

    languages: Many[Language] = Field(default=("en", "es"), min_length=1)
    reminders: Many[Duration] = (timedelta(days=1),)
    reminder_calls: bool = False
    quiet_hours: TimeRange = (time(21), time(8))
    text_conversations: bool = True
    waitlist_check: Interval = timedelta(minutes=5)
    waitlist_hold: Duration = timedelta(minutes=30)

    greeting: str | None = None
    voice: Annotated[str, AfterValidator(_voice)] | None = None
    streaming: bool = False
    speech_model: Annotated[str, AfterValidator(_speech_model)] = "phone_call"
    aliases: dict[Words, Many[str]] = {}
    pronunciations: dict[str, Translated] = {}
    wording: dict[Language, dict[str, Any]] = {}
    examples: DirectoryPath | None = None
    locations: Tables[Location] = {}
    answers: dict[Words, Translated] = {}

    limits: Limits = Limits()
    keep_days: int = Field(default=30, ge=1)
    idle_logout_minutes: int = Field(default=30, ge=1)

    _as_written: dict[str, Any]

    @model_validator(mode="wrap")
    @classmethod
    def _keep_as_written(cls, keys: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        practice = validate(keys)
        if isinstance(keys, dict):
            practice._as_written = deepcopy(keys)
        return practice

    @property
    def as_written(self) -> dict[str, Any]:
        """The keys that it was read from, which the console shows, changes and exports."""
        return self._as_written

    @property
    def locale(self) -> Locale:
        return self.locales[0]

    @property
    def locales(self) -> list[Locale]:
        return [Locale(language, self.country) for language in self.languages]

    def translate(self, words: Translated, locale: Locale) -> str | None:
        return ({self.languages[0]: words} if isinstance(words, str) else words).get(locale.language)

    def must_say(self, words: Translated, locale: Locale) -> str:
        """In the default language, if the practice has not given the caller's: it may be a fee or a fast."""
        return self.translate(words, locale) or self.translate(words, self.locale) or ""

    def late_fee(self, start: datetime, now: datetime, locale: Locale) -> str:
        """What to say before cancelling a visit that starts then, if anything."""
        rule = self.late_cancellation
        return self.must_say(rule.say, locale) if rule and start - now < rule.within else ""

    def offer_ends(self, now: datetime, start: datetime) -> datetime:
        """Of an opening that starts then."""
        return min(now + self.waitlist_hold, start - self.minimum_notice).astimezone(self.timezone)

    def reason(self, name: str) -> ReasonRules:
        return self._reasons.get(plain(name), ANY_REASON)

    def provider(self, name: str) -> ProviderRules:
        return self._providers.get(plain(name), ANY_PROVIDER)

    def location(self, name: str) -> Location:
        return self._locations.get(plain(name), ANY_LOCATION)

    @cached_property
    def has_age_rules(self) -> bool:
        return any(each.ages for each in self.reasons.values()) or any(
            each.ages for each in self.providers.values()
        )

    def is_among(self, provider: str, groups_or_names: Iterable[str]) -> bool:
        return not {plain(provider), *self.provider(provider).groups}.isdisjoint(groups_or_names)

    def site(self, dialled: Iterable[str]) -> str:
        """The plain name of the location that one of these numbers belongs to, or none."""
        return next(
            (name for number in dialled for name, at in self._locations.items() if at.number == number), ""
        )

    @cached_property
    def _reasons(self) -> dict[str, ReasonRules]:
        return {plain(name): rules for name, rules in self.reasons.items()}

    @cached_property
    def _providers(self) -> dict[str, ProviderRules]:
        return {plain(name): rules for name, rules in self.providers.items()}

    @cached_property
    def _locations(self) -> dict[str, Location]:
        return {plain(name): rules for name, rules in self.locations.items()}

    @property
    def site_numbers(self) -> list[str]:
        return [at.number for at in self.locations.values() if at.number]

    @property
    def staff_numbers(self) -> set[str]:
        on_call = [self.on_call_number] if self.on_call_number else []
        sites = (n for at in self.locations.values() for n in (at.number, at.transfer_number) if n)
        numbers = (self.transfer_number, *on_call, *sites, *self.routes.values(), *self.own_numbers)
        return set(map(without_extension, numbers))

    def desk_opens(self, now: datetime, site: str = "") -> datetime | None:
        """On the wall clock. Now, if that desk is open."""
        earliest = max(now, self.notice.until) if self.notice and self.notice.closed else now
        return next_open(earliest, self.location(site).desk_hours or self.hours, self.holidays)

    def is_closed_at(self, start: datetime) -> bool:
        by_notice = self.notice and self.notice.closed and self.wall_clock(start) < self.notice.until
        return bool(by_notice) or start.date() in (*self.closed, *self.holidays)

    def notice_at(self, moment: datetime) -> Notice | None:
        return self.notice if self.notice and self.wall_clock(moment) < self.notice.until else None

    def wall_clock(self, moment: datetime) -> datetime:
        return moment.astimezone(self.timezone).replace(tzinfo=None)

    def is_staff_only(self, born: date, phones: Iterable[str], today: date) -> bool:
        age = age_on(today, born)
        in_range = any(youngest <= age <= oldest for youngest, oldest in self.staff_only_ages)
        return in_range or any(phone in self.staff_only_numbers for phone in phones)


Section.top_level_keys.update(Practice.model_fields)
