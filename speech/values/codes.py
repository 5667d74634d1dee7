"""One-time codes: where to send one, what went wrong with it, and its digits."""

import re
from enum import StrEnum

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import fold, phrases, plain
from speech.values.numbers import dictated_words, read_digits

# Fewer digits than this, in a sentence, are counting something else.
_FEWEST_DIGITS_IN_A_SENTENCE = 3
_SMS = "sms"


class Channel(StrEnum):
    WHATSAPP = "whatsapp"
    EMAIL = "email"


class CodeTrouble(StrEnum):
    NOT_RECEIVED = "not_received"
    WRONG_ADDRESS = "wrong_address"
    OTHER_CHANNEL = "other_channel"


def read_channel(text: str, locale: Locale) -> Channel | None:
    """The channel that is chosen, or the one left when the other is refused."""
    wanted, refused = _choices(text, locale.language)
    chosen = [channel for channel in Channel if channel in wanted]
    if chosen:
        return chosen[0] if len(chosen) == 1 or _says(text, locale, "either") else None
    if wanted or has_neither(text, locale):
        return None
    left = [channel for channel in Channel if channel not in refused]
    return left[0] if len(left) == 1 or _says(text, locale, "either") else None


def has_neither(text: str, locale: Locale) -> bool:
    wanted, refused = _choices(text, locale.language)
    return wanted <= {_SMS} and (refused >= set(Channel) or _says(text, locale, "neither"))


def read_code_trouble(text: str, locale: Locale) -> CodeTrouble | None:
    """The remedy that is asked for outweighs the complaint that comes with it."""
    troubles = (CodeTrouble.OTHER_CHANNEL, CodeTrouble.WRONG_ADDRESS, CodeTrouble.NOT_RECEIVED)
    words = _with_channel_names(text, locale.language).replace(" ,", "")
    return next((t for t in troubles if phrases(locale.language, "codes", t.value).search(words)), None)


def read_code(text: str, locale: Locale) -> str | None:
    """The digits of a code, or of as much of one as was said."""
    words = phrases(locale.language, "codes", "not_code").sub(" ", fold(text))
    digits = read_digits(words, locale)
    if len(digits) < _FEWEST_DIGITS_IN_A_SENTENCE:
        lead_ins = vocabulary(locale.language, "codes")["lead_ins"].split()
        if not all(word.isdecimal() or word in lead_ins for word in dictated_words(words, locale)):
            return None
    return digits or None


def _says(text: str, locale: Locale, cue: str) -> bool:
    return phrases(locale.language, "codes", cue).search(plain(text)) is not None


def _with_channel_names(text: str, language: str) -> str:
    """Plain words, with one name for each channel. Commas stay: "no, email" is not "no email"."""
    words = " , ".join(filter(None, map(plain, re.split(r"[,;!?]|\.(?!\w)", text))))
    for name in (*Channel, _SMS):
        words = phrases(language, "codes", name).sub(name, words)
    return words


def _choices(text: str, language: str) -> tuple[set[str], set[str]]:
    """The channels that are asked for, and those that are refused."""
    words = _with_channel_names(with_slips_marked(text, language), language)
    names = re.compile(rf"\b(?:{'|'.join((*Channel, _SMS))})\b")
    refusals = phrases(language, "codes", "refusals")
    refused = set(names.findall(" ".join(refusals.findall(words))))
    attempts = phrases(language, "codes", "corrections").split(refusals.sub("_", words))
    wanted = next(filter(None, map(names.findall, reversed(attempts))), [])
    return set(wanted) - refused, refused
