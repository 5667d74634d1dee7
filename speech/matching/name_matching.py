"""Whether a name that was heard is the name on a record.

The records already share the caller's birth date and phone, so the likeliest wrong one is a twin's.
The first name is therefore held to a closer match than the surname.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import jellyfish
from nicknames import NickNamer
from rapidfuzz import fuzz, process

from speech.locale import Locale, vocabulary
from speech.matching.likeness import said_likeness, spelled_likeness, squeezed
from speech.text.words import fold, plain
from speech.values.names import Name, first_names_in

_KEYS = str.maketrans("abcdefghijklmnopqrstuvwxyz", "22233344455566677778889999")
# Letters that have no accent to drop.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})
_UNVOICED = str.maketrans("0BV", "TPF")
_LONGEST_NAME = 80


class _Least(NamedTuple):
    """The likeness, from 0 to 100, that each part of a name needs, and that the two need between them."""

    first: int
    last: int
    together: int


_ENOUGH_SAID = _Least(first=55, last=63, together=140)
_ENOUGH_SPELLED = _Least(first=55, last=60, together=130)
_CONFUSABLE = 60
_ANOTHER_NAME = 78
_RIVAL_LEAD = 18
_RIVALS_TRIED = 3
_SPLITS_TRIED = 3
_NICKNAME = 90
_SAID_NOT_SPELLED = 10


def sounds_like(heard: Name, record: Name, locale: Locale) -> bool:
    """Whether the heard name would be taken for this record. Half a name never is."""
    whole = f"{heard.first} {heard.last}"
    if not (_letters(record.first) and _letters(record.last)) or len(whole) > _LONGEST_NAME:
        return False
    if record.is_one_word or heard.is_one_word:
        return _fits_one_word(heard.first, record.first, locale) and _fits_one_word(
            heard.last, record.last, locale
        )
    if any(map(str.isdigit, whole)):
        return _fits_keys(heard, record, locale)
    if not heard.first or _has_other_second_name(heard, record, locale):
        return False
    # A garbled word may come before the whole name is spelled.
    if heard.last.isupper() and not heard.first.isupper() and sounds_like(Name(heard.last), record, locale):
        return True
    return _fits_letters(heard, record, locale)


def same_letters(a: str, b: str) -> bool:
    """Equal but for case, accents and punctuation, or keypad digits that fit exactly."""
    a, b = _letters(a), _letters(b)
    if a.isdigit() or b.isdigit():
        a, b = (re.sub("[01]", "", text.translate(_KEYS)) for text in (a, b))
    return bool(a) and a == b


def confusable(a: Name, b: Name, locale: Locale) -> bool:
    """Whether a recogniser could turn one of these records' names into the other. Errs towards yes."""
    language = locale.language

    def alike(ours: list[str], theirs: list[str]) -> bool:
        return any(
            _likeness(x, y, True, language) >= _CONFUSABLE
            or _nicknames(x, language) & _nicknames(y, language)
            for x in ours
            for y in theirs
        )

    return (
        sounds_like(a, b, locale)
        or sounds_like(b, a, locale)
        or (
            alike(_first_names(a, locale), _first_names(b, locale))
            and alike(_surnames(a, locale), _surnames(b, locale))
        )
    )


def sound_key(name: Name) -> str:
    """A key that most spellings of one name share, wherever its words are split."""
    letters = _letters(name.first + name.last)
    if not (letters.isalpha() and letters.isascii()):
        return letters
    return squeezed(re.sub("[AEIOUHWY]", "", jellyfish.metaphone(letters)).translate(_UNVOICED)) or letters


def _letters(text: str) -> str:
    return plain(text).translate(_PLAIN_LETTERS).replace(" ", "")


def _words(text: str, locale: Locale) -> list[str]:
    words = plain(fold(text).translate(_PLAIN_LETTERS)).split()
    suffixes = vocabulary(locale.language, "names")["suffixes"]
    return words[:1] + [word for word in words[1:] if word not in suffixes]


def _first_names(record: Name, locale: Locale) -> list[str]:
    """The given names together, and the first of them alone."""
    words = _words(record.first, locale)
    return list(dict.fromkeys(["".join(words), *words[:1]]))


def _surnames(record: Name, locale: Locale) -> list[str]:
    """The whole surname, and each surname within it."""
    words = _words(record.last, locale)
    particles = vocabulary(locale.language, "names")["particles"]
    return list(dict.fromkeys(["".join(words), *(w for w in words if w not in particles and len(w) > 1)]))


def _has_other_second_name(heard: Name, record: Name, locale: Locale) -> bool:
    """Where siblings often share a first name, José Luis is not José Antonio."""
    language = locale.language
    if not vocabulary(language, "name_matching")["siblings_share_first_names"]:
        return False
    said = first_names_in(language).intersection(_words(heard.first, locale)[1:])
    written = _words(str(record), locale)
    return len(_words(record.first, locale)) > 1 and any(
        all(_first_name_likeness(word, name, False, language) < _ANOTHER_NAME for name in written)
        for word in said
    )


def _fits_one_word(heard: str, name: str, locale: Locale) -> bool:
    """With no second word to bear it out, it must be closer than a first name need be."""
    if heard.isdigit() or not _letters(heard):
        return same_letters(heard, name)
    return (
        _first_name_likeness(_letters(heard), _letters(name), heard.isupper(), locale.language)
        >= _ANOTHER_NAME
    )


def _fits_keys(heard: Name, record: Name, locale: Locale) -> bool:
    firsts, lasts = (
        (record.first, "".join(_words(record.first, locale))),
        (record.last, _surnames(record, locale)[0]),
    )
    if not heard.last:
        return any(same_letters(heard.first, first + last) for first in firsts for last in lasts)
    return any(same_letters(heard.first, f) for f in firsts) and any(
        same_letters(heard.last, x) for x in lasts
    )


def _fits_letters(heard: Name, record: Name, locale: Locale) -> bool:
    whole = f"{heard.first} {heard.last}"
    language, is_spelled = locale.language, heard.first.isupper() or heard.last.isupper()
    firsts, lasts = _first_names(record, locale), _surnames(record, locale)
    if (is_spelled or not heard.last) and _is_half(_letters(whole), firsts, lasts):
        return False
    splits = list(_splits(_words(whole, locale), is_spelled))
    first_heard = [first for first, last in splits if last in lasts]
    if set(first_heard) & set(firsts):
        return True
    # Spelling adds stray vowels, so there only a real name shows that someone else is meant.
    first_heard = [first for first in first_heard if not is_spelled or first in first_names_in(language)]
    if any(_is_other_person(first, name, language) for first in first_heard for name in firsts):
        return False
    if is_spelled:
        splits = sorted(splits, key=lambda split: _fit(split, firsts, lasts), reverse=True)[:_SPLITS_TRIED]
    for first, last in splits:
        first_likeness = max(_first_name_likeness(first, name, is_spelled, language) for name in firsts)
        last_likeness = max(_likeness(last, name, is_spelled, language) for name in lasts)
        # A garbled word may be any name, but a real first name is probably just what was said.
        if first in first_names_in(language) and first_likeness < _ANOTHER_NAME:
            continue
        if _is_enough(first_likeness, last_likeness, is_spelled):
            return not is_spelled or _rival_likeness(first, language) - first_likeness <= _RIVAL_LEAD
    return bool(heard.last) and _letters(heard.last) in firsts and _letters(heard.first) in lasts


def _rival_likeness(heard: str, language: str) -> float:
    """How well the letters fit any first name. If far better than the record's, that name was meant."""
    rivals = process.extract(heard, _all_first_names(language), scorer=fuzz.ratio, limit=_RIVALS_TRIED)
    return max(spelled_likeness(heard, rival, language) for rival, _, _ in rivals)


@cache
def _all_first_names(language: str) -> list[str]:
    """In order, so that ties fall the same way on every run."""
    return sorted(first_names_in(language))


def _is_half(letters: str, firsts: list[str], lasts: list[str]) -> bool:
    """Kimberley alone must not be cut up to fit Kimberley Lee."""
    as_whole = max(fuzz.ratio(letters, first + last) for first in firsts for last in lasts)
    return max(fuzz.ratio(letters, part) for part in firsts + lasts) >= as_whole


def _fit(split: tuple[str, str], firsts: list[str], lasts: list[str]) -> float:
    return sum(
        max(fuzz.ratio(part, name) for name in names)
        for part, names in zip(split, (firsts, lasts), strict=True)
    )


def _is_enough(first: float, last: float, is_spelled: bool) -> bool:
    least = _ENOUGH_SPELLED if is_spelled else _ENOUGH_SAID
    return first >= least.first and last >= least.last and first + last >= least.together


def _splits(words: list[str], is_spelled: bool) -> Iterator[tuple[str, str]]:
    """Each first name and surname that the words could hold, with or without the names between."""
    if is_spelled:
        letters = "".join(words)
        yield from ((letters[:cut], letters[cut:]) for cut in range(2, len(letters) - 1))
    for cut in range(1, len(words)):
        for start in range(cut, len(words)):
            for end in range(start + 1, len(words) + 1):
                yield "".join(words[:cut]), "".join(words[start:end])


def _first_name_likeness(heard: str, name: str, is_spelled: bool, language: str) -> float:
    if _is_other_person(heard, name, language):
        return 0
    likeness = _likeness(heard, name, is_spelled, language)
    return max(likeness, _NICKNAME) if heard in _nicknames(name, language) else likeness


def _is_other_person(a: str, b: str, language: str) -> bool:
    return any(
        x.endswith(one) and y == x.removesuffix(one) + other
        for one, other in vocabulary(language, "name_matching")["other_person_endings"]
        for x, y in ((a, b), (b, a))
    )


@cache
def _nicknamer(language: str) -> NickNamer:
    """The language's own table, or else that of the nicknames package."""
    table = vocabulary(language, "name_matching")["nicknames"]
    return NickNamer(nickname_lookup={name: set(short.split()) for name, short in table.items()} or None)


def _nicknames(name: str, language: str) -> set[str]:
    return {name} | _nicknamer(language).nicknames_of(name) | _nicknamer(language).canonicals_of(name)


def _likeness(heard: str, name: str, is_spelled: bool, language: str) -> float:
    said = said_likeness(heard, name, language)
    # People spell one part and say the other, and recognisers turn spelled letters into words.
    return max(said - _SAID_NOT_SPELLED, spelled_likeness(heard, name, language)) if is_spelled else said
