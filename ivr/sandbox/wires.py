"""Sockets to a line in the same process. Its timers wait for the caller, so nothing sleeps."""

import asyncio
import json
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context, ContextVar
from dataclasses import dataclass

import httpx
from fastapi import FastAPI
from starlette.types import ASGIApp, Message

from ivr.dialogue import Ask
from ivr.runtime.assembly import Runtime
from ivr.sandbox.twilio.relay import Frame, Question

WORK_SECONDS = 1
"""How long a silent caller waits, in earnest, for work that they are held for."""

log = logging.getLogger(__name__)
_serving: ContextVar["LocalSocket"] = ContextVar("the socket being served")


@dataclass
class _Alarm:
    when: float
    ring: Callable[[], object]
    is_set: bool = True

    def cancel(self) -> None:
        self.is_set = False


def timer() -> "LocalSocket":
    return _serving.get()


class LocalWires:
    def __init__(self, app: Callable[[], FastAPI]) -> None:
        self._app = app
        self._sockets: list[LocalSocket] = []

    async def connect(self, url: str, headers: dict[str, str]) -> "LocalSocket":
        await (socket := LocalSocket(self._is_held)).open(self._app(), httpx.URL(url), headers)
        self._sockets = [*(each for each in self._sockets if each.is_open), socket]
        return socket

    async def question(self, call_id: str) -> Question:
        standing = await self._runtime.switchboard.standing(call_id)
        if standing and isinstance(reply := standing.reply, Ask):
            return Question(reply.key, reply.listening.wait, reply.listening.key_count)
        return Question(None)

    async def cut(self) -> None:
        """As when the server stops."""
        for socket in self._sockets:
            await socket.close()

    @property
    def _runtime(self) -> Runtime:
        runtime: Runtime = self._app().state.runtime
        return runtime

    async def _is_held(self, call_id: str) -> bool:
        standing = await self._runtime.switchboard.standing(call_id)
        return bool(standing and standing.awaited)


class LocalSocket:
    def __init__(self, is_held: Callable[[str], Awaitable[bool]]) -> None:
        self.is_open = False
        self.seconds_skipped = 0.0
        """What the line would have waited on its own timers."""
        self._is_held = is_held
        self._call_id = ""
        self._now = 0.0
        self._alarm: _Alarm | None = None
        self._inbound: asyncio.Queue[Message] = asyncio.Queue()
        self._outbound: list[Frame] = []
        self._changed = asyncio.Event()

    def time(self) -> float:
        return self._now

    def call_at(self, when: float, callback: Callable[[], object]) -> _Alarm:
        self._alarm = _Alarm(when, callback)
        self._changed.set()
        return self._alarm

    async def open(self, app: ASGIApp, url: httpx.URL, headers: dict[str, str]) -> None:
        scope = {
            "type": "websocket",
            "asgi": {"version": "3.0"},
            "scheme": url.scheme,
            "path": url.path,
            "raw_path": url.raw_path,
            "query_string": url.query,
            "headers": [(name.lower().encode(), value.encode()) for name, value in headers.items()],
        }

        async def serve() -> None:
            _serving.set(self)
            try:
                await app(scope, self._inbound.get, self._from_line)
            except Exception:
                log.exception("The socket's handler failed")
            self.is_open = False
            self._changed.set()

        self._inbound.put_nowait({"type": "websocket.connect"})
        self._handler = asyncio.create_task(serve(), context=Context())
        await self._changed.wait()
        if not self.is_open:
            raise ConnectionError

    async def send(self, frame: Frame | str | bytes) -> None:
        if isinstance(frame, dict):
            self._call_id, frame = frame.get("callSid", self._call_id), json.dumps(frame)
        self._inbound.put_nowait(
            {"type": "websocket.receive", "text" if isinstance(frame, str) else "bytes": frame}
        )
        # So that it arrives at the present time.
        for _ in range(3):
            await asyncio.sleep(0)

    async def close(self) -> None:
        self.is_open = False
        self._inbound.put_nowait({"type": "websocket.disconnect", "code": 1006})
        await self._handler

    async def received(self, seconds: float) -> list[Frame]:
        await self._until_line_waits()
        if not self._outbound and seconds == math.inf and await self._is_held(self._call_id):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._until(lambda: bool(self._outbound)), WORK_SECONDS)
            await self._until_line_waits()
        alarm = self._alarm
        if not self._outbound and alarm and alarm.is_set and alarm.when - self._now <= seconds:
            self.seconds_skipped += max(0, alarm.when - self._now)
            self._now = max(self._now, alarm.when)
            alarm.ring()
            await self._until_line_waits()
        frames, self._outbound = self._outbound, []
        return frames

    def pass_time(self, seconds: float) -> None:
        self._now += seconds

    async def _until_line_waits(self) -> None:
        def waits() -> bool:
            has_ended = any(frame["type"] == "end" for frame in self._outbound)
            return has_ended or bool(self._alarm and self._alarm.is_set and self._inbound.empty())

        await self._until(waits)

    async def _until(self, holds: Callable[[], bool]) -> None:
        while self.is_open and not holds():
            self._changed.clear()
            await self._changed.wait()

    async def _from_line(self, message: Message) -> None:
        if message["type"] == "websocket.send":
            self._outbound.append(json.loads(message["text"]))
        else:
            self.is_open = message["type"] == "websocket.accept"
        self._changed.set()
