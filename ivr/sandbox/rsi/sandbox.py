"""Serves the practice over HTTP, with RSI's authorisation, two-phase writes and faults."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from urllib.parse import parse_qsl
from uuid import uuid4

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from ivr.clock import Clock
from ivr.sandbox.faults import Faults
from ivr.sandbox.network import LostReply
from ivr.sandbox.rsi.endpoints import SCOPED_ENDPOINTS, Endpoint
from ivr.sandbox.rsi.faults import CODES_AFTER, CODES_BEFORE, USUAL_PHASES, Fault
from ivr.sandbox.rsi.practice import Practice
from ivr.sandbox.rsi.protocol import Call, Fields, Json, Problem, Write
from ivr.sandbox.rsi.tokens import AccessTokens, Confirmations

_PROXY_PAGE = "<html><body><h1>502 Bad Gateway</h1></body></html>"


@dataclass
class LoggedRequest:
    operation: str
    method: str
    path: str
    query: dict[str, str]
    body: Json | None  # JSON only, so the client secret is never kept.
    status: int | None = None  # None while in flight, and for a lost reply.


@dataclass(frozen=True)
class LoggedWrite:
    operation: str
    body: Json
    outcome: Json


class RsiSandbox(Practice):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self.client_id = "sandbox-client"
        self.client_secret = "sandbox-client-secret"
        self.scopes = {endpoint.scope for endpoint in SCOPED_ENDPOINTS if endpoint.scope}
        self.requests: list[LoggedRequest] = []
        self.writes: list[LoggedWrite] = []
        self._access = AccessTokens(clock)
        self._confirmations = Confirmations(clock)

        endpoints = (
            Endpoint("capabilities", "GET /api/capabilities", None, self._capabilities),
            *SCOPED_ENDPOINTS,
        )
        self.faults = Faults({"token", *(endpoint.operation for endpoint in endpoints)}, USUAL_PHASES)
        routes = [Route("/oauth/connect/token", self._serve_token, methods=["POST"])]
        for endpoint in endpoints:
            method, path = endpoint.route.split()
            routes.append(Route(path, partial(self._serve_api, endpoint), methods=[method]))
        self.app = Starlette(routes=routes, exception_handlers={404: _no_such_path})

    def revoke_tokens(self) -> None:
        """Every access token issued so far now gets a 401."""
        self._access.revoke_all()

    def _capabilities(self, _practice: Practice, _call: Call) -> Json:
        return {"capabilities": sorted(self.scopes)}

    async def _serve_token(self, request: Request) -> Response:
        is_form = _has_type(request, "application/x-www-form-urlencoded")
        form = dict(parse_qsl((await request.body()).decode(errors="replace"))) if is_form else {}
        logged = self._log("token", request, None)
        fault = await self.faults.strike("token")
        return _respond(logged, fault, partial(self._grant, form))

    def _grant(self, form: dict[str, str]) -> Response:
        if form.get("grant_type") != "client_credentials":
            return _json({"error": "unsupported_grant_type"}, 400)
        if (form.get("client_id"), form.get("client_secret")) != (self.client_id, self.client_secret):
            return _json({"error": "invalid_client"}, 400)
        return _json(self._access.issue(), 200)

    async def _serve_api(self, endpoint: Endpoint, request: Request) -> Response:
        body = await _json_body(request)
        logged = self._log(endpoint.operation, request, body)
        fields = dict(body or {})
        token = str(fields.pop("confirmationToken", None) or "")
        call = Call(request.path_params.get("id", ""), Fields(logged.query), Fields(fields))
        phase = (2 if token else 1) if endpoint.is_two_phase else None
        fault = await self.faults.strike(endpoint.operation, phase)

        def answer() -> Response:
            self._authorise(endpoint, request)
            result = self._perform(endpoint, call, token)
            if fault is Fault.BAD_CURSOR:
                result = result | {"nextCursor": "not+a/cursor="}
            return _json(result, endpoint.success_status)

        if fault in (Fault.TOKEN_EXPIRED, Fault.TOKEN_FORGOTTEN):  # A client cannot tell them apart.
            self._confirmations.forget(token)
        if fault is Fault.SLOT_TAKEN and (slot := self.offered_slots.get(fields.get("slotId", call.id))):
            self.take_slot(slot.provider.name, slot.start)
        response = _respond(logged, fault, answer)
        if fault is Fault.LOST_AFTER_THEN_FORGOTTEN:
            self._confirmations.forget(token)
        if fault in (Fault.INCOMPLETE_BEFORE, Fault.INCOMPLETE_AFTER, Fault.INTERNAL_AFTER):
            self._confirmations.lose_outcome(token)
        return response

    def _authorise(self, endpoint: Endpoint, request: Request) -> None:
        self._access.check(request.headers.get("authorization", ""))
        if endpoint.scope and endpoint.scope not in self.scopes:
            raise Problem("forbidden_scope")

    def _perform(self, endpoint: Endpoint, call: Call, token: str) -> Json:
        result = endpoint.handler(self, call)
        if not isinstance(result, Write):
            return result

        def execute() -> Json:
            outcome = result.execute()
            self.writes.append(LoggedWrite(endpoint.operation, call.body.values, outcome))
            return outcome

        if not endpoint.is_two_phase:
            return execute()
        fingerprint = (endpoint.operation, call.id, call.body.values)
        return self._confirmations.redeem(token, fingerprint, result.read_back, execute)

    def _log(self, operation: str, request: Request, body: Json | None) -> LoggedRequest:
        logged = LoggedRequest(operation, request.method, request.url.path, dict(request.query_params), body)
        self.requests.append(logged)
        return logged


def _respond(logged: LoggedRequest, fault: Fault | None, answer: Callable[[], Response]) -> Response:
    response = _through_fault(fault, answer)
    logged.status = None if isinstance(response, LostReply) else response.status_code
    return response


def _through_fault(fault: Fault | None, answer: Callable[[], Response]) -> Response:
    if fault in CODES_BEFORE:
        return _problem(Problem(CODES_BEFORE[fault]))
    if fault is Fault.REPLY_LOST_BEFORE:
        return LostReply()
    if fault is Fault.HTML_PAGE_BEFORE:
        return HTMLResponse(_PROXY_PAGE, 502)
    try:
        response = answer()
    except Problem as problem:
        response = _problem(problem)
    if fault in CODES_AFTER:
        return _problem(Problem(CODES_AFTER[fault]))
    if fault in (Fault.REPLY_LOST_AFTER, Fault.LOST_AFTER_THEN_FORGOTTEN):
        return LostReply()
    return HTMLResponse(_PROXY_PAGE, 502) if fault is Fault.HTML_PAGE_AFTER else response


async def _no_such_path(_request: Request, _error: Exception) -> Response:
    return _problem(Problem("not_found"))


def _has_type(request: Request, media_type: str) -> bool:
    return request.headers.get("content-type", "").startswith(media_type)


async def _json_body(request: Request) -> Json | None:
    """Anything but a JSON object counts as no body, which then fails validation."""
    try:
        body = json.loads(await request.body())
    except ValueError:
        return None
    return body if isinstance(body, dict) and _has_type(request, "application/json") else None


def _problem(problem: Problem) -> Response:
    return _json(problem.body | {"requestId": uuid4().hex}, problem.status, "application/problem+json")


def _json(body: Json, status: int, media_type: str = "application/json") -> Response:
    return JSONResponse(_on_the_wire(body), status, {"X-RSI-TRACE-ID": uuid4().hex}, media_type)


def _on_the_wire(value: object) -> object:
    """Nulls are left out, and dates and times are ISO 8601."""
    match value:
        case dict():
            return {name: _on_the_wire(member) for name, member in value.items() if member is not None}
        case list():
            return [_on_the_wire(member) for member in value]
        case date():
            return value.isoformat().replace("+00:00", "Z")
    return value
