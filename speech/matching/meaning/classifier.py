"""How well each label fits an utterance: a linear layer over its likeness to every example.

This is kernel ridge regression. A layer over the sentence vector itself must put all the talk in the world
under some label; here an utterance that is like no example scores nothing for any of them.
"""

from functools import lru_cache

import numpy as np

from speech.matching.meaning.disk_cache import cached
from speech.matching.meaning.encoder import Encoder, Vectors
from speech.matching.meaning.examples import Examples
from speech.matching.meaning.gist import gist
from speech.matching.meaning.glossary import glossed
from speech.matching.meaning.word_overlap import WordOverlap

# Chosen by leave-one-out cross-validation on the examples.
_SHARPNESS = 2.0
_WORDING_WEIGHT = 0.4
_RIDGE = 0.1

_REMEMBERED = 256

_REVISION = 2
"""Raise this with any change to how likeness is worked out, so that cached weights are set aside."""


class Classifier:
    def __init__(
        self, encoder: Encoder, examples: Examples, language: str, base: "Classifier | None" = None
    ) -> None:
        """With a `base` in the model's own language, the examples teach only what that gets wrong."""
        texts = [gist(text, language) for group in examples.values() for text in group]
        glosses = [glossed(text, language) for text in texts]
        self._encoder = encoder
        self._language = language
        self._base = base
        self._labels = list(examples)
        self._wording = WordOverlap(texts)
        self._vectors = cached([encoder.fingerprint, glosses], lambda: encoder.embed_all(glosses))
        tuning = [_SHARPNESS, _WORDING_WEIGHT, _RIDGE, _REVISION]
        self._recipe: object = [encoder.fingerprint, examples, texts, glosses, tuning, base and base._recipe]
        counts = [len(group) for group in examples.values()]
        self._weights = cached(self._recipe, lambda: self._train(texts, counts))
        self._scores_of = lru_cache(_REMEMBERED)(self._labelled_scores)

    def scores(self, text: str) -> dict[str, float]:
        """Near 1 for a label that surely fits, and near 0 for one that does not."""
        return self._scores_of(gist(text, self._language))

    def _labelled_scores(self, text: str) -> dict[str, float]:
        vector = self._encoder.embed(glossed(text, self._language))
        return dict(zip(self._labels, self._scores(vector, text).tolist(), strict=True))

    def _scores(self, vector: Vectors, text: str) -> Vectors:
        # Not `@`, which wakes BLAS threads that then spin for longer than the sum takes.
        own: Vectors = np.vecdot(self._weights, self._likeness(np.vecdot(self._vectors, vector), text))
        return own + self._base_scores(vector, text)

    def _base_scores(self, vector: Vectors, text: str) -> Vectors | float:
        return self._base._scores(vector, glossed(text, self._language)) if self._base else 0.0

    def _train(self, texts: list[str], counts: list[int]) -> Vectors:
        likeness = self._vectors @ self._vectors.T
        targets = np.eye(len(counts), dtype=np.float32).repeat(counts, axis=0)
        for row, text in enumerate(texts):
            likeness[row] = self._likeness(likeness[row], text)
            likeness[row, row] += _RIDGE
            targets[row] -= self._base_scores(self._vectors[row], text)
        return np.ascontiguousarray(np.linalg.solve(likeness, targets).T, np.float32)

    def _likeness(self, cosines: Vectors, text: str) -> Vectors:
        likeness: Vectors = np.exp(_SHARPNESS * (cosines - 1))
        return likeness + _WORDING_WEIGHT * self._wording.likeness(text)
