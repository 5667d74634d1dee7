"""The voice routes. Whatever goes wrong behind them, the caller gets an apology and the desk."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import parse_qs, urlencode, urlsplit

import structlog
from fastapi import APIRouter, Request, Response, status

from ivr.channels import twiml
from ivr.channels.signed import Form, SignedForms
from ivr.dialogue import Ask, DialEnded, Event, Heard
from ivr.observe.metrics import FAILED_TURNS, TURN_SECONDS
from ivr.runtime.assembly import Runtime
from ivr.runtime.rescue import Rescue
from ivr.runtime.switchboard import Webhook
from speech.text.words import LONGEST_UTTERANCE
from speech.values.phones import to_e164

# Twilio gives up at 15 s, and the apology has to reach it before then.
LONGEST_TURN_SECONDS = 10
LONGEST_COMMIT_SECONDS = 2
CALL_IS_OVER = ("completed", "busy", "failed", "no-answer", "canceled")

log = structlog.get_logger()


class VoiceRoutes:
    def __init__(self, runtime: Runtime, forms: SignedForms, public_url: str) -> None:
        self._runtime = runtime
        self._forms = forms
        self._twiml = twiml.Twiml(runtime.practice)
        self._transfers = runtime.transfers
        self._public_url = public_url
        self._rescue = Rescue(runtime.editions, runtime.worker, runtime.clock)
        self.router = APIRouter(prefix="/voice")
        self.router.post("")(self._incoming)
        self.router.post("/answer")(self._answer)
        self.router.post("/dialed")(self._dialed)
        self.router.post("/briefing")(self._briefing)
        self.router.post("/accept")(self._accept)
        self.router.post("/status")(self._status)
        self.router.post("/fallback")(self._fallback)
        self.router.post("/rescued")(self._rescued)

    async def _incoming(self, request: Request) -> Response:
        form = await self._read(request)
        caller, forwarded_from = self._number(form, "From"), self._number(form, "ForwardedFrom")

        async def begin() -> Response:
            if await self._transfers.is_own_transfer(caller, forwarded_from):
                return twiml.fixed("busy")
            return await self._turn(
                Webhook(
                    form["CallSid"], caller, forwarded_from=forwarded_from, called=self._number(form, "To")
                )
            )

        return await self._safely(request, form, begin)

    async def _answer(self, request: Request) -> Response:
        form = await self._read(request)
        return await self._safely(request, form, lambda: self._next_turn(request, form, self._heard(form)))

    async def _dialed(self, request: Request) -> Response:
        form = await self._read(request)

        async def go_on() -> Response:
            bridged = {"true": True, "false": False}.get(form.get("DialBridged", ""))
            connected = await self._transfers.connected(
                form["CallSid"], answered=_answered(form), bridged=bridged
            )
            return await self._next_turn(request, form, DialEnded(connected=connected))

        return await self._safely(request, form, go_on)

    async def _briefing(self, request: Request) -> Response:
        """The staff leg has its own CallSid, so the caller's is in the URL."""
        await self._read(request)
        call_id = request.query_params.get("call", "")
        try:
            transfer = await self._transfers.brief(call_id)
        except Exception:
            # Someone has picked up. Better to join them unbriefed than to cut them off.
            log.exception("briefing_failed")
            return twiml.fixed("bridge")
        if transfer is None:
            return twiml.fixed("decline")
        return self._twiml.briefing(transfer, action=self._url("accept", ask="confirm_accept", call=call_id))

    async def _accept(self, request: Request) -> Response:
        if (await self._read(request)).get("Digits") != "1":
            return twiml.fixed("decline")
        try:
            await self._transfers.accept(request.query_params.get("call", ""))
        except Exception:
            log.exception("acceptance_not_stored")
        return twiml.fixed("bridge")

    async def _status(self, request: Request) -> Response:
        form = await self._read(request)
        if form.get("CallStatus") in CALL_IS_OVER:
            await self._runtime.switchboard.end(form.get("CallSid", ""))
        return Response(status_code=status.HTTP_204_NO_CONTENT)

    async def _fallback(self, request: Request) -> Response:
        form = await self._read(request)
        log.error("twilio_fell_back", code=form.get("ErrorCode"))
        # Another worker may still be taking the turn that Twilio gave up on.
        self._rescue.report(form.get("CallSid", ""), LONGEST_TURN_SECONDS + LONGEST_COMMIT_SECONDS)
        [asked, *_] = parse_qs(urlsplit(form.get("ErrorUrl", "")).query).get("ask", [""])
        return self._apologise(asked)

    async def _rescued(self, request: Request) -> Response:
        form = await self._read(request)
        # Again, in case the worker that apologised has died before it could store this.
        self._rescue.report(form.get("CallSid", ""), LONGEST_TURN_SECONDS + LONGEST_COMMIT_SECONDS)
        reply = await self._rescue.after_dial(
            form.get("CallSid", ""), self._number(form, "From"), _answered(form)
        )
        return self._twiml.reply(reply, action="")

    async def _read(self, request: Request) -> Form:
        form = await self._forms.read(request)
        structlog.contextvars.clear_contextvars()
        structlog.contextvars.bind_contextvars(call=form.get("CallSid"))
        return form

    async def _safely(
        self, request: Request, form: Form, respond: Callable[[], Awaitable[Response]]
    ) -> Response:
        try:
            async with asyncio.timeout(LONGEST_TURN_SECONDS):
                with TURN_SECONDS.time():
                    return await respond()
        except Exception:
            FAILED_TURNS.inc()
            log.exception("turn_failed")
            self._rescue.report(form.get("CallSid", ""), LONGEST_COMMIT_SECONDS)
            return self._apologise(request.query_params.get("ask"))

    async def _next_turn(self, request: Request, form: Form, event: Event) -> Response:
        query, caller = request.query_params, self._number(form, "From")
        return await self._turn(Webhook(form["CallSid"], caller, int(query["turn"]), query.get("ask"), event))

    async def _turn(self, webhook: Webhook) -> Response:
        reply = await self._runtime.switchboard.handle(webhook)
        if isinstance(reply, Ask):
            return self._twiml.reply(reply, action=self._url("answer", ask=reply.key, turn=reply.turn))
        return self._twiml.reply(
            reply,
            action=self._url("dialed", turn=reply.turn),
            caller_id=self._transfers.line_number,
            briefing_url=self._url("briefing", call=webhook.call_id),
        )

    def _apologise(self, asked: str | None) -> Response:
        return self._twiml.reply(
            self._rescue.apology(asked), action=self._url("rescued"), caller_id=self._transfers.line_number
        )

    def _url(self, route: str, **query: object) -> str:
        return f"{self._public_url}/voice/{route}" + (f"?{urlencode(query)}" if query else "")

    def _heard(self, form: Form) -> Heard:
        practice, confidence = self._runtime.practice, None
        with suppress(ValueError):
            confidence = float(form.get("Confidence", ""))
        keys, finished_on = form.get("Digits", "")[:LONGEST_UTTERANCE], form.get("FinishedOnKey")
        return Heard(
            text=form.get("SpeechResult", "")[:LONGEST_UTTERANCE].strip(),
            keys=keys.rstrip("#"),
            pound=keys.endswith("#") or (None if finished_on is None else finished_on == "#"),
            confidence=confidence,
            at=practice.wall_clock(self._runtime.clock()),
            locale=practice.locale,
        )

    def _number(self, form: Form, field: str) -> str | None:
        return to_e164(form.get(field, ""), self._runtime.practice.country)


def _answered(form: Form) -> bool:
    return form.get("DialCallStatus") in ("completed", "answered")
