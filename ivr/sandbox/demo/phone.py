"""The browser's phone: one call at a time, through the Twilio emulator."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Literal

from ivr.dialogue.replies import HOLD
from ivr.sandbox.twilio import PhoneCall
from ivr.sandbox.twilio.placed import PlacedCall
from ivr.sandbox.twilio.relay import WORDS_A_SECOND
from ivr.sandbox.world import World
from speech.values.phones import to_e164

RINGING_SECONDS = 2
SILENCE = "(silence)"
WORDS_QUOTED = 4

Speaker = Literal["line", "caller", "keys", "note"]


class Phone:
    def __init__(self, world: World) -> None:
        self.desk_answers = True
        self.call: PhoneCall | None = None
        self.transcript: list[tuple[Speaker, str]] = []
        self._world = world
        self._turn = asyncio.Lock()
        self._waiting: asyncio.Task[None] | None = None
        self._speaking_since = 0.0

    @property
    def is_speaking(self) -> bool:
        """Only a streamed call takes time over it."""
        return bool(self.call and self.call.relay and self.call.relay.unplayed)

    @property
    def is_connected(self) -> bool:
        return self.call is not None and not self.call.ended

    async def dial(self, caller: str) -> None:
        await self.hang_up()
        self.call, self.transcript = self._world.phone_call(to_e164(caller, "US") or "anonymous"), []
        await self._step(PhoneCall.start)

    async def pick_up(self, placed: PlacedCall, answered_by: str) -> None:
        await self.hang_up()
        self.call = self._world.ringing(placed)
        self.transcript = [
            ("note", "You pick up." if answered_by == "human" else "Your voicemail takes the call.")
        ]
        await self._step(lambda call: call.start(placed.fields(answered_by)))

    async def say(self, words: str) -> None:
        await self._answer(
            "caller", words or SILENCE, lambda call: call.say(words) if words else call.stay_silent()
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
            if call.question is None:
                return []
            if self.is_speaking:
                await self._break_in(call, is_silent=shown == SILENCE)
            self.transcript.append((by, shown))
            return await give(call)

        await self._step(if_listening)

    async def _step(self, act: Callable[[PhoneCall], Awaitable[list[str]]]) -> None:
        async with self._turn:
            call, transcript = self.call, self.transcript
            if call is None or call.ended:
                return
            self._stop_waiting()
            shown, call.stops_listening_after = len(call.script), 0
            await act(call)
            if spoken := call.script[shown:]:
                transcript.append(("line", " ".join(spoken)))
            self._speaking_since = time.monotonic()
            if call.relay and call.relay.unplayed:
                self._after(call.relay.seconds_left, PhoneCall.listen_on)
            elif call.dialing:
                self._after(RINGING_SECONDS, self._desk)
            elif call.question and call.asking == HOLD:
                self._after(call.question.timeout, PhoneCall.stay_silent)
            elif call.ended and spoken:
                transcript.append(("note", "The call has ended."))

    async def _break_in(self, call: PhoneCall, *, is_silent: bool) -> None:
        words = round((time.monotonic() - self._speaking_since) * WORDS_A_SECOND)
        heard = " ".join(await call.listen_on(None if is_silent else words)).split()
        if self.is_speaking:
            where = f"at “…{' '.join(heard[-WORDS_QUOTED:])}”" if heard else "as it began"
            self.transcript.append(("note", f"You spoke over the line {where}."))
        call.stops_listening_after = 0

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
