"""Postal addresses as people say them."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import cache
from string import capwords

import zipcodes

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import any_of, phrases
from speech.values.numbers import dictated_words, read_digits, with_digits

_ZIP_LENGTHS = (5, 9)
_ZIP = re.compile(r"\b\d{5}(?:\d{4})?\b")


@dataclass(frozen=True)
class AddressParts:
    line1: str = ""
    line2: str = ""
    city: str = ""
    state: str = ""
    zip: str = ""

    def at_zip(self, zip_code: str, country: str) -> "AddressParts":
        """With the city and state that go with it, where they are known."""
        city, state = place_of_zip(zip_code, country) or (self.city, self.state)
        return replace(self, city=city, state=state, zip=zip_code)


class ContactField(StrEnum):
    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"
    OTHER = "other"


def read_address(text: str, locale: Locale) -> AddressParts | None:
    """Whatever pieces of an address were said, written as on an envelope."""
    parts = AddressParts()
    for attempt in _rule(locale, "corrections").split(_written(text, locale)):
        if said := _rule(locale, "denials").sub("", attempt).strip(" ,"):
            parts = _corrected(parts, said, locale)
    return parts if parts != AddressParts() else None


def read_zip(text: str, locale: Locale) -> str | None:
    if locale.country != "US":
        return _postcode(text, locale)
    digits = read_digits(text, locale)
    if len(digits) in _ZIP_LENGTHS and not _rule(locale, "street").search(_written(text, locale)):
        return digits[:5]
    return (read_address(text, locale) or AddressParts()).zip or None


def place_of_zip(zip: str, country: str) -> tuple[str, str] | None:  # noqa: A002
    """The city and state. The first look-up loads the table, which takes about half a second."""
    if country != "US" or not re.fullmatch("[0-9]{5}", zip):
        return None
    places = zipcodes.matching(zip)  # type: ignore[no-untyped-call]
    return (places[0]["city"], places[0]["state"]) if places else None


def zone_of_city(city: str, country: str) -> str | None:
    """Of several towns with the name, that of the one with most zip codes."""
    places = zipcodes.filter_by(city=capwords(city)) if country == "US" else []  # type: ignore[no-untyped-call]
    zones: Counter[str] = Counter(each["timezone"] for each in places)
    return next((zone for zone, _ in zones.most_common() if zone), None)


def read_state(text: str, locale: Locale) -> str | None:
    """The code of the last state named, as in "Kansas City, Missouri"."""
    states = _states(locale)
    said = _rule(locale, "denials").sub("", _written(text, locale))
    if named := any_of(states).findall(said):
        return states[named[-1]]
    words = _rule(locale, "fillers").sub("", said).replace(",", " ").split()
    code = ("".join(words) or said).upper()
    return code if code in states.values() and not _rule(locale, "interjections").match(said) else None


@cache
def _rule(locale: Locale, name: str) -> re.Pattern[str]:
    """A list of patterns, in which <name> stands for another list."""

    def expand(reference: re.Match[str]) -> str:
        return _rule(locale, reference[1]).pattern

    patterns = vocabulary(locale.language, "addresses")[name]
    return any_of(re.sub(r"(?<!\?P)<(\w+)>", expand, pattern) for pattern in patterns)


def _states(locale: Locale) -> dict[str, str]:
    return dict(vocabulary(locale.language, "addresses")["states"].get(locale.country, {}))


def _written(text: str, locale: Locale) -> str:
    """Lower-case words and commas, with each dictated number as one word."""
    said = with_digits(with_slips_marked(text, locale.language), locale)
    said = " ".join(re.findall(r"\d/\d\b|[^\W_]+(?:'[^\W_]+)?|[,#]", said))
    for pattern, replacement in vocabulary(locale.language, "addresses")["rewrites"]:
        said = re.sub(pattern, replacement, said)
    said = re.sub(r"(?<=\b\d) , (?=\d\b(?!/))", " ", said)
    return re.sub(r"\b\d+(?: \d+\b(?!/))+", lambda run: run[0].replace(" ", ""), said)


def _corrected(parts: AddressParts, said: str, locale: Locale) -> AddressParts:
    """The address after more is heard. A correction may give only the number or only the street."""
    heard = _pieces(said, locale)
    if parts.line1[:1].isdecimal() and not heard.line1:
        number, street = parts.line1.split(" ", 1)
        bare = _rule(locale, "lead_in").sub("", said).strip(" ,")
        if bare.isdecimal() and not heard.zip:
            if parts.line2:
                return replace(parts, line2=f"{parts.line2.split()[0]} {bare}")
            return replace(parts, line1=f"{bare} {street}")
        if _rule(locale, "street").match(f"{number} {bare}"):
            heard = _pieces(f"{number} {bare}", locale)
    return replace(parts, **{name: value for name, value in asdict(heard).items() if value})


def _pieces(said: str, locale: Locale) -> AddressParts:
    line1 = line2 = ""
    if unit := _rule(locale, "unit").search(said):
        line2 = f"{capwords(unit['kind'])} {unit['label'].replace(' ', '').upper()}"
        said = f"{said[: unit.start()]}, {unit['zip'] or ''}{said[unit.end() :]}"
    if box := _rule(locale, "box").search(said):
        line1 = vocabulary(locale.language, "addresses")["box_format"].format(box["label"])
        said = said[box.end() :]
    elif street := _rule(locale, "street").search(said) or _rule(locale, "bare_street").search(said):
        line1 = _capitalised(street[0].replace(" ,", ""), locale)
        said = said[street.end() :]
    elif _rule(locale, "unnumbered_street").search(said):
        said = ""
    return replace(_locality(said, locale, after_street=bool(line1)), line1=line1, line2=line2)


def _locality(said: str, locale: Locale, *, after_street: bool) -> AddressParts:
    """The city, state and zip. Words are taken for a city only after a street or before a state."""
    found = _ZIP.search(said) if locale.country == "US" else None
    zip_code = found[0][:5] if found else ""
    words = said[: found.start() if found else None].replace(",", " ")
    words = " ".join(_rule(locale, "fillers").sub("", words).split())
    city, state = _split_state(words, locale, before_zip=bool(zip_code))
    if not (state or after_street) or not _rule(locale, "city").fullmatch(city):
        city = ""
    return AddressParts(city=capwords(city), state=state, zip=zip_code)


def _split_state(words: str, locale: Locale, *, before_zip: bool) -> tuple[str, str]:
    states = _states(locale)
    if named := re.search(f"{any_of(states).pattern}$", words):
        return words[: named.start()].strip(), states[named[0]]
    city, _, code = words.rpartition(" ")
    is_plain_word = _rule(locale, "wordlike_codes").fullmatch(code) and not (city and before_zip)
    return (city, code.upper()) if code.upper() in states.values() and not is_plain_word else (words, "")


def _capitalised(line: str, locale: Locale) -> str:
    capitals = phrases(locale.language, "addresses", "capitals")
    return " ".join(word.upper() if capitals.fullmatch(word) else word.capitalize() for word in line.split())


def _postcode(text: str, locale: Locale) -> str | None:
    said = _rule(locale, "corrections").split(_written(text, locale))[-1]
    words = dictated_words(_rule(locale, "lead_in").sub("", said), locale)
    words = _rule(locale, "courtesies").sub("", " ".join(words)).split()
    code = "".join(words).upper()
    is_spelled = all(word.isdecimal() or len(word) <= 2 for word in words)
    return code if is_spelled and re.fullmatch(r"(?=.*\d)[A-Z0-9]{4,8}", code) else None
