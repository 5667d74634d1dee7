"""The messaging routes."""

from fastapi import APIRouter, Request, Response, status

from ivr.runtime.texts import Texts
from ivr.services.messaging.twilio import delivery_of
from ivr.webhooks import twiml
from ivr.webhooks.signed import SignedForms


def sms_routes(texts: Texts, forms: SignedForms) -> APIRouter:
    router = APIRouter(prefix="/sms")

    @router.post("")
    async def incoming(request: Request) -> Response:
        form = await forms.read(request)
        sender = form.get("From", "").removeprefix("whatsapp:")
        reply = await texts.receive(form.get("MessageSid", ""), sender, form.get("Body", ""))
        return twiml.messages([reply] if reply else [])

    @router.post("/status")
    async def report(request: Request) -> Response:
        form = await forms.read(request)
        delivery = delivery_of(form.get("MessageStatus", ""), form.get("ErrorCode", ""))
        await texts.report(request.query_params.get("message", ""), form.get("MessageSid", ""), delivery)
        return Response(status_code=status.HTTP_204_NO_CONTENT)

    return router
