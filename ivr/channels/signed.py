"""Lets in only the webhooks and sockets that Twilio signed."""

import re
from urllib.parse import parse_qsl

import structlog
from fastapi import HTTPException, Request, WebSocket, status
from starlette.datastructures import ImmutableMultiDict
from twilio.request_validator import RequestValidator

Form = ImmutableMultiDict[str, str]

MISMATCH = "IVR_PUBLIC_URL and TWILIO_AUTH_TOKEN must match Twilio's"
SHARED_KEY = "Signing by a shared key is not supported. Remove the Twilio webhook rule that covers this URL"

log = structlog.get_logger()


class SignedForms:
    def __init__(self, public_url: str, auth_token: str) -> None:
        self._public_url = public_url
        self._validator = RequestValidator(auth_token)

    @property
    def socket_url(self) -> str:
        return re.sub("^http", "ws", self._public_url)

    def has_signed(self, socket: WebSocket) -> bool:
        url, signature = self.socket_url + socket.scope["path"], socket.headers.get("X-Twilio-Signature", "")
        if not (is_signed := bool(self._validator.validate(url, {}, signature))):
            log.warning("signature_refused", advice=MISMATCH)
        return is_signed

    async def read(self, request: Request) -> Form:
        # Twilio signs the address that it called, byte for byte, and empty fields too.
        path, query = (
            request.scope["raw_path"].decode("latin-1"),
            request.scope["query_string"].decode("latin-1"),
        )
        url = self._public_url + path + (f"?{query}" if query else "")
        form = Form(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))
        # The validator searches a multi-dict afresh for each name, which costs more than the signature.
        fields = once if len(once := dict(form)) == len(form.multi_items()) else form
        if not self._validator.validate(url, fields, request.headers.get("X-Twilio-Signature", "")):
            advice = SHARED_KEY if "X-Twilio-Webhooks-Signature-Settings" in request.headers else MISMATCH
            log.warning("signature_refused", advice=advice)
            raise HTTPException(status.HTTP_403_FORBIDDEN)
        return form
