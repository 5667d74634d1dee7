"""A setting as the boxes of a form, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import JsonValue, TypeAdapter

from ivr.config.catalogue import GENDERS
from ivr.config.changes import Path, as_list
from ivr.config.section import Language
from speech.text.words import plain

LONGEST_TEXT = 600
"""About 40 seconds of speech."""

_language: TypeAdapter[str] = TypeAdapter(Language)


@dataclass(frozen=True)
class Field:
    """One line of text. An empty box leaves the setting out."""

    control: ClassVar[str] = "text"

    path: Path
    label: str
    hint: str = ""

    def show(self, value: JsonValue, languages: Sequence[str]) -> dict[str, str]:
        """The text of each box, by its language if it has one."""
        return {"": as_text(value)}

    def read(self, typed: Mapping[str, str], languages: Sequence[str]) -> JsonValue:
        """Raises ValueError with what to mend."""
        return one_line(typed[""]) or None


@dataclass(frozen=True)
class Moment(Field):
    control = "datetime-local"

    def show(self, value: JsonValue, languages: Sequence[str]) -> dict[str, str]:
        text = as_text(value).replace(" ", "T")
        return {"": text[:16] if ":" in text or not text else f"{text}T23:59"}

    def read(self, typed: Mapping[str, str], languages: Sequence[str]) -> JsonValue:
        return one_line(typed[""]).replace("T", " ") or None


@dataclass(frozen=True)
class Lines(Field):
    control = "lines"

    def show(self, value: JsonValue, languages: Sequence[str]) -> dict[str, str]:
        if isinstance(value, dict) and self.path[-1].endswith("hours"):
            return {"": "\n".join(f"{days} {as_text(times, ', ')}" for days, times in value.items())}
        items = (
            each for item in as_list(value) for each in (item.values() if isinstance(item, dict) else [item])
        )
        return {"": "\n".join(map(as_text, items))}

    def read(self, typed: Mapping[str, str], languages: Sequence[str]) -> JsonValue:
        return [*filter(None, map(one_line, typed[""].splitlines()))] or None


@dataclass(frozen=True)
class Spoken(Field):
    control = "spoken"

    def show(self, value: JsonValue, languages: Sequence[str]) -> dict[str, str]:
        table = value if isinstance(value, dict) else {languages[0]: value}
        texts = {_language.validate_python(language): as_text(words) for language, words in table.items()}
        return {language: texts.get(language, "") for language in languages}

    def read(self, typed: Mapping[str, str], languages: Sequence[str]) -> JsonValue:
        texts: dict[str, JsonValue] = {code: words for code in languages if (words := one_line(typed[code]))}
        if texts and languages[0] not in texts:
            raise ValueError("fill in the first language too, since callers hear it where theirs is missing")
        return texts if len(texts) > 1 else texts.get(languages[0])


@dataclass(frozen=True)
class Choice(Field):
    control = "choice"

    options: Mapping[str, str] = field(default_factory=dict)
    """Each as the file has it, and in words. The empty one is what the line does without the setting."""

    def show(self, value: JsonValue, languages: Sequence[str]) -> dict[str, str]:
        written = plain(str(value))
        written = next((gender for gender, words in GENDERS.items() if written in words), written)
        return {"": written if written in self.options else ""}

    def read(self, typed: Mapping[str, str], languages: Sequence[str]) -> JsonValue:
        chosen = typed[""]
        return {"true": True, "false": False}.get(chosen, chosen) if chosen else None


def one_line(typed: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(typed.split())))
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"this has {len(text)} characters; keep it to {LONGEST_TEXT}")
    return text


def as_text(value: JsonValue, joint: str = "; ") -> str:
    if isinstance(value, dict):
        return joint.join(f"{key}: {as_text(each)}" for key, each in value.items())
    if isinstance(value, list):
        return joint.join(map(as_text, value))
    return ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else str(value)
