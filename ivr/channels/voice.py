"""The voice routes. Whatever goes wrong behind them, the caller gets an apology and the desk."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from urllib.parse import parse_qsl, urlencode, urlsplit

import structlog
from fastapi import APIRouter, Request, Response, WebSocket, status

from ivr.channels import twiml
from ivr.channels.relay.session import BROKEN, TICKET, Session, Timer
from ivr.channels.signed import Form, SignedForms
from ivr.channels.turns import Turns
from ivr.dialogue import Ask, DialEnded, Event, Heard
from ivr.dialogue.replies import HOLD
from ivr.observe.metrics import LOST_SOCKETS, SHED_CALLS
from ivr.runtime.assembly import Runtime
from ivr.runtime.rescue import FAILED, TOO_BUSY
from ivr.runtime.switchboard import Input, Standing
from ivr.services.reminders.operations import ReminderCall
from ivr.storage.messages import MessageStore
from speech.text.words import LONGEST_UTTERANCE
from speech.values.phones import to_e164

CALL_IS_OVER = ("completed", "busy", "failed", "no-answer", "canceled")
RELAY_ERRORS = "641"
NO_RELAY = ("64101", "64106", "64109", "64110")
"""A bad setting, the account's limit, or no relay on the account. Another try would fail alike."""
HOLD_WHEN_BEHIND_SECONDS = 4

log = structlog.get_logger()


class VoiceRoutes:
    def __init__(
        self, runtime: Runtime, forms: SignedForms, public_url: str, timer: Callable[[], Timer]
    ) -> None:
        self._runtime = runtime
        self._forms = forms
        self._twiml = twiml.Twiml(runtime.practice)
        self._transfers = runtime.transfers
        self._public_url = public_url
        self._timer = timer
        self._turns = Turns(runtime)
        self._rescue = self._turns.rescue
        self.router = APIRouter(prefix="/voice")
        self.router.post("")(self._incoming)
        self.router.post("/reminder")(self._reminder)
        self.router.post("/answer")(self._answer)
        self.router.websocket("/relay")(self._relay)
        self.router.post("/relayed")(self._relayed)
        self.router.post("/dialed")(self._dialed)
        self.router.post("/briefing")(self._briefing)
        self.router.post("/accept")(self._accept)
        self.router.post("/status")(self._status)
        self.router.post("/fallback")(self._fallback)
        self.router.post("/rescued")(self._rescued)
        self.router.post("/shed")(self._shed)

    async def _incoming(self, request: Request) -> Response:
        form = await self._read(request)
        caller, forwarded_from = self._number(form, "From"), self._number(form, "ForwardedFrom")
        called = self._number(form, "To")
        if self._runtime.load.is_overloaded and caller != self._transfers.line_number:
            SHED_CALLS.inc()
            reply = self._rescue.too_busy(filter(None, (forwarded_from, called)))
            return self._twiml.reply(reply, action=self._url("shed"), caller_id=self._transfers.line_number)

        async def begin() -> Response:
            if await self._transfers.is_own_transfer(caller, forwarded_from):
                return twiml.fixed("busy")
            return await self._turn(
                Input(form["CallSid"], caller, forwarded_from=forwarded_from, called=called)
            )

        return await self._safely(request, form, begin)

    async def _reminder(self, request: Request) -> Response:
        """A call that the line placed has been picked up. A machine gets only our name and number."""
        form = await self._read(request)
        locale = self._runtime.practice.locale

        async def begin() -> Response | None:
            nonlocal locale
            placed = await MessageStore(self._runtime.database).find(request.query_params.get("placed", ""))
            if placed is None:
                return None
            reminder = ReminderCall.model_validate_json(placed.details).reminder
            locale, is_person = reminder.locale, form.get("AnsweredBy", "unknown") in ("human", "unknown")
            return (
                await self._turn(Input(form["CallSid"], reminder.number, reminder=reminder))
                if is_person
                else None
            )

        response = await self._turns.safely(form.get("CallSid", ""), begin)
        return response or self._twiml.reply(
            self._rescue.please_call(locale, self._transfers.line_number), action=""
        )

    async def _answer(self, request: Request) -> Response:
        form = await self._read(request)
        return await self._safely(request, form, lambda: self._next_turn(request, form, self._heard(form)))

    async def _relay(self, socket: WebSocket) -> None:
        structlog.contextvars.clear_contextvars()
        if not self._forms.has_signed(socket):
            return await socket.close(status.WS_1008_POLICY_VIOLATION)
        await socket.accept()
        await Session(socket, self._runtime, self._turns, self._timer()).run()

    async def _relayed(self, request: Request) -> Response:
        """A socket has ended: by our word, by the caller's hanging up, or by failing."""
        form = await self._read(request)
        call_id, how = form.get("CallSid", ""), form.get("SessionStatus")
        if how == "completed" or form.get("CallStatus") in CALL_IS_OVER:
            if how == "failed":
                self._turns.report_lost_turn(call_id)
            return twiml.fixed("decline")
        if BROKEN in (handed := _handed_back(form)):
            return self._apologise(handed[BROKEN])

        async def go_on() -> Response:
            if how == "ended" and (standing := await self._runtime.switchboard.standing(call_id)):
                return self._render(call_id, standing)
            return await self._reconnect(form, int(request.query_params["socket"]))

        # Nothing here says what was asked, and it may have been a read-back.
        return await self._turns.safely(call_id, go_on) or self._apologise(HOLD)

    async def _reconnect(self, form: Form, lost: int, *, for_good: bool = False) -> Response:
        call_id, code = form["CallSid"], form.get("ErrorCode")
        LOST_SOCKETS.inc()
        log.warning("socket_lost", code=code)
        for_good = for_good or code in NO_RELAY
        return self._render(
            call_id, await self._runtime.switchboard.replace_socket(call_id, lost, for_good=for_good)
        )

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
            self._runtime.load.call_ended(form.get("CallSid", ""))
            await self._runtime.switchboard.end(form.get("CallSid", ""))
        return Response(status_code=status.HTTP_204_NO_CONTENT)

    async def _fallback(self, request: Request) -> Response:
        form = await self._read(request)
        log.error("twilio_fell_back", code=form.get("ErrorCode"))
        query = dict(parse_qsl(urlsplit(form.get("ErrorUrl", "")).query))
        # Either the relay itself was refused, or the worker that lost a socket was asked what to do next.
        if form.get("ErrorCode", "").startswith(RELAY_ERRORS) or "socket" in query:
            lost, for_good = int(query.get("socket", 1)), "socket" not in query
            reconnect = partial(self._reconnect, form, lost, for_good=for_good)
            if BROKEN not in _handed_back(form) and (
                response := await self._turns.safely(form["CallSid"], reconnect)
            ):
                return response
        self._turns.report_lost_turn(form.get("CallSid", ""))
        return self._apologise(HOLD if "socket" in query else query.get("ask"))

    async def _rescued(self, request: Request) -> Response:
        form = await self._read(request)
        # Again, in case the worker that apologised has died before it could store this.
        self._turns.report_lost_turn(form.get("CallSid", ""))
        return await self._after_last_resort(form, FAILED)

    async def _shed(self, request: Request) -> Response:
        return await self._after_last_resort(await self._read(request), TOO_BUSY)

    async def _after_last_resort(self, form: Form, why: str) -> Response:
        is_ours = form.get("Direction", "").startswith("outbound")
        call_id, caller = form.get("CallSid", ""), self._number(form, "To" if is_ours else "From")
        return self._twiml.reply(
            await self._rescue.after_dial(call_id, caller, _answered(form), why), action=""
        )

    async def _read(self, request: Request) -> Form:
        form = await self._forms.read(request)
        structlog.contextvars.clear_contextvars()
        structlog.contextvars.bind_contextvars(call=form.get("CallSid"))
        return form

    async def _safely(
        self, request: Request, form: Form, respond: Callable[[], Awaitable[Response]]
    ) -> Response:
        response = await self._turns.safely(form.get("CallSid", ""), respond)
        return response or self._apologise(request.query_params.get("ask"))

    async def _next_turn(self, request: Request, form: Form, event: Event) -> Response:
        query, caller = request.query_params, self._number(form, "From")
        return await self._turn(Input(form["CallSid"], caller, int(query["turn"]), query.get("ask"), event))

    async def _turn(self, given: Input) -> Response:
        return self._render(given.call_id, await self._runtime.switchboard.handle(given))

    def _render(self, call_id: str, standing: Standing) -> Response:
        reply = standing.reply
        if isinstance(reply, Ask) and standing.socket:
            return self._twiml.connect(
                reply,
                url=f"{self._forms.socket_url}/voice/relay",
                action=self._url("relayed", socket=standing.socket),
                parameters={TICKET: self._turns.ticket(call_id, standing)},
            )
        if isinstance(reply, Ask):
            if reply.key == HOLD and self._runtime.load.is_behind:
                wait = max(reply.listening.wait, HOLD_WHEN_BEHIND_SECONDS)
                reply = reply.model_copy(
                    update={"listening": reply.listening.model_copy(update={"wait": wait})}
                )
            return self._twiml.reply(reply, action=self._url("answer", ask=reply.key, turn=reply.turn))
        return self._twiml.reply(
            reply,
            action=self._url("dialed", turn=reply.turn),
            caller_id=self._transfers.line_number,
            briefing_url=self._url("briefing", call=call_id),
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


def _handed_back(form: Form) -> dict[str, str]:
    """What our own `end` said."""
    return dict(json.loads(form.get("HandoffData") or "{}"))
