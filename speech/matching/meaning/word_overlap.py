"""How much of its wording a text shares with each example, rare words and pairs of words counting most.

A sentence vector barely tells "I'm coming" from "I'm not coming". The words themselves do.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import log, sqrt

import numpy as np

from speech.matching.meaning.encoder import Vectors
from speech.text.words import plain

_STEM_LETTERS = 4


class WordOverlap:
    def __init__(self, texts: Sequence[str]) -> None:
        holders: dict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            for term in _terms(text):
                holders[term].append(row)
        self._holders = {term: np.array(rows) for term, rows in holders.items()}
        self._count = len(texts)
        self._weights = {term: self._rarity(len(rows)) for term, rows in holders.items()}
        self._unseen_weight = self._rarity(0)
        self._lengths = np.array([self._length(_terms(text)) for text in texts], np.float32)

    def likeness(self, text: str) -> Vectors:
        """The TF-IDF cosine with each example."""
        terms = _terms(text)
        shared = np.zeros(self._count, np.float32)
        for term in terms:
            if term in self._holders:
                shared[self._holders[term]] += self._weights[term]
        return shared / (self._lengths * self._length(terms))

    def _rarity(self, holders: int) -> float:
        return log(self._count / (1 + holders)) ** 2

    def _length(self, terms: list[str]) -> float:
        return sqrt(sum(self._weights.get(term, self._unseen_weight) for term in terms))


def _terms(text: str) -> list[str]:
    words = plain(text).split()
    stems = [f"{word[:_STEM_LETTERS]}-" for word in words]
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    return list(dict.fromkeys([*words, *stems, *pairs]))
