"""Where a caller is, and which language they want."""

import re
from functools import cache

import babel

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import any_of, fold, phrases, plain
from speech.values.spelling import ordinary_words

_LONGEST_CITY = 4


def read_country(text: str, locale: Locale) -> str | None:
    """The ISO code in an answer to "Which country are you in?". A state stands for its country."""
    language = locale.language
    words = _without_denied(_last_said(plain(text), language), "place", language)
    if here := spot_country(words, locale):
        return here
    words = _rule("not_now", language).sub("_", words)
    names = _rule("place", language).findall(words)
    regions = _regions(language)
    if len(names) > 1 and names[-1] in regions and names[-1] not in _ambiguous(language):
        return regions[names[-1]]
    sure = [
        name
        for name in names
        if name not in _ambiguous(language) or _rule("in_state", language).search(words)
    ]
    return _only({(_countries(language) | regions)[name] for name in sure})


def spot_country(text: str, locale: Locale) -> str | None:
    """The country that the caller says, unasked, they are in now."""
    language = locale.language
    words = _last_said(plain(text), language)
    found = [*_rule("in_country", language).finditer(words), *_rule("city_country", language).finditer(words)]
    return _only(
        {
            code
            for mention in found
            if (not mention["city"] or _is_city(mention["city"].split(), language))
            and mention["place"] not in _ambiguous(language)
            and (code := _countries(language).get(mention["place"]))
        }
    )


def is_elsewhere(text: str, locale: Locale) -> bool:
    """Whether the caller says that they are outside the line's country, without having to name another."""
    language, words = locale.language, plain(text)
    left = {_countries(language).get(name) for name in _rule("outside", language).findall(words)}
    return locale.country in left or _rule("abroad", language).search(words) is not None


def read_city(text: str, locale: Locale) -> str | None:
    """The city in an answer to "Which city are you in?"."""
    if city := spot_city(text, locale):
        return city
    language = locale.language
    for attempt in reversed(_attempts(fold(text), language)):
        for clause in map(plain, [*re.split(r"[,;?!]", attempt), attempt]):
            words = _rule("after_city", language).sub("", _rule("before_city", language).sub("", clause))
            if city := _city(words, text, language):
                return city
    return None


def spot_city(text: str, locale: Locale) -> str | None:
    """A city that is volunteered with its state or country, or is called the city."""
    language = locale.language
    words = _last_said(plain(text), language)
    found = [*_rule("in_city", language).finditer(words), *_rule("city_is", language).finditer(words)]
    cities = (_rule("after_city", language).sub("", mention["city"]) for mention in found)
    return _only({city for words in cities if (city := _city(words, text, language))})


def read_language(text: str, locale: Locale) -> str | None:
    """The ISO 639-1 code of the language wanted. Of several that would do, the first."""
    language = locale.language
    words = plain(phrases(language, "places", "lacks_language").sub("", fold(text)))
    words = _without_denied(_rule("poor_language", language).sub("_", words), "language", language)
    words = _rule("other_languages", language).sub("", words)
    names = _rule("language", language).findall(words)
    return _languages(language)[names[-1]] if names else None


def spot_language(text: str, locale: Locale) -> str | None:
    """A language that the caller asks for in other speech."""
    words = _without_denied(plain(text), "language", locale.language)
    asked = _rule("wants_language", locale.language).finditer(words)
    return _only({code for found in asked if (code := read_language(found[0], locale))})


def _only(values: set[str]) -> str | None:
    return values.pop() if len(values) == 1 else None


def _last_said(words: str, language: str) -> str:
    """The words from the last correction on, if they name a place."""
    attempts = _attempts(words, language)
    return next((said.strip() for said in reversed(attempts) if _rule("place", language).search(said)), words)


def _attempts(words: str, language: str) -> list[str]:
    return phrases(language, "places", "corrections").split(with_slips_marked(words, language))


def _without_denied(words: str, kind: str, language: str) -> str:
    return _rule(f"denied_{kind}", language).sub("_", words)


def _city(words: str, text: str, language: str) -> str | None:
    """The city in words that may end with a state or country, with the accents and capitals of the text."""
    data = vocabulary(language, "places")
    while words not in data["also_cities"] and (region := _rule("last_place", language).search(words)):
        words = words[: region.start()].strip()
        if region[0] in _regions(language):
            break  # What comes before a state is a town, even one called Lebanon.
    if words not in data["also_cities"] and not _is_city(words.split(), language):
        return None
    written = {plain(word): word for word in re.findall(r"[\w'\N{RIGHT SINGLE QUOTATION MARK}]+", text)}
    parts = [written.get(word, word) for word in words.split()]
    return " ".join(
        part.lower() if place and part.lower() in data["city_links"] else _capitalised(part)
        for place, part in enumerate(parts)
    )


def _capitalised(word: str) -> str:
    return word.capitalize() if word.islower() or (word.isupper() and len(word) > 3) else word


def _is_city(words: list[str], language: str) -> bool:
    """With no gazetteer, a city is a few words that are not everyday ones."""
    data = vocabulary(language, "places")
    everyday = ordinary_words(language) - set(data["city_words"])
    named = [
        word
        for place, word in enumerate(words)
        if not (0 < place < len(words) - 1 and word in data["city_links"])
    ]
    return (
        0 < len(named) <= _LONGEST_CITY
        and len(words[-1]) > 1
        and all(word.isalpha() and word not in everyday for word in named)
        and not phrases(language, "places", "no_city").search(" ".join(named))
    )


@cache
def _rule(name: str, language: str) -> re.Pattern[str]:
    """A pattern from the vocabulary, with each <list> in it filled in."""
    data = vocabulary(language, "places")
    names = {
        "place": [*_countries(language), *_regions(language)],
        "region": [*_regions(language)],
        "language": [*_languages(language)],
    }
    lists = data | names
    return re.compile(
        re.sub(r"(?<!P)<(\w+)>", lambda found: any_of(lists[found[1]]).pattern, data["rules"][name])
    )


def _ambiguous(language: str) -> list[str]:
    """Names of both a country and a state."""
    return list(vocabulary(language, "places")["ambiguous"])


@cache
def _countries(language: str) -> dict[str, str]:
    data = vocabulary(language, "places")
    official = {
        plain(name.partition("(")[0].replace("&", data["ampersand"])): code
        for code, name in babel.Locale(language).territories.items()
        if code.isalpha() and code not in data["not_countries"]
    }
    return official | _by_name(data["countries"])


@cache
def _regions(language: str) -> dict[str, str]:
    return _by_name(vocabulary(language, "places")["regions"])


@cache
def _languages(language: str) -> dict[str, str]:
    official = {
        plain(name): code for code, name in babel.Locale(language).languages.items() if len(code) == 2
    }
    return official | _by_name(vocabulary(language, "places")["languages"])


def _by_name(names_by_code: dict[str, list[str]]) -> dict[str, str]:
    return {name: code for code, names in names_by_code.items() for name in names}
