"""Words that mean a caller needs help now, not an appointment.

A false alarm costs one question and a miss may cost a life, so a symptom is set aside only when the words
right beside it deny it or put it well in the past.
"""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import partial

from speech.locale import Locale
from speech.words import fold, phrases, plain

_CLAUSE_END = re.compile(r"[,;:!?]|\.(?!\d)")
_CONTEXT_CHARACTERS = 80


class Danger(StrEnum):
    EMERGENCY = auto()
    SELF_HARM = auto()


def spot_danger(text: str, locale: Locale) -> Danger | None:
    """An emergency comes first: after an overdose, the ambulance matters more than the crisis line."""
    if any(_mentions(text, "signs", locale)) or _reports(text, "conditions", locale):
        return Danger.EMERGENCY
    if _reports(text, "newborn", locale) and _reports(text, "fever", locale):
        return Danger.EMERGENCY
    if any(_mentions(text, "despair", locale)) or _reports(text, "self_harm", locale):
        return Danger.SELF_HARM
    return None


def denies_emergency(text: str, locale: Locale) -> bool:
    """Whether the caller says that all is well, and does not report a danger in the same breath."""
    words = partial(phrases, locale.language, "danger")
    said = plain(text)
    return bool(words("all_well").search(said)) and not (
        words("doubt").search(said) or spot_danger(text, locale)
    )


def cannot_wait(text: str, locale: Locale) -> bool:
    """Whether the caller says it is urgent, or is getting worse after a procedure or a new medicine."""
    treated = phrases(locale.language, "danger", "treatment").search(plain(text))
    return _reports(text, "urgent", locale) or bool(treated and _reports(text, "worsening", locale))


def without_named_dangers(text: str, locale: Locale) -> str:
    """What is left to judge once `spot_danger` has found that each danger named is denied or past."""
    words = partial(phrases, locale.language, "danger")
    said = plain(text)
    rest = words("self_harm").sub("", words("conditions").sub("", said))
    return text if rest == said else rest


def thoughts(text: str, locale: Locale) -> list[str]:
    """The utterance cut at its punctuation and conjunctions, where a danger may lie among other talk."""
    joints = phrases(locale.language, "danger", "joints")
    parts = (part.strip() for clause in _CLAUSE_END.split(fold(text)) for part in joints.split(clause))
    return [part for part in parts if part]


def _reports(text: str, topic: str, locale: Locale) -> bool:
    """Whether any phrase of this list is said to be so now."""
    words = partial(phrases, locale.language, "danger")
    recurring = words("recurring").search(plain(text))
    for before, after in _mentions(text, topic, locale):
        denied = words("denial").search(before) and not words("unprecedented").match(after)
        past = words("past_before").search(before) or words("past_after").match(after)
        if not denied and (recurring or not past):
            return True
    return False


def _mentions(text: str, topic: str, locale: Locale) -> Iterator[tuple[str, str]]:
    """The words of its own clause before and after each mention."""
    words = partial(phrases, locale.language, "danger")
    parts = (plain(words("ignored").sub("", plain(part))) for part in _CLAUSE_END.split(text))
    clauses = [part for part in parts if part]
    # A recogniser may punctuate a pause, so a phrase is sought across clauses and only judged within one.
    said, marked = " ".join(clauses), "|".join(clauses)
    for mention in words(topic).finditer(said):
        before = marked[: mention.start()][-_CONTEXT_CHARACTERS:].rpartition("|")[2]
        after = marked[mention.end() :][:_CONTEXT_CHARACTERS].partition("|")[0]
        yield before.strip(), after.strip()
