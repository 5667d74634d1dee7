"""Who a visit is for, and whether the practice has seen them before."""

import re
from dataclasses import dataclass
from functools import cache, partial

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, phrases, plain_in

_CONTEXT_CHARACTERS = 60


@dataclass(frozen=True)
class PatientMention:
    who: str
    """A canonical word, the same in every language: "son", "mother", "self", "someone"."""
    switched: bool
    """Whether the words themselves say that this is a different person from before."""


def spot_seen_before(text: str, locale: Locale) -> bool | None:
    """Whether the patient has been here before, when that is volunteered unmistakably."""
    words = partial(phrases, locale.language, "patients")
    said, not_new = words("not_new").subn(" ", plain_in(text, locale.language))
    said, new = words("new").subn(" ", said)
    seen = bool(not_new or words("seen").search(said))
    return None if seen == bool(new) else seen


def spot_patient(text: str, locale: Locale) -> PatientMention | None:
    """The last person whom the caller names as the patient."""
    words = partial(phrases, locale.language, "patients")
    said = plain_in(text, locale.language)
    mentions = _mentions(said, locale.language)
    denied = any(words("denied").search(before) for before, _, _ in mentions)
    for before, who, after in reversed(mentions):
        if words("denied").search(before) or words("helping").match(after):
            continue
        if who == "self":
            is_patient = words("self_before").search(before)
        else:
            is_patient = words("before").search(before) or words("after").match(after)
        if is_patient:
            switched = denied or words("switch_before").search(before) or words("switch_after").match(after)
            return PatientMention(who, bool(switched))
    if words("someone_else").search(said):
        return PatientMention("someone", switched=True)
    return None


def _mentions(said: str, language: str) -> list[tuple[str, str, str]]:
    """Each person named, in order, between the words before and after."""
    spans = sorted(
        (person.span(), who)
        for who, pattern in _people(language).items()
        for person in pattern.finditer(said)
    )
    return [
        (said[:start][-_CONTEXT_CHARACTERS:].rstrip(), who, said[end:].lstrip())
        for (start, end), who in spans
    ]


@cache
def _people(language: str) -> dict[str, re.Pattern[str]]:
    return {who: any_of(names) for who, names in vocabulary(language, "patients")["people"].items()}
