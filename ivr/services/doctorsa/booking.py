"""The steps of a Doctorsa session, up to the payment link."""

import asyncio
import math
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from ivr.clock import Clock
from ivr.dialogue import Failed, Trouble
from ivr.services.doctorsa import operations as ops
from ivr.services.doctorsa.client import DoctorsaClient, RateLimited, Reply, Session
from ivr.services.doctorsa.operations import CodeCheck, CodeSending, Contact, Quote, Reason, Rejection
from ivr.services.doctorsa.visits import Visits
from ivr.services.jobs import Handlers, Job
from ivr.storage.tallies import Tallies
from speech.text.speakable import speakable
from speech.values.addresses import zone_of_city
from speech.values.codes import Channel

BOOKABLE_MINUTES = (20, 30, 40, 60)
MOST_CODES_A_DAY = 8


class Booking:
    def __init__(self, client: DoctorsaClient, visits: Visits, tallies: Tallies, clock: Clock) -> None:
        self._client = client
        self._visits = visits
        self._tallies = tallies
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {
            ops.ListChannels: self._channels,
            ops.StartSession: self._start,
            ops.GetQuote: self._quote,
            ops.SelectSlot: self._select_slot,
            ops.SubmitNeed: self._submit_need,
            ops.SetContact: self._set_contact,
            ops.SetPatient: self._set_patient,
            ops.FindZone: self._zone,
            ops.SendCode: self._send_code,
            ops.CheckCode: self._check_code,
        }

    async def _channels(self, _list: ops.ListChannels, _job: Job) -> list[Channel]:
        return await self._client.channels()

    async def _start(self, start: ops.StartSession, _job: Job) -> str | Rejection:
        reply = await self._client.create_session(start.country)
        return _rejection(reply) or reply.booking_session_id or Rejection(reason=Reason.NO_DATA)

    async def _quote(self, ask: ops.GetQuote, _job: Job) -> Quote | Rejection:
        session = self._client.session(ask.session)
        rejection = _rejection(await session.set_city(ask.city)) or _rejection(await session.set_age(ask.age))
        if rejection:
            return rejection
        reply = await session.set_language(ask.language)
        if rejection := _rejection(reply):
            return rejection
        offered = {slot.slot_offset_minutes for slot in reply.slots or ()}
        minutes = tuple(offset for offset in BOOKABLE_MINUTES if offset in offered)
        if not minutes:
            return _closed(reply)
        if reply.price_amount is None or not reply.price_currency:
            return Rejection(reason=Reason.NO_DATA)
        return Quote(
            price=(reply.price_amount, reply.price_currency), minutes=minutes, timezone=reply.patient_timezone
        )

    async def _zone(self, find: ops.FindZone, _job: Job) -> str | None:
        return await asyncio.to_thread(zone_of_city, find.city, find.country)

    async def _select_slot(self, select: ops.SelectSlot, _job: Job) -> None:
        await self._client.session(select.session).select_slot(select.minutes)

    async def _submit_need(
        self, submit: ops.SubmitNeed, _job: Job
    ) -> ops.FollowUpQuestion | Rejection | None:
        reply = await self._client.session(submit.session).submit_need(submit.need)
        # A rejection may also say `clarification_required`, so the status comes first.
        if rejection := _rejection(reply):
            return rejection
        if reply.allowed_check_outcome == "clarification_required":
            return ops.FollowUpQuestion(question=speakable(reply.message_to_user or ""))
        return None if reply.allowed_check_outcome == "allowed" else Rejection(reason=Reason.NOT_ALLOWED)

    async def _set_contact(self, change: ops.SetContact, _job: Job) -> bool:
        session = self._client.session(change.session)
        if change.replacing:
            with suppress(Failed):
                await session.reset_verification()
        try:
            if change.contact.channel is Channel.EMAIL:
                await session.set_email(change.contact.address)
            await session.set_channel(change.contact.channel)
        except Failed as failed:
            if change.replacing and failed.trouble is not Trouble.UNAVAILABLE:
                return False
            raise
        return True

    async def _set_patient(self, patient: ops.SetPatient, _job: Job) -> None:
        session = self._client.session(patient.session)
        await session.set_first_name(patient.name.first)
        await session.set_last_name(patient.name.last)
        await session.set_gender(patient.gender)

    async def _send_code(self, send: ops.SendCode, job: Job) -> CodeSending:
        if job.progress(bool):
            return CodeSending(outcome="maybe_sent")
        if send.not_before and send.not_before > self._clock():
            return self._too_soon(math.ceil((send.not_before - self._clock()).total_seconds()))
        subjects = [f"codes {number}" for number in {send.contact.address, send.caller} if number]
        if await self._tallies.highest(subjects, besides=job.id) >= MOST_CODES_A_DAY:
            return CodeSending(outcome="too_many")
        await job.save(True)
        await self._tallies.add(subjects, job.id, timedelta(days=1))
        try:
            reply = await _request_code(self._client.session(send.session), send.contact)
        except RateLimited as limit:
            return self._too_soon(limit.seconds)
        except Failed as failed:
            if failed.trouble in (Trouble.UNKNOWN, Trouble.REFUSED):
                return CodeSending(outcome="maybe_sent" if failed.trouble is Trouble.UNKNOWN else "refused")
            raise
        return CodeSending(
            outcome="sent", next_at=self._clock() + timedelta(seconds=reply.retry_after_seconds)
        )

    def _too_soon(self, seconds: int) -> CodeSending:
        return CodeSending(
            outcome="too_soon", wait_seconds=seconds, next_at=self._clock() + timedelta(seconds=seconds)
        )

    async def _check_code(self, check: ops.CheckCode, job: Job) -> CodeCheck:
        link = job.progress(str) or await _link_for(self._client.session(check.visit.session), check)
        if isinstance(link, CodeCheck):
            return link
        await job.save(link)
        visit_id = await self._visits.begin(check.visit.model_copy(update={"checkout_url": link}), job)
        return CodeCheck(outcome="accepted", visit_id=visit_id)


async def _request_code(session: Session, contact: Contact) -> Reply:
    if contact.channel is Channel.EMAIL:
        return await session.send_email_code()
    try:
        return await session.send_phone_code(contact.address)
    except Failed as failed:
        if failed.trouble is not Trouble.EXPIRED:
            raise
    # Nothing was sent. The contract may want a draft session even for a second code.
    await session.reset_verification()
    return await session.send_phone_code(contact.address)


async def _link_for(session: Session, check: ops.CheckCode) -> str | CodeCheck:
    """Only a link is success: a wrong code is a 200 too, and may even say `verified`."""
    confirm = session.confirm_email_code if check.channel is Channel.EMAIL else session.confirm_phone_code
    failure = None
    try:
        reply = await confirm(check.code)
        if reply.error:
            return CodeCheck(outcome="wrong")
        if reply.checkout_url:
            return reply.checkout_url
    except Failed as failed:
        failure = failed
    with suppress(Failed):
        if link := (await session.checkout()).checkout_url:
            return link
    if failure is None:
        return CodeCheck(outcome="no_link")
    if failure.trouble is Trouble.REFUSED:
        return CodeCheck(outcome="wrong")
    raise failure


def _rejection(reply: Reply) -> Rejection | None:
    if reply.status != "rejected" and not reply.rejection_reason_code:
        return None
    known = [code for code in (reply.rejection_reason_code, reply.rejection_type) if code in list(Reason)]
    return Rejection(
        reason=Reason(known[0] or "") if known else Reason.NOT_ELIGIBLE, doctors_back=_doctors_back(reply)
    )


def _closed(reply: Reply) -> Rejection:
    """Morning slots cannot be booked through the API. They only say when doctors are back."""
    back = _doctors_back(reply)
    return Rejection(reason=Reason.OUT_OF_HOURS if back else Reason.NO_DOCTORS_ONLINE, doctors_back=back)


def _doctors_back(reply: Reply) -> datetime | None:
    if not reply.morning_slots:
        return None
    first = min(reply.morning_slots, key=lambda slot: slot.starts_at)
    start = (
        first.starts_at.astimezone(ZoneInfo(reply.patient_timezone))
        if reply.patient_timezone
        else first.starts_at
    )
    # The contract is unclear whether `starts_at` is true UTC, so any local time is believed first.
    with suppress(ValueError):
        local = datetime.strptime(first.local_time, "%I:%M %p").time()
        return datetime.combine(start if start.time() == local else first.starts_at, local)
    return start
