"""Wordings whose meaning a practice has given. They never clear an alarm or make a yes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rapidfuzz import fuzz, process

from speech.context import Context
from speech.interpretation import QUESTIONS, Interpretation, Mention
from speech.labels import Asked, Field, Intent, Role
from speech.text.words import plain

ALL_BUT_THE_SAME = 90
"""Out of 100: room for a filler, or a word that the recogniser wrote otherwise."""
FEWEST_WORDS_WITHIN = 2
"""One word inside a longer sentence may be there for any purpose."""
OPENINGS = (Asked.OPEN, Asked.MORE)


class Lessons:
    def __init__(self, reasons: Iterable[str] = (), topics: Mapping[str, str] | None = None) -> None:
        """`reasons` are other names for reasons, and `topics` has the topic that each wording asks about."""
        self._reasons = [plain(words) for words in reasons]
        self._topics = {plain(words): topic for words, topic in (topics or {}).items()}

    def applied(self, meant: Interpretation, text: str, context: Context) -> Interpretation:
        said, is_opening = plain(text), context.asked in OPENINGS
        if words := _the_same(said, self._topics):
            requests = (Intent.INFO,) if is_opening else ()
            return Interpretation(requests=requests, taught_topic=self._topics[words], is_question=True)
        if meant.is_question and (words := _within(said, self._topics)):
            return replace(meant, taught_topic=self._topics[words])
        is_free = not meant.requests or context.asked is Asked.REASON
        if is_free and (is_opening or context.asked is Asked.REASON) and not context.wanted:
            return self._as_reason(meant, said, is_opening)
        return meant

    def _as_reason(self, meant: Interpretation, said: str, is_opening: bool) -> Interpretation:
        is_plain = not meant.acts or (not is_opening and not meant.does(*QUESTIONS))
        words = _the_same(said, self._reasons) or (_within(said, self._reasons) if is_plain else None)
        if words is None:
            return meant
        others = tuple(each for each in meant.mentions if each.field is not Field.REASON)
        return replace(
            meant,
            mentions=(Mention(Field.REASON, Role.WANTED, words), *others),
            requests=(Intent.BOOK,) if is_opening else (),
        )


def _the_same(said: str, wordings: Iterable[str]) -> str | None:
    nearest = process.extractOne(said, list(wordings), scorer=fuzz.ratio, score_cutoff=ALL_BUT_THE_SAME)
    return nearest[0] if nearest else None


def _within(said: str, wordings: Iterable[str]) -> str | None:
    found = (
        each for each in wordings if len(each.split()) >= FEWEST_WORDS_WITHIN and f" {each} " in f" {said} "
    )
    return max(found, key=len, default=None)
