"""Which of a practice's visit reasons a caller's own words describe.

The words are compared with descriptions of every common reason, not only those that the practice offers. So a
sore knee at a skin clinic is known for a sore knee, and is not taken for the nearest skin complaint.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from speech.locale import vocabulary
from speech.matching.meaning.disk_cache import cached
from speech.matching.meaning.encoder import Encoder, Vectors
from speech.matching.meaning.glossary import MODEL_LANGUAGE
from speech.text.words import any_of, plain

# All of these are cosine similarities.
_SAME_NAME = 0.78
_FITS_ANSWER = 0.48
_FITS_OVERHEARD = 0.56
_TOO_CLOSE_TO_CALL = 0.04


class Reasons:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        words = vocabulary(MODEL_LANGUAGE, "reasons")
        common = words["reasons"]
        self._broader: dict[str, list[str]] = {key: entry.get("else", []) for key, entry in common.items()}
        self._names = self._embed({key: entry["names"] for key, entry in common.items()})
        self._descriptions = self._embed({key: entry["said"] for key, entry in common.items()})
        self._no_reason = self._embed({"": words["no_reason"]})[""]
        self._offered = lru_cache(maxsize=64)(self._attach)

    def named(self, text: str, names: Sequence[str], language: str) -> list[int]:
        """By a language's own words for each reason, where it lists them."""
        named_by, said = vocabulary(language, "reasons").get("named_by", {}), plain(text)
        key = next((key for key, words in named_by.items() if any_of(words).search(said)), None)
        return self._offered(tuple(names))[1][key] if key else []

    def described(self, text: str, names: Sequence[str], *, asked: bool) -> list[int]:
        heard = self._encoder.embed(text)
        name_vectors, offered = self._offered(tuple(names))
        fits = [(_nearest(heard, said), offered[key]) for key, said in self._descriptions.items()]
        fits += [(float(fit), [index]) for index, fit in enumerate(np.vecdot(name_vectors, heard))]
        best = max(fit for fit, _ in fits)
        if best < max(_FITS_ANSWER if asked else _FITS_OVERHEARD, _nearest(heard, self._no_reason)):
            return []
        close = [indexes for fit, indexes in sorted(fits, reverse=True) if best - fit < _TOO_CLOSE_TO_CALL]
        return list(dict.fromkeys(index for indexes in close for index in indexes))[:2]

    def _attach(self, names: tuple[str, ...]) -> tuple[Vectors, dict[str, list[int]]]:
        """The names' vectors, and for each common reason the names that a caller would book it under."""
        vectors = np.array([self._encoder.embed(name) for name in names])
        own: dict[str, list[int]] = {key: [] for key in self._names}
        for index, vector in enumerate(vectors):
            fit, key = max((_nearest(vector, known), key) for key, known in self._names.items())
            if fit >= _SAME_NAME:
                own[key].append(index)
        return vectors, {
            key: next((own[other] for other in (key, *broader) if own[other]), [])
            for key, broader in self._broader.items()
        }

    def _embed(self, groups: dict[str, list[str]]) -> dict[str, Vectors]:
        texts = [text for group in groups.values() for text in group]
        vectors = cached([self._encoder.fingerprint, texts], lambda: self._encoder.embed_all(texts))
        ends = np.cumsum([len(group) for group in groups.values()])
        return dict(zip(groups, np.split(vectors, ends[:-1]), strict=True))


def _nearest(vector: Vectors, others: Vectors) -> float:
    return float((others @ vector).max())
