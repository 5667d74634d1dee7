"""Messages and delivery reports that arrive from Twilio. Each message is answered or reaches staff."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

import structlog

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Operation
from ivr.runtime.worker import Worker
from ivr.services.messaging.operations import Delivery, FallBack, PassOn, SetOptOut
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.operations import ActOnReply
from ivr.services.reminders.replies import Replies
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore, NumberFact
from ivr.storage.tallies import Tallies
from ivr.wording import in_words
from speech.guards.danger import Danger
from speech.matching.meaning import TextKind, TextReader, TextReading
from speech.text.words import plain
from speech.values.emails import written_email
from speech.values.phones import to_e164

# Sent alone by SMS, Twilio answers these itself, and forwards them too.
STOP_WORDS = ("stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout")
START_WORDS = ("start", "unstop")
HELP_WORDS = ("help", "info")

DATABASE_SECONDS = 8
REPEATS_WITHIN = timedelta(hours=1)
A_DAY = timedelta(days=1)
MOST_LIKE_ANSWERS = 3
"""To one number within REPEATS_WITHIN, so that two machines cannot keep answering each other."""

ATTACHMENT = "They sent a photo or file, which the line does not open or keep."
NOTES = {
    TextKind.STOP: "Taken as a wish to stop texts. If it was not, allow them again on the Texts page.",
    TextKind.AUTOMATIC: "This looks like an automatic reply.",
}

log = structlog.get_logger()


@dataclass(frozen=True)
class Incoming:
    sid: str
    sender: str
    body: str
    by_whatsapp: bool = False
    has_attachment: bool = False

    def is_keyword(self, words: tuple[str, ...]) -> bool:
        return not self.by_whatsapp and self.body.strip().lower() in words


class Texts:
    def __init__(
        self,
        database: Database,
        outbox: Outbox,
        replies: Replies | None,
        worker: Worker,
        reader: TextReader,
        practice: Practice,
        clock: Clock,
    ) -> None:
        self._messages = MessageStore(database)
        self._tallies = Tallies(database)
        self._outbox = outbox
        self._replies = replies
        self._worker = worker
        self._reader = reader
        self._practice = practice
        self._clock = clock

    async def report(self, message_id: str, twilio_sid: str, delivery: Delivery) -> None:
        async def fall_back(call_id: str, sms: FallBack) -> None:
            await self._worker.post(call_id, f"fall back {sms.message_id}", sms)

        await self._outbox.report(message_id, twilio_sid, delivery, fall_back)

    async def receive(self, text: Incoming) -> str | None:
        """Returns any reply that needs no job. A repeated webhook finds its jobs already there."""
        reading = self._reader.read(text.body)
        try:
            async with asyncio.timeout(DATABASE_SECONDS):
                key = await self._take(text, reading)
        except Exception:
            log.exception("text_not_stored")
            key = self._hold_what_must_not_be_lost(text, reading)
        lines = {"number": self._practice.emergency_number, "crisis_line": self._practice.crisis_line}
        return key and in_words(self._practice, reading.locale, self._clock(), f"text.{key}", **lines)

    async def _take(self, text: Incoming, reading: TextReading) -> str | None:
        """The wording of the answer."""
        word = plain(text.body)
        if not text.by_whatsapp and NumberFact.LANDLINE in await self._messages.facts(text.sender):
            await self._messages.unnote(text.sender, NumberFact.LANDLINE)
        if text.is_keyword(HELP_WORDS):
            return await self._if_wanted(text, "help")
        if word in START_WORDS or text.is_keyword(("yes",)):
            wish = SetOptOut(number=text.sender, opted_out=False, in_own_words=word in START_WORDS)
            await self._do_once(text, "keyword", wish)
            if word in START_WORDS:
                return None if text.is_keyword(START_WORDS) else "started"
        if self._replies and word != "cancel" and await self._replies.understands(text.sender, text.body):
            await self._worker.post(text.sid, "received", ActOnReply(number=text.sender, body=text.body))
            return None
        was_reminded = bool(self._replies and await self._replies.cast_doubt(text.sender))
        is_stop = reading.kind is TextKind.STOP
        may_answer = written_email(text.body) if is_stop else word
        if may_answer and not reading.alarm and await self._give_to_call(text):
            return None
        if is_stop:
            return await self._stop(text, reading, was_reminded)
        return await self._pass_on(text, reading, was_reminded)

    async def _give_to_call(self, text: Incoming) -> bool:
        """Whether a call was waiting for it. A replayed text must not replace a later one."""
        given = [f"given to a call {text.sid}"]
        if await self._tallies.highest(given, besides=""):
            return True
        if was_awaited := await self._messages.add_reply(text.sender, text.body):
            await self._tallies.add(given, text.sid, A_DAY)
        return was_awaited

    async def _stop(self, text: Incoming, reading: TextReading, was_reminded: bool) -> str | None:
        confirmation = None if text.is_keyword(STOP_WORDS) else await self._if_wanted(text, "stopped")
        await self._do_once(text, "keyword", _opt_out(text))
        if plain(text.body) == "cancel" and was_reminded:
            details = "Replied CANCEL to a reminder. That stops all texts, and the appointment still stands."
            task = TellStaff(concern=Concern.CALL_BACK, details=details, phone=text.sender)
            await self._worker.post(text.sid, "received", task)
        if reading.says_no_more:
            return confirmation
        return await self._pass_on(text, reading, was_reminded) or confirmation

    async def _pass_on(self, text: Incoming, reading: TextReading, was_reminded: bool) -> str | None:
        is_automatic = reading.kind is TextKind.AUTOMATIC and not reading.alarm
        said = f"text {text.sender} {'' if is_automatic else plain(text.body)} {text.has_attachment}"
        if await self._tallies.highest([said], besides=text.sid):
            return None
        if text.body.strip() or text.has_attachment:
            await self._worker.post(text.sid, "received", _for_staff(text, reading))
        await self._tallies.add([said], text.sid, A_DAY if is_automatic else REPEATS_WITHIN)
        if reading.alarm:
            return await self._unless_overdone(text, self._advice(reading))
        if reading.kind is TextKind.CANNOT_COME and was_reminded:
            await self._worker.post(
                text.sid, "cannot come", ActOnReply(number=text.sender, body=text.body, cannot_come=True)
            )
            return None
        key = "passed_on_attachment" if text.has_attachment else "passed_on" if text.body.strip() else "help"
        return await self._if_wanted(text, key)

    def _hold_what_must_not_be_lost(self, text: Incoming, reading: TextReading) -> str:
        """Twilio does not send a text again."""
        if reading.kind is TextKind.STOP:
            self._worker.post_when_able(text.sid, "keyword", _opt_out(text))
        if reading.alarm:
            self._worker.post_when_able(text.sid, "received", _for_staff(text, reading))
            return self._advice(reading)
        return "stopped" if reading.kind is TextKind.STOP else "not_received"

    def _advice(self, reading: TextReading) -> str:
        is_despair = reading.alarm and reading.alarm.danger is Danger.SELF_HARM
        return "self_harm" if is_despair and self._practice.crisis_line else "emergency"

    async def _if_wanted(self, text: Incoming, key: str) -> str | None:
        number = to_e164(text.sender, self._practice.country)
        if not number or await self._outbox.obstacle(number) in (Delivery.OPTED_OUT, Delivery.NOT_ALLOWED):
            return None
        return await self._unless_overdone(text, key)

    async def _unless_overdone(self, text: Incoming, key: str) -> str | None:
        answers = [f"answered {text.sender} {key}"]
        if await self._tallies.highest(answers, besides=text.sid) >= MOST_LIKE_ANSWERS:
            return None
        await self._tallies.add(answers, text.sid, REPEATS_WITHIN)
        return key

    async def _do_once(self, text: Incoming, name: str, operation: Operation[None]) -> None:
        """Waits for it, so that one number's texts take effect in the order that they came."""
        await self._worker.post(text.sid, name, operation)
        await self._worker.outcome(self._worker.job_id(text.sid, name))


def _opt_out(text: Incoming) -> SetOptOut:
    return SetOptOut(number=text.sender, opted_out=True, in_own_words=not text.is_keyword(STOP_WORDS))


def _for_staff(text: Incoming, reading: TextReading) -> Operation[None]:
    notes = (ATTACHMENT if text.has_attachment else "", NOTES.get(reading.kind))
    details = "\n".join([text.body, *(f"({note})" for note in notes if note)]).strip()
    if alarm := reading.alarm:
        language = reading.locale.language
        return TellStaff(concern=Concern(alarm.danger), details=details, phone=text.sender, language=language)
    return PassOn(number=text.sender, body=details)
