"""Words as a live call hears them: interpreted once, then put to a question."""

from datetime import datetime
from functools import cache

from ivr.dialogue import Attempt, Heard, Manner
from ivr.flows.listening import kind_of
from speech.decide import Interpreter
from speech.locale import Locale
from speech.matching.meaning import Meaning
from speech.taggers.learned import shipped_tagger

ENGLISH, SPANISH = Locale("en", "US"), Locale("es", "US")
NOW = datetime(2026, 3, 3, 9)  # A Tuesday.


@cache
def interpreter():
    return Interpreter(shipped_tagger(), Meaning.load())


def heard(text, key, locale=ENGLISH, now=NOW):
    meant = interpreter().interpret(text, kind_of(key), locale)
    return Heard(text=text, at=now, locale=locale, asked=key, interpretation=meant)


def answer(question, text, locale=ENGLISH, now=NOW):
    return question.read(heard(text, question.key, locale, now), Attempt(Manner.PLAIN))


def requests(text, locale=ENGLISH):
    return heard(text, "intent", locale).meant.requests
