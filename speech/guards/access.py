"""What must work whatever the tagger makes of it: reaching a person, and changing the language."""

from functools import partial

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, phrases, plain


def asks_for_person(text: str, locale: Locale) -> bool:
    words, said = partial(phrases, locale.language, "access"), plain(text)
    # A comma parts the "no" of "no, quiero una persona" from what follows.
    last_clause = plain(text.rpartition(",")[2])
    return bool(words("person").fullmatch(last_clause)) or any(
        not words("declining").search(said[: request.start()].rstrip())
        for request in words("person_request").finditer(said)
    )


def language_asked_for(text: str, locale: Locale) -> str | None:
    others = vocabulary(locale.language, "access")["other_languages"]
    return next((language for language, asks in others.items() if any_of(asks).search(plain(text))), None)
