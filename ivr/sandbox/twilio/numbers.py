"""Twilio's IncomingPhoneNumbers resource, for an account with one number."""

import re
from base64 import b64encode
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
            **dict.fromkeys(("voice_fallback_url", "status_callback")),
            **dict.fromkeys(("voice_application_sid", "sms_application_sid", "trunk_sid")),
            **dict.fromkeys(
                ("voice_method", "voice_fallback_method", "status_callback_method", "sms_method"), "POST"
            ),
        }
        base = f"/2010-04-01/Accounts/{account_sid}/IncomingPhoneNumbers"
        routes = [
            Route(f"{base}.json", self._list),
            Route(f"{base}/{self.number['sid']}.json", self._update, methods=["POST"]),
        ]
        self.app = Starlette(routes=routes)

    async def _list(self, request: Request) -> Response:
        fits = request.query_params.get("PhoneNumber", "") in str(self.number["phone_number"])
        return self._refusal(request) or JSONResponse(
            {"incoming_phone_numbers": [self.number] if fits else []}
        )

    async def _update(self, request: Request) -> Response:
        if refusal := self._refusal(request):
            return refusal
        self.updates += 1
        for name, value in parse_qsl((await request.body()).decode(), keep_blank_values=True):
            # Like Twilio, it ignores a parameter that it does not know.
            if name[0].isupper() and (field := re.sub(r"\B([A-Z])", r"_\1", name).lower()) in self.number:
                self.number[field] = value or None
        return JSONResponse(self.number)

    def _refusal(self, request: Request) -> Response | None:
        if request.headers.get("authorization") == self._authorization:
            return None
        return JSONResponse({"code": 20003, "message": "Authenticate", "status": 401}, 401)
