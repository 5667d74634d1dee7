"""Choosing from a list: by name, by position, or by asking for something else."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache, partial
from itertools import pairwise

from jellyfish import metaphone
from rapidfuzz import fuzz, process

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import phrases, plain, plain_in

_EXACT, _NEAR = 3, 2
_SPELLED_ALIKE = 82
"""The least likeness, out of 100, at which spelling alone makes two words the same."""
_SOUNDS_ALIKE = 70
"""The same for words that also sound alike."""
_SHORTEST_MISSPELLING = 5
_CONTEXT_WORDS = 8
_CONTEXT_CHARACTERS = 60
_MOST_POSITIONS = 9


class Browse(StrEnum):
    """In order of precedence: "none of those, anything later?" asks for later."""

    OTHER_DAY = auto()
    LATER = auto()
    EARLIER = auto()
    MORE = auto()
    NONE = auto()
    ANY = auto()
    UNSURE = auto()


class Detail(StrEnum):
    PROVIDER = auto()
    LOCATION = auto()
    REASON = auto()
    TIME = auto()
    NAME = auto()
    BIRTH_DATE = auto()
    PHONE = auto()


def match_names(text: str, names: Sequence[str], locale: Locale, *, asked: bool = True) -> list[int]:
    """The indexes of the names that fit best. `asked` is False for words overheard at another question."""
    index = _index(tuple(names), locale.language)
    heard = _heard(text, locale.language)
    wanted, refused = _sort_mentions(heard, index, asked=asked)
    return index.best([hit for mention in wanted for hit in mention], heard, without=refused)


def refused_names(text: str, names: Sequence[str], locale: Locale) -> list[int]:
    """The indexes of the names that the caller rules out."""
    index = _index(tuple(names), locale.language)
    return sorted(_sort_mentions(_heard(text, locale.language), index, asked=True)[1])


def titled_name(text: str, locale: Locale) -> str | None:
    """The last word after "Dr." that looks like a name, capitalised."""
    words = partial(phrases, locale.language, "choices")
    said = words("untitled").sub(" ", plain(text)).split()
    names = [
        word
        for title, word in pairwise(said)
        if words("title").fullmatch(title)
        and word.isalpha()
        and not any(words(kind).fullmatch(word) for kind in ("title", "generic", "common"))
    ]
    return names[-1].capitalize() if names else None


def read_position(text: str, count: int, locale: Locale) -> int | None:
    """Which of `count` options, counted from 0. Any word that might make it a date or a time gives None."""
    words = partial(phrases, locale.language, "choices")
    said = plain(words("correction").split(plain(with_slips_marked(text, locale.language)))[-1])
    if words("not_position").search(said):
        return None
    places = {f"position_{n + 1}": n for n in range(_MOST_POSITIONS)}
    places["position_last"] = count - 1
    if count % 2:
        places["position_middle"] = count // 2
    chosen = set()
    for name, place in places.items():
        said, found = words(name).subn(" ", said)
        if found:
            chosen.add(place)
    if len(chosen) != 1 or words("position_filler").sub("", said).strip():
        return None
    return next((place for place in chosen if 0 <= place < count), None)


def read_browse(text: str, locale: Locale) -> Browse | None:
    """What the caller wants of a list, short of choosing from it."""
    words = partial(phrases, locale.language, "choices")
    said = words("not_browsing").sub(" ", plain_in(text, locale.language)).strip()
    return next((wish for wish in Browse if words(f"browse_{wish}").search(said)), None)


def wants_other(text: str, detail: Detail, locale: Locale) -> bool:
    """Whether the caller says that this detail is wrong, or asks for another."""
    words = partial(phrases, locale.language, "choices")
    said = plain_in(text, locale.language)
    for noun in words(f"detail_{detail}").finditer(said):
        before, after = said[: noun.start()][-_CONTEXT_CHARACTERS:].rstrip(), said[noun.end() :].lstrip()
        if words("keeping").search(before):
            continue
        if words("other_before").search(before) or words("other_after").match(after):
            return True
    return _says(f"other_{detail}", said, locale)


def wants_any(text: str, detail: Detail, locale: Locale) -> bool:
    """Whether the caller volunteers that any provider, or any place, will do."""
    return detail in (Detail.PROVIDER, Detail.LOCATION) and _says(
        f"any_{detail}", plain_in(text, locale.language), locale
    )


def _says(topic: str, said: str, locale: Locale) -> bool:
    words = partial(phrases, locale.language, "choices")
    return any(
        not words("keeping").search(said[: wish.start()][-_CONTEXT_CHARACTERS:].rstrip())
        for wish in words(topic).finditer(said)
    )


@dataclass(frozen=True)
class _Hit:
    """Heard words `start` to `end`, taken for some words of some names."""

    start: int
    end: int
    weight: int
    parts: dict[int, frozenset[str]]


class _Index:
    """A list of names, arranged to be found by their distinctive words."""

    def __init__(self, names: tuple[str, ...], language: str) -> None:
        self.words = partial(phrases, language, "choices")
        self.endings: list[str] = vocabulary(language, "choices")["endings"]
        self.names = [self.words("title").sub("", plain(name)).split() for name in names]
        self.parts: dict[str, dict[int, frozenset[str]]] = defaultdict(dict)
        for number, name in enumerate(self.names):
            # Run together, words match however the recogniser spaces them: "earwax", "de la Cruz".
            for run in {*((word,) for word in name), *pairwise(name), tuple(name)}:
                if run and (len(run) == len(name) or any(map(self.is_distinctive, run))):
                    self.parts["".join(run)][number] = frozenset(run)
        self.spellings = list(self.parts)
        self.by_form = {
            form: spelling
            for part in self.parts
            for form in self._inflections(part)
            if (spelling := next(filter(self.parts.__contains__, self._forms(form)), None))
        }
        self.sounds: dict[str, list[str]] = defaultdict(list)
        for spelling in self.spellings:
            self.sounds[metaphone(spelling)].append(spelling)

    def is_distinctive(self, word: str) -> bool:
        return len(word) > 1 and not any(self.words(kind).fullmatch(word) for kind in ("generic", "particle"))

    def hits(self, heard: list[str], *, asked: bool) -> list[_Hit]:
        found: list[_Hit] = []
        for start in range(len(heard)):
            if not found or start >= found[-1].end:
                hits = (self._hit(heard, start, end, asked=asked) for end in range(start + 3, start, -1))
                if hit := next(filter(None, hits), None):
                    found.append(hit)
        return found

    def best(self, hits: list[_Hit], heard: list[str], *, without: Container[int] = ()) -> list[int]:
        """The names with most distinctive words heard, then most words of any kind, then none left unsaid."""
        weights: dict[int, dict[str, int]] = defaultdict(dict)
        for hit in hits:
            for number, words in hit.parts.items():
                if number not in without:
                    weights[number].update(dict.fromkeys(words, hit.weight))
        scores = {}
        for number, matched in weights.items():
            said = [word in matched or word in heard for word in self.names[number]]
            weight = sum(weight for word, weight in matched.items() if self.is_distinctive(word))
            scores[number] = (weight, sum(said), all(said))
        top = max(scores.values(), default=None)
        return sorted(number for number, score in scores.items() if score == top)

    def _hit(self, heard: list[str], start: int, end: int, *, asked: bool) -> _Hit | None:
        if end > len(heard):
            return None
        word, single = "".join(heard[start:end]), end - start == 1
        exact = self.by_form.get(word)
        if not exact and not single:
            return None
        if not exact and self.words("common").fullmatch(word):
            return None
        before, after = heard[start - 1] if start else "", heard[end] if end < len(heard) else ""
        titled = bool(self.words("title").fullmatch(before))
        cued = titled or self.words("cue").fullmatch(before) or self.words("cue_after").fullmatch(after)
        common, everyday = self.words("common").fullmatch(word), self.words("everyday").fullmatch(word)
        if exact:
            doubtful = (common and len(heard) > 1) or (everyday and not asked)
            return None if doubtful and not cued else _Hit(start, end, _EXACT, self.parts[exact])
        if not self.is_distinctive(word) or not (cued or (asked and not everyday)):
            return None
        near = self._near(word, titled=titled)
        parts = {number: words for spelling in near for number, words in self.parts[spelling].items()}
        return _Hit(start, end, _NEAR, parts) if parts else None

    def _forms(self, word: str) -> list[str]:
        return [word] if len(word) < 3 or self.words("common").fullmatch(word) else self._inflections(word)

    def _inflections(self, word: str) -> list[str]:
        """A word, and the same with a plural or possessive ending taken off or put on."""
        return [
            word,
            *(word.removesuffix(end) for end in self.endings),
            *(word + end for end in self.endings),
        ]

    def _near(self, word: str, *, titled: bool) -> set[str]:
        # After a title the word is certainly a name, so sound is enough: "Dr. Li" for Dr. Lee.
        near = {
            spelling
            for spelling in self.sounds.get(metaphone(word), [])
            if titled or fuzz.ratio(word, spelling) >= _SOUNDS_ALIKE
        }
        if len(word) >= _SHORTEST_MISSPELLING:
            alike = process.extract(word, self.spellings, scorer=fuzz.ratio, score_cutoff=_SPELLED_ALIKE)
            near.update(spelling for spelling, _, _ in alike)
        return near


_index = lru_cache(maxsize=64)(_Index)


def _heard(text: str, language: str) -> list[str]:
    nouns = vocabulary(language, "choices")["nouns"]
    said = plain_in(with_slips_marked(text, language), language)
    said = phrases(language, "choices", "not_names").sub(" ", said)
    return [nouns.get(word, word) for word in said.split()]


def _sort_mentions(heard: list[str], index: _Index, *, asked: bool) -> tuple[list[list[_Hit]], set[int]]:
    """The mentions that still stand after any correction, and the names that were refused."""
    wanted: list[list[_Hit]] = []
    refused: set[int] = set()
    position, refusing = 0, False
    for mention in _mentions(index.hits(heard, asked=asked)):
        start, end = mention[0].start, mention[-1].end
        before = " ".join(heard[position:start][-_CONTEXT_WORDS:])
        after = " ".join(heard[end : end + 2 * _CONTEXT_WORDS])
        refusing = bool(
            index.words("refusal_before").search(before)
            or index.words("refusal_after").match(after)
            or (refusing and index.words("refusal_continued").fullmatch(before))
        )
        if refusing:
            refused.update(index.best(mention, heard))
        elif index.words("correction").search(before):
            wanted = [mention]
        else:
            wanted.append(mention)
        position = end
    return wanted, refused


def _mentions(hits: list[_Hit]) -> list[list[_Hit]]:
    """Neighbouring hits on one name, as in "Smith, Jane", are one mention."""
    mentions: list[list[_Hit]] = []
    for hit in hits:
        last = mentions[-1][-1] if mentions else None
        if (
            last
            and last.end == hit.start
            and any(
                hit.parts[name].isdisjoint(last.parts[name]) for name in last.parts.keys() & hit.parts.keys()
            )
        ):
            mentions[-1].append(hit)
        else:
            mentions.append([hit])
    return mentions
