"""The drill's patients who text, wait for an opening or are reminded, and an audit of what they are sent."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace
from uuid import uuid4
from zoneinfo import ZoneInfo

from benchmarks.crowd import MOST_TURNS, YESES, Answer, new_errand
from ivr.clock import system_clock
from ivr.dialogue import Ask
from ivr.runtime.threads import Threads
from ivr.sandbox.rsi import seed
from ivr.sandbox.twilio import TwimlError
from ivr.sandbox.world import LINE_NUMBER

TEXTED_TASKS = ("book", "book", "look up", "confirm", "cancel", "move", "message")
REPLY_SECONDS = 40
HOLD_SECONDS = 10
CLOCKS_DIFFER_SECONDS = 1.5
LEAD, REMINDED_IN = timedelta(days=3), timedelta(seconds=40)
SLOW_WEBHOOK_SECONDS, STALL_SECONDS = 2, 25
OFFER = re.compile(r"has opened for \w+, (.+?)\. Shall")
NOT_TAKEN = "could not take your text"


def settings():
    """It must be daytime at the practice, or nothing would be offered and nobody rung."""
    zones = ("America/Chicago", "Europe/London", "Asia/Tokyo")
    return {
        "timezone": next(zone for zone in zones if 8 <= datetime.now(ZoneInfo(zone)).hour < 20),
        "waitlist_check": "2 seconds",
        "waitlist_hold": f"{HOLD_SECONDS} seconds",
        "reminders": [f"{LEAD.days} days", "1 hour"],
        "reminder_calls": True,
    }


@dataclass
class Phone:
    """When each text was sent from it, by the wall clock."""

    sent_at: list[float] = field(default_factory=list)
    stopped_at: float | None = None
    agreed_to: list[str] = field(default_factory=list)


class Outreach:
    def __init__(self, world, database):
        self.phones = defaultdict(Phone)
        self._world, self._threads = world, Threads(database, system_clock)
        today, filler = world.rsi.now.date(), world.rsi.add_patient("Felix", "Stone", None, "5125550129")
        self._day = next(day for ahead in (12, 14) if (day := today + timedelta(days=ahead)).weekday() < 5)
        starts = [datetime.combine(self._day, each) for each in seed.SLOT_TIMES]
        self._full_day = [world.rsi.add_appointment(filler, "Dr. Bob", start) for start in starts]

    async def text(self, number, words, random):
        """A webhook that fails goes to the fallback URL, and some come twice anyway."""
        self.phones[number].sent_at.append(time.time())
        sid, replies = f"SM{uuid4().hex}", []
        for _ in range(3):
            with suppress(TwimlError):
                replies += await self._world.messages.text_in(number, LINE_NUMBER, words, sid=sid)
                if replies or random.random() < 0.8:
                    break
        return replies

    async def converse(self, errand, random):
        """They give up on a reply that never comes."""
        phone = SimpleNamespace(transcript=[], sid=None, relays=[])
        errand.call, key, heard = _Conversation(phone), "intent", ""
        for _ in range(MOST_TURNS):
            words, seen = errand.answers.get(key, random.choice(YESES)), len(self._sent_to(errand.phone))
            answer = Answer(key, heard, words, len(phone.transcript))
            phone.transcript.append(("caller", words))
            if at_once := await self.text(errand.phone, words, random):
                phone.transcript.append(("line", at_once[0]))
                errand.said += [] if NOT_TAKEN in at_once[0] else [answer]
                break
            errand.said.append(answer)
            for _ in range(REPLY_SECONDS * 10):
                if replies := self._sent_to(errand.phone)[seen:]:
                    break
                await asyncio.sleep(0.1)
            heard = " ".join(each.body for each in replies)
            phone.transcript.append(("line", heard))
            thread = await self._threads.latest(errand.phone)
            phone.sid = thread and thread.row.id
            if not (heard and thread and isinstance(thread.saved.reply, Ask)):
                break
            errand.left_at = key = thread.saved.reply.key

    def will_wait(self, random):
        errand = new_errand(self._world, "wait", random)
        errand.answers |= {
            "intent": f"ear wax removal with Dr. Bob on {self._day:%B} {self._day.day}",
            "slot": "put me on the waitlist",
        }
        return errand

    def will_be_reminded(self, random):
        errand = new_errand(self._world, "look up", random)
        self._world.rsi.appointments[-1].start = self._world.rsi.now + LEAD + REMINDED_IN
        errand.answers["confirm_text"] = random.choice(("yes", "no"))
        return errand

    async def opt_out(self, number, random):
        """In words that Twilio does not act on, so that only the line stands in the way."""
        began = time.time()
        if await self.text(number, "please stop", random):
            was_held_up = time.time() - began > SLOW_WEBHOOK_SECONDS
            self.phones[number].stopped_at = time.time() + (
                STALL_SECONDS if was_held_up else CLOCKS_DIFFER_SECONDS
            )

    async def cancel_and_answer(self, stopping, random):
        """The desk frees times and fills them again, and those who are offered one say yes, no or nothing."""
        seen = 0
        async with asyncio.TaskGroup() as group:
            while not stopping.is_set():
                await asyncio.sleep(1)
                random.choice(self._full_day).status = random.choice(("cancelled", *["booked"] * 5))
                new, seen = self._world.messages.delivered[seen:], len(self._world.messages.delivered)
                for offer in (each for each in new if OFFER.search(each.body)):
                    if words := random.choice(("yes", "no", "no", None)):
                        self.phones[offer.to].agreed_to += [offer.body] * (words == "yes")
                        group.create_task(self.text(offer.to, words, random))

    def _sent_to(self, number):
        return [each for each in self._world.messages.accepted if each.to == number]


class _Conversation:
    def __init__(self, phone):
        self.phone = phone

    @property
    def everything_heard(self):
        return " ".join(text for speaker, text in self.phone.transcript if speaker == "line")

    def __repr__(self):
        return "\n".join(f"{speaker}: {text}" for speaker, text in self.phone.transcript)


def audit_outreach(messages, phones):
    """Counts what was sent, and lists what must not have been."""
    offers = defaultdict(list)
    for each in messages.delivered:
        if found := OFFER.search(each.body):
            offers[found[1]].append(each)
    wrongs = [
        f"OFFERED TO TWO AT ONCE: {opening}"
        for opening, some in offers.items()
        for first, second in pairwise(some)
        if second.at < _end_of(first, phones)
    ]
    rung = Counter(call.to for call in messages.placed)
    wrongs += [f"RUNG TWICE: {number}" for number, times in rung.items() if times > 1]
    stopped = {number: phone.stopped_at for number, phone in phones.items() if phone.stopped_at}
    wrongs += [
        f"SENT AFTER AN OPT-OUT: {each}"
        for each in (*messages.accepted, *messages.placed)
        if each.at > stopped.get(each.to, each.at)
    ]
    counts = {
        "openings offered": sum(map(len, offers.values())),
        "reminder calls": len(messages.placed),
        "reminder texts": sum("Reply 1 to confirm" in each.body for each in messages.accepted),
        "opt-outs": len(stopped),
    }
    return Counter(counts), wrongs


def _end_of(offer, phones):
    answers = (at for at in phones[offer.to].sent_at if at > offer.at)
    return min([offer.at + offer.validity_period - CLOCKS_DIFFER_SECONDS, *answers])
