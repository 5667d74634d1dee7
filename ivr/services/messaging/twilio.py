"""Twilio's Messages and Calls APIs. The SDK is not used, because its retries can send a text twice."""

import json
from dataclasses import dataclass

import httpx
import structlog

from ivr.config.settings import Settings
from ivr.services.messaging.operations import Delivery, Purpose, Text

LANDLINE_CODES = ("21614", "21635", "30006")
OPTED_OUT_CODE = "21610"

log = structlog.get_logger()


class NotSent(Exception):
    """Twilio certainly did not take the message, and may if asked again."""


@dataclass(frozen=True)
class Receipt:
    delivery: Delivery
    sid: str | None = None


class TwilioMessages:
    def __init__(self, http: httpx.AsyncClient, settings: Settings) -> None:
        self._http = http
        self._settings = settings

    @property
    def has_whatsapp(self) -> bool:
        return self._settings.twilio_whatsapp_content_sid is not None

    async def create(self, text: Text, message_id: str) -> Receipt:
        settings = self._settings
        resource, form = (self._call if text.purpose is Purpose.CALL else self._message)(text, message_id)
        account = f"{settings.twilio_api_base_url}/2010-04-01/Accounts/{settings.twilio_account_sid}"
        auth = (settings.twilio_account_sid, settings.twilio_auth_token.get_secret_value())
        try:
            return _receipt(await self._http.post(f"{account}/{resource}.json", data=form, auth=auth))
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout):
            raise NotSent from None
        except (httpx.RequestError, ValueError) as error:
            log.warning("text_outcome_unknown", error=type(error).__name__)
            return Receipt(Delivery.UNKNOWN)

    def _message(self, text: Text, message_id: str) -> tuple[str, dict[str, str]]:
        return "Messages", {
            **(self._whatsapp(text) if text.whatsapp_link else self._sms(text)),
            "ValidityPeriod": str(text.valid_seconds),
            "StatusCallback": f"{self._settings.ivr_public_url}/sms/status?message={message_id}",
        }

    def _call(self, call: Text, message_id: str) -> tuple[str, dict[str, str]]:
        return "Calls", {
            "From": self._settings.twilio_phone_number,
            "To": call.to,
            "Url": f"{self._settings.ivr_public_url}/voice/reminder?placed={message_id}",
            "StatusCallback": f"{self._settings.ivr_public_url}/voice/status",
            "MachineDetection": "DetectMessageEnd",
        }

    def _sms(self, text: Text) -> dict[str, str]:
        return {"From": self._settings.twilio_phone_number, "To": text.to, "Body": text.body}

    def _whatsapp(self, text: Text) -> dict[str, str]:
        settings = self._settings
        return {
            "From": f"whatsapp:{settings.twilio_whatsapp_number or settings.twilio_phone_number}",
            "To": f"whatsapp:{text.to}",
            "ContentSid": settings.twilio_whatsapp_content_sid or "",
            "ContentVariables": json.dumps({"1": text.whatsapp_link}),
        }


def delivery_of(status: str, error_code: str) -> Delivery:
    if status in ("delivered", "read"):
        return Delivery.DELIVERED
    if status not in ("failed", "undelivered", "canceled"):
        return Delivery.SENT
    log.warning("text_failed", code=error_code)
    if error_code in LANDLINE_CODES:
        return Delivery.LANDLINE
    return Delivery.OPTED_OUT if error_code == OPTED_OUT_CODE else Delivery.FAILED


def _receipt(response: httpx.Response) -> Receipt:
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise NotSent
    if response.is_server_error:
        log.warning("text_outcome_unknown", status=response.status_code)
        return Receipt(Delivery.UNKNOWN)
    body = response.json()
    if response.is_success:
        return Receipt(delivery_of(body.get("status", ""), str(body.get("error_code"))), body.get("sid"))
    return Receipt(delivery_of("failed", str(body.get("code"))))
