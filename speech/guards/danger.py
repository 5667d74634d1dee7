"""Words that mean a caller needs help now, not an appointment.

A false alarm costs one question and a miss may cost a life, so a symptom is set aside only when the words
right beside it deny it or put it well in the past.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial

from speech.locale import Locale
from speech.text.words import fold, phrases, plain

_CLAUSE_END = re.compile(r"[,;:!?]|\.(?!\d)")
_CONTEXT_CHARACTERS = 80


class Danger(StrEnum):
    EMERGENCY = auto()
    SELF_HARM = auto()


@dataclass(frozen=True)
class Alarm:
    danger: Danger
    sure: bool


def spot_danger(text: str, locale: Locale) -> Danger | None:
    """An emergency comes first: after an overdose, the ambulance matters more than the crisis line."""
    if any(_mentions(text, "signs", locale)) or _reports(text, "conditions", locale):
        return Danger.EMERGENCY
    if _reports(text, "newborn", locale) and _reports(text, "fever", locale):
        return Danger.EMERGENCY
    if any(_mentions(text, "despair", locale)) or _reports(text, "self_harm", locale):
        return Danger.SELF_HARM
    return None


def read_emergency_answer(text: str, locale: Locale, *, is_routine: bool = False) -> bool | None:
    """The answer to "Is this an emergency?". A yes ends the call, so it must be a yes and little else.

    It `is_routine` when it asks for an ordinary task.
    """
    words, said = partial(phrases, locale.language, "danger"), plain(text)
    if (
        words("confirming").search(said)
        and not words("confirming").sub("", words("pleading").sub("", said)).strip()
    ):
        return True
    if words("doubt").search(said) or spot_danger(without_echo_of_check(text, locale), locale):
        return None
    if words("plain_no").match(said):
        return False
    if words("confirming").match(said):
        return None
    return False if is_routine or words("all_well").search(said) or words("plain_no").search(said) else None


def admits(text: str, locale: Locale) -> bool:
    """Whether the answer to a question about a symptom is any kind of yes, such as "a little"."""
    return phrases(locale.language, "danger", "admitting").match(plain(text)) is not None


def without_echo_of_check(text: str, locale: Locale) -> str:
    """Once the line has spoken of an emergency, the caller's use of the word is no new sign of one."""
    return phrases(locale.language, "danger", "echoes").sub("", fold(text))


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
