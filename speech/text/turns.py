"""Whether words end the speaker's turn, or are a turn at all."""

from functools import cache

from speech.locale import Locale, vocabulary
from speech.text.words import plain

LONGEST_ACKNOWLEDGEMENT = 4


def is_acknowledgement(text: str, locale: Locale) -> bool:
    """What a listener says to show that they are following."""
    words = plain(text).split()
    return len(words) <= LONGEST_ACKNOWLEDGEMENT and _words(locale.language, "following").issuperset(words)


def is_unfinished(text: str, locale: Locale) -> bool:
    [*_, last] = ["", *plain(text).split()]
    return text.endswith(",") or last in _words(locale.language, "dangling")


@cache
def _words(language: str, kind: str) -> frozenset[str]:
    return frozenset(vocabulary(language, "turns")[kind].split())
