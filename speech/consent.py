"""The answer to a read-back, where a wrong yes makes a wrong booking."""

from speech.afterthoughts import before_addition
from speech.cues import doubts
from speech.locale import Locale
from speech.words import without_echo
from speech.yesno import read_yes_no


def read_consent(text: str, locale: Locale, *, doing: str = "", stated: str = "") -> bool | None:
    """A yes may repeat what was `stated` or add another request, but not question the thing itself."""
    text = before_addition(text, locale)
    answer = read_yes_no(text, locale, doing=doing)
    if answer is None and stated:
        answer = read_yes_no(without_echo(text, stated), locale, doing=doing)
    return None if answer and doubts(text, locale) else answer
