"""Whole calls through the signed webhooks, written as the questions asked and the answers given."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from ivr.sandbox.world import LINE_NUMBER, World
from ivr.services.staff.operations import TellStaff
from ivr.storage.tasks import TaskStore
from tests.texting import Texter

CHICAGO = ZoneInfo("America/Chicago")
START = datetime(2026, 3, 3, 9, tzinfo=CHICAGO)  # A Tuesday; the clocks change on Sunday the 8th.
DESK = "+15125550199"
STRANGER = "+15125550177"

KATHERINE_PHONE = "+15125550143"
KATHERINE = {"name": "Katherine Whitfield", "dob": "November 4th 1958"}
ROBERT_PHONE = "+15125550170"
ROBERT = {"name": "Robert O'Neill", "dob": "July 30th 1944"}
OKAFOR_PHONE = "+15125550152"
ROBERTS = ("Robert", "O'Neill")
NEW_PATIENT = {
    "intent": "I'm a new patient and I'd like an appointment",
    "name": "Dana Reyes",
    "confirm_name": "yes",
    "dob": "June 1st 52",
    "confirm_caller_id": "yes",
    "email": "dana at example dot com",
    "confirm_email": "yes",
    "address": "forty two ten Oak Street, apartment 3",
    "zip": "78723",
}
MOLE_CHECK = "I'd like a mole check with Dr. Raman"


def at(day, hour, minute=0, month=3):
    return datetime(2026, month, day, hour, minute, tzinfo=CHICAGO)


class Caller:
    def __init__(self, phone):
        self.phone = phone
        self.heard = ""

    @property
    def asking(self):
        return self.phone.asking

    @property
    def dialing(self):
        return self.phone.dialing

    @property
    def everything_heard(self):
        return " ".join(text for speaker, text in self.phone.transcript if speaker == "line")

    @property
    def is_spoken_to_slowly(self):
        relay = self.phone.relay
        return "<prosody" in (relay.frames[-1]["token"] if relay else self.phone.exchanges[-1].body)

    def __repr__(self):
        return "\n".join(f"{speaker}: {text}" for speaker, text in self.phone.transcript)

    async def answer(self, **answers):
        """Give each answer at its question, which must come in this order."""
        for key, words in answers.items():
            assert self.asking == key, f"expected {key}, not {self.asking}:\n{self!r}"
            await self.say(words)
        return self

    async def say(self, words, *, through_holds=True, **recognition):
        """Digits alone are keys, and nothing is silence."""
        if re.fullmatch(r"[0-9*#]+", words):
            spoken = await self.phone.press(words)
        else:
            spoken = await (self.phone.say(words, **recognition) if words else self.phone.stay_silent())
        while through_holds and self.asking == "hold" and self.phone.question.timeout < 5:
            spoken += await self.phone.stay_silent()
        self.heard = " ".join(spoken)

    async def say_as_the_line_drops(self, words):
        """Twilio reports the hang-up first, and the words after it."""
        gather = self.phone.gather
        await self.hang_up()
        self.phone.gather, self.phone.ended = gather, False
        await self.say(words)

    async def desk(self, status):
        self.heard = " ".join(await self.phone.finish_dial(status))

    async def staff_press(self, keys):
        self.heard = " ".join(await self.phone.staff_pick_up(keys))
        return " ".join(self.phone.briefing)

    async def hang_up(self):
        await self.phone.hang_up()


class Line(World):
    by_text = False

    async def call(
        self, caller=KATHERINE_PHONE, send_twice=None, forwarded_from="", sid=None, called=LINE_NUMBER
    ):
        if self.by_text:
            return self.texter(caller)
        call = Caller(self.phone_call(caller, forwarded_from, sid, called))
        call.phone.send_twice = send_twice
        call.heard = " ".join(await call.phone.start())
        return call

    def texter(self, number=KATHERINE_PHONE):
        return Texter(self, number)

    async def pick_up(self, answered_by="human"):
        """The last call that the line placed."""
        call = Caller(self.ringing(placed := self.messages.placed[-1]))
        call.heard = " ".join(await call.phone.start(placed.fields(answered_by)))
        return call

    async def verified(self, intent, **options):
        """Katherine's booking call, just after she has been verified."""
        call = await self.call(**options)
        return await call.answer(intent=intent, **KATHERINE)

    async def at_offers(self, **options):
        """Offered the 10th at 3:30, the 11th at 4 and the 12th at 3:30."""
        return await self.verified(f"{MOLE_CHECK} next week after 3", **options)

    async def at_read_back(self, **options):
        """Asked whether to book the 12th at 3:30."""
        return await self.verified(f"{MOLE_CHECK} on March 12th at 3:30", **options)

    async def as_robert(self, intent, caller=ROBERT_PHONE):
        """He has Priya Raman on Thursday the 5th at 9, and Dr. Bob on Tuesday the 10th at 11."""
        call = await self.call(caller)
        return await call.answer(intent=intent, **ROBERT)

    def visits(self, first="Katherine", last="Whitfield"):
        visits = self.rsi.appointments_of(self.rsi.patient(first, last))
        return [visit for visit in visits if visit.status in ("booked", "confirmed") and visit.start > START]

    def starts(self, *name):
        return sorted(visit.start for visit in self.visits(*name))

    def requests(self, operation):
        return [request for request in self.rsi.requests if request.operation == operation]

    async def settle(self):
        """Let the jobs that are due run to their end."""
        await self.runtime.worker.take_up_due_jobs()
        for _ in range(2):  # A delivery report may start one more job.
            await self.runtime.worker.drain(20)
            await self.messages.settle()

    async def wait(self, seconds):
        await self.settle()
        self.clock.advance(seconds=seconds)
        await self.settle()

    async def texts(self):
        await self.settle()
        return [(message.channel, message.to, message.body) for message in self.messages.delivered]

    async def tasks(self):
        await self.settle()
        return [
            TellStaff.model_validate_json(row.details)
            for row in await TaskStore(self.runtime.database).waiting()
        ]

    async def concerns(self):
        return [task.concern for task in await self.tasks()]

    async def rows(self, query):
        return await self.runtime.database.transact(lambda connection: connection.execute(query).all())
