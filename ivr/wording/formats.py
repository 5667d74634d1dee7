"""Values as a person says them. Each public method is a format in the wording, as in `{start:day}`."""

import datetime as dt
import re
from collections.abc import Callable
from decimal import Decimal
from zoneinfo import ZoneInfo

import babel
import phonenumbers
from babel import dates, numbers

from speech.locale import Locale

FAMILIAR_PROVIDERS = ("gmail", "yahoo", "hotmail", "outlook", "icloud", "comcast", "live", "example")
EVENING_HOUR = 18
PLAIN_HOURS = range(8, EVENING_HOUR)
"""Within office hours, nobody needs to be told that 3:30 is in the afternoon."""


class Formats:
    def __init__(self, locale: Locale, today: dt.date, fill: Callable[..., str]) -> None:
        self._names = babel.Locale(locale.language)
        self._country = locale.country
        self._today = today
        self._fill = fill

    def weekday(self, day: dt.date | int) -> str:
        return str(self._names.days["format"]["wide"][day if isinstance(day, int) else day.weekday()])

    def date(self, day: dt.date) -> str:
        """Thursday, March 12th."""
        return self._fill("date", weekday=self.weekday(day), **self._month_and_day(day))

    def birth_date(self, day: dt.date) -> str:
        return self._fill("birth_date", year=day.year, **self._month_and_day(day))

    def day(self, day: dt.date) -> str:
        """The shortest name that cannot be mistaken: today, tomorrow, Thursday, or the date."""
        ahead = self._days_ahead(day)
        if ahead in (0, 1):
            return self._fill("tomorrow" if ahead else "today")
        return self._fill("named_day", day=self.weekday(day) if 0 < ahead < 7 else self.date(day))

    def on_date(self, day: dt.date) -> str:
        """In full, for a read-back: "on Thursday, March 12th", or "tomorrow, Thursday, March 12th"."""
        if self._days_ahead(day) in (0, 1):
            return self._fill("near_date", day=self.day(day), date=self.date(day))
        return self._fill("on_date", date=self.date(day))

    def time(self, moment: dt.datetime | dt.time) -> str:
        """3:30, with the part of the day only where it might surprise."""
        return self._clock(moment) if moment.hour in PLAIN_HOURS else self.full_time(moment)

    def full_time(self, moment: dt.datetime | dt.time) -> str:
        """3:30 in the afternoon."""
        if (moment.hour, moment.minute) == (12, 0):
            return self._clock(moment)
        part = "morning" if moment.hour < 12 else "afternoon" if moment.hour < EVENING_HOUR else "evening"
        return self._fill(part, time=self._clock(moment))

    def digits(self, digits: str) -> str:
        """One at a time, since a voice reads 911 as a number."""
        return " ".join(digit for digit in digits if digit.isalnum())

    def phone(self, number: str) -> str:
        """In the groups in which it is written, with a pause after each."""
        try:
            parsed = phonenumbers.parse(number, self._country)
        except phonenumbers.NumberParseException:
            return self.digits(number)
        at_home = phonenumbers.country_code_for_region(self._country) == parsed.country_code
        style = (
            phonenumbers.PhoneNumberFormat.NATIONAL
            if at_home
            else phonenumbers.PhoneNumberFormat.INTERNATIONAL
        )
        groups = re.findall(r"\d+", phonenumbers.format_number(parsed, style))
        return ("" if at_home else f"{self._sign('+')} ") + ", ".join(map(self.digits, groups))

    def email(self, address: str) -> str:
        """Letter by letter, but for a provider that everyone knows."""
        mailbox, _, domain = address.rpartition("@")
        *names, ending = domain.split(".")
        said = [name if name in FAMILIAR_PROVIDERS else self.spelled(name) for name in names]
        return self._fill(
            "email", spelled=self.spelled(mailbox), domain=f" {self._sign('.')} ".join([*said, ending])
        )

    def money(self, price: tuple[Decimal, str]) -> str:
        amount, currency = price
        pattern = "#,##0" if amount == int(amount) else "#,##0.00"
        name = numbers.get_currency_name(currency.upper(), amount, self._names)
        return f"{numbers.format_decimal(amount, pattern, self._names)} {name}"

    def zone(self, name: str) -> str:
        return dates.get_timezone_name(ZoneInfo(name), locale=self._names)

    def country(self, code: str) -> str:
        return self._fill(f"country.{code}", otherwise=self._names.territories[code])

    def language(self, code: str) -> str:
        return str(self._names.languages[code])

    def spelled(self, text: str) -> str:
        return ", ".join(self._sign(character) for character in text)

    def _sign(self, character: str) -> str:
        return self._fill(f"signs.{character}", otherwise=character.upper())

    def _clock(self, moment: dt.datetime | dt.time) -> str:
        if (moment.hour, moment.minute) == (12, 0):
            return self._fill("noon")
        hour = moment.hour % 12 or 12
        if (hour, moment.minute) == (1, 0):
            return self._fill("one_o_clock")
        time = f"{hour}:{moment.minute:02}" if moment.minute else hour
        return self._fill("clock.one" if hour == 1 else "clock.other", time=time)

    def _month_and_day(self, day: dt.date) -> dict[str, str]:
        usual = self._fill("ordinal.other", number=day.day)
        ordinal = self._fill(f"ordinal.{self._names.ordinal_form(day.day)}", number=day.day, otherwise=usual)
        return {
            "month": self._names.months["format"]["wide"][day.month],
            "day": self._fill(f"ordinal.{day.day}", otherwise=ordinal),
        }

    def _days_ahead(self, day: dt.date) -> int:
        return day.toordinal() - self._today.toordinal()


class WrittenFormats(Formats):
    """What a voice must take apart is written whole."""

    def digits(self, digits: str) -> str:
        return digits

    def phone(self, number: str) -> str:
        return super().phone(number).replace(" ", "").replace(",", "-")

    def email(self, address: str) -> str:
        return address

    def spelled(self, text: str) -> str:
        return text

    def _sign(self, character: str) -> str:
        return character
