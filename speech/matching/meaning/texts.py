"""What a text message means. Unlike a call, it does not say which language it is in."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from math import log

from speech.guards.consent import gives_consent
from speech.guards.danger import Alarm, Danger, spot_danger
from speech.guards.texts import (
    cries_for_help,
    is_automatic,
    names_waitlist,
    only_says_stop,
    says_stop,
    wants_texts,
    will_attend,
    will_not_attend,
    without_advice,
    without_stop_line,
)
from speech.labels import REQUESTS, Intent
from speech.locale import Locale
from speech.matching.meaning.examples import read_examples, read_text_examples
from speech.matching.meaning.understanding import Meaning
from speech.text.shorthand import written_out
from speech.text.words import LONGEST_UTTERANCE, plain
from speech.values.emails import read_email


class TextKind(StrEnum):
    STOP = auto()
    CANNOT_COME = auto()
    AUTOMATIC = auto()
    OTHER = auto()


# A wish to stop is believed on less, since the sender is told and can undo it, and staff see the words.
# Its score was chosen by leaving out each writer's examples in turn.
_LIKELY = {TextKind.STOP: 0.3, TextKind.CANNOT_COME: 0.45, TextKind.AUTOMATIC: 0.6}
_LIKELY_DESPITE_BUSINESS = {TextKind.STOP: 0.6, TextKind.AUTOMATIC: 0.8}
_PLAINLY_A_REQUEST = 0.75
_OTHER_LANGUAGE_LEAD = 1.0
_LONGEST_SPELLED_OUT = 7
_REACTION = re.compile(
    r'\S+(?: \S+){0,3} ["\N{LEFT DOUBLE QUOTATION MARK}].{20,}["\N{RIGHT DOUBLE QUOTATION MARK}]\s*$',
    re.DOTALL,
)
"""A phone's "like", in any language: a few words, and then our own text in quotes."""


@dataclass(frozen=True)
class TextReading:
    kind: TextKind
    locale: Locale
    alarm: Alarm | None = None
    says_no_more: bool = False
    """A wish to stop, and nothing else."""
    is_plain_reply: bool = False
    """A number, a yes or a no, which says nothing of what it is about."""


class TextReader:
    def __init__(
        self, meaning: Meaning, locales: Sequence[Locale], screen: Callable[[str, Locale], Alarm | None]
    ) -> None:
        self._screen = screen
        self._meaning = meaning
        self._locales = locales
        for locale in locales:
            meaning.text_scores("", locale)
            _word_shares(locale.language)

    def read(self, text: str, *, answers_a_question: bool = False) -> TextReading:
        """Rules are tried in every language. The model is not: it finds danger in what it cannot read."""
        is_reaction, text = bool(_REACTION.match(text)), text[:LONGEST_UTTERANCE]
        for each in self._locales:
            text = without_stop_line(text, each)
        locale = self._language_of(text)
        locales = sorted(self._locales, key=lambda other: other != locale)
        if stopped_in := next((each for each in locales if only_says_stop(text, each)), None):
            return TextReading(TextKind.STOP, stopped_in, says_no_more=True)
        is_machine = is_reaction or any(is_automatic(text, each) for each in locales)
        kind = TextKind.AUTOMATIC if is_machine else self._kind(text, locale, answers_a_question)
        is_plain = kind is TextKind.CANNOT_COME or any(_is_plain_reply(text, each) for each in locales)
        # To the model, "no thanks" and "take me off the waitlist" are much like "stop".
        if kind is TextKind.STOP and (is_plain or any(names_waitlist(text, each) for each in locales)):
            kind = TextKind.OTHER
        alarm, locale = self._alarm(text, kind, locales, is_machine)
        # Nor is despair a wish for no more texts.
        if kind is TextKind.STOP and alarm and (alarm.sure or alarm.danger is Danger.SELF_HARM):
            kind = TextKind.OTHER
        if any(says_stop(text, each) for each in locales):
            kind = TextKind.STOP
        return TextReading(kind, locale, alarm, is_plain_reply=is_plain)

    def _alarm(
        self, text: str, kind: TextKind, locales: Sequence[Locale], is_machine: bool
    ) -> tuple[Alarm | None, Locale]:
        """With the language that it is in."""
        for each in locales:
            danger = spot_danger(without_advice(text, each) if kind is TextKind.AUTOMATIC else text, each)
            if danger or cries_for_help(text, each):
                return Alarm(danger or Danger.EMERGENCY, sure=True), each
        return None if is_machine else self._screen(text, locales[0]), locales[0]

    def _kind(self, text: str, locale: Locale, answers_a_question: bool) -> TextKind:
        scores = self._meaning.text_scores(text, locale) if plain(text) else {}
        if wants_texts(text, locale) or _is_an_address(text, locale):
            scores = {**scores, TextKind.STOP: 0}
        if not cannot_come(self._meaning, text, locale):
            scores = {**scores, TextKind.CANNOT_COME: 0}
        is_business = answers_a_question or _plain_request(self._meaning, text, locale)
        least = _LIKELY | (_LIKELY_DESPITE_BUSINESS if is_business else {})
        likely = [kind for kind in least if scores.get(kind, 0) >= least[kind]]
        return max(likely, key=scores.__getitem__, default=TextKind.OTHER)

    def _language_of(self, text: str) -> Locale:
        def likelihood(locale: Locale) -> float:
            shares, unseen = _word_shares(locale.language)
            handicap = 0 if locale == self._locales[0] else _OTHER_LANGUAGE_LEAD
            return sum(shares.get(word, unseen) for word in plain(text).split()) - handicap

        return max(self._locales, key=likelihood)


def cannot_come(meaning: Meaning, text: str, locale: Locale) -> bool:
    """Enough for a read-back, and not for the cancellation."""
    scores = meaning.text_scores(text, locale) if plain(text) else {}
    is_other_request = _plain_request(meaning, text, locale) not in (None, Intent.CANCEL, Intent.RESCHEDULE)
    return scores.get(TextKind.CANNOT_COME, 0) >= _LIKELY[TextKind.CANNOT_COME] and not is_other_request


def _plain_request(meaning: Meaning, text: str, locale: Locale) -> Intent | None:
    likeness = meaning.requests(text, locale)
    likeliest = max(REQUESTS, key=likeness.__getitem__)
    return likeliest if likeness[likeliest] >= _PLAINLY_A_REQUEST else None


def _is_plain_reply(text: str, locale: Locale) -> bool:
    words = written_out(text, locale)
    is_bare = re.fullmatch(r"\d|no(?:pe)?(?: thanks| thank you| gracias)?", plain(words)) is not None
    return (
        is_bare
        or will_attend(words, locale)
        or will_not_attend(words, locale)
        or gives_consent(words, locale)
    )


def _is_an_address(text: str, locale: Locale) -> bool:
    """The line asks for one by text, and to the model it may look like anything."""
    if "@" in text:
        return all("@" in word for word in text.split())
    return read_email(text, locale) is not None and len(text.split()) <= _LONGEST_SPELLED_OUT


@cache
def _word_shares(language: str) -> tuple[dict[str, float], float]:
    """The log of each word's share of the language's examples, and what an unseen word gets."""
    groups = [*read_examples(language, None).values(), *read_text_examples(language).values()]
    counts = Counter(word for group in groups for example in group for word in plain(example).split())
    total = counts.total()
    return {word: log(count / total) for word, count in counts.items()}, log(1e-6)
