"""Sends each text at most once, falls back from WhatsApp to SMS, and follows its delivery."""

from collections.abc import Awaitable, Callable

import phonenumbers

from ivr.config.practice import Practice
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.messaging.operations import (
    AskByText,
    CheckNumber,
    Delivery,
    FallBack,
    HasConsented,
    PassOn,
    Purpose,
    ReadReply,
    RecordConsent,
    SendText,
    SetOptOut,
    StopCalls,
    Text,
    TextReply,
)
from ivr.services.messaging.twilio import NotSent, TwilioMessages
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.messages import MessageRow, MessageStore, NumberFact

LONGEST_PAUSE_SECONDS = 60
SECONDS_A_DAY = 24 * 3600
UNASKED = (Purpose.NOTICE, Purpose.OPENER, Purpose.OUTREACH, Purpose.CALL)
REPLY_LOST = "A reply to their text may not have reached them, and a text is never sent twice."
LESSONS = {Delivery.LANDLINE: NumberFact.LANDLINE, Delivery.OPTED_OUT: NumberFact.OPTED_OUT}


class Outbox:
    def __init__(self, twilio: TwilioMessages, store: MessageStore, practice: Practice) -> None:
        self._twilio = twilio
        self._store = store
        self._practice = practice

    @property
    def handlers(self) -> Handlers:
        return {
            SendText: self._send_text,
            CheckNumber: self._check_number,
            RecordConsent: self._record_consent,
            HasConsented: self._has_consented,
            FallBack: self._fall_back,
            AskByText: self._ask,
            ReadReply: self._read_reply,
            SetOptOut: self._set_opt_out,
            PassOn: self._pass_on,
            StopCalls: self._stop_calls,
        }

    @property
    def has_whatsapp(self) -> bool:
        return self._twilio.has_whatsapp

    async def send(self, text: Text, name: str, job: Job) -> Delivery:
        """Send the text of this name, unless that has been tried. Raises `Later` while Twilio is away."""
        message_id = self._store.id_for(name)
        if text.whatsapp_link and self._twilio.has_whatsapp:
            delivery = await self._send_once(text, message_id, job)
            if not delivery.failed:
                return delivery
        return await self._fall_back(FallBack(text=text, message_id=message_id), job)

    async def delivery(self, name: str) -> Delivery:
        message_id = self._store.id_for(name)
        if by_sms := await self._store.find(self._sms_id(message_id)):
            return Delivery(by_sms.delivery)
        by_whatsapp = await self._store.find(message_id)
        delivery = Delivery(by_whatsapp.delivery) if by_whatsapp else Delivery.PENDING
        return Delivery.PENDING if delivery.failed else delivery

    async def has_tried(self, name: str) -> bool:
        return await self._store.find(self._sms_id(self._store.id_for(name))) is not None

    async def report(
        self,
        message_id: str,
        twilio_sid: str,
        delivery: Delivery,
        fall_back: Callable[[str, FallBack], Awaitable[None]],
    ) -> None:
        """Take a delivery report. If WhatsApp has failed, `fall_back` gets the call and the SMS to send."""
        message = await self._store.find(message_id, twilio_sid)
        if message is None:
            return
        text = Text.model_validate_json(message.details)
        # First, because a failure that is already on record starts nothing.
        if text.whatsapp_link and delivery.failed and message.delivery < Delivery.DELIVERED:
            await fall_back(message.call_id, FallBack(text=text, message_id=message.id))
        if delivery > message.delivery or delivery in LESSONS:
            await self._learn(message.id, text, delivery)

    async def _set_opt_out(self, wish: SetOptOut, _job: Job) -> None:
        fact = NumberFact.WITHDREW if wish.in_own_words else NumberFact.OPTED_OUT
        if wish.opted_out:
            await self._store.note(wish.number, fact)
        else:
            await self._store.unnote(wish.number, fact, NumberFact.OPTED_OUT)

    async def _stop_calls(self, stop: StopCalls, _job: Job) -> None:
        await self._store.note(stop.number, NumberFact.NO_CALLS)

    async def _pass_on(self, text: PassOn, job: Job) -> None:
        task = TellStaff(concern=Concern.TEXT_RECEIVED, details=text.body, phone=text.number)
        await job.post(task, f"for staff {job.id}")

    async def _ask(self, ask: AskByText, job: Job) -> Delivery:
        await self._store.expect_reply(ask.text.to, job.call_id, job.id, ask.text.valid_seconds)
        return await self.send(ask.text, job.id, job)

    async def _read_reply(self, read: ReadReply, job: Job) -> TextReply:
        request, body = await self._store.reply(read.number, job.call_id)
        return TextReply(request=await self.delivery(request), body=body)

    async def _send_text(self, send: SendText, job: Job) -> Delivery:
        delivery = await self.send(send.text, send.name or job.id, job)
        if send.text.purpose.is_in_conversation and delivery in (Delivery.UNKNOWN, Delivery.FAILED):
            await job.post(
                TellStaff(concern=Concern.CALL_BACK, details=REPLY_LOST, phone=send.text.to), "reply lost"
            )
        return delivery

    async def _fall_back(self, fall_back: FallBack, job: Job) -> Delivery:
        sms = fall_back.text.model_copy(update={"whatsapp_link": None})
        return await self._send_once(sms, self._sms_id(fall_back.message_id), job)

    async def _send_once(self, text: Text, message_id: str, job: Job) -> Delivery:
        obstacle = await self.obstacle(text.to, text.purpose)
        is_blocked = obstacle.failed and not (obstacle is Delivery.LANDLINE and text.whatsapp_link)
        # The row goes in just before the request and as UNKNOWN, so a run after a crash sends nothing.
        row = MessageRow(
            message_id, job.call_id, Delivery.UNKNOWN, text.model_dump_json().encode(), text.purpose.value
        )
        if await self._store.add(row, text.to):
            if is_blocked:
                await self._store.advance(message_id, obstacle)
            else:
                if text.purpose is Purpose.NOTICE:
                    await self._store.cast_doubt(text.to)
                await self._learn(message_id, text, await self._hand_to_twilio(text, message_id, job))
        stored = await self._store.find(message_id)
        return Delivery(stored.delivery) if stored else Delivery.PENDING

    async def _hand_to_twilio(self, text: Text, message_id: str, job: Job) -> Delivery:
        try:
            receipt = await self._twilio.create(text, message_id)
        except NotSent:
            if job.age > text.valid_seconds:
                return Delivery.FAILED
            await self._store.remove(message_id)
            raise Later(min(1 + job.age / 4, LONGEST_PAUSE_SECONDS)) from None
        if receipt.sid:
            await self._store.set_twilio_sid(message_id, receipt.sid)
        return receipt.delivery

    async def _learn(self, message_id: str, text: Text, delivery: Delivery) -> None:
        await self._store.advance(message_id, delivery)
        if delivery in LESSONS:
            await self._store.note(text.to, LESSONS[delivery])

    async def _check_number(self, check: CheckNumber, _job: Job) -> Delivery:
        return await self.obstacle(check.number, check.purpose)

    async def obstacle(self, number: str, purpose: Purpose = Purpose.NOTICE) -> Delivery:
        """What is known against texting a number. PENDING when nothing is."""
        practice, limits = self._practice, self._practice.limits
        # Whoever could make the line text any number, any number of times, could run up its bill.
        if phonenumbers.region_code_for_number(phonenumbers.parse(number)) not in (
            practice.country,
            *limits.text_countries,
        ):
            return Delivery.NOT_ALLOWED
        # Replies are limited by how many texts the line will take from the number.
        is_limited = purpose is not Purpose.REPLY and number not in practice.alert_numbers
        if is_limited and await self._store.sent_within(number, SECONDS_A_DAY, UNASKED) >= limits.texts_a_day:
            return Delivery.NOT_ALLOWED
        facts = await self._store.facts(number)
        if phonenumbers.number_type(phonenumbers.parse(number)) == phonenumbers.PhoneNumberType.FIXED_LINE:
            facts.add(NumberFact.LANDLINE)
        # An opt-out comes first, since WhatsApp is tried even for a landline.
        if facts & {NumberFact.OPTED_OUT, NumberFact.WITHDREW}:
            return Delivery.OPTED_OUT
        if purpose is Purpose.CALL:
            return Delivery.OPTED_OUT if NumberFact.NO_CALLS in facts else Delivery.PENDING
        return Delivery.LANDLINE if NumberFact.LANDLINE in facts else Delivery.PENDING

    async def _record_consent(self, consent: RecordConsent, job: Job) -> None:
        await self._store.add_consent(consent.number, consent.patient, job.call_id)

    async def _has_consented(self, ask: HasConsented, _job: Job) -> bool:
        return await self._store.has_consent(ask.number, ask.patient)

    def _sms_id(self, message_id: str) -> str:
        return self._store.id_for(f"{message_id} by SMS")
