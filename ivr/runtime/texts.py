"""Messages and delivery reports that arrive from Twilio. Each message is answered or reaches staff.

Wishes to stop, plain emergencies and machines are dealt with here, whatever else is going on.
The rest is a turn of a conversation.
"""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

import structlog

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Operation
from ivr.flows.line import Outcome
from ivr.runtime.listener import in_turn
from ivr.runtime.text_limits import TextLimits
from ivr.runtime.threads import Thread, Threads
from ivr.runtime.worker import Worker
from ivr.services.messaging.operations import Delivery, FallBack, PassOn, Purpose, SetOptOut, TakeText
from ivr.services.messaging.outbox import Outbox
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore, NumberFact
from ivr.storage.tallies import Tallies
from ivr.wording import in_words
from speech.guards.danger import Danger
from speech.matching.meaning import TextKind, TextReader, TextReading
from speech.text.words import LONGEST_UTTERANCE, plain
from speech.values.emails import written_email
from speech.values.phones import to_e164

# Sent alone by SMS, Twilio answers these itself, and forwards them too.
STOP_WORDS = ("stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout")
START_WORDS = ("start", "unstop")
HELP_WORDS = ("help", "info")

BARRED = (Delivery.OPTED_OUT, Delivery.NOT_ALLOWED)
DATABASE_SECONDS = 8
REPEATS_WITHIN = timedelta(hours=1)
ALARM_REPEATS_WITHIN = timedelta(minutes=2)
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
        worker: Worker,
        reader: TextReader,
        practice: Practice,
        clock: Clock,
    ) -> None:
        self._messages = MessageStore(database)
        self._tallies = Tallies(database)
        self._outbox = outbox
        self._threads = Threads(database, clock)
        self._limits = TextLimits(database, practice)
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
        received_at, reading = self._clock(), await in_turn(self._reader.read, text.body)
        try:
            async with asyncio.timeout(DATABASE_SECONDS):
                thread = await self._threads.latest(text.sender)
                if thread and thread.is_live and reading.kind in (TextKind.STOP, TextKind.AUTOMATIC):
                    reading = await in_turn(partial(self._reader.read, text.body, answers_a_question=True))
                key = await self._take(text, reading, thread, received_at)
        except Exception:
            log.exception("text_not_stored")
            key = self._hold_what_must_not_be_lost(text, reading)
        lines = {"number": self._practice.emergency_number, "crisis_line": self._practice.crisis_line}
        return key and in_words(self._practice, reading.locale, self._clock(), f"text.{key}", **lines)

    async def _take(
        self, text: Incoming, reading: TextReading, thread: Thread | None, received_at: datetime
    ) -> str | None:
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
        is_stop = reading.kind is TextKind.STOP
        may_answer = written_email(text.body) if is_stop else word
        if may_answer and not reading.alarm and await self._give_to_call(text):
            return None
        prompt = await self._threads.prompt(text.sender, thread)
        is_awaited = bool(prompt or (thread and thread.is_live))
        if prompt and thread and thread.last_at < prompt.sent_at and not thread.is_live:
            thread = None  # What it said to that is no repeat of what it says to this.
        if not is_stop and await self._is_for_conversation(text, reading, thread, is_awaited):
            turn = TakeText(
                sid=text.sid,
                number=text.sender,
                body=text.body.strip()[:LONGEST_UTTERANCE],
                locale=reading.locale,
                received_at=received_at,
                is_plain_reply=reading.is_plain_reply,
            )
            await self._worker.post(text.sid, "received", turn)
            return None
        await self._messages.cast_doubt(text.sender)
        if thread and thread.is_live:
            await self._threads.note_aside(thread.row.id, text.sid, text.body)
        if is_stop:
            return await self._stop(text, reading, is_awaited)
        return await self._pass_on(text, reading, thread)

    async def _is_for_conversation(
        self, text: Incoming, reading: TextReading, thread: Thread | None, is_awaited: bool
    ) -> bool:
        if thread and text.sid in thread.saved.texts_taken:
            return True  # The webhook has come again, and will find its job there.
        is_typed = text.body.strip() and not (
            text.by_whatsapp or text.has_attachment or reading.kind is TextKind.AUTOMATIC
        )
        is_wanted = self._practice.text_conversations or (is_awaited and reading.is_plain_reply)
        if not (is_typed and is_wanted) or (reading.alarm and reading.alarm.sure):
            return False
        if thread and (thread.is_with_staff or _is_repeat(text, thread)):
            return False
        return await self._can_be_answered(text, Purpose.REPLY) and await self._limits.admit(
            text.sender, text.sid
        )

    async def _give_to_call(self, text: Incoming) -> bool:
        """Whether a call was waiting for it. A replayed text must not replace a later one."""
        given = [f"given to a call {text.sid}"]
        if await self._tallies.highest(given, besides=""):
            return True
        if was_awaited := await self._messages.add_reply(text.sender, text.body):
            await self._tallies.add(given, text.sid, A_DAY)
        return was_awaited

    async def _stop(self, text: Incoming, reading: TextReading, is_awaited: bool) -> str | None:
        confirmation = None if text.is_keyword(STOP_WORDS) else await self._if_wanted(text, "stopped")
        await self._do_once(text, "keyword", _opt_out(text))
        if plain(text.body) == "cancel" and is_awaited:
            details = (
                "Replied CANCEL to one of our texts. That stops all texts, and any appointment still stands."
            )
            task = TellStaff(concern=Concern.CALL_BACK, details=details, phone=text.sender)
            await self._worker.post(text.sid, "received", task)
        if reading.says_no_more:
            return confirmation
        return await self._pass_on(text, reading, None) or confirmation

    async def _pass_on(self, text: Incoming, reading: TextReading, thread: Thread | None) -> str | None:
        is_automatic = reading.kind is TextKind.AUTOMATIC and not reading.alarm
        words = "" if is_automatic else plain(text.body)
        said = f"text {text.sender} {words} {text.has_attachment and text.sid}"
        is_repeat = bool(thread and _is_repeat(text, thread)) and not reading.alarm
        has_task = is_repeat and thread and Outcome.MESSAGE in thread.saved.record.outcomes
        is_with_staff = thread and thread.is_with_staff
        if has_task or (await self._tallies.highest([said], besides=text.sid) and not is_with_staff):
            return None
        if text.body.strip() or text.has_attachment:
            filed_under = thread.row.id if thread and thread.is_live else text.sid
            await self._worker.post(
                filed_under, "received" if filed_under == text.sid else text.sid, _for_staff(text, reading)
            )
        lasts = ALARM_REPEATS_WITHIN if reading.alarm else A_DAY if is_automatic else REPEATS_WITHIN
        await self._tallies.add([said], text.sid, lasts)
        if reading.alarm:
            return await self._unless_overdone(text, self._advice(reading))
        if is_repeat or is_with_staff:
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
        return await self._unless_overdone(text, key) if await self._can_be_answered(text) else None

    async def _can_be_answered(self, text: Incoming, purpose: Purpose = Purpose.NOTICE) -> bool:
        number = to_e164(text.sender, self._practice.country)
        return number is not None and await self._outbox.obstacle(number, purpose) not in BARRED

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


def _is_repeat(text: Incoming, thread: Thread) -> bool:
    return thread.idle < REPEATS_WITHIN and thread.saved.is_repeated_by(text.body)


def _opt_out(text: Incoming) -> SetOptOut:
    return SetOptOut(number=text.sender, opted_out=True, in_own_words=not text.is_keyword(STOP_WORDS))


def _for_staff(text: Incoming, reading: TextReading) -> Operation[None]:
    notes = (ATTACHMENT if text.has_attachment else "", NOTES.get(reading.kind))
    details = "\n".join([text.body, *(f"({note})" for note in notes if note)]).strip()
    if alarm := reading.alarm:
        language = reading.locale.language
        return TellStaff(concern=Concern(alarm.danger), details=details, phone=text.sender, language=language)
    return PassOn(number=text.sender, body=details)
