"""What an utterance is like, by the sentence model: a request, an emergency, a reason or a kind of text."""

from collections.abc import Sequence
from functools import cache
from math import ceil
from pathlib import Path

from speech.guards.danger import Alarm, Danger, spot_danger, thoughts, without_named_dangers
from speech.labels import Intent
from speech.locale import Locale
from speech.matching.meaning.classifier import Classifier
from speech.matching.meaning.encoder import Encoder
from speech.matching.meaning.examples import NO_REQUEST, read_examples, read_text_examples
from speech.matching.meaning.glossary import MODEL_LANGUAGE
from speech.matching.meaning.model_files import find_model
from speech.matching.meaning.reasons import Reasons

# Scores from the classifier, chosen by leave-one-out cross-validation on the examples.
_SUSPECTED_DANGER = 0.1
_DOUBTFUL_DANGER = 0.3
_SURE_DANGER = 0.8
_BURIED_DANGER = 0.55
"""Higher than for a whole utterance, because a part has lost the words that may explain it."""
_SMALL_TALK_DISCOUNT = 0.5

_FEWEST_WORDS_IN_PART = 3
_MOST_PARTS = 5


class Meaning:
    def __init__(self, encoder: Encoder, own_examples: Path | None) -> None:
        self._encoder = encoder
        self._own_examples = own_examples
        self._classifiers: dict[str, Classifier] = {}
        self._text_classifiers: dict[str, Classifier] = {}
        self._reasons = Reasons(encoder)

    @staticmethod
    def load(
        model_dir: Path | None = None,
        own_examples: Path | None = None,
        languages: Sequence[str] = (MODEL_LANGUAGE,),
    ) -> "Meaning":
        """Raises ModelUnavailable, or ValueError for a fault in `own_examples`.

        A language that is not named here is made ready at its first use, which may take seconds.
        """
        meaning = _load(model_dir, own_examples)
        for language in languages:
            meaning._classifier(language)
            meaning._reasons.classifier(language)
        return meaning

    def requests(self, text: str, locale: Locale) -> dict[str, float]:
        """How like the examples of each request the words are, and under NO_REQUEST how like small talk."""
        if not _has_words(text):
            return dict.fromkeys((*Intent, NO_REQUEST), 0.0)
        return self._classifier(locale.language).scores(text)

    def alarm(self, text: str, locale: Locale, *, suspected: bool = False) -> Alarm | None:
        """Any sign that the caller needs help now. One that is not sure calls for a question.

        Less is enough when it is already `suspected`.
        """
        if danger := spot_danger(text, locale):
            return Alarm(danger, sure=True)
        if not _has_words(text):
            return None
        # The model cannot tell "I had a stroke years ago" from "I am having a stroke".
        text = without_named_dangers(text, locale)
        risk, danger = self._risk(text, locale)
        if risk >= (_SUSPECTED_DANGER if suspected else _DOUBTFUL_DANGER):
            return Alarm(danger, sure=risk >= _SURE_DANGER)
        for risk, danger in (self._risk(part, locale) for part in _parts(text, locale)):
            if risk >= _BURIED_DANGER:
                return Alarm(danger, sure=False)
        return None

    def reasons(
        self, text: str, names: Sequence[Sequence[str]], locale: Locale, *, asked: bool = True
    ) -> list[int]:
        """The indexes of the reasons described, each given by all its names. Overheard words need more."""
        if not (names and _has_words(text)):
            return []
        return self._reasons.described(text, tuple(map(tuple, names)), locale.language, asked=asked)

    def text_scores(self, text: str, locale: Locale) -> dict[str, float]:
        """How well each kind of text message fits."""
        return self._text_classifier(locale.language).scores(text)

    def _text_classifier(self, language: str) -> Classifier:
        if language not in self._text_classifiers:
            base = None if language == MODEL_LANGUAGE else self._text_classifier(MODEL_LANGUAGE)
            examples = read_text_examples(language)
            self._text_classifiers[language] = Classifier(self._encoder, examples, language, base)
        return self._text_classifiers[language]

    def _classifier(self, language: str) -> Classifier:
        if language not in self._classifiers:
            base = None if language == MODEL_LANGUAGE else self._classifier(MODEL_LANGUAGE)
            examples = read_examples(language, self._own_examples)
            self._classifiers[language] = Classifier(self._encoder, examples, language, base)
        return self._classifiers[language]

    def _risk(self, text: str, locale: Locale) -> tuple[float, Danger]:
        scores = self._classifier(locale.language).scores(text)
        risk = sum(scores[danger] for danger in Danger) - _small_talk(scores)
        return risk, max(Danger, key=scores.__getitem__)


@cache
def _load(model_dir: Path | None, own_examples: Path | None) -> Meaning:
    return Meaning(Encoder(find_model(model_dir)), own_examples)


def _small_talk(scores: dict[str, float]) -> float:
    """How much more it takes to believe words that also sound like talk of films, shopping or the news."""
    return _SMALL_TALK_DISCOUNT * max(scores[NO_REQUEST], 0)


def _parts(text: str, locale: Locale) -> list[str]:
    """Each thought by itself; in a long ramble, runs of them, so that the work stays bounded."""
    parts = [part for part in thoughts(text, locale) if len(part.split()) >= _FEWEST_WORDS_IN_PART]
    run = ceil(len(parts) / _MOST_PARTS) or 1
    return [" ".join(parts[start : start + run]) for start in range(0, len(parts), run)]


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
