"""A phone in the terminal."""

import asyncio
import re
import sys
from contextlib import suppress
from threading import Thread

from rich.console import Console
from rich.text import Text

from ivr.sandbox.doctorsa import Session
from ivr.sandbox.twilio import PhoneCall
from ivr.sandbox.world import LINE_NUMBER, SECONDS_TO_FIND_A_DOCTOR, World, world_to_try

LABELS = {"sms": "SMS", "whatsapp": "WhatsApp", "email": "Email"}
HANDSET_COMMANDS = (
    "On your phone: /code keys in a code, /pay or /decline opens a link, /text WORDS texts us, /hangup."
)
KEYS = re.compile(r"[0-9*#]+")
INSTRUCTIONS = (
    "Type what you would say. Digits alone are keys, an empty line is silence, and Ctrl-D hangs up."
)


async def take_call(caller: str) -> None:
    async with world_to_try() as world:
        await Terminal(world, caller).run()


class Terminal:
    def __init__(self, world: World, caller: str) -> None:
        self._world = world
        self._caller = caller
        self._console = Console(highlight=False, soft_wrap=True)
        self._typed: asyncio.Queue[str | None] = asyncio.Queue()
        self._codes_shown = self._messages_shown = 0
        self._last_texted: str | None = None

    async def run(self) -> None:
        # A daemon thread, so that a call that ends does not wait for one more line.
        Thread(target=self._read_input, args=(asyncio.get_running_loop(),), daemon=True).start()
        self._introduce()
        await self._converse()
        while self._visits_in("verified", "paid") and await self._after_the_call():
            pass
        await self._let_time_pass()
        self._show_calendar()

    async def _converse(self) -> None:
        call = self._world.phone_call(self._caller)
        spoken = await call.start()
        while True:
            self._speak(spoken)
            await self._show_handset()
            if call.ended:
                return
            spoken = await self._next(call)

    async def _next(self, call: PhoneCall) -> list[str]:
        if call.dialing:
            spoken = await call.staff_pick_up("1")
            self._note(f"The front desk hears this, and takes the call: {' '.join(call.briefing)}")
            return spoken
        if call.asking == "hold" and not self._awaits_caller(call):
            await self._let_time_pass(call.question.timeout if call.question else 0)
            return await call.stay_silent()
        match await self._line():
            case None | "/hangup":
                return await call.hang_up()
            case "/code" if self._world.doctorsa.codes:
                return await call.press(self._world.doctorsa.codes[-1].code)
            case line if line.startswith("/"):
                await self._use_handset(line)
                return await call.stay_silent() if line.startswith("/text") and call.asking == "hold" else []
            case line if KEYS.fullmatch(line):
                return await call.press(line)
            case line:
                return await (call.say(line) if line else call.stay_silent())

    async def _after_the_call(self) -> bool:
        """Follow a video visit whose caller has hung up. False at the end of the input."""
        if self._visits_in("verified"):
            self._note("The call is over, and the link still works. Type /pay, /decline or /call.")
            if (line := await self._line()) is None:
                return False
            await (self._converse() if line == "/call" else self._use_handset(line))
        await self._let_time_pass()
        return True

    async def _use_handset(self, command: str) -> None:
        doctorsa = self._world.doctorsa
        name, _, words = command.partition(" ")
        if name == "/text" and words:
            await self._world.messages.text_in(self._last_texted or self._caller, LINE_NUMBER, words)
            await self._world.runtime.worker.drain(5)
        elif name in ("/pay", "/decline") and (unpaid := self._visits_in("verified")):
            (doctorsa.pay if name == "/pay" else doctorsa.fail_payment)(unpaid[-1])
            self._note(
                "You open the link, and your card is " + ("charged." if name == "/pay" else "declined.")
            )
        else:
            self._note(HANDSET_COMMANDS)

    async def _let_time_pass(self, seconds: float = SECONDS_TO_FIND_A_DOCTOR) -> None:
        """The sandbox's clock jumps, so that nobody sits through Doctorsa's wait."""
        if self._world.doctorsa.sessions and seconds > 1:
            self._world.clock.advance(seconds=seconds)
            await self._world.runtime.worker.take_up_due_jobs()
            await self._world.runtime.worker.drain(5)
            await self._show_handset()

    def _awaits_caller(self, call: PhoneCall) -> bool:
        """Whether a hold is for a payment or a text, and not for a service or a doctor."""
        has_link = any(session.checkout_url for session in self._world.doctorsa.sessions)
        return bool(self._visits_in("verified") if has_link else call.question and call.question.timeout > 1)

    def _visits_in(self, *statuses: str) -> list[Session]:
        return [session for session in self._world.doctorsa.sessions if session.status in statuses]

    async def _show_handset(self) -> None:
        world = self._world
        await world.messages.settle()
        for code in world.doctorsa.codes[self._codes_shown :]:
            self._show(code.channel, f"Your Doctorsa code is {code.code}.  (to {code.to}; /code keys it in)")
        for message in world.messages.delivered[self._messages_shown :]:
            self._show(message.channel, f"{message.body}  (to {message.to})")
            self._last_texted = message.to
            if any(
                session.checkout_url in message.body
                for session in self._visits_in("verified")
                if session.checkout_url
            ):
                self._note("Type /pay or /decline to open the link.")
        self._codes_shown, self._messages_shown = len(world.doctorsa.codes), len(world.messages.delivered)

    def _show(self, channel: str, text: str) -> None:
        self._console.print(Text.assemble((f"{LABELS[channel]:9}", "bold magenta"), text))

    async def _line(self) -> str | None:
        self._console.print(Text("You      ", style="bold green"), end="")
        line = await self._typed.get()
        if line is None:
            self._typed.put_nowait(None)
        if line is None or not sys.stdin.isatty():
            self._console.print(Text("(hangs up)" if line is None else line or "(silence)"))
        return line

    def _read_input(self, loop: asyncio.AbstractEventLoop) -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin, suppress(RuntimeError):
            for line in stdin:
                loop.call_soon_threadsafe(self._typed.put_nowait, line.decode("utf-8-sig", "replace").strip())
            loop.call_soon_threadsafe(self._typed.put_nowait, None)

    def _introduce(self) -> None:
        self._note(f"Calling a pretend practice from {self._caller}. Its patients:")
        for patient in self._world.rsi.patients:
            self._note(
                f"  {patient.first_name} {patient.last_name}, born {patient.date_of_birth}, {patient.phone}"
            )
        self._note(f"{INSTRUCTIONS}\n{HANDSET_COMMANDS}\n")

    def _show_calendar(self) -> None:
        self._note("\nThe call has ended. Upcoming appointments in the sandbox:")
        for visit in sorted(self._world.rsi.appointments, key=lambda visit: visit.start):
            if visit.start > self._world.clock():
                who = f"{visit.patient.first_name} {visit.patient.last_name}"
                what = f"{visit.procedure.name} with {visit.provider.name} at {visit.location.name}"
                self._note(f"  {visit.start:%a %Y-%m-%d %H:%M}  {who}, {what} ({visit.status})")

    def _speak(self, sentences: list[str]) -> None:
        if sentences:
            self._console.print(Text.assemble(("Line     ", "bold cyan"), " ".join(sentences)))

    def _note(self, text: str) -> None:
        self._console.print(Text(text, style="dim"))
