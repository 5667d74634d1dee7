"""Turns a `Phrase` into a sentence."""

import tomllib
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from ivr.config.catalogue import Named
from ivr.config.practice import Practice
from ivr.dialogue import Phrase
from ivr.wording.formats import Formats, WrittenFormats
from speech.locale import Locale

WRITTEN = "written."


def in_words(practice: Practice, locale: Locale, now: datetime, key: str, /, **values: object) -> str:
    """A text message, or another sentence from outside a call. Each may use the practice's name."""
    wording = Wording(practice, locale, practice.wall_clock(now).date())
    return wording.render(Phrase(key, {"practice": practice.name, **values}))


class Wording(Formatter):
    """The sentences of one language, as spoken or written on one day."""

    def __init__(self, practice: Practice, locale: Locale, today: date, *, is_written: bool = False) -> None:
        self._sentences = ChainMap(own_sentences(practice, locale.language), sentences(locale.language))
        self._is_written = is_written
        self._practice = practice
        self._locale = locale
        self._formats = (WrittenFormats if is_written else Formats)(locale, today, self._fill)

    def render(self, phrase: Phrase) -> str:
        sentence = self._text(phrase)
        return sentence[:1].upper() + sentence[1:]

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Phrase):
            text = self._text(value)
            return text[:1].upper() + text[1:] if format_spec == "line" else text
        if format_spec in ("or", "and", "each"):
            return self._join([self.format_field(item, "") for item in value], format_spec)
        return str(getattr(self._formats, format_spec)(value) if format_spec else value)

    def _text(self, phrase: Phrase) -> str:
        written = self._sentences.get(WRITTEN + phrase.key) if self._is_written else None
        variants = written or self._sentences[phrase.key]
        values = {key: self._as_said(key, value) for key, value in phrase.values.items()}
        return self.vformat(variants[min(phrase.variant, len(variants) - 1)], (), values)

    def _as_said(self, key: str, value: object) -> object:
        """Flows deal in RSI's names. A placeholder of one of these names gets the catalogue's instead."""
        practice = self._practice
        table: Callable[[str], Named] | None = {
            "reason": practice.reason,
            "provider": practice.provider,
            "location": practice.location,
            "place": practice.location,
        }.get(key)
        if table is None or not isinstance(value, str):
            return value
        say = table(value).say
        return practice.translate(say, self._locale) or practice.translate(say, practice.locale) or value

    def _fill(self, key: str, otherwise: str = "", **values: object) -> str:
        phrase = Phrase(f"format.{key}", values)
        return otherwise if otherwise and phrase.key not in self._sentences else self._text(phrase)

    def _join(self, items: Sequence[str], joint: str) -> str:
        if joint == "each" or len(items) < 2:
            return " ".join(items).replace(" \n", "\n")
        return self._fill(
            joint if len(items) == 2 else f"{joint}_many", first=", ".join(items[:-1]), last=items[-1]
        )


def voice_for(locale: Locale) -> Sequence[str]:
    """The name of Twilio's voice, and the language tag that goes with it."""
    ours = sentences(locale.language)
    return ours.get(f"voice.{locale.country}") or ours["voice.usual"]


def own_sentences(practice: Practice, language: str) -> dict[str, Sequence[str]]:
    own = dict(_flatten(practice.wording.get(language, {})))
    if practice.greeting and language == practice.locale.language:
        own["say.greeting"] = [practice.greeting]
    return own


@cache
def sentences(language: str) -> dict[str, Sequence[str]]:
    """Each dotted key of a language, with its variants."""
    spoken, written = (
        tomllib.loads(files("ivr.wording").joinpath(path).read_text("utf-8"))
        for path in (f"{language}.toml", f"written/{language}.toml")
    )
    return dict(_flatten(spoken)) | dict(_flatten(written, WRITTEN))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Sequence[str]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, [value] if isinstance(value, str) else value
