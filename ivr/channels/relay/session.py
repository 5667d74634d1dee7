"""One socket: it carries a call from its TwiML until a transfer, a goodbye or a failure.

It holds nothing that the call needs. Each turn is stored, so the next socket, or <Gather>, can take over.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

import structlog
from fastapi import WebSocket, WebSocketDisconnect, status

from ivr.channels.relay.floor import Floor, Move
from ivr.channels.relay.frames import BadFrame, Fault, Frame, Frames, Setup
from ivr.channels.relay.tokens import Tokens
from ivr.channels.turns import Turns
from ivr.dialogue import Ask, Heard, WorkDone
from ivr.runtime.assembly import Runtime
from ivr.runtime.switchboard import Input, Standing, Superseded

SETUP_SECONDS = 5
TICKET = "ticket"
BROKEN = "broken"

log = structlog.get_logger()


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Timer(Protocol):
    """As an event loop has."""

    def time(self) -> float: ...
    def call_at(self, when: float, callback: Callable[[], object]) -> Alarm: ...


class Session:
    _call_id: str
    _standing: Standing
    _floor: Floor

    def __init__(self, socket: WebSocket, runtime: Runtime, turns: Turns, timer: Timer) -> None:
        self._socket = socket
        self._runtime = runtime
        self._turns = turns
        self._timer = timer
        self._tokens = Tokens(runtime.editions.file)
        self._frames = Frames(timer.time())
        self._news = asyncio.Event()
        self._alarm: Alarm | None = None

    async def run(self) -> None:
        code = status.WS_1000_NORMAL_CLOSURE
        try:
            if await self._join():
                await self._carry_the_call()
            else:
                code = status.WS_1008_POLICY_VIOLATION
        except BadFrame as cause:
            log.warning("socket_ended", cause=str(cause))
            code = status.WS_1008_POLICY_VIOLATION
        except (WebSocketDisconnect, Superseded):
            pass
        with suppress(RuntimeError, WebSocketDisconnect):
            await self._socket.close(code)

    async def _join(self) -> bool:
        try:
            setup = await asyncio.wait_for(self._receive(), SETUP_SECONDS)
        except TimeoutError:
            raise BadFrame("no setup") from None
        if not isinstance(setup, Setup):
            raise BadFrame("no setup")
        structlog.contextvars.bind_contextvars(call=setup.call_id)
        self._call_id = setup.call_id
        standing = await self._turns.admit(setup.call_id, setup.parameters.get(TICKET, ""))
        if standing is None or not isinstance(standing.reply, Ask):
            log.warning("socket_refused")
            return False
        self._standing, self._floor = standing, Floor(standing.reply, self._timer.time())
        return True

    async def _carry_the_call(self) -> None:
        listening = asyncio.create_task(self._listen())
        listening.add_done_callback(lambda _: self._wake())
        try:
            await self._send(self._tokens.of(self._floor.playback))
            while not listening.done():
                if ending := await self._converse(listening):
                    await self._send([{"type": "end", "handoffData": json.dumps(ending)}])
                    # Twilio closes it. If we did so first, the call might count as failed.
                    await asyncio.wait([listening], timeout=SETUP_SECONDS)
                    return
            listening.result()
        finally:
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)
            # Last words may be a message, or a cry for help.
            if self._floor.is_callers and (last := self._floor.next_move(self._timer.time())):
                await self._take(last)

    async def _converse(self, listening: asyncio.Task[None]) -> dict[str, str] | None:
        """One move and its reply. Returns what to hand back to Twilio, if the socket's part is over."""
        floor = self._floor
        is_work_done = await self._wait(listening)
        if listening.done():
            return None
        move = None if is_work_done else floor.next_move(self._timer.time())
        asked = floor.playback.reply
        if move is None and not is_work_done:
            if floor.playback.is_stopped:
                floor.speak(asked, self._timer.time(), floor.playback.first_unheard)
                await self._send(self._tokens.of(floor.playback))
            return None
        is_taken = await self._take(move)
        reply = self._standing.reply
        if is_taken and isinstance(reply, Ask):
            floor.speak(reply, self._timer.time())
            await self._send(self._tokens.of(floor.playback))
            return None
        # Twilio does not say whether `end` lets speech finish.
        while asked.is_firm and not listening.done() and self._timer.time() < floor.playback.ends_at:
            await self._sleep_until(floor.playback.ends_at)
        return {"next": reply.kind} if is_taken else {BROKEN: asked.key}

    async def _wait(self, listening: asyncio.Task[None]) -> bool:
        """For the floor's deadline, or for work that the call is held for. True if the work came first."""
        work = [asyncio.create_task(self._runtime.worker.outcome(job)) for job in self._standing.awaited]
        for task in work:
            task.add_done_callback(lambda task: None if task.cancelled() else self._wake())
        try:
            while not listening.done():
                if any(task.done() for task in work) and not self._floor.is_callers:
                    return True
                if (deadline := self._floor.deadline(awaits_work=bool(work))) <= self._timer.time():
                    break
                await self._sleep_until(deadline)
            return False
        finally:
            for task in work:
                task.cancel()
            await asyncio.gather(*work, return_exceptions=True)

    async def _take(self, move: Move | None) -> bool:
        """No move means that work is done. False if the turn failed."""
        standing = self._standing
        key = standing.reply.key if isinstance(standing.reply, Ask) else None
        given = Input(self._call_id, None, standing.reply.turn, key, WorkDone(), socket=standing.socket)
        if move and move.surely_follows and standing.before:
            move, given = self._floor.join(move), replace(given, instead_of=standing.before)
        if move:
            given = replace(
                given, event=self._heard(move), follows=move.follows.words if move.follows else ""
            )
        if taken := await self._turns.safely(self._call_id, lambda: self._runtime.switchboard.handle(given)):
            self._standing = taken
        return taken is not None

    def _heard(self, move: Move) -> Heard:
        practice = self._runtime.practice
        return Heard(
            text=move.words,
            keys=move.keys,
            pound=move.pound,
            missed=move.missed,
            at=practice.wall_clock(self._runtime.clock()),
            locale=practice.locale,
        )

    async def _listen(self) -> None:
        while True:
            frame = await self._receive()
            if isinstance(frame, Setup):
                raise BadFrame("a second setup")
            if isinstance(frame, Fault):
                log.warning("relay_reported_a_fault")
            self._floor.hear(frame, self._timer.time())
            self._wake()

    async def _receive(self) -> Frame:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return self._frames.read(message.get("text"), self._timer.time())

    async def _send(self, frames: list[dict[str, object]]) -> None:
        try:
            for frame in frames:
                await self._socket.send_json(frame)
        except RuntimeError:  # It was closed while the turn was being taken.
            raise WebSocketDisconnect from None

    async def _sleep_until(self, moment: float) -> None:
        self._news.clear()
        self._alarm = self._timer.call_at(moment, self._wake)
        await self._news.wait()

    def _wake(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._news.set()
