"""practice.toml as it is really saved: pasted from a page or a chat, with keys added at the bottom."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from ivr.config.practice import Practice
from ivr.config.section import setting_name
from speech.text.words import plain

_INVISIBLE = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f", " ") | dict.fromkeys("\u200b\u2060\ufeff")
)
_CODE_FENCE = re.compile(r"^ *(?:```|~~~)\w* *$", re.MULTILINE)
_OPEN_TABLES = (
    "answers",
    "routes",
    "aliases",
    "pronunciations",
    "locations",
    "reasons",
    "providers",
    "insurers",
)
"""Their keys are the practice's own, so nothing else would refuse a setting that strays into one."""
_REQUIRED = {"name": "x", "timezone": "UTC", "country": "US", "transfer_number": "+15125550199"}


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError with the cause."""
    text = _cleaned(text)
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{error}. {_advice(str(error), text)}") from None
    if strays := list(_strays({setting_name(key): value for key, value in keys.items()}, text)):
        raise ValueError("".join(f"\n  {stray}" for stray in strays))
    return keys


def line_of(text: str, path: Sequence[str]) -> str:
    """Such as "line 12: ", for as much of a path of keys as the file has. tomllib keeps no positions."""
    lines = _cleaned(text).split("\n")

    def depth_within(count: int) -> int:
        for end in range(count, len(lines) + 1):
            with suppress(tomllib.TOMLDecodeError):
                return _depth(tomllib.loads("\n".join(lines[:end])), path)
        return 0

    deepest = depth_within(len(lines))
    return f"line {bisect_left(range(len(lines)), deepest, key=depth_within)}: " if deepest else ""


def _depth(table: object, path: Sequence[str]) -> int:
    if not path or not isinstance(table, dict):
        return 0
    wanted = plain(path[0].replace("_", " "))
    inner = (value for key, value in table.items() if plain(key.replace("_", " ")) == wanted)
    return max((1 + _depth(value, path[1:]) for value in inner), default=0)


def _cleaned(text: str) -> str:
    return _CODE_FENCE.sub("", text.translate(_INVISIBLE))


def _advice(error: str, text: str) -> str:
    number = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if "overwrite" in error or "twice" in error:
        return "That key or heading is there twice."
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'That line has curly quotes. Use straight ones: name = "Oak Street"'
    if "Unclosed" in error or not number:
        return "A bracket or a quote is not closed, or a comma is missing from a list."
    if "=" not in line:
        return 'Each line is a [heading], a # comment, or a setting such as name = "Oak Street"'
    return 'Text and phone numbers go in straight quotes: name = "Oak Street"'


def _strays(top: dict[str, Any], text: str) -> Iterator[str]:
    for table in _OPEN_TABLES:
        for key, value in top[table].items() if isinstance(top.get(table), dict) else ():
            if (name := setting_name(key)) in Practice.model_fields and _is_setting(name, value, top):
                how = ", or end it with a full stop if it is an answer" if _may_be_topic(name) else ""
                where = line_of(text, (table, key)) + key
                yield f"{where}: is below [{table}], so it belongs there. Move it above any [heading]{how}."


def _is_setting(name: str, value: object, top: dict[str, Any]) -> bool:
    if not _may_be_topic(name):
        return True
    if isinstance(value, dict) and name in _OPEN_TABLES:
        return False
    is_sentence = isinstance(value, str) and value.rstrip().endswith((".", "!", "?"))
    if is_sentence or name in top:
        return False
    try:
        Practice.model_validate(_REQUIRED | {name: value})
    except ValidationError:
        return isinstance(value, list)
    return True


def _may_be_topic(name: str) -> bool:
    """Callers may well ask about hours or languages."""
    return "_" not in name and name not in ("greeting", "timezone")
