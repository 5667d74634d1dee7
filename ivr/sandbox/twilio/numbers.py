"""Twilio's IncomingPhoneNumbers, Messaging Services and WhatsApp senders."""

import re
from base64 import b64encode
from typing import Any
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route


class Numbers:
    def __init__(self, account_sid: str, auth_token: str, phone_number: str) -> None:
        self._authorization = "Basic " + b64encode(f"{account_sid}:{auth_token}".encode()).decode()
        self.updates = 0
        self.number: dict[str, object] = {
            "sid": "PN" + "0" * 32,
            "phone_number": phone_number,
            "capabilities": {"voice": True, "sms": True, "mms": True},
            "voice_url": "https://demo.twilio.com/welcome/voice/",
            "sms_url": "https://demo.twilio.com/welcome/sms/reply",
            **dict.fromkeys(("voice_fallback_url", "status_callback", "sms_fallback_url")),
            "sms_fallback_method": "POST",
            **dict.fromkeys(("voice_application_sid", "sms_application_sid", "trunk_sid")),
            **dict.fromkeys(
                ("voice_method", "voice_fallback_method", "status_callback_method", "sms_method"), "POST"
            ),
        }
        self.numbers = [self.number]
        self.service: dict[str, Any] = {
            "sid": "MG" + "0" * 32,
            "friendly_name": "Registered",
            "inbound_request_url": None,
            "use_inbound_webhook_on_number": False,
        }
        self.numbers_in_service: list[str] = []
        self.sender: dict[str, Any] = {
            "sid": "XE" + "0" * 32,
            "sender_id": f"whatsapp:{phone_number}",
            "webhook": None,
        }
        base = f"/2010-04-01/Accounts/{account_sid}/IncomingPhoneNumbers"
        routes = [
            Route(f"{base}.json", self._list),
            Route(base + "/{sid}.json", self._update, methods=["POST"]),
            Route("/v1/Services", self._services),
            Route(f"/v1/Services/{self.service['sid']}", self._update_service, methods=["POST"]),
            Route(f"/v1/Services/{self.service['sid']}/PhoneNumbers", self._service_numbers),
            Route("/v2/Channels/Senders", self._senders),
            Route(f"/v2/Channels/Senders/{self.sender['sid']}", self._update_sender, methods=["POST"]),
        ]
        self.app = Starlette(routes=routes)

    async def _list(self, request: Request) -> Response:
        wanted = request.query_params.get("PhoneNumber", "")
        fitting = [number for number in self.numbers if wanted in str(number["phone_number"])]
        return self._refusal(request) or JSONResponse({"incoming_phone_numbers": fitting})

    async def _update(self, request: Request) -> Response:
        if refusal := self._refusal(request):
            return refusal
        self.updates += 1
        number = next(each for each in self.numbers if each["sid"] == request.path_params["sid"])
        for name, value in parse_qsl((await request.body()).decode(), keep_blank_values=True):
            # Like Twilio, it ignores a parameter that it does not know.
            if name[0].isupper() and (field := re.sub(r"\B([A-Z])", r"_\1", name).lower()) in number:
                number[field] = value or None
        return JSONResponse(number)

    async def _services(self, request: Request) -> Response:
        return self._refusal(request) or JSONResponse({"services": [self.service]})

    async def _service_numbers(self, request: Request) -> Response:
        numbers = [{"phone_number": number} for number in self.numbers_in_service]
        return self._refusal(request) or JSONResponse({"phone_numbers": numbers})

    async def _update_service(self, request: Request) -> Response:
        if refusal := self._refusal(request):
            return refusal
        if defers := dict(parse_qsl((await request.body()).decode())).get("UseInboundWebhookOnNumber"):
            self.service["use_inbound_webhook_on_number"] = defers == "true"
        return JSONResponse(self.service)

    async def _senders(self, request: Request) -> Response:
        senders = [self.sender] if request.query_params.get("Channel") == "whatsapp" else []
        return self._refusal(request) or JSONResponse({"senders": senders})

    async def _update_sender(self, request: Request) -> Response:
        if refusal := self._refusal(request):
            return refusal
        self.sender["webhook"] = (await request.json()).get("webhook", self.sender["webhook"])
        return JSONResponse(self.sender, 202)

    def _refusal(self, request: Request) -> Response | None:
        if request.headers.get("authorization") == self._authorization:
            return None
        return JSONResponse({"code": 20003, "message": "Authenticate", "status": 401}, 401)
