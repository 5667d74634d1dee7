"""The age or relation that some words name."""

import re
from functools import cache

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, plain
from speech.values.numbers import with_digits

OLDEST = 120
SELF, SOMEONE = "self", "someone"


def read_age(words: str, locale: Locale, within: str = "") -> int | None:
    """Whole years. The sentence that the words are `within` may give the unit, or a coming birthday."""
    data = vocabulary(locale.language, "people")
    if (age := _age(locale.language).search(_with_ages_as_digits(words, locale))) is None:
        return None
    in_sentence = _age(locale.language).finditer(_with_ages_as_digits(within, locale))
    fuller = next((each for each in in_sentence if each["count"] == age["count"]), age)
    count = max(0, int(age["count"]) - bool(age["upcoming"] or fuller["upcoming"]))
    years: int = count // data["in_a_year"].get(age["unit"] or fuller["unit"], 1)
    return years if years <= OLDEST else None


def read_relation(words: str, locale: Locale) -> str:
    """The last that is named, as in "my wife's mother"."""
    relations = vocabulary(locale.language, "people")["relations"]
    found = (
        (m.end(), who) for who, names in relations.items() for m in any_of([names]).finditer(plain(words))
    )
    return max(found, default=(0, SOMEONE))[1]


def _with_ages_as_digits(text: str, locale: Locale) -> str:
    words = with_digits(plain(re.sub(r"(?<=\d)\.\d\b", "", text)), locale)
    for pattern, written in vocabulary(locale.language, "people")["rewrites"].items():
        words = re.sub(pattern, written, words)
    return words


@cache
def _age(language: str) -> re.Pattern[str]:
    data = vocabulary(language, "people")
    upcoming, units = any_of(data["upcoming"]).pattern, "|".join(data["in_a_year"])
    return re.compile(rf"(?:(?P<upcoming>{upcoming}) )?\b(?P<count>[0-9]{{1,3}})\b(?: (?P<unit>{units}))?")
