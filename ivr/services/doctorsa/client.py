"""Doctorsa's booking API, typed. Its failures often arrive as successes, so every reply is read for them.

A session id is a password. It is in every URL, so no URL or reply is ever logged.
"""

import asyncio
from datetime import datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote

import httpx
import structlog

from ivr.dialogue import Failed, Trouble, Value
from speech.values.codes import Channel

AGENT = "practice-line/0.1"
HEADERS = {"User-Agent": AGENT, "X-LLM-Agent": "other"}
RETRY_PAUSE_SECONDS = 0.25
SESSION_IS_UNUSABLE = (httpx.codes.NOT_FOUND, httpx.codes.CONFLICT, httpx.codes.GONE)

log = structlog.get_logger()


class SlotOption(Value):
    slot_offset_minutes: int


class MorningSlot(Value):
    starts_at: datetime
    local_time: str = ""


class Reply(Value):
    """The fields that the line reads, from any reply: their schemas overlap too much to tell apart."""

    booking_session_id: str | None = None
    status: str | None = None
    error: str | None = None
    enabled_channels: tuple[str, ...] = ()

    rejection_type: str | None = None
    rejection_reason_code: str | None = None
    price_amount: Decimal | None = None
    price_currency: str | None = None
    patient_timezone: str | None = None
    slots: tuple[SlotOption, ...] | None = None
    morning_slots: tuple[MorningSlot, ...] | None = None

    allowed_check_outcome: str | None = None
    message_to_user: str | None = None
    retry_after_seconds: int = 0
    checkout_url: str | None = None

    doctor_name: str | None = None
    appointment_time: datetime | None = None
    request_details_url: str | None = None
    cancel_reason: str | None = None
    refund_status: str | None = None


class RateLimited(Failed):
    def __init__(self, seconds: int) -> None:
        super().__init__(Trouble.UNAVAILABLE)
        self.seconds = seconds


class _Requests:
    def __init__(self, http: httpx.AsyncClient, url: str) -> None:
        self._http = http
        self._url = url

    async def _retrying(self, method: str, path: str, body: dict[str, Any] | None = None) -> Reply:
        """For a request that does no harm when repeated, and whose loss therefore leaves nothing unknown."""
        for tries_left in (1, 0):
            try:
                return await self._once(method, path, body)
            except Failed as failed:
                if failed.trouble is not Trouble.UNKNOWN:
                    raise
            await asyncio.sleep(RETRY_PAUSE_SECONDS * tries_left)
        raise Failed(Trouble.UNAVAILABLE)

    async def _once(self, method: str, path: str, body: dict[str, Any] | None = None) -> Reply:
        try:
            response = await self._http.request(method, self._url + path, json=body, headers=HEADERS)
            if not response.is_success:
                log.warning("doctorsa_error", step=path, status=response.status_code)
            return _read(response)
        except (httpx.RequestError, ValueError) as error:
            log.warning("doctorsa_no_reply", step=path, error=type(error).__name__)
            raise Failed(Trouble.UNKNOWN) from None


class DoctorsaClient(_Requests):
    def __init__(self, http: httpx.AsyncClient, base_url: str) -> None:
        super().__init__(http, f"{base_url}/v1/booking")

    async def channels(self) -> list[Channel]:
        enabled = (await self._retrying("GET", "/verification-channels")).enabled_channels
        return [channel for channel in Channel if channel in enabled]

    async def create_session(self, country: str) -> Reply:
        body = {"country": country, "care_type": "urgent", "agent_user_agent": AGENT, "agent_client": "other"}
        return await self._retrying("POST", "/sessions", body)

    def session(self, session_id: str) -> "Session":
        return Session(self._http, f"{self._url}/sessions/{quote(session_id, safe='')}")


class Session(_Requests):
    """One booking. Doctorsa takes one field a request."""

    async def set_city(self, city: str) -> Reply:
        return await self._retrying("PUT", "/city", {"city": city})

    async def set_age(self, age: int) -> Reply:
        return await self._retrying("PUT", "/age", {"age": age})

    async def set_language(self, language: str) -> Reply:
        return await self._retrying("PUT", "/language", {"language": language})

    async def select_slot(self, minutes: int) -> Reply:
        return await self._retrying("PUT", "/slot", {"slot_offset_minutes": minutes})

    async def submit_need(self, need: str) -> Reply:
        return await self._retrying("POST", "/need", {"need": need})

    async def set_channel(self, channel: Channel) -> Reply:
        return await self._retrying("PUT", "/communication-channel", {"communication_channel": channel})

    async def set_email(self, email: str) -> Reply:
        return await self._retrying("PUT", "/email", {"email": email})

    async def set_first_name(self, name: str) -> Reply:
        return await self._retrying("PUT", "/patient-info/first-name", {"first_name": name})

    async def set_last_name(self, name: str) -> Reply:
        return await self._retrying("PUT", "/patient-info/last-name", {"last_name": name})

    async def set_gender(self, gender: str) -> Reply:
        return await self._retrying("PUT", "/patient-info/gender", {"gender": gender})

    async def send_phone_code(self, phone: str) -> Reply:
        return await self._once("POST", "/phone-verification", {"phone_e164": phone})

    async def send_email_code(self) -> Reply:
        return await self._once("POST", "/email-verification", {})

    async def confirm_phone_code(self, code: str) -> Reply:
        return await self._once("POST", "/phone-verification/confirm", {"otp_code": code})

    async def confirm_email_code(self, code: str) -> Reply:
        return await self._once("POST", "/email-verification/confirm", {"code": code})

    async def reset_verification(self) -> Reply:
        return await self._retrying("DELETE", "/verification")

    async def checkout(self) -> Reply:
        return await self._retrying("GET", "/checkout")

    async def status(self) -> Reply:
        return await self._retrying("GET", "")

    async def cancel(self) -> Reply:
        return await self._once("DELETE", "")


def _read(response: httpx.Response) -> Reply:
    if response.is_success:
        return Reply.model_validate_json(response.content)
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise RateLimited(Reply.model_validate_json(response.content).retry_after_seconds)
    if response.status_code in SESSION_IS_UNUSABLE:
        raise Failed(Trouble.EXPIRED)
    raise Failed(Trouble.REFUSED if response.is_client_error else Trouble.UNKNOWN)
