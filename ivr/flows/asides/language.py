"""Which of the practice's languages the caller is speaking."""

from ivr.dialogue import Heard
from ivr.flows.line import OPENINGS, Call
from speech.locale import Locale

LANGUAGE_KEY = "9"


def offer_other_language(call: Call) -> None:
    """In that language, and once. Unlike the rest of the greeting, it can be talked over."""
    if other := _next_locale(call):
        call.say_in(other, "language_offer", key=LANGUAGE_KEY)


def language_wanted(call: Call, heard: Heard) -> Locale | None:
    if heard.keys:
        return _next_locale(call) if heard.keys == LANGUAGE_KEY and heard.asked in OPENINGS else None
    return heard.meant.language


def _next_locale(call: Call) -> Locale | None:
    locales = call.setting.practice.locales
    if call.locale not in locales:
        return locales[0]
    return locales[(locales.index(call.locale) + 1) % len(locales)] if len(locales) > 1 else None
