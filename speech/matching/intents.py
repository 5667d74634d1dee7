"""Requests worded so plainly that they can be believed even in the middle of another task."""

from enum import StrEnum, auto
from functools import partial

from speech.locale import Locale
from speech.text.words import phrases, plain_in

_CONTEXT_CHARACTERS = 60


class Intent(StrEnum):
    BOOK = auto()
    CANCEL = auto()
    RESCHEDULE = auto()
    CONFIRM = auto()
    LOOKUP = auto()
    UPDATE = auto()
    REGISTER = auto()
    TELEHEALTH = auto()
    INFO = auto()
    STAFF = auto()


# Said together with booking, these are still one request: a video visit is booked, and so is a new time.
_WITH_BOOKING = {
    Intent.TELEHEALTH: Intent.TELEHEALTH,
    Intent.RESCHEDULE: Intent.RESCHEDULE,
    Intent.REGISTER: Intent.BOOK,
    Intent.INFO: Intent.BOOK,
}


def spot_intent(text: str, locale: Locale) -> Intent | None:
    """The one request in the utterance; None when there is none, or several."""
    said = plain_in(text, locale.language)
    found = {intent for intent in Intent if _asks_for(intent.value, said, locale)}
    if found & ruled_out(text, locale):
        return None
    if len(found) == 2 and Intent.BOOK in found:
        return _WITH_BOOKING.get((found - {Intent.BOOK}).pop())
    if len(found) == 2 and Intent.TELEHEALTH in found:
        found.remove(Intent.TELEHEALTH)  # "Cancel my video visit".
    return found.pop() if len(found) == 1 else None


def spot_intent_about_it(text: str, locale: Locale) -> Intent | None:
    """As `spot_intent`, where "it" can only be one of the caller's appointments."""
    said = plain_in(text, locale.language)
    found = {
        intent for intent in (Intent.CANCEL, Intent.RESCHEDULE) if _asks_for(f"{intent}_it", said, locale)
    }
    found -= ruled_out(text, locale)
    return spot_intent(text, locale) or (found.pop() if len(found) == 1 else None)


def ruled_out(text: str, locale: Locale) -> set[Intent]:
    """What the caller mentions only to refuse it, as in "don't cancel"."""
    words = partial(phrases, locale.language, "intents")
    said = plain_in(text, locale.language)
    return {
        intent
        for intent in (Intent.CANCEL, Intent.RESCHEDULE, Intent.TELEHEALTH)
        for mention in words(f"{intent}_word").finditer(said)
        if words("refusal").search(said[: mention.start()][-_CONTEXT_CHARACTERS:].rstrip())
    }


def _asks_for(wordings: str, said: str, locale: Locale) -> bool:
    words = partial(phrases, locale.language, "intents")
    return any(
        not words("not_asking").search(said[: request.start()][-_CONTEXT_CHARACTERS:].rstrip())
        for request in words(wordings).finditer(said)
    )
