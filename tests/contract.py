"""Checks what passed between a client and the Doctorsa stand-in against Doctorsa's OpenAPI file."""

import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft4Validator, FormatChecker

CONTRACT = Path(__file__).parents[2] / "shared/specs/doctorsa-openapi.json"
CONTRACT_IS_HERE = CONTRACT.is_file()

# In CI a missing contract must fail, or these checks could stop running unnoticed.
needs_contract = pytest.mark.skipif(
    not CONTRACT_IS_HERE and "CI" not in os.environ, reason=f"Doctorsa's contract is not at {CONTRACT}"
)

PROSE_ONLY_422 = {"setEmail", "setCommunicationChannel", "startEmailVerification", "verifyEmailCode"}
FORMATS = FormatChecker(["email"])


@FORMATS.checks("date-time")
def is_timestamp(value):
    return not isinstance(value, str) or re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]{8,}(Z|[+-]\d\d:\d\d)", value)


def violations(exchanges) -> list[str]:
    """Every request is checked, and every reply but those that the stand-in marks as off contract."""
    return [
        f"{exchange.method} {exchange.path}: {problem}"
        for exchange in exchanges
        for problem in _problems(exchange)
    ]


def _problems(exchange):
    operation = _operation(exchange.method, exchange.path)
    if operation is None:
        yield "no such operation"
        return
    yield from _request_problems(operation, exchange.request_body)
    if exchange.status is not None and not exchange.off_contract:
        yield from _reply_problems(operation, exchange.status, exchange.response_body)


def _operation(method, path):
    for template, operations in _contract()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            return operations.get(method.lower())
    return None


def _request_problems(operation, body):
    expected = operation.get("requestBody")
    if body is None:
        if expected and expected["required"]:
            yield "the request needs a body"
    elif expected is None:
        yield "the request takes no body"
    else:
        yield from _mismatches("request", body, _schema_of(expected) | {"additionalProperties": False})


def _reply_problems(operation, status, body):
    expected = operation["responses"].get(str(status))
    if status == 422 and operation["operationId"] in PROSE_ONLY_422:
        expected = _contract()["components"]["responses"]["BadRequest"]
    if expected is None:
        yield f"status {status} is not documented"
    elif "content" in expected:
        yield from _mismatches("reply", body, _variant(_schema_of(expected), body))


def _variant(schema, body):
    """The schema that a discriminator picks.

    A rejected need may carry the tag of a follow-up question, so where the mapped variant does not
    allow the reply's status, the choice is left to `oneOf`.
    """
    if "discriminator" not in schema or not isinstance(body, dict):
        return schema
    tag = body.get(schema["discriminator"]["propertyName"])
    variant = schema["discriminator"]["mapping"].get(str(tag))
    return variant if variant and body.get("status") in variant["properties"]["status"]["enum"] else schema


def _mismatches(part, value, schema):
    for error in Draft4Validator(schema, format_checker=FORMATS).iter_errors(value):
        yield f"{part} {error.json_path}: {error.message}"


def _schema_of(message):
    return message["content"]["application/json"]["schema"]


@cache
def _contract():
    document = json.loads(CONTRACT.read_text(encoding="utf-8"))
    return _as_json_schema(document, document)


def _as_json_schema(node, document):
    """References are inlined, and OpenAPI 3.0's `nullable` is spelled as JSON Schema spells it."""
    match node:
        case {"$ref": target} | (str() as target) if target.startswith("#/components/"):
            _, _, section, name = target.split("/")
            return _as_json_schema(document["components"][section][name], document)
        case {"nullable": True, **rest}:
            return {"anyOf": [{"type": "null"}, _as_json_schema(rest, document)]}
        case dict():
            return {name: _as_json_schema(member, document) for name, member in node.items()}
        case list():
            return [_as_json_schema(member, document) for member in node]
    return node
