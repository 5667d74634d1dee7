"""The settings of the line's number at Twilio."""

from dataclasses import dataclass
from typing import Any

import httpx

from ivr.settings import Settings

# While one of these is set, Twilio ignores the number's own URLs.
OVERRIDING = ("voice_application_sid", "sms_application_sid", "trunk_sid")


class NumberError(Exception):
    """Says what to do about it."""


@dataclass(frozen=True)
class Change:
    field: str
    now: str
    wanted: str


class TwilioNumber:
    def __init__(self, http: httpx.AsyncClient, settings: Settings) -> None:
        self._http = http
        self._settings = settings

    async def fetch(self) -> dict[str, Any]:
        number = self._settings.twilio_phone_number
        listing = await self._request("GET", "IncomingPhoneNumbers.json", params={"PhoneNumber": number})
        for found in listing.get("incoming_phone_numbers", []):
            if found.get("phone_number") == number:
                return dict(found)
        raise NumberError(
            f"This Twilio account has no number {number}. Buy it, or correct TWILIO_PHONE_NUMBER."
        )

    def changes(self, number: dict[str, Any]) -> list[Change]:
        base = self._settings.ivr_public_url
        wanted = {
            "voice_url": f"{base}/voice",
            "voice_method": "POST",
            "voice_fallback_url": self._settings.twilio_fallback_url or f"{base}/voice/fallback",
            "voice_fallback_method": "POST",
            "status_callback": f"{base}/voice/status",
            "status_callback_method": "POST",
            "sms_url": f"{base}/sms",
            "sms_method": "POST",
        } | dict.fromkeys(OVERRIDING, "")
        changes = (Change(field, number.get(field) or "", value) for field, value in wanted.items())
        return [change for change in changes if change.now != change.wanted]

    async def apply(self, sid: str, changes: list[Change]) -> dict[str, Any]:
        form = {change.field.title().replace("_", ""): change.wanted for change in changes}
        return await self._request("POST", f"IncomingPhoneNumbers/{sid}.json", data=form)

    async def _request(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        settings = self._settings
        url = f"{settings.twilio_api_base_url}/2010-04-01/Accounts/{settings.twilio_account_sid}/{path}"
        auth = (settings.twilio_account_sid, settings.twilio_auth_token.get_secret_value())
        try:
            response = await self._http.request(method, url, auth=auth, **options)
            body = dict(response.json())
        except (httpx.RequestError, ValueError):
            raise NumberError(
                f"{settings.twilio_api_base_url} did not answer. Check this machine's network."
            ) from None
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise NumberError(
                "Twilio refused the credentials. Copy TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN again."
            )
        if not response.is_success:
            raise NumberError(f"Twilio answered {response.status_code}: {body.get('message', '')}")
        return body
