"""Which of a practice's visit reasons a caller's own words describe.

The words are scored against every common kind of visit, not only those that the practice offers. So a sore
knee at a skin clinic is known for a sore knee, and is not taken for the nearest skin complaint. Each of the
practice's reasons is known for one of those kinds by its names. One that is none is matched by them alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from speech.locale import vocabulary
from speech.matching.meaning.classifier import Classifier
from speech.matching.meaning.disk_cache import cached
from speech.matching.meaning.encoder import Encoder, Vectors
from speech.matching.meaning.examples import read_reason_examples
from speech.matching.meaning.gist import gist
from speech.matching.meaning.glossary import MODEL_LANGUAGE, glossed
from speech.text.words import plain

# Cosines between names.
_ITS_KIND, _ALSO_ITS_KIND = 0.7, 0.8
_UNLIKE_ITS_NAME = 0.5

# Scores, of which a sure fit has 1.
_FITS_ANSWER, _FITS_OVERHEARD = 0.15, 0.25
_NOISE = 0.05
_NAME_WEIGHT, _ONLY_NAME_WEIGHT = 1.5, 3.0
_CLOSE_SHARE = 0.55
_MOST_NAMED = 3

Names = tuple[tuple[str, ...], ...]
"""For each reason, all that it is called."""


@dataclass(frozen=True)
class _Catalogue:
    vectors: Vectors
    owners: list[int]
    """The reason that each vector names."""
    weights: Vectors
    """How much each reason's names count: more for one that is of no known kind."""
    booked_as: dict[str, list[int]]
    """For each kind, the reasons that a caller would book it under."""


class Reasons:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._kinds = vocabulary(MODEL_LANGUAGE, "reasons")
        self._classifiers: dict[str, Classifier] = {}
        self._catalogue = lru_cache(maxsize=16)(self._attach)

    def classifier(self, language: str) -> Classifier:
        if language not in self._classifiers:
            base = None if language == MODEL_LANGUAGE else self.classifier(MODEL_LANGUAGE)
            self._classifiers[language] = Classifier(
                self._encoder, read_reason_examples(language), language, base
            )
        return self._classifiers[language]

    def described(self, text: str, names: Names, language: str, *, asked: bool) -> list[int]:
        """The best fit first, and after it any that are close."""
        said = gist(text, language)
        if exact := [at for at, called in enumerate(names) if plain(said) in map(plain, called)]:
            return exact[:_MOST_NAMED]
        catalogue, kinds = self._catalogue(names), self.classifier(language).scores(text)
        scores, elsewhere = np.zeros(len(names)), 0.0
        for kind, score in kinds.items():
            scores[catalogue.booked_as.get(kind, [])] += score if score > _NOISE else 0
            elsewhere = elsewhere if catalogue.booked_as.get(kind) else max(elsewhere, score)
        likeness = np.zeros(len(names))
        for words in {said, glossed(said, language)}:
            np.maximum.at(
                likeness, catalogue.owners, np.vecdot(catalogue.vectors, self._encoder.embed(words))
            )
        scores += np.maximum(likeness - _UNLIKE_ITS_NAME, 0) * catalogue.weights
        best = scores.max()
        if best < max(_FITS_ANSWER if asked else _FITS_OVERHEARD, elsewhere):
            return []
        return [int(at) for at in np.argsort(-scores)[:_MOST_NAMED] if scores[at] >= best * _CLOSE_SHARE]

    def _attach(self, names: Names) -> _Catalogue:
        vectors = self._embed([name for called in names for name in called])
        owners = [at for at, called in enumerate(names) for _ in called]
        fits = np.zeros((len(self._kinds), len(names)))
        for row, kind in zip(fits, self._kinds.values(), strict=True):
            np.maximum.at(row, owners, np.vecdot(vectors[:, None], self._embed(kind["names"])).max(axis=1))
        is_nearest = (fits == fits.max(axis=0)) & (fits >= _ITS_KIND)
        own = {
            kind: np.flatnonzero(nearest if nearest.any() else fit >= _ALSO_ITS_KIND).tolist()
            for kind, nearest, fit in zip(self._kinds, is_nearest, fits, strict=True)
        }
        booked_as = {
            kind: next((own[other] for other in (kind, *about.get("else", ())) if own[other]), list[int]())
            or [at for other in about.get("either", ()) for at in own[other]]
            for kind, about in self._kinds.items()
        }
        weights = np.where(is_nearest.any(axis=0), _NAME_WEIGHT, _ONLY_NAME_WEIGHT)
        return _Catalogue(vectors, owners, weights, booked_as)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        return cached([self._encoder.fingerprint, texts], lambda: self._encoder.embed_all(texts))
