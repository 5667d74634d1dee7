"""One-time codes: the ways to send one, what can go wrong, and its digits."""

from enum import StrEnum

from speech.locale import Locale, vocabulary
from speech.text.words import fold, phrases
from speech.values.numbers import dictated_words, read_digits

# Fewer digits than this, in a sentence, are counting something else.
_FEWEST_DIGITS_IN_A_SENTENCE = 3


class Channel(StrEnum):
    WHATSAPP = "whatsapp"
    EMAIL = "email"


class CodeTrouble(StrEnum):
    NOT_RECEIVED = "not_received"
    WRONG_ADDRESS = "wrong_address"
    OTHER_CHANNEL = "other_channel"


def read_code(text: str, locale: Locale) -> str | None:
    """The digits of a code, or of as much of one as was said."""
    words = phrases(locale.language, "codes", "not_code").sub(" ", fold(text))
    digits = read_digits(words, locale)
    if len(digits) < _FEWEST_DIGITS_IN_A_SENTENCE:
        lead_ins = vocabulary(locale.language, "codes")["lead_ins"].split()
        if not all(word.isdecimal() or word in lead_ins for word in dictated_words(words, locale)):
            return None
    return digits or None
