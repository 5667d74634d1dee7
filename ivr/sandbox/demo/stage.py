"""All that the demo's page shows, and the troubles that it can switch on."""

from enum import StrEnum, auto
from typing import Any

from sqlalchemy import func, select

from ivr.config.section import setting_name
from ivr.sandbox.demo.cancellation import WILL_CANCEL, cancel_for
from ivr.sandbox.demo.phone import Phone
from ivr.sandbox.rehearsal import Mirror
from ivr.sandbox.rsi import Fault
from ivr.sandbox.twilio.placed import PlacedCall
from ivr.sandbox.world import LINE_NUMBER, World
from ivr.services.reminders.operations import Remind
from ivr.storage.tables import jobs
from speech.values.phones import to_e164

SLOW_SECONDS = 6


class Switch(StrEnum):
    SLOW_SCHEDULER = auto()
    SLOT_TAKEN = auto()
    DESK_AWAY = auto()
    AFTER_HOURS = auto()
    STREAMING = auto()


class Stage:
    def __init__(self, world: World) -> None:
        self.phone = Phone(world)
        self._world = world
        self._switches = {Switch.STREAMING} if world.runtime.practice.streaming else set()
        self._offstage = ""
        """A phone whose texts are not the person's own."""
        self._usual = dict(world.practice)
        self._inbox: list[dict[str, object]] = []
        self._codes_shown = self._texts_shown = self._calls_taken = 0

    async def switch(self, switch: Switch, on: bool) -> None:
        self._switches = self._still_on() | {switch} if on else self._still_on() - {switch}
        faults = self._world.rsi.faults
        faults.clear()
        if Switch.SLOW_SCHEDULER in self._switches:
            for operation in ("get_slot", "list_appointments"):
                faults.delay(operation, SLOW_SECONDS)
        if Switch.SLOT_TAKEN in self._switches:
            faults.add("book", Fault.SLOT_TAKEN)
        self.phone.desk_answers = Switch.DESK_AWAY not in self._switches
        if switch in (Switch.AFTER_HOURS, Switch.STREAMING):
            await self._restart()

    async def text(self, words: str, sender: str) -> str | None:
        """Returns what stood in the way."""
        if (number := to_e164(sender, "US")) is None:
            return "A withheld number cannot text. Choose another caller."
        self._collect_messages()
        self._inbox.append({"channel": "sms", "body": words, "is_own": True})
        await self._world.messages.text_in(number, LINE_NUMBER, words)
        return None

    async def free_a_slot(self, sender: str) -> str | None:
        """The caller is put on the waitlist for a time that Robert has, and he cancels it by text."""
        rsi, number = self._world.rsi, to_e164(sender, "US")
        patient = next(
            (each for each in rsi.patients if number and to_e164(each.phone, "US") == number), None
        )
        if isinstance(rsi, Mirror) or patient is None or patient is rsi.patient(*WILL_CANCEL):
            return "Choose one of the pretend practice's patients, other than Robert O'Neill."
        self._collect_messages()
        self._offstage = f"+1{rsi.patient(*WILL_CANCEL).phone}"
        try:
            return await cancel_for(self._world, patient)
        finally:
            self._collect_messages()
            self._offstage = ""

    async def pick_up(self, answered_by: str) -> None:
        if placed := self._ringing:
            self._calls_taken = len(self._world.messages.placed)
            await self.phone.pick_up(placed, answered_by)

    @property
    def _ringing(self) -> PlacedCall | None:
        return next(reversed(self._world.messages.placed[self._calls_taken :]), None)

    async def jump_to_reminder(self) -> str | None:
        world = self._world
        await self.phone.hang_up()
        await world.runtime.worker.drain(5)
        [(due,)] = await world.runtime.database.rows(
            select(func.min(jobs.c.due_at)).where(jobs.c.kind == Remind.kind)
        )
        if due is None:
            return "No reminder is due. Book at least two days ahead, and say yes to a text or a call."
        world.clock.advance(seconds=max(0, due - world.clock().timestamp()))
        await self._restart()
        return None

    async def scene(self) -> dict[str, Any]:
        world, call = self._world, self.phone.call
        question = call.question if call else None
        return {
            "now": f"{world.clock().astimezone(world.runtime.practice.timezone):%a %b %d, %H:%M}",
            "practice": world.runtime.practice.name,
            "is_rehearsal": isinstance(world.rsi, Mirror),
            "call": call and call.sid,
            "connected": self.phone.is_connected,
            "ringing": bool(call and call.dialing),
            "rung": self._ringing and self._ringing.to,
            "asking": call and call.asking,
            "speaking": self.phone.is_speaking,
            "language": call and call.language,
            "most_keys": question and question.num_digits,
            "seconds_between_keys": question and question.timeout,
            "transcript": self.phone.transcript,
            "messages": self._collect_messages(),
            "calendar": [
                {
                    "when": f"{visit.start.astimezone(world.runtime.practice.timezone):%a %b %d, %H:%M}",
                    "who": f"{visit.patient.first_name} {visit.patient.last_name}",
                    "what": f"{visit.procedure.name} with {visit.provider.name}",
                    "status": visit.status,
                }
                for visit in sorted(world.rsi.appointments, key=lambda visit: visit.start)
                if visit.start > world.clock()
            ],
            "patients": [
                {
                    "name": f"{p.first_name} {p.last_name}",
                    "born": f"{born:%B} {born.day}, {born.year}",
                    "phone": p.phone,
                }
                for p in world.rsi.patients
                if (born := p.date_of_birth)
            ],
            "switches": sorted(self._still_on()),
        }

    def _collect_messages(self) -> list[dict[str, object]]:
        """Codes and texts come from two senders, and are shown in the order that they were first seen."""
        codes, texts = self._world.doctorsa.codes, self._world.messages.delivered
        new = [(each, each.body) for each in texts[self._texts_shown :] if each.to != self._offstage]
        new_codes = [(each, f"Your Doctorsa code is {each.code}.") for each in codes[self._codes_shown :]]
        for some in (new_codes, new):
            self._inbox += [{"channel": each.channel, "to": each.to, "body": body} for each, body in some]
        self._codes_shown, self._texts_shown = len(codes), len(texts)
        return self._inbox

    def _still_on(self) -> set[Switch]:
        """A slot is taken once."""
        spent = set() if self._world.rsi.faults.is_planned(Fault.SLOT_TAKEN) else {Switch.SLOT_TAKEN}
        return self._switches - spent

    async def _restart(self) -> None:
        world = self._world
        closed = {
            "hours": "Mon-Fri 8am-5pm",
            "holidays": [world.clock().astimezone(world.runtime.practice.timezone).date()],
        }
        changes = {
            "streaming": Switch.STREAMING in self._switches,
            **(closed if Switch.AFTER_HOURS in self._switches else {}),
        }
        others = {key: value for key, value in self._usual.items() if setting_name(key) not in changes}
        world.practice = others | changes
        await world.restart()
