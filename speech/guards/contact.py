"""How a patient wants to be reached, or no longer to be. The tagger has no acts for these."""

from speech.locale import Locale
from speech.text.words import phrases, plain


def wish_about_waitlist(text: str, locale: Locale) -> bool | None:
    """True to join it, and False to leave."""
    if names_waitlist(text, locale):
        return not _has(text, "leaving", locale)
    return _has(text, "if_one_opens", locale) or None


def names_waitlist(text: str, locale: Locale) -> bool:
    return _has(text, "waitlist", locale)


def asks_to_go_on_by_text(text: str, locale: Locale) -> bool:
    return _has(text, "by_text", locale)


def names_calls_to_stop(text: str, locale: Locale) -> bool:
    return _has(text, "stop_calls", locale)


def _has(text: str, name: str, locale: Locale) -> bool:
    return phrases(locale.language, "contact", name).search(plain(text)) is not None
