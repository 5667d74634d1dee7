"""What a caller may say at any question, in place of an answer."""

import re
from enum import StrEnum, auto
from functools import partial

from speech.locale import Locale
from speech.text.words import phrases, plain_in


class Command(StrEnum):
    """In order of precedence: "hold on, say that again" is a repeat."""

    ROBOT = auto()
    PERSON = auto()
    START_OVER = auto()
    SLOWER = auto()
    BACK = auto()
    REPEAT = auto()
    HELP = auto()
    WAIT = auto()
    GOODBYE = auto()
    HELLO = auto()


def read_command(text: str, locale: Locale) -> Command | None:
    """The command, when the utterance holds nothing else. Only asking for a person may come with more."""
    words = partial(phrases, locale.language, "commands")
    said = plain_in(text, locale.language)
    if _asks_for_person(said, locale):
        return Command.PERSON
    if words("answer").search(said):
        return None
    heard = []
    for command in Command:
        said, count = words(command.value).subn(" ", said)
        if count:
            heard.append(command)
    return heard[0] if heard and not words("filler").sub("", said).strip() else None


def _asks_for_person(said: str, locale: Locale) -> bool:
    words = partial(phrases, locale.language, "commands")

    def declined(request: re.Match[str]) -> bool:
        return bool(words("declining").search(said[: request.start()].rstrip()))

    return not all(map(declined, words("person_request").finditer(said)))
