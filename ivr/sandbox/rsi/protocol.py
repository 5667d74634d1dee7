"""What all endpoints share: problems, input checks, pages and the shape of a write."""

import base64
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, Protocol, TypeVar

Json = dict[str, Any]

DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE = 20, 100
MIN_PHONE_DIGITS = 4
# In base64 this begins "++//", so a cursor that is sent back without URL-encoding is spoilt.
_CURSOR_MARK = b"\xfb\xef\xff"
_STATUSES = {
    "unauthorized": 401,
    "forbidden_scope": 403,
    "forbidden_tenant": 403,
    "not_found": 404,
    "confirmation_mismatch": 409,
    "confirmation_incomplete": 409,
    "slot_unavailable": 409,
    "conflict": 409,
    "validation": 422,
    "confirmation_required": 428,
    "internal": 500,
    "upstream_unavailable": 502,
    "capability_not_supported": 503,
}


class Problem(Exception):
    """An RFC 7807 reply."""

    def __init__(self, code: str, **members: object) -> None:
        super().__init__(code)
        self.status = _STATUSES[code]
        title = code.replace("_", " ").capitalize()
        self.body: Json = {"type": "about:blank", "title": title, "status": self.status, "code": code}
        self.body |= members


@dataclass(frozen=True)
class Fields:
    """A query or a JSON object. Reading a field that breaks the contract raises its 422."""

    values: Json
    prefix: str = ""

    def __contains__(self, name: str) -> bool:
        return self.values.get(name) is not None

    def invalid(self, name: str, rule: str) -> Problem:
        field = self.prefix + name
        return Problem("validation", errors=[{"field": field, "rule": rule, "message": f"{field}: {rule}"}])

    def text(self, name: str) -> str:
        value = self.values.get(name)
        if not isinstance(value, str) or not value.strip():
            raise self.invalid(name, "required")
        return value

    def optional_text(self, name: str) -> str | None:
        return None if self.values.get(name) in (None, "") else self.text(name)

    def day(self, name: str) -> date:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", self.text(name)):
            with suppress(ValueError):
                return date.fromisoformat(self.text(name))
        raise self.invalid(name, "date")

    def phone(self, name: str) -> str:
        if len(digits(self.text(name))) < MIN_PHONE_DIGITS:
            raise self.invalid(name, "min_digits")
        return self.text(name)

    def email(self, name: str) -> str:
        if not re.fullmatch(r"[^@\s]+@[^@\s]+", self.text(name)):
            raise self.invalid(name, "email")
        return self.text(name)

    def nested(self, name: str) -> "Fields":
        if not isinstance(self.values.get(name), dict):
            raise self.invalid(name, "required")
        return Fields(self.values[name], f"{self.prefix}{name}.")


@dataclass(frozen=True)
class Call:
    """An endpoint's input. `id` is the one in the path, or empty."""

    id: str
    query: Fields
    body: Fields


@dataclass(frozen=True)
class Write:
    """A valid request for a change that has not been made yet."""

    read_back: Json
    execute: Callable[[], Json]


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


Record = TypeVar("Record", bound=_HasId)


def find(records: Iterable[Record], record_id: str) -> Record:
    for record in records:
        if record.id == record_id:
            return record
    raise Problem("not_found")


def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def page(items: Iterable[Json], query: Fields) -> Json:
    """Rows come in the order of their opaque ids, which is stable and means nothing."""
    rows = sorted(items, key=lambda item: item["id"])
    asked = query.values.get("limit", "")
    limit = min(int(asked) if asked.isdecimal() else 0, MAX_PAGE_SIZE) or DEFAULT_PAGE_SIZE
    offsets = {_cursor(offset): offset for offset in range(len(rows))}
    first = offsets.get(query.values.get("cursor", ""), 0)
    end = first + limit
    return {"items": rows[first:end], "nextCursor": _cursor(end) if end < len(rows) else None, "limit": limit}


def _cursor(offset: int) -> str:
    return base64.b64encode(_CURSOR_MARK + offset.to_bytes(2)).decode()
