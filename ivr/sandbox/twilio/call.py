"""One incoming call, driven from the caller's side."""

import asyncio
import re
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import Literal
from urllib.parse import parse_qs, urljoin, urlsplit
from uuid import uuid4
from xml.etree.ElementTree import Element

import httpx

from ivr.sandbox.twilio import twiml, webhook
from ivr.sandbox.twilio.gather import Gather
from ivr.sandbox.twilio.twiml import TwimlError
from ivr.sandbox.twilio.webhook import Exchange

APPLICATION_ERROR = "We are sorry, an application error has occurred. Goodbye."
MAX_REDIRECTS = 50
_RETRIEVAL_FAILURE = "11200"
_UNKNOWN_PLACES = {
    party + place: ""
    for party in ("From", "Caller", "To", "Called")
    for place in ("City", "State", "Zip", "Country")
}


@dataclass(frozen=True)
class _Webhook:
    url: str
    method: str = "POST"
    fields: dict[str, str] = field(default_factory=dict)


class PhoneCall:
    """Each method runs the call until it next waits, and returns what was said, one item to a <Say>.

    Nothing sleeps: pauses and timeouts pass at once, and a hold waits like any other <Gather>.
    """

    def __init__(
        self,
        http: httpx.AsyncClient,
        *,
        voice_url: str,
        status_url: str | None,
        fallback_url: str | None,
        account_sid: str,
        auth_token: str,
        caller: str,
        called: str,
        forwarded_from: str = "",
        sid: str | None = None,
    ) -> None:
        self.http = http
        self.sid = sid or f"CA{uuid4().hex}"
        self.gather: Gather | None = None
        self.ended = False
        self.was_dropped = False
        self.reports_bridging = True
        self.briefing: list[str] = []
        self.transcript: list[tuple[Literal["line", "caller"], str]] = []
        self.exchanges: list[Exchange] = []
        self.send_twice: Literal["sequential", "overlapping"] | None = None
        self._voice_url = voice_url
        self._status_url = status_url
        self._fallback_url = fallback_url
        self._auth_token = auth_token
        self._document_url = voice_url
        self._verbs: deque[Element] = deque()
        self._dial: Element | None = None
        self._call_fields = _UNKNOWN_PLACES | {
            "AccountSid": account_sid,
            "ApiVersion": "2010-04-01",
            "CallSid": self.sid,
            "CallStatus": "ringing",
            "Direction": "inbound",
            "From": caller,
            "Caller": caller,
            "To": called,
            "Called": called,
            "ForwardedFrom": forwarded_from,
        }

    @property
    def asking(self) -> str | None:
        """The `ask` value in the waiting <Gather>'s action."""
        keys = parse_qs(urlsplit(self.gather.action).query).get("ask") if self.gather else None
        return keys[0] if keys else None

    @property
    def dialing(self) -> str | None:
        return None if self._dial is None else twiml.dialed_number(self._dial)

    async def start(self) -> list[str]:
        if self.exchanges:
            raise RuntimeError("The call has already started")
        return await self._run(_Webhook(self._voice_url))

    async def say(self, text: str, confidence: float | None = 0.92) -> list[str]:
        gather = self._end_gather()
        self.transcript.append(("caller", text))
        return await self._submit(gather, gather.hear_speech(text, confidence))

    async def press(self, keys: str) -> list[str]:
        if not re.fullmatch(r"[0-9*#]+", keys):
            raise ValueError(f"A keypad cannot send {keys!r}")
        gather = self._end_gather()
        self.transcript.append(("caller", keys))
        return await self._submit(gather, gather.hear_keys(keys))

    async def stay_silent(self) -> list[str]:
        gather = self._end_gather()
        return await self._submit(gather, gather.hear_nothing())

    async def staff_pick_up(self, keys: str) -> list[str]:
        """Plays any <Number url> to whoever answers, who presses these keys. Voicemail presses none."""
        number = None if self._dial is None else self._dial.find("Number")
        url = None if number is None else number.get("url")
        if url is None:
            return await self.finish_dial()
        leg = self._leg(urljoin(self._document_url, url))
        self.briefing = await leg.start()
        if leg.gather:
            await (leg.press(keys) if keys else leg.stay_silent())
        return await self.finish_dial(bridged=not leg.was_dropped)

    async def forward_back(self) -> list[str]:
        """The number that was dialled forwards its calls to the line."""
        leg = self._leg(self._voice_url, forwarded_from=self.dialing or "")
        await leg.start()
        return await (self.finish_dial("busy") if leg.was_dropped else self.finish_dial())

    def _leg(self, url: str, forwarded_from: str = "") -> "PhoneCall":
        shown = None if self._dial is None else self._dial.get("callerId")
        return PhoneCall(
            self.http,
            voice_url=url,
            status_url=None,
            fallback_url=None,
            account_sid=self._call_fields["AccountSid"],
            auth_token=self._auth_token,
            caller=shown or self._call_fields["From"],
            called=self.dialing or "",
            forwarded_from=forwarded_from,
        )

    async def finish_dial(self, status: str = "completed", bridged: bool = True) -> list[str]:
        dial, self._dial = self._dial, None
        if dial is None:
            raise RuntimeError("No <Dial> is pending")
        action = dial.get("action")
        if action is None:
            return await self._run(None)
        outcome = {
            "DialCallSid": f"CA{uuid4().hex}",
            "DialCallStatus": status,
        }
        if self.reports_bridging:
            outcome["DialBridged"] = "true" if bridged and status == "completed" else "false"
        return await self._run(self._webhook_of(dial, action, outcome))

    async def hang_up(self) -> list[str]:
        """Also works while a webhook is in flight, whose reply then goes unheard."""
        if not self.ended:
            self.ended, self.gather, self._dial = True, None, None
            if self._status_url:
                await self._send(_Webhook(self._status_url, fields=self._final_status()))
        return []

    def _final_status(self) -> dict[str, str]:
        return {
            "CallStatus": "completed",
            "CallDuration": str(round(sum(exchange.seconds for exchange in self.exchanges))),
            "CallbackSource": "call-progress-events",
            "SequenceNumber": "0",
        }

    def _end_gather(self) -> Gather:
        gather, self.gather = self.gather, None
        if gather is None:
            raise RuntimeError(f"No <Gather> is waiting; the call so far ends with {self.transcript[-2:]}")
        return gather

    async def _submit(self, gather: Gather, fields: dict[str, str] | None) -> list[str]:
        return await self._run(None if fields is None else _Webhook(gather.action, gather.method, fields))

    async def _run(self, request: _Webhook | None) -> list[str]:
        already_heard = len(self.transcript)
        for _ in range(MAX_REDIRECTS):
            if request:
                await self._load(request)
            request = self._play()
            if request is None:
                break
        else:
            raise TwimlError(f"{MAX_REDIRECTS} redirects went by without waiting for the caller")
        if self.gather is None and self._dial is None:
            await self.hang_up()
        return [text for _, text in self.transcript[already_heard:]]

    async def _load(self, request: _Webhook) -> None:
        self._verbs.clear()
        exchange = await self._send(request)
        if exchange.failed and self._fallback_url and not self.ended:
            error = {"ErrorCode": _RETRIEVAL_FAILURE, "ErrorUrl": exchange.url}
            request = _Webhook(self._fallback_url, fields=request.fields | error)
            exchange = await self._send(request)
        if self.ended:
            return
        if exchange.failed:
            self.transcript.append(("line", APPLICATION_ERROR))
            return
        if exchange.status and exchange.status >= 300:
            raise TwimlError(f"{exchange.url} gave an HTTP redirect, which loses the caller's input")
        self._verbs.extend(twiml.parse(exchange.content_type, exchange.body.encode()))
        self._document_url = request.url
        self._call_fields["CallStatus"] = "in-progress"

    def _play(self) -> _Webhook | None:
        """Runs verbs until one waits, ends the call or redirects; returns the redirect."""
        while self._verbs:
            verb = self._verbs.popleft()
            self.transcript.extend(("line", twiml.spoken_text(say)) for say in verb.iter("Say"))
            match verb.tag:
                case "Say" | "Play" | "Pause":
                    continue
                case "Redirect":
                    return self._webhook_of(verb, (verb.text or "").strip(), {})
                case "Gather":
                    self.gather = Gather.read(verb, self._document_url)
                case "Dial":
                    self._dial = verb
                case "Hangup" | "Reject":
                    self.was_dropped = True
            break
        return None

    def _webhook_of(self, verb: Element, url: str, fields: dict[str, str]) -> _Webhook:
        return _Webhook(urljoin(self._document_url, url), verb.get("method", "POST"), fields)

    async def _send(self, request: _Webhook) -> Exchange:
        form = self._call_fields | request.fields
        attempt = partial(webhook.send, self.http, self._auth_token, request.method, request.url, form)
        match self.send_twice:
            case None:
                self.exchanges.append(await attempt())
            case "sequential":
                self.exchanges.extend([await attempt(), await attempt(str(uuid4()))])
            case "overlapping":
                self.exchanges.extend(await asyncio.gather(attempt(), attempt(str(uuid4()))))
        return self.exchanges[-1]
