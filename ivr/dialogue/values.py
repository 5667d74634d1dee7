"""Typed values, to and from the JSON that a record holds."""

import dataclasses
import hashlib
from collections.abc import Container
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, JsonValue, TypeAdapter
from pydantic_core import to_json, to_jsonable_python


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


def encode(value: object) -> JsonValue:
    encoded: JsonValue = to_jsonable_python(value)
    return encoded


def decode(kind: Any, stored: JsonValue) -> Any:
    return _adapter(kind).validate_python(stored)


def fingerprint(*values: object, always: Container[str] = ()) -> str:
    """Equal for equal values on any machine, so give it no sets: their order varies.

    A field at its default is left out unless it is named in `always`, so adding one changes nothing.
    """
    return hashlib.blake2b(to_json(_essence(values, always)), digest_size=10).hexdigest()


def _essence(value: object, always: Container[str]) -> object:
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (tuple, list)):
        return [_essence(item, always) for item in value]
    if isinstance(value, dict):
        return {key: _essence(item, always) for key, item in value.items()}
    kind: type = type(value)
    if fields := _fields(kind):
        return {
            stored_as: _essence(held, always)
            for name, stored_as, default in fields
            if (held := getattr(value, name)) != default or name in always
        }
    return value


@cache
def _fields(kind: type) -> list[tuple[str, str, object]]:
    """Each one's name, its name in JSON, and its default."""
    if issubclass(kind, BaseModel):
        return [
            (name, field.alias or name, field.get_default(call_default_factory=True))
            for name, field in kind.model_fields.items()
        ]
    if dataclasses.is_dataclass(kind):
        return [(field.name, field.name, field.default) for field in dataclasses.fields(kind)]
    return []


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
