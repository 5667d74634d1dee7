"""Ringing a draft from the browser.

The pretend line is a process of its own, which lasts as long as the page's socket. It is given no secret,
so it can write to nothing: this end reads RSI's directory and openings for it. `ivr/sandbox/demo/piped.py`
is the other end.
"""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from typing import Any

import tomli_w
from fastapi import Response, WebSocket, WebSocketDisconnect, status

from ivr.console.door import Door
from ivr.console.pages import Pages, Visit
from ivr.console.settings.drafts import Draft, Drafts
from ivr.dialogue import Failed
from ivr.runtime.assembly import Runtime
from ivr.services.rsi.connection import HOLDS_NO_PATIENT
from ivr.storage.audit import Audit
from ivr.storage.staff import Role

GREETING_SECONDS = 10
IDLE_SECONDS = 600
LONGEST_LINE = 4 * 1024 * 1024
LONGEST_ACTION = 4096
BUSY = "Someone else is rehearsing. Try again when they have closed their page."
FAILS_ITS_CHECKS = "Your draft does not pass its checks. The Settings page says why."


class Rehearsals:
    def __init__(self, runtime: Runtime, pages: Pages, door: Door) -> None:
        self._runtime = runtime
        self._pages = pages
        self._door = door
        self._drafts = Drafts(runtime)
        self._running: tuple[str, Process] | None = None
        """One at a time, since each takes as much memory as a worker."""
        self._starting = asyncio.Lock()

    async def show(self, visit: Visit) -> Response:
        draft = await self._drafts.of(visit.staff)
        return await self._pages.show(visit, "settings/rehearsal", drafted=len(draft.edits))

    async def connect(self, socket: WebSocket) -> None:
        session = await self._door.session(socket)
        if not (session and session.is_open and session.role is Role.MANAGER):
            return await socket.close(status.WS_1008_POLICY_VIOLATION)
        await socket.accept()
        with suppress(WebSocketDisconnect, TimeoutError):
            # Another site's page could open the socket with our cookie, but could not know this.
            if self._door.is_ours(socket, await asyncio.wait_for(socket.receive_text(), GREETING_SECONDS)):
                await self._rehearse(socket, await self._drafts.of(session.staff))
            await socket.close()

    async def _rehearse(self, socket: WebSocket, draft: Draft) -> None:
        if any(finding.status == "FAIL" for finding in await self._drafts.findings(draft)):
            return await socket.send_json({"problem": FAILS_ITS_CHECKS})
        if (child := await self._start(draft)) is None:
            return await socket.send_json({"problem": BUSY})
        pumps = [asyncio.create_task(pump(socket, child)) for pump in (self._to_child, self._from_child)]
        try:
            await Audit(self._runtime.database).record(draft.staff, "rehearsed a draft")
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for pump in pumps:
                pump.cancel()
            await asyncio.gather(*pumps, _stop(child), return_exceptions=True)

    async def _start(self, draft: Draft) -> Process | None:
        async with self._starting:
            if self._running and self._running[1].returncode is None:
                if self._running[0] != draft.staff:
                    return None
                await _stop(self._running[1])
            settings = self._runtime.settings
            own = {name.upper() for name in type(settings).model_fields} - {"IVR_MODEL_DIR"}
            environment = {name: value for name, value in os.environ.items() if name.upper() not in own}
            environment |= {"IVR_MODEL_DIR": str(settings.ivr_model_dir or "")}
            command = (sys.executable, "-P", "-m", "ivr.sandbox.demo.piped")
            child = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, limit=LONGEST_LINE
            )
            self._running = draft.staff, child
        services = {"has_rsi": bool(self._runtime.directory), "has_video": bool(settings.doctorsa_base_url)}
        _tell(child, {"practice": tomli_w.dumps(draft.written), **services})
        return child

    async def _to_child(self, socket: WebSocket, child: Process) -> None:
        while len(action := await asyncio.wait_for(socket.receive_text(), IDLE_SECONDS)) < LONGEST_ACTION:
            session = await self._door.session(socket)
            if not (session and session.is_open):
                return
            _tell(child, {"action": json.loads(action)})

    async def _from_child(self, socket: WebSocket, child: Process) -> None:
        assert child.stdout
        async with asyncio.TaskGroup() as reads:
            async for line in child.stdout:
                if "read" in (message := json.loads(line)):
                    reads.create_task(self._read_for(child, message))
                else:
                    await socket.send_json(message)

    async def _read_for(self, child: Process, request: dict[str, Any]) -> None:
        found, directory = None, self._runtime.directory
        if directory and HOLDS_NO_PATIENT.fullmatch(request["path"]):
            with suppress(Failed):
                found = await directory.client.connection.send("GET", request["path"], query=request["query"])
        _tell(child, {"read": request["read"], "found": found})


def _tell(child: Process, message: dict[str, Any]) -> None:
    assert child.stdin
    child.stdin.write(json.dumps(message).encode() + b"\n")


async def _stop(child: Process) -> None:
    """At the end of its input it removes its own files."""
    assert child.stdin
    child.stdin.close()
    try:
        await asyncio.wait_for(child.wait(), GREETING_SECONDS)
    except TimeoutError:
        child.kill()
        await child.wait()
