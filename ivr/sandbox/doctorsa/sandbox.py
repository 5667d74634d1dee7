"""Serves the booking service over HTTP, logging each exchange and injecting faults."""

import json
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from ivr.clock import Clock
from ivr.sandbox.doctorsa import pages
from ivr.sandbox.doctorsa.endpoints import ENDPOINTS, Endpoint
from ivr.sandbox.doctorsa.protocol import Json, OffContract, Refusal, checked_body, error, too_soon
from ivr.sandbox.doctorsa.service import Service
from ivr.sandbox.doctorsa.verification import RESEND_WAIT, retry_after
from ivr.sandbox.faults import Faults
from ivr.sandbox.network import LostReply

_PROXY_PAGE = "<html><body><h1>502 Bad Gateway</h1></body></html>"
_AGENT_HEADERS = ("user-agent", "x-llm-agent")


class Fault(Enum):
    """Only REPLY_LOST_AFTER lets the request take effect."""

    REPLY_LOST_BEFORE = auto()
    REPLY_LOST_AFTER = auto()
    HTML_PAGE = auto()
    BAD_GATEWAY = auto()
    RATE_LIMITED = auto()


@dataclass
class Exchange:
    operation: str  # "unknown" for a route that Doctorsa does not have.
    method: str
    path: str
    request_headers: dict[str, str]
    request_body: Any  # None when empty, and text when it is not JSON.
    status: int | None = None  # None while in flight, and for a lost reply.
    response_body: Json | None = None
    off_contract: bool = False  # A fault or a switch made a reply that the schemas do not describe.


class DoctorsaSandbox(Service):
    def __init__(self, clock: Clock, base_url: str) -> None:
        super().__init__(clock, base_url)
        self.exchanges: list[Exchange] = []
        self.faults: Faults[Fault] = Faults({endpoint.operation for endpoint in ENDPOINTS})
        routes = pages.routes(self)
        for endpoint in ENDPOINTS:
            method, path = endpoint.route.split()
            routes.append(Route(f"/v1/booking{path}", partial(self._serve, endpoint), methods=[method]))
        self.app = Starlette(routes=routes, exception_handlers=dict.fromkeys((404, 405), self._no_such_route))
        self.app.router.redirect_slashes = False

    async def _serve(self, endpoint: Endpoint, request: Request) -> Response:
        exchange = await self._log(endpoint.operation, request)
        fault = await self.faults.strike(endpoint.operation)
        exchange.off_contract = fault is not None
        if fault is Fault.REPLY_LOST_BEFORE:
            return LostReply()
        try:
            response = self._fail(fault) or self._answer(endpoint, request, exchange)
        except Refusal as refusal:
            response = JSONResponse(refusal.body, refusal.status)
        return LostReply() if fault is Fault.REPLY_LOST_AFTER else _record(exchange, response)

    def _fail(self, fault: Fault | None) -> Response | None:
        if fault is Fault.BAD_GATEWAY:
            raise error(502, "upstream_error")
        if fault is Fault.RATE_LIMITED:
            now = self.clock()
            raise too_soon(retry_after(now + RESEND_WAIT, now))
        return HTMLResponse(_PROXY_PAGE, 502) if fault is Fault.HTML_PAGE else None

    def _answer(self, endpoint: Endpoint, request: Request, exchange: Exchange) -> Response:
        is_identified = all(request.headers.get(name) for name in _AGENT_HEADERS)
        if self.require_agent_headers and not is_identified and not endpoint.for_browsers:
            exchange.off_contract = True
            raise error(400, "agent_headers_required")
        body = checked_body(exchange.request_body, endpoint.required, endpoint.optional)
        reply = endpoint.handler(self, request.path_params, body)
        exchange.off_contract |= isinstance(reply, OffContract)
        return reply if isinstance(reply, Response) else JSONResponse(reply, endpoint.success_status)

    async def _no_such_route(self, request: Request, _error: Exception) -> Response:
        response = JSONResponse(error(404, "no_such_route").body, 404)
        if request.url.path == "/favicon.ico":  # A browser's doing, not a client's mistake.
            return response
        return _record(await self._log("unknown", request), response)

    async def _log(self, operation: str, request: Request) -> Exchange:
        body = await _body(request)
        self.exchanges.append(
            Exchange(operation, request.method, request.url.path, dict(request.headers), body)
        )
        return self.exchanges[-1]


def _record(exchange: Exchange, response: Response) -> Response:
    exchange.status = response.status_code
    if isinstance(response, JSONResponse):
        exchange.response_body = json.loads(bytes(response.body))
    return response


async def _body(request: Request) -> object:
    text = (await request.body()).decode(errors="replace")
    is_json = request.headers.get("content-type", "").startswith("application/json")
    try:
        return json.loads(text) if is_json else text or None
    except ValueError:
        return text or None
