"""What keys mean. Those that work at every question give the same acts as words."""

from datetime import date

from speech.interpretation import Act, Assent, DateParts, Interpretation, PhoneReading
from speech.locale import Locale
from speech.values.addresses import read_zip
from speech.values.birthdates import keyed_birth_date, read_birth_date
from speech.values.phones import is_unfinished, read_phone, split_extension, with_extension

__all__ = [
    "KEYS",
    "is_unfinished",
    "keyed_date",
    "keyed_extension",
    "keyed_phone",
    "keyed_zip",
    "with_extension",
]

KEYS = {
    "0": Interpretation(acts=(Act.PERSON,)),
    "*": Interpretation(acts=(Act.REPEAT,)),
    "1": Interpretation(acts=(Act.YES,), assent=Assent.CONSENT),
    "2": Interpretation(acts=(Act.NO,)),
}


def keyed_date(keys: str, locale: Locale, today: date, so_far: DateParts | None) -> date | None:
    """A whole birth date, or the year that a spoken one lacked."""
    if so_far and so_far.month and so_far.day and len(keys) == len("1958") and keys.startswith(("19", "20")):
        whole = read_birth_date(keys, locale, today, so_far)
        return whole[0] if isinstance(whole, tuple) else None
    return keyed_birth_date(keys, locale, today)


def keyed_phone(keys: str, locale: Locale, so_far: str) -> PhoneReading | None:
    return read_phone(split_extension(keys, locale)[0], locale, so_far)


def keyed_extension(keys: str, locale: Locale) -> str:
    return split_extension(keys, locale)[1]


def keyed_zip(keys: str, locale: Locale) -> str | None:
    return read_zip(keys, locale)
