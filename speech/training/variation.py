"""A sentence as another caller might say it, and as a recogniser might write it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from babel.dates import get_day_names, get_month_names

from speech.labels import Field
from speech.locale import Locale
from speech.text.words import fold
from speech.training.corpus import Sentence, Word
from speech.values.numbers import with_digits

FILLERS = {"en": ("um", "uh", "er", "well", "like"), "es": ("eh", "este", "pues", "em")}
NAMES = (Field.FIRST, Field.LAST)
NUMBERED = (Field.TIME, Field.BORN, Field.DIGITS, Field.AGE)


class Variation:
    def __init__(self, sentences: Iterable[Sentence], random: Random) -> None:
        self._random = random
        names: dict[Field, set[str]] = defaultdict(set)
        for word in (word for sentence in sentences for word in sentence.words):
            if word.field in NAMES and word.text.istitle() and len(word.text) > 2:
                names[word.field].add(word.text)
        self._known = names
        self._names = {field: sorted(known) for field, known in names.items()}

    def of(self, sentence: Sentence) -> Sentence:
        words: Sequence[Word] = sentence.words
        for chance, change in (
            (0.7, self._other_values),
            (0.2, _numbers_as_digits),
            (0.3, _unpunctuated),
            (0.1, _unaccented),
            (0.1, self._stammered),
            (0.08, self._hesitant),
        ):
            if self._random.random() < chance:
                words = list(change(words, sentence.language)) or words
        return replace(sentence, words=tuple(words))

    def _other_values(self, words: Sequence[Word], language: str) -> Iterator[Word]:
        """Days and months all move along by one step, so that they keep their order."""
        swaps: dict[str, str] = {}
        for names in _calendar(language):
            step = self._random.randrange(len(names))
            swaps |= dict(zip(names, names[step:] + names[:step], strict=True))
        for word in words:
            said = word.text.lower()
            if word.field in self._names and len(said) > 2:
                said = swaps.setdefault(said, self._random.choice(self._names[word.field]))
            elif word.field is Field.PROVIDER and (kind := self._kind_of_name(word.text)):
                said = swaps.setdefault(said, self._random.choice(self._names[kind]))
            elif word.field in NUMBERED:
                stem, ending = (said, "") if said in swaps else _stem(said)
                said = swaps.get(stem, stem) + ending
            yield replace(word, text=said)

    def _kind_of_name(self, word: str) -> Field | None:
        """A clinician's name is made of the same words as a patient's, so only its sentence can tell."""
        return next((field for field in reversed(NAMES) if word in self._known[field]), None)

    def _stammered(self, words: Sequence[Word], language: str) -> Iterator[Word]:
        """Never in what is dictated, where a repeat is one more letter or digit."""
        at = self._random.randrange(len(words))
        for position, word in enumerate(words):
            yield word
            if position == at and word.text.isalpha() and word.field in (None, Field.TIME, *NAMES):
                yield replace(word, continues=word.field is not None)

    def _hesitant(self, words: Sequence[Word], language: str) -> Iterator[Word]:
        at = self._random.randrange(len(words))
        return iter([*words[:at], Word(self._random.choice(FILLERS[language])), *words[at:]])


def _numbers_as_digits(words: Sequence[Word], language: str) -> Iterator[Word]:
    for word in words:
        yield replace(word, text=_in_digits(word.text, language)) if word.field in NUMBERED else word


def _unpunctuated(words: Sequence[Word], language: str) -> Iterator[Word]:
    return (word for word in words if word.text[0].isalnum() or word.field is Field.EMAIL)


def _unaccented(words: Sequence[Word], language: str) -> Iterator[Word]:
    return (replace(word, text=fold(word.text).replace("'", "")) for word in words)


def _stem(word: str) -> tuple[str, str]:
    ending = re.search(r"'?s$", word)
    return (word[: ending.start()], ending[0]) if ending else (word, "")


@cache
def _in_digits(word: str, language: str) -> str:
    digits = with_digits(word, Locale(language, "US"))
    return digits if digits[:1].isdecimal() else word


@cache
def _calendar(language: str) -> list[list[str]]:
    weekdays = get_day_names("wide", locale=language)
    months = get_month_names("wide", locale=language)
    return [[weekdays[day].lower() for day in range(5)], [months[month].lower() for month in range(1, 13)]]
