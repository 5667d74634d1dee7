"""Typed values, to and from the JSON that a record holds."""

import hashlib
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


def fingerprint(*values: object) -> str:
    """Equal for equal values on any machine, so give it no sets: their order varies."""
    return hashlib.blake2b(to_json(values), digest_size=10).hexdigest()


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
