"""Finding a provider, place or reason of the practice's in a few words, however the recogniser wrote it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise

from jellyfish import metaphone
from rapidfuzz import fuzz, process

from speech.locale import Locale, vocabulary
from speech.text.words import phrases, plain

_EXACT, _NEAR = 3, 2
_SPELLED_ALIKE = 82
"""The least likeness, out of 100, at which spelling alone makes two words the same."""
_SOUNDS_ALIKE = 70
"""The same for words that also sound alike."""
_SHORTEST_MISSPELLING = 5


def match_names(text: str, names: Sequence[str], locale: Locale, *, asked: bool = True) -> list[int]:
    """The indexes of the names that fit best. `asked` is False for words that may name some other thing."""
    index = _index(tuple(names), locale.language)
    heard = _heard(text, locale.language)
    return index.best(index.hits(heard, asked=asked), heard)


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

    def best(self, hits: list[_Hit], heard: list[str]) -> list[int]:
        """The names with most distinctive words heard, then most words of any kind, then none left unsaid."""
        weights: dict[int, dict[str, int]] = defaultdict(dict)
        for hit in hits:
            for number, words in hit.parts.items():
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
    return [nouns.get(word, word) for word in plain(text).split()]
