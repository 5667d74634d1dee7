"""Words as a live call hears them: interpreted once, then put to a question."""

from datetime import datetime
from functools import cache

from ivr.dialogue import Attempt, Choice, Heard, Manner, Option, Phrase, ReadBack
from ivr.flows.listening import context_at
from speech.decide import Interpreter
from speech.labels import Field
from speech.locale import Locale
from speech.matching.meaning import Meaning
from speech.taggers.learned import shipped_tagger

ENGLISH, SPANISH = Locale("en", "US"), Locale("es", "US")
NOW = datetime(2026, 3, 3, 9)  # A Tuesday.


@cache
def interpreter():
    return Interpreter(shipped_tagger(), Meaning.load())


def heard(text, key, locale=ENGLISH, now=NOW):
    meant = interpreter().interpret(text, context_at(key, locale, now.date()))
    return Heard(text=text, at=now, locale=locale, asked=key, interpretation=meant)


def meant(text, key="intent", locale=ENGLISH):
    return heard(text, key, locale).meant


def answer(question, text, locale=ENGLISH, now=NOW):
    return question.read(heard(text, question.key, locale, now), Attempt(Manner.PLAIN))


def given(text, key="intent", locale=ENGLISH):
    return meant(text, key, locale).given


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


def read_back(text, key="confirm_booking", locale=ENGLISH):
    question = ReadBack(key=key, details=Phrase.of("details"))
    return question.read(heard(text, key, locale), Attempt(Manner.PLAIN, stated="the details"))


def one_of(text, key, names, locale=ENGLISH):
    """The index that is chosen, or what is wanted short of that."""
    field = {"provider": Field.PROVIDER, "location": Field.PLACE}[key]
    options = [Option(name, name, at) for at, name in enumerate(names)]
    return answer(Choice(key=key, options=options, field=field, lists_at_once=True), text, locale)


def requests(text, locale=ENGLISH):
    return heard(text, "intent", locale).meant.requests
