"""Phone numbers. `phonenumbers` is given digits only, as it would read letters as keys."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat, ValidationResult

from speech.locale import Locale
from speech.text.words import fold, phrases
from speech.values.numbers import dictated_words, read_digits

_INTERNATIONAL_PREFIX = re.compile(r"^(?:011|00)")
_WRITTEN = re.compile(
    r"(?P<number>[0-9\s()+./\u2010-\u2015-]++)"
    r"(?:[,;]? ?(?:e?xt?[a-z]*[.:=]?|[#,]) ?(?P<extension>[0-9]{1,6}))?"
)
_EXTENSION = ";ext="
"""As in a tel: link."""
_LOCAL_LENGTH = 7
_LONGEST_NUMBER = 18
_LONGEST_EXTENSION = 6
# What carriers send for a withheld number: ANONYMOUS and the like, spelled on a keypad.
_WITHHELD = {"266696687", "7378742833", "2562533", "8656696", "86282452253"}


@dataclass(frozen=True)
class PhoneReading:
    """`number` is E.164 once the digits are a whole, valid number. A spoken "plus" is the digits 00."""

    digits: str
    number: str | None


def read_phone(text: str, locale: Locale, so_far: str = "") -> PhoneReading | None:
    """A spoken or keyed number, which may finish the digits heard so far or start again."""
    text = _with_plus_as_digits(text, locale)
    heard = read_digits(text, locale)
    if not heard:
        return None
    before, *after = phrases(locale.language, "phones", "area_code").split(text, maxsplit=1)
    if after and len(local := read_digits(before, locale)) >= _LOCAL_LENGTH - 1:
        heard = read_digits(after[0], locale) + local
    # Seven digits are far more often a local number than the start of a whole one.
    area_code_came_last = bool(after) or len(so_far) == _LOCAL_LENGTH
    joined = [heard + so_far, so_far + heard] if area_code_came_last else [so_far + heard]
    repeats_the_start = len(heard) > len(so_far) >= 3 and heard.startswith(so_far)
    if repeats_the_start or _starts_again(text, locale):
        joined = [heard]
    # An opening "oh" may be an exclamation.
    exclaimed = phrases(locale.language, "numbers", "spoken_zeros").match(text)
    for digits in (heard, *joined, heard[1:] if exclaimed else ""):
        if number := _valid(digits, locale.country):
            return PhoneReading(digits, _e164(number))
    return PhoneReading(joined[-1] if is_unfinished(joined[-1], locale.country) else heard, None)


def to_e164(written: str, country: str) -> str | None:
    """A number as typed, as stored or as a caller ID. None if it is withheld or is no number."""
    match = _WRITTEN.fullmatch(written.strip().lower())
    digits = re.sub(r"[^0-9]", "", match["number"]) if match else ""
    if not match or digits.removeprefix("1") in _WITHHELD:
        return None
    number = _parsed("+" * ("+" in match["number"]) + digits, country)
    # Possible is enough here: a number in use may be newer than the library's tables.
    if number and phonenumbers.is_possible_number_with_reason(number) == ValidationResult.IS_POSSIBLE:
        return _e164(number)
    return None


def written_extension(written: str) -> str:
    match = _WRITTEN.fullmatch(written.strip().lower())
    return (match and match["extension"]) or ""


def with_extension(e164: str, extension: str) -> str:
    return e164 + _EXTENSION + extension if extension else e164


def without_extension(number: str) -> str:
    return number.partition(_EXTENSION)[0]


def split_extension(text: str, locale: Locale) -> tuple[str, str]:
    """The words for the number, and the digits of any extension. On a keypad, star comes between them."""
    if keyed := re.fullmatch(r"(\d{7,})\*(\d{1,6})", text):
        return keyed[1], keyed[2]
    spaced = re.sub(r"(?<=[a-z.])(?=\d)", " ", fold(text))
    number, *rest = phrases(locale.language, "phones", "extension").split(spaced, maxsplit=1)
    extension = read_digits(rest[0], locale) if rest else ""
    return (number, extension) if 0 < len(extension) <= _LONGEST_EXTENSION else (text, "")


def mentions_number(said: Iterable[str], e164: str, locale: Locale) -> bool:
    """Whether someone gave the number, in digits or words, in one of these utterances or over several."""
    wanted, digits, so_far = national_digits(e164).lstrip("0"), "", ""
    for text in said:
        reading = read_phone(split_extension(text, locale)[0], locale, so_far)
        digits += "".join(filter(str.isdecimal, dictated_words(text, locale)))
        if wanted in digits or (reading and reading.number == e164):
            return True
        so_far = reading.digits if reading and not reading.number else ""
    return False


def national_digits(e164: str) -> str:
    """The digits that someone in the number's own country would give."""
    number = _parsed(e164, None)
    return re.sub(r"\D", "", _national(number) if number else e164)


def _with_plus_as_digits(text: str, locale: Locale) -> str:
    plus = phrases(locale.language, "phones", "plus").pattern
    return re.sub(rf"(?:(?:\+|{plus}) ?)+", " 00 ", fold(text))


def _starts_again(text: str, locale: Locale) -> bool:
    opening = re.split(r"\d", " ".join(dictated_words(text, locale)), maxsplit=1)[0]
    return any(
        phrases(locale.language, "numbers", cue).search(opening) for cue in ("corrections", "restarts")
    )


def _valid(digits: str, country: str) -> PhoneNumber | None:
    if len(digits) > _LONGEST_NUMBER:
        return None
    readings = (_parsed(written, country) for written in (digits, _INTERNATIONAL_PREFIX.sub("+", digits)))
    return next((number for number in readings if number and phonenumbers.is_valid_number(number)), None)


def is_unfinished(digits: str, country: str) -> bool:
    number = _parsed(_INTERNATIONAL_PREFIX.sub("+", digits), country)
    if not number:
        return len(digits) < _LOCAL_LENGTH
    return phonenumbers.is_possible_number_with_reason(number) != ValidationResult.TOO_LONG


def _parsed(digits: str, country: str | None) -> PhoneNumber | None:
    try:
        return phonenumbers.parse(digits, country)
    except phonenumbers.NumberParseException:
        return None


def _e164(number: PhoneNumber) -> str:
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def _national(number: PhoneNumber) -> str:
    return phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
