"""The messaging routes."""

from fastapi import APIRouter, Request, Response, status

from ivr.channels import twiml
from ivr.channels.signed import SignedForms
from ivr.runtime.assembly import Runtime
from ivr.runtime.texts import Incoming
from ivr.services.messaging.twilio import delivery_of

WHATSAPP = "whatsapp:"


def sms_routes(runtime: Runtime, forms: SignedForms) -> APIRouter:
    router = APIRouter(prefix="/sms")

    @router.post("")
    @router.post("/fallback")
    async def incoming(request: Request) -> Response:
        form = await forms.read(request)
        sender = form.get("From", "")
        text = Incoming(
            sid=form.get("MessageSid", ""),
            sender=sender.removeprefix(WHATSAPP),
            body=form.get("Body", ""),
            by_whatsapp=sender.startswith(WHATSAPP),
            has_attachment=form.get("NumMedia", "0") not in ("", "0"),
        )
        reply = await runtime.texts.receive(text)
        return twiml.messages([reply] if reply else [])

    @router.post("/status")
    async def report(request: Request) -> Response:
        form = await forms.read(request)
        delivery = delivery_of(form.get("MessageStatus", ""), form.get("ErrorCode", ""))
        await runtime.texts.report(
            request.query_params.get("message", ""), form.get("MessageSid", ""), delivery
        )
        return Response(status_code=status.HTTP_204_NO_CONTENT)

    return router
