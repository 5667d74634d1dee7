"""What a caller adds after the answer itself: "March 3rd, and I'd like Dr. Lee"."""

import re
from functools import cache

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, fold


def afterthought(text: str, locale: Locale) -> str:
    folded = fold(text)
    opening = _pattern(locale.language, "openings").search(folded, pos=1)
    return folded[opening.start() :] if opening else ""


def before_addition(text: str, locale: Locale) -> str:
    """The answer alone, where a further request follows it: "yes, and one for my husband too"."""
    folded = fold(text)
    addition = _pattern(locale.language, "additions").search(folded, pos=1)
    return folded[: addition.start()] if addition else text


def clauses(text: str, locale: Locale) -> list[tuple[str, str]]:
    """Each way of cutting the text in two at an "and"."""
    folded = fold(text)
    return [
        (folded[: j.start()], folded[j.end() :]) for j in _pattern(locale.language, "joints").finditer(folded)
    ]


@cache
def _pattern(language: str, name: str) -> re.Pattern[str]:
    return any_of(vocabulary(language, "afterthoughts")[name])
