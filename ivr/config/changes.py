"""Changes made in the console, which lie over practice.toml one setting at a time."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

from speech.text.words import plain

Path = tuple[str, ...]
"""A setting's keys, such as ("reasons", "Mole Check", "ages")."""
Written = dict[str, Any]
"""Settings as practice.toml would hold them."""

SETS = ("also", "holidays", "closed", "aliases")
"""Lists whose items do not depend on each other, so that two people's changes to one can both be kept."""


class Change(BaseModel, frozen=True):
    path: Path
    value: JsonValue
    """None takes the setting out."""


class Edit(Change, frozen=True):
    was: JsonValue
    """What was published when it was made."""

    def on_top_of(self, published: JsonValue) -> "Edit | None":
        """None where someone else has since changed the same setting, and only one of them can stand."""
        if published in (self.was, self.value):
            return Edit(path=self.path, value=self.value, was=published)
        if self.path[-1] not in SETS and self.path[0] not in SETS:
            return None
        was, mine, theirs = map(as_list, (self.was, self.value, published))
        kept = [item for item in theirs if item in mine or item not in was]
        added = [item for item in mine if item not in was and item not in theirs]
        return Edit(path=self.path, value=[*kept, *added] or None, was=published)


def as_list(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else [] if value is None else [value]


def same_path(one: Sequence[str], other: Sequence[str]) -> bool:
    return list(map(_name, one)) == list(map(_name, other))


def value_at(written: Written, path: Path) -> JsonValue:
    value: Any = written
    for name in path:
        value = value.get(_key(value, name)) if isinstance(value, dict) else None
    plain_value: JsonValue = to_jsonable_python(value)
    return plain_value


def applied(written: Written, changes: Iterable[Change]) -> Written:
    result = deepcopy(written)
    for change in changes:
        _put(result, change.path, change.value)
    return result


def laid_over(file: Written, changes: Sequence[Change], edits: Sequence[Change]) -> list[Change]:
    """The changes once these edits are made. A setting that now agrees with the file follows it again."""
    kept = (each for each in changes if not any(same_path(each.path, edit.path) for edit in edits))
    return [
        Change(path=each.path, value=each.value)
        for each in (*kept, *edits)
        if each.value != value_at(file, each.path)
    ]


def edits_between(file: Written, now: Sequence[Change], wanted: Sequence[Change]) -> Iterator[Edit]:
    before, after = applied(file, now), applied(file, wanted)
    for path in {tuple(map(_name, each.path)): each.path for each in (*now, *wanted)}.values():
        if (was := value_at(before, path)) != (value := value_at(after, path)):
            yield Edit(path=path, value=value, was=was)


def _put(table: Written, path: Path, value: JsonValue) -> None:
    key = _key(table, path[0])
    if len(path) == 1:
        table[key] = deepcopy(value)
    else:
        table[key] = table[key] if isinstance(table.get(key), dict) else {}
        _put(table[key], path[1:], value)
    if table[key] in (None, {}):
        del table[key]


def _key(table: Written, name: str) -> str:
    """As the file spells it."""
    wanted = _name(name)
    return name if name in table else next((key for key in table if _name(key) == wanted), name)


def _name(key: str) -> str:
    return plain(key.replace("_", " "))
