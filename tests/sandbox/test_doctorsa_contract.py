import json
from dataclasses import replace

import pytest

from ivr.sandbox.doctorsa import Exchange
from ivr.sandbox.doctorsa.endpoints import ENDPOINTS
from tests.contract import CONTRACT, needs_contract, violations

pytestmark = needs_contract

SESSION = "/v1/booking/sessions/abc"
SAVED = {"ok": True, "expires_at": "2027-03-02T15:30:00.000Z"}
EMAIL = Exchange("setEmail", "PUT", f"{SESSION}/email", {}, {"email": "ada@example.com"}, 200, SAVED)
PRICED = {"booking_session_id": "abc", "price_amount": 55, "price_currency": "USD"}


def status_reply(**fields):
    return Exchange("getBookingStatus", "GET", SESSION, {}, None, 200, PRICED | fields)


def test_the_stand_in_has_every_booking_operation():
    paths = json.loads(CONTRACT.read_text(encoding="utf-8"))["paths"]
    booking = [operations for path, operations in paths.items() if path.startswith("/v1/booking")]
    documented = {operation["operationId"] for operations in booking for operation in operations.values()}
    assert {endpoint.operation for endpoint in ENDPOINTS} == documented


@pytest.mark.parametrize(
    "exchange",
    [
        EMAIL,
        replace(EMAIL, status=422, response_body={"statusCode": 422, "message": "locked"}),
        replace(EMAIL, status=502, response_body=None, off_contract=True),
        status_reply(status="cancelled", cancel_reason=None),
    ],
)
def test_what_the_contract_allows_passes(exchange):
    assert violations([exchange]) == []


@pytest.mark.parametrize(
    ("exchange", "complaint"),
    [
        (replace(EMAIL, method="POST"), "no such operation"),
        (replace(EMAIL, path=f"{SESSION}/mail"), "no such operation"),
        (replace(EMAIL, request_body=None), "needs a body"),
        (replace(EMAIL, request_body={"email": "ada"}), "request $.email"),
        (replace(EMAIL, request_body={"email": "ada"}, off_contract=True), "request $.email"),
        (replace(EMAIL, request_body={"email": "ada@example.com", "age": 41}), "'age' was unexpected"),
        (replace(EMAIL, status=201), "201 is not documented"),
        (replace(EMAIL, status=422, response_body={"statusCode": 422}), "'message' is a required"),
        (replace(EMAIL, response_body=SAVED | {"expires_at": "soon"}), "reply $.expires_at"),
        (replace(EMAIL, response_body=SAVED | {"expires_at": None}), "reply $.expires_at"),
        (replace(status_reply(status="paid"), request_body={}), "takes no body"),
        (status_reply(status="cancelled"), "'cancel_reason' is a required"),
        (status_reply(status="cancelled", cancel_reason="bored"), "reply $.cancel_reason"),
        (status_reply(status="lost"), "not valid under any"),
    ],
)
def test_what_the_contract_forbids_is_reported(exchange, complaint):
    [violation] = violations([exchange])
    assert complaint in violation
