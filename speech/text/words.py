"""The plain form of an utterance, and phrase lists that match it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from speech.locale import vocabulary

LONGEST_UTTERANCE = 2000
"""Characters. Twilio stops listening after a minute, which is about half of this."""


def fold(text: str) -> str:
    """Lower case with no accents, and straight apostrophes."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Folded words with one space between them: "Don't, José!" is "dont jose"."""
    return " ".join(re.findall(r"[^\W_]+", fold(text).replace("'", "")))


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """One pattern that matches any of these as whole words, trying the longest first."""
    alternatives = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{alternatives})(?!\w)")


@cache
def phrases(language: str, topic: str, name: str) -> re.Pattern[str]:
    """A list of patterns from a language's vocabulary, to be matched against `plain` text."""
    return any_of(vocabulary(language, topic)[name])


def kinds_named(words: str, language: str, topic: str, table: str) -> list[str]:
    """The keys of a table of patterns in the vocabulary, in the order that the words name them."""
    return [str(found.lastgroup) for found in _kinds(language, topic, table).finditer(plain(words))]


@cache
def _kinds(language: str, topic: str, table: str) -> re.Pattern[str]:
    kinds = vocabulary(language, topic)[table].items()
    return re.compile("|".join(f"(?P<{kind}>{any_of([names]).pattern})" for kind, names in kinds))
