"""What callers say of the patient: age, gender, and how they are related."""

import re
from datetime import date
from functools import cache
from typing import Literal

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import any_of, phrases, plain
from speech.values.birthdates import read_birth_date
from speech.values.numbers import with_digits
from speech.values.when import age_on

Gender = Literal["male", "female", "other"]

_GENDERS: tuple[Gender, ...] = ("male", "female", "other")
_OLDEST = 120
SELF, SOMEONE = "self", "someone"


def read_age(text: str, locale: Locale, today: date) -> int | None:
    """Whole years, from an answer to "How old is the patient?"."""
    language = locale.language
    marked = with_slips_marked(text, language)
    attempts = phrases(language, "people", "corrections").split(_with_ages_as_digits(marked, locale))
    words = next((said for said in reversed(attempts) if re.search(r"\d", said)), "")
    mentions = list(_rule("age", language).finditer(words))
    if worded := [found for found in mentions if found["unit"] or found["upcoming"]]:
        return _only({_years(found, language) for found in worded})
    if len(set(re.findall(r"\d+", words))) == 1 and not phrases(language, "people", "births").search(words):
        return _only({_years(found, language) for found in mentions})
    born = read_birth_date(text, locale, today) if len(re.findall(r"\d", words)) > 2 else None
    if isinstance(born, tuple):
        return _only({age_on(today, day) for day in born})
    return spot_age(text, locale)


def spot_age(text: str, locale: Locale) -> int | None:
    """The one person's age that is volunteered in other speech."""
    language = locale.language
    words = _with_ages_as_digits(text, locale)
    mentions = (_rule("age", language).search(found[0]) for found in _rule("told", language).finditer(words))
    return _only({_years(found, language) for found in mentions if found})


def read_gender(text: str, locale: Locale) -> Gender | None:
    """The word itself outweighs a hint such as "my son"."""
    language = locale.language
    words = phrases(language, "people", "not_gender").sub("_", plain(with_slips_marked(text, language)))
    attempts = phrases(language, "people", "corrections").split(words)
    for strength in ("words", "hints"):
        for attempt in reversed(attempts):
            found = [g for g in _GENDERS if phrases(language, "people", f"{g}_{strength}").search(attempt)]
            if found:
                return found[0] if len(found) == 1 else None
    return None


def read_relation(words: str, locale: Locale) -> str:
    """The last that is named, as in "my wife's mother"."""
    relations = vocabulary(locale.language, "people")["relations"]
    found = (
        (m.end(), who) for who, names in relations.items() for m in any_of([names]).finditer(plain(words))
    )
    return max(found, default=(0, SOMEONE))[1]


def _with_ages_as_digits(text: str, locale: Locale) -> str:
    """Plain words and commas, less the numbers that count something else."""
    clauses = re.split(r"[,;!?]|\.(?![0-9])", re.sub(r"(?<![\d.])(\d\d?)\.\d(?![\d.])", r"\1", text))
    words = " , ".join(filter(None, (with_digits(plain(clause), locale) for clause in clauses)))
    for pattern, written in vocabulary(locale.language, "people")["rewrites"].items():
        words = re.sub(pattern, written, words)
    return words


def _years(age: re.Match[str], language: str) -> int:
    in_a_year = vocabulary(language, "people")["in_a_year"].get(age["unit"], 1)
    return int(max(0, int(age["count"]) - bool(age["upcoming"])) // in_a_year)


def _only(ages: set[int]) -> int | None:
    return min(ages) if len(ages) == 1 and 0 <= min(ages) <= _OLDEST else None


@cache
def _rule(name: str, language: str) -> re.Pattern[str]:
    """A pattern from the vocabulary, with each <list> in it filled in."""
    data = vocabulary(language, "people")
    return re.compile(
        re.sub(r"(?<!P)<(\w+)>", lambda found: any_of(data[found[1]]).pattern, data["rules"][name])
    )
