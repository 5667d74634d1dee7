"""Doctorsa's wire format: what a request may hold, and how one is refused."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

Json = dict[str, Any]

SLOT_OFFSETS = (20, 30, 40, 60)


class Refusal(Exception):
    def __init__(self, status: int, body: Json) -> None:
        self.status = status
        self.body = body


class OffContract(dict[str, Any]):
    """A reply that Doctorsa's prose describes and its schemas forbid."""


def error(status: int, code: str) -> Refusal:
    return Refusal(status, {"statusCode": status, "message": code, "error": HTTPStatus(status).phrase})


def too_soon(retry: Json) -> Refusal:
    return Refusal(429, {"error": "rate_limit_exceeded"} | retry)


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _text(pattern: str) -> Callable[[object], bool]:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value, re.DOTALL) is not None


_not_blank = _text(r"\s*\S.*")
_FIELDS: dict[str, Callable[[object], bool]] = {
    "country": _text(r"[A-Z]{2}"),
    "care_type": _not_blank,
    "agent_user_agent": _not_blank,
    "agent_client": _text(r"cursor|claude|chatgpt|gemini|copilot|perplexity|mcp|other"),
    "city": _not_blank,
    "age": lambda value: type(value) is int and 0 <= value <= 120,
    "language": _not_blank,
    "slot_offset_minutes": lambda value: type(value) is int and value in SLOT_OFFSETS,
    "need": _not_blank,
    "communication_channel": _text(r"whatsapp|email"),
    "first_name": _not_blank,
    "last_name": _not_blank,
    "gender": _text(r"(?i)m|f|male|female"),
    "email": _text(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+"),
    "phone_e164": _text(r"\+[1-9][0-9]{7,14}"),
    "otp_code": _not_blank,
    "code": _not_blank,
}


def checked_body(body: object, required: tuple[str, ...], optional: tuple[str, ...]) -> Json:
    fields = {} if body is None else body
    if not isinstance(fields, dict):
        raise error(400, "body_must_be_a_json_object")
    for name in (*required, *fields):
        if name not in required + optional:
            raise error(400, f"unexpected_{name}")
        if not _FIELDS[name](fields.get(name)):
            raise error(400, f"invalid_{name}")
    return fields
