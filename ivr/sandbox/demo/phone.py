"""The browser's phone: one call at a time, through the Twilio emulator."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Literal

from ivr.dialogue.replies import HOLD
from ivr.sandbox.twilio import PhoneCall
from ivr.sandbox.world import World
from speech.values.phones import to_e164

RINGING_SECONDS = 2

Speaker = Literal["line", "caller", "keys", "note"]


class Phone:
    def __init__(self, world: World) -> None:
        self.desk_answers = True
        self.call: PhoneCall | None = None
        self.transcript: list[tuple[Speaker, str]] = []
        self._world = world
        self._turn = asyncio.Lock()
        self._waiting: asyncio.Task[None] | None = None

    @property
    def is_connected(self) -> bool:
        return self.call is not None and not self.call.ended

    async def dial(self, caller: str) -> None:
        await self.hang_up()
        self.call, self.transcript = self._world.phone_call(to_e164(caller, "US") or "anonymous"), []
        await self._step(PhoneCall.start)

    async def say(self, words: str) -> None:
        await self._answer(
            "caller", words or "(silence)", lambda call: call.say(words) if words else call.stay_silent()
        )

    async def press(self, keys: str) -> None:
        await self._answer("keys", keys, lambda call: call.press(keys))

    async def hang_up(self) -> None:
        self._stop_waiting()
        if self.call and self.is_connected:
            await self.call.hang_up()
            self.transcript.append(("note", "You hung up."))

    async def _answer(
        self, by: Speaker, shown: str, give: Callable[[PhoneCall], Awaitable[list[str]]]
    ) -> None:
        async def if_listening(call: PhoneCall) -> list[str]:
            if call.gather is None:
                return []
            self.transcript.append((by, shown))
            return await give(call)

        await self._step(if_listening)

    async def _step(self, act: Callable[[PhoneCall], Awaitable[list[str]]]) -> None:
        async with self._turn:
            call, transcript = self.call, self.transcript
            if call is None or call.ended:
                return
            self._stop_waiting()
            if spoken := await act(call):
                transcript.append(("line", " ".join(spoken)))
            if call.dialing:
                self._after(RINGING_SECONDS, self._desk)
            elif call.gather and call.asking == HOLD:
                self._after(call.gather.timeout, PhoneCall.stay_silent)
            elif call.ended and spoken:
                transcript.append(("note", "The call has ended."))

    async def _desk(self, call: PhoneCall) -> list[str]:
        if not self.desk_answers:
            self.transcript.append(("note", "The desk's phone rings out."))
            return await call.finish_dial("no-answer")
        spoken = await call.staff_pick_up("1")
        self.transcript.append(
            ("note", f"The desk hears this, and takes the call: {' '.join(call.briefing)}")
        )
        return spoken

    def _after(self, seconds: float, act: Callable[[PhoneCall], Awaitable[list[str]]]) -> None:
        """The emulator never sleeps, so what takes time on a real call is timed here."""

        async def later() -> None:
            await asyncio.sleep(seconds)
            # Once begun, it must not be cancelled by what the caller does next.
            await asyncio.shield(self._step(act))

        self._waiting = asyncio.create_task(later())

    def _stop_waiting(self) -> None:
        if self._waiting:
            self._waiting.cancel()
