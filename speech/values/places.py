"""The country, city or language that some words name."""

import re
from functools import cache
from typing import Any

import babel

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, phrases, plain
from speech.values.addresses import zone_of_city


def read_country(words: str, locale: Locale, city: str = "") -> str | None:
    """The ISO code. A state stands for its country, and the `city` tells which Georgia is meant."""
    language, codes = locale.language, _countries(locale.language) | _regions(locale.language)
    names = _names_of_places(language).findall(plain(words))
    found = {codes[name] for name in names if name not in _data(language)["ambiguous"]}
    if names and not found and city:
        return read_country(city, locale) or ("US" if zone_of_city(city, "US") else None)
    return found.pop() if len(found) == 1 else None


def read_city(words: str, locale: Locale) -> str | None:
    """With its capitals."""
    data = _data(locale.language)
    parts = re.findall(r"[^\W\d_][\w'\N{RIGHT SINGLE QUOTATION MARK}-]*", words)
    written = (
        part.lower() if at and part.lower() in data["city_links"] else _capitalised(part)
        for at, part in enumerate(parts)
    )
    return " ".join(written) or None


def says_is_in(words_before: str, locale: Locale) -> bool:
    return phrases(locale.language, "places", "here").search(plain(words_before)) is not None


def may_be_city(words: str, locale: Locale) -> bool:
    return is_also_city(words, locale) or not _names_of_places(locale.language).fullmatch(plain(words))


def is_also_city(words: str, locale: Locale) -> bool:
    return plain(words) in _data(locale.language)["also_cities"]


def read_language(words: str, locale: Locale) -> str | None:
    """The ISO 639-1 code. Of several, the first."""
    found = _names_of_languages(locale.language).search(plain(words))
    return _languages(locale.language)[found[0]] if found else None


def _capitalised(word: str) -> str:
    return word.capitalize() if word.islower() or (word.isupper() and len(word) > 3) else word


def _data(language: str) -> dict[str, Any]:
    return vocabulary(language, "places")


@cache
def _names_of_places(language: str) -> re.Pattern[str]:
    return any_of([*_countries(language), *_regions(language), *_data(language)["ambiguous"]])


@cache
def _names_of_languages(language: str) -> re.Pattern[str]:
    return any_of(_languages(language))


@cache
def _countries(language: str) -> dict[str, str]:
    data = _data(language)
    official = {
        plain(name.partition("(")[0].replace("&", data["ampersand"])): code
        for code, name in babel.Locale(language).territories.items()
        if code.isalpha() and code not in data["not_countries"]
    }
    return official | _by_name(data["countries"])


@cache
def _regions(language: str) -> dict[str, str]:
    return _by_name(_data(language)["regions"])


@cache
def _languages(language: str) -> dict[str, str]:
    official = {
        plain(name): code for code, name in babel.Locale(language).languages.items() if len(code) == 2
    }
    return official | _by_name(_data(language)["languages"])


def _by_name(names_by_code: dict[str, list[str]]) -> dict[str, str]:
    return {name: code for code, names in names_by_code.items() for name in names}
