"""Messages and delivery reports that arrive from Twilio."""

import asyncio

import structlog

from ivr.clock import Clock
from ivr.dialogue import Operation
from ivr.practice import Practice
from ivr.runtime.worker import Worker
from ivr.services.messaging.operations import Delivery, FallBack, PassOn, SetOptOut
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.operations import ActOnReply
from ivr.services.reminders.replies import Replies
from ivr.services.staff.operations import Concern, TellStaff
from ivr.wording import in_words
from speech.danger import Danger
from speech.locale import Locale
from speech.meaning import Alarm, Meaning
from speech.words import LONGEST_UTTERANCE, plain

# Twilio answers these itself, and forwards them too.
STOP_WORDS = ("stop", "stopall", "stop all", "unsubscribe", "cancel", "end", "quit", "revoke", "optout")
START_WORDS = ("start", "unstop", "yes")
HELP_WORDS = ("help", "info")
DATABASE_SECONDS = 8

log = structlog.get_logger()


class Texts:
    def __init__(
        self,
        outbox: Outbox,
        replies: Replies | None,
        worker: Worker,
        meaning: Meaning,
        practice: Practice,
        clock: Clock,
    ) -> None:
        self._outbox = outbox
        self._replies = replies
        self._worker = worker
        self._meaning = meaning
        self._practice = practice
        self._clock = clock

    async def report(self, message_id: str, twilio_sid: str, delivery: Delivery) -> None:
        async def fall_back(call_id: str, sms: FallBack) -> None:
            await self._worker.post(call_id, f"fall back {sms.message_id}", sms)

        await self._outbox.report(message_id, twilio_sid, delivery, fall_back)

    async def receive(self, twilio_sid: str, sender: str, body: str) -> str | None:
        """Returns any reply that cannot wait for a job. Twilio does not send a text again if this fails."""
        try:
            async with asyncio.timeout(DATABASE_SECONDS):
                return await self._take(twilio_sid, sender, body)
        except Exception:
            log.exception("text_not_stored")
            if found := self._alarm(body):
                return self._advice(*found)
            return self._words("text.not_received", self._practice.locale)

    async def _take(self, twilio_sid: str, sender: str, body: str) -> str | None:
        """A repeated webhook finds its job already there."""
        word, replies = plain(body), self._replies
        if word in STOP_WORDS or word in START_WORDS:
            await self._do_once(twilio_sid, "keyword", SetOptOut(number=sender, opted_out=word in STOP_WORDS))
        if replies and word not in STOP_WORDS and await replies.understands(sender, body):
            await self._worker.post(twilio_sid, "received", ActOnReply(number=sender, body=body))
        elif word == "cancel" and replies and await replies.has_open_reminder(sender):
            details = "Replied CANCEL to a reminder. That stops all texts, and the appointment still stands."
            await self._tell_staff(
                twilio_sid, TellStaff(concern=Concern.CALL_BACK, details=details, phone=sender)
            )
        elif word not in (*STOP_WORDS, *START_WORDS, *HELP_WORDS):
            return await self._screen_and_pass_on(twilio_sid, sender, body)
        return None

    async def _screen_and_pass_on(self, twilio_sid: str, sender: str, body: str) -> str | None:
        if found := self._alarm(body):
            alarm, locale = found
            task = TellStaff(
                concern=Concern(alarm.danger), details=body, phone=sender, language=locale.language
            )
            await self._tell_staff(twilio_sid, task)
            return self._advice(alarm, locale)
        await self._do_once(twilio_sid, "received", PassOn(number=sender, body=body))
        return None

    def _alarm(self, body: str) -> tuple[Alarm, Locale] | None:
        """A text does not say which language it is in."""
        text = body[:LONGEST_UTTERANCE]
        alarms = [
            (alarm, locale)
            for locale in self._practice.locales
            if (alarm := self._meaning.alarm(text, locale))
        ]
        return max(alarms, key=lambda found: found[0].sure, default=None)

    def _advice(self, alarm: Alarm, locale: Locale) -> str:
        has_crisis_line = alarm.danger is Danger.SELF_HARM and self._practice.crisis_line
        return self._words("text.self_harm" if has_crisis_line else "text.emergency", locale)

    def _words(self, key: str, locale: Locale) -> str:
        practice = self._practice
        lines = {"number": practice.emergency_number, "crisis_line": practice.crisis_line}
        return in_words(practice, locale, self._clock(), key, **lines)

    async def _do_once(self, twilio_sid: str, name: str, operation: Operation[None]) -> None:
        """Waits for it, so that one number's texts take effect in the order that they came."""
        await self._worker.post(twilio_sid, name, operation)
        await self._worker.outcome(self._worker.job_id(twilio_sid, name))

    async def _tell_staff(self, twilio_sid: str, task: TellStaff) -> None:
        await self._worker.post(twilio_sid, "received", task)
