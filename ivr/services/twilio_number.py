"""Where Twilio sends the line's calls and messages: its number, any Messaging Service, and WhatsApp."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from ivr.config.settings import TWILIO_API, Settings

MESSAGING_API = "https://messaging.twilio.com"
PAGE_SIZE = 1000
# While one of these is set, Twilio ignores the number's own URLs.
OVERRIDING = ("voice_application_sid", "sms_application_sid", "trunk_sid")

Json = dict[str, Any]


class NumberError(Exception):
    """Says what to do about it."""


class NotFound(NumberError):
    pass


@dataclass(frozen=True)
class Change:
    field: str
    now: str
    wanted: str


@dataclass(frozen=True)
class Resource:
    """Something at Twilio that does not yet point here."""

    name: str
    url: str
    changes: list[Change]
    request: Json
    """What puts it right, as httpx takes it."""
    warning: str = ""


@dataclass(frozen=True)
class Survey:
    can_text: bool
    astray: list[Resource]
    unchecked: list[str]
    """What Twilio would not show, and what to look at in its console instead."""


class TwilioNumber:
    def __init__(self, http: httpx.AsyncClient, settings: Settings, site_numbers: Sequence[str] = ()) -> None:
        self._http = http
        self._settings = settings
        self._site_numbers = [each for each in site_numbers if each != settings.twilio_phone_number]
        base = settings.twilio_api_base_url
        self._account_url = f"{base}/2010-04-01/Accounts/{settings.twilio_account_sid}"
        self._messaging_url = MESSAGING_API if base == TWILIO_API else base
        self._sms_url = f"{settings.ivr_public_url}/sms"
        self._sms_fallback_url = settings.twilio_sms_fallback_url or f"{self._sms_url}/fallback"

    async def survey(self) -> Survey:
        main = self._settings.twilio_phone_number
        if (number := await self._number(main)) is None:
            raise NumberError(
                f"This Twilio account has no number {main}. Buy it, or correct TWILIO_PHONE_NUMBER."
            )
        found, unchecked = [self._own_webhooks(number)], []
        for site in self._site_numbers:
            if at_twilio := await self._number(site):
                found.append(self._own_webhooks(at_twilio))
            else:
                unchecked.append(f"{site} is not in this Twilio account. Check that it forwards to {main}.")
        try:
            found += await self._services()
        except NotFound:
            unchecked.append(
                "Check that any Messaging Service with this number defers to the sender's webhook."
            )
        if self._settings.twilio_whatsapp_content_sid:
            try:
                found.append(await self._whatsapp_sender())
            except NotFound:
                unchecked.append(
                    "No WhatsApp sender has this number. Check TWILIO_WHATSAPP_NUMBER, and that the sender's "
                    f"webhook is {self._sms_url}, or a STOP sent there is lost."
                )
        can_text = (number.get("capabilities") or {}).get("sms") is not False
        return Survey(can_text, [resource for resource in found if resource.changes], unchecked)

    async def apply(self, resource: Resource) -> None:
        await self._request("POST", resource.url, **resource.request)

    async def _number(self, number: str) -> Json | None:
        url = f"{self._account_url}/IncomingPhoneNumbers.json"
        listed = await self._list(url, "incoming_phone_numbers", PhoneNumber=number)
        return next((found for found in listed if found.get("phone_number") == number), None)

    def _own_webhooks(self, number: Json) -> Resource:
        base = self._settings.ivr_public_url
        wanted = {
            "voice_url": f"{base}/voice",
            "voice_method": "POST",
            "voice_fallback_url": self._settings.twilio_fallback_url or f"{base}/voice/fallback",
            "voice_fallback_method": "POST",
            "status_callback": f"{base}/voice/status",
            "status_callback_method": "POST",
            "sms_url": self._sms_url,
            "sms_method": "POST",
            "sms_fallback_url": self._sms_fallback_url,
            "sms_fallback_method": "POST",
        } | dict.fromkeys(OVERRIDING, "")
        changes = _changes(number, wanted)
        form = {change.field.title().replace("_", ""): change.wanted for change in changes}
        url = f"{self._account_url}/IncomingPhoneNumbers/{number['sid']}.json"
        return Resource(number["phone_number"], url, changes, {"data": form})

    async def _services(self) -> list[Resource]:
        """10DLC registration puts the number in one, which takes its incoming texts unless told not to."""
        diverting = []
        for service in await self._list(f"{self._messaging_url}/v1/Services", "services"):
            if (
                service.get("use_inbound_webhook_on_number")
                or service.get("inbound_request_url") == self._sms_url
            ):
                continue
            url = f"{self._messaging_url}/v1/Services/{service['sid']}"
            numbers = [
                each.get("phone_number") for each in await self._list(f"{url}/PhoneNumbers", "phone_numbers")
            ]
            if self._settings.twilio_phone_number in numbers:
                diverting.append(
                    Resource(
                        f"the Messaging Service {service.get('friendly_name') or service['sid']}",
                        url,
                        [Change("use_inbound_webhook_on_number", "false", "true")],
                        {"data": {"UseInboundWebhookOnNumber": "true"}},
                        "Its other numbers will then use their own webhooks too." if len(numbers) > 1 else "",
                    )
                )
        return diverting

    async def _whatsapp_sender(self) -> Resource:
        address = f"whatsapp:{self._settings.twilio_whatsapp_number or self._settings.twilio_phone_number}"
        url = f"{self._messaging_url}/v2/Channels/Senders"
        wanted = {
            "callback_url": self._sms_url,
            "callback_method": "POST",
            "fallback_url": self._sms_fallback_url,
            "fallback_method": "POST",
        }
        for sender in await self._list(url, "senders", Channel="whatsapp"):
            if sender.get("sender_id") == address:
                webhook = {name: value for name, value in (sender.get("webhook") or {}).items() if value}
                request = {"json": {"webhook": webhook | wanted}}
                return Resource(address, f"{url}/{sender['sid']}", _changes(webhook, wanted), request)
        raise NotFound

    async def _list(self, url: str, key: str, **query: str) -> list[Json]:
        return list((await self._request("GET", url, params={**query, "PageSize": PAGE_SIZE})).get(key, []))

    async def _request(self, method: str, url: str, **options: Any) -> Json:
        settings, host = self._settings, httpx.URL(url).host
        auth = (settings.twilio_account_sid, settings.twilio_auth_token.get_secret_value())
        try:
            response = await self._http.request(method, url, auth=auth, **options)
            if response.status_code == httpx.codes.NOT_FOUND:
                raise NotFound(f"{host} does not know this account. Check TWILIO_ACCOUNT_SID.")
            body = dict(response.json())
        except (httpx.RequestError, ValueError):
            raise NumberError(f"{host} did not answer. Check this machine's network.") from None
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise NumberError(
                "Twilio refused the credentials. Copy TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN again."
            )
        if not response.is_success:
            raise NumberError(f"Twilio answered {response.status_code}: {body.get('message', '')}")
        return body


def _changes(now: Json, wanted: Mapping[str, str]) -> list[Change]:
    changes = (Change(field, now.get(field) or "", value) for field, value in wanted.items())
    return [change for change in changes if change.now != change.wanted]
