"""What must never be missed in a text message. The model may find more, but cannot overrule these."""

from speech.locale import Locale
from speech.text.words import fold, phrases, plain


def only_says_stop(text: str, locale: Locale) -> bool:
    """Whether the text is a wish for no more texts, with nothing else in it for anyone to read."""
    rest, found = plain(text), 0
    for name in ("stop_phrases", "stop_words"):
        rest, count = phrases(locale.language, "texts", name).subn("", rest)
        found += count
    rest = phrases(locale.language, "texts", "courtesies").sub("", rest)
    return found > 0 and rest.split() in ([], ["me"])


def says_stop(text: str, locale: Locale) -> bool:
    return only_says_stop(text, locale) or names_texts_to_stop(text, locale)


def names_texts_to_stop(text: str, locale: Locale) -> bool:
    """Unlike a bare "stop", this means the same when it is said on a call."""
    return _has(text, "stop_phrases", locale) and not wants_texts(text, locale)


def names_calls_to_stop(text: str, locale: Locale) -> bool:
    return _has(text, "stop_calls", locale)


def names_waitlist(text: str, locale: Locale) -> bool:
    return _has(text, "waitlist", locale)


def wants_texts(text: str, locale: Locale) -> bool:
    return _has(text, "keep_texting", locale)


def will_attend(text: str, locale: Locale) -> bool:
    """Whether a reply to a reminder says so, and nothing else."""
    return _has(text, "will_attend", locale)


def will_not_attend(text: str, locale: Locale) -> bool:
    return _has(text, "will_not_attend", locale)


def is_automatic(text: str, locale: Locale) -> bool:
    return _has(text, "automatic", locale)


def cries_for_help(text: str, locale: Locale) -> bool:
    return _has(text, "help", locale)


def without_advice(text: str, locale: Locale) -> str:
    """An automatic reply less its "in an emergency, call 911"."""
    return phrases(locale.language, "texts", "supposing").sub("", fold(text))


def without_stop_line(text: str, locale: Locale) -> str:
    """A phone's "like" quotes our own text back, with its "Reply STOP to opt out"."""
    return phrases(locale.language, "texts", "stop_line").sub("", fold(text))


def _has(text: str, name: str, locale: Locale) -> bool:
    return phrases(locale.language, "texts", name).search(plain(text)) is not None
