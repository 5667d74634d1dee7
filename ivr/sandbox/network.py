"""A network inside one process: HTTP requests reach ASGI apps by host name."""

import asyncio
import contextvars
import logging

import httpx
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)


class LostReply(Response):
    """Promises a body and never sends it, so a real server has to break the connection."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"1")]})


class Network(httpx.AsyncBaseTransport):
    """As on a real network, timeouts apply, and a handler runs on after its client gives up."""

    def __init__(self) -> None:
        self._apps: dict[str, ASGIApp] = {}
        self._handlers: set[asyncio.Task[None]] = set()

    def mount(self, host: str, asgi_app: ASGIApp) -> None:
        self._apps[host] = asgi_app

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        app = self._apps.get(request.url.host)
        if app is None:
            raise httpx.ConnectError(f"No such host: {request.url.host}", request=request)
        await request.aread()
        connection = _Connection(request)
        handler = asyncio.create_task(connection.serve(app), context=contextvars.Context())
        self._handlers.add(handler)
        handler.add_done_callback(self._handlers.discard)
        try:
            async with asyncio.timeout(request.extensions.get("timeout", {}).get("read")):
                return await connection.response()
        except TimeoutError:
            raise httpx.ReadTimeout("No reply in time", request=request) from None


class _Connection:
    """One request and its reply, seen from the server's side."""

    def __init__(self, request: httpx.Request) -> None:
        self._request = request
        self._request_read = False
        self._start: Message | None = None
        self._body = b""
        self._complete = False
        self._closed = asyncio.Event()

    async def serve(self, app: ASGIApp) -> None:
        try:
            await app(self._scope(), self._receive, self._send)
        except Exception:
            log.exception("The app at %s failed", self._request.url.host)
        finally:
            self._closed.set()

    async def response(self) -> httpx.Response:
        await self._closed.wait()
        if self._start is None:
            return httpx.Response(500, text="Internal Server Error")
        if not self._complete:
            raise httpx.ReadError("The connection broke", request=self._request)
        return httpx.Response(self._start["status"], headers=self._start.get("headers"), content=self._body)

    def _scope(self) -> Scope:
        url = self._request.url
        return {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "method": self._request.method,
            "scheme": url.scheme,
            "path": url.path,
            "raw_path": url.raw_path.partition(b"?")[0],
            "root_path": "",
            "query_string": url.query,
            "headers": [(name.lower(), value) for name, value in self._request.headers.raw],
            "server": (url.host, url.port or (443 if url.scheme == "https" else 80)),
            "client": ("127.0.0.1", 0),
        }

    async def _receive(self) -> Message:
        if self._request_read:
            await self._closed.wait()
            return {"type": "http.disconnect"}
        self._request_read = True
        return {"type": "http.request", "body": self._request.content}

    async def _send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._start = message
        elif message["type"] == "http.response.body":
            self._body += message.get("body", b"")
            if not message.get("more_body"):
                self._complete = True
                self._closed.set()
