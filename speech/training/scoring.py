"""How often a tagger marks whole sentences as their writer did."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from speech.labels import Asked, Role
from speech.taggers import Tagger
from speech.training.corpus import Sentence
from speech.values.when.clauses import UNWISHED


def score(tagger: Tagger, sentences: Iterable[Sentence]) -> dict[Asked, list[bool]]:
    results = defaultdict(list)
    for sentence in sentences:
        results[sentence.asked].append(is_right(tagger, sentence))
    return results


def is_right(tagger: Tagger, sentence: Sentence) -> bool:
    """The same acts, and the same roles for the longer words. Writers differ over the short ones."""
    tagging = tagger.tag(" ".join(word.text for word in sentence.words), sentence.asked)
    starts = accumulate((len(word.text) + 1 for word in sentence.words), initial=0)
    for word, start in zip(sentence.words, starts, strict=False):
        mark = next((m for m in tagging.marks if any(start in piece for piece in m.pieces)), None)
        found = (mark.field, _kind(mark.role)) if mark and _kind(mark.role) else None
        wanted = (word.field, _kind(word.role)) if word.field and _kind(word.role) else None
        if found != wanted and (len(word.text) > 3 or word.text.isdecimal()):
            return False
    return {act for act, chance in tagging.acts.items() if chance >= 0.5} == sentence.acts


def _kind(role: Role) -> Role | None:
    return None if role in UNWISHED else role
