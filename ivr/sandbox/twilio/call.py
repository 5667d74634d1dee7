"""One call, driven from the caller's side."""

import asyncio
import math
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
from ivr.sandbox.twilio.relay import PATIENCE_SECONDS, Habits, Question, Relay, Wires
from ivr.sandbox.twilio.twiml import TwimlError
from ivr.sandbox.twilio.webhook import Exchange

APPLICATION_ERROR = "We are sorry, an application error has occurred. Goodbye."
MAX_REDIRECTS = 50
LONGEST_KEY_WAIT_SECONDS = 60
_RETRIEVAL_FAILURE = "11200"
_CANNOT_CONNECT, _SOCKET_ENDED, _NO_RELAY = "64102", "64105", "64110"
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
    By relay the caller hears each reply out, unless `stops_listening_after` has a number of words.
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
        wires: Wires | None = None,
        habits: Habits | None = None,
    ) -> None:
        """With no `wires`, the account has no relay."""
        self.wires = wires
        self.habits = habits or Habits()
        self.relay: Relay | None = None
        self.relays: list[Relay] = []
        self.stops_listening_after: int | None = None
        """For the next reply only."""
        self.http = http
        self.sid = sid or f"CA{uuid4().hex}"
        self.gather: Gather | None = None
        self.ended = False
        self.was_dropped = False
        self.reports_bridging = True
        self.briefing: list[str] = []
        self.transcript: list[tuple[Literal["line", "caller"], str]] = []
        self.script: list[str] = []
        """All that the line has given to be said, whether or not the caller has heard it yet."""
        self.exchanges: list[Exchange] = []
        self.send_twice: Literal["sequential", "overlapping"] | None = None
        self._voice_url = voice_url
        self._status_url = status_url
        self._fallback_url = fallback_url
        self._auth_token = auth_token
        self._document_url = voice_url
        self._verbs: deque[Element] = deque()
        self._dial: Element | None = None
        self._connect: Element | None = None
        self._question = Question(None)
        self._played = ""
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
    def question(self) -> Question | None:
        """While the line listens. A <Gather> has its key in its action."""
        if gather := self.gather:
            [key, *_] = parse_qs(urlsplit(gather.action).query).get("ask", [""])
            return Question(key or None, gather.timeout, gather.num_digits)
        return self._question if self.relay else None

    @property
    def asking(self) -> str | None:
        return self.question.key if self.question else None

    @property
    def language(self) -> str | None:
        listener = self.gather or self.relay
        return listener.language if listener else None

    @property
    def dialing(self) -> str | None:
        return None if self._dial is None else twiml.dialed_number(self._dial)

    async def start(self, fields: dict[str, str] | None = None) -> list[str]:
        """`fields` are those in which a placed call differs from one that comes in."""
        self._call_fields |= fields or {}
        if self.exchanges:
            raise RuntimeError("The call has already started")
        return await self._run(_Webhook(self._voice_url))

    async def say(self, text: str, confidence: float | None = 0.92) -> list[str]:
        heard = await self._catch_up()
        if self.relay:
            self.transcript.append(("caller", text))
            await self.relay.say(text, self._played)
            return heard + await self._run(None, PATIENCE_SECONDS)
        gather = self._end_gather()
        self.transcript.append(("caller", text))
        return heard + await self._submit(gather, gather.hear_speech(text, confidence))

    async def press(self, keys: str) -> list[str]:
        if not re.fullmatch(r"[0-9*#]+", keys):
            raise ValueError(f"A keypad cannot send {keys!r}")
        heard = await self._catch_up()
        if self.relay:
            self.transcript.append(("caller", keys))
            await self.relay.press(keys, self._played)
            return heard + await self._run(None, LONGEST_KEY_WAIT_SECONDS)
        gather = self._end_gather()
        self.transcript.append(("caller", keys))
        return heard + await self._submit(gather, gather.hear_keys(keys))

    async def stay_silent(self) -> list[str]:
        if self.relay:
            return await self._run(None, math.inf)
        gather = self._end_gather()
        return await self._submit(gather, gather.hear_nothing())

    async def listen_on(self, most_words: int | None = None) -> list[str]:
        """To a reply that the caller had stopped listening to."""
        self.stops_listening_after = most_words
        return await self._run(None) if self.relay else []

    async def lose_socket(self) -> list[str]:
        if self.relay:
            await self.relay.socket.close()
        return await self._catch_up()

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
            if relay := self.relay:
                self.relay = None
                await relay.socket.close()
                await self._send(self._after_relay(SessionStatus="completed", CallStatus="completed"))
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

    async def _catch_up(self) -> list[str]:
        """Twilio does not wait for the caller before it acts on a socket that has gone."""
        return await self._run(None) if self.relay and not self.relay.socket.is_open else []

    async def _run(self, request: _Webhook | None, wait: float = 0) -> list[str]:
        already_heard = len(self.transcript)
        for _ in range(MAX_REDIRECTS):
            if request:
                await self._load(request)
            request = await self._follow(self.relay, wait) if self.relay else await self._play()
            if request is None:
                break
        else:
            raise TwimlError(f"{MAX_REDIRECTS} redirects went by without waiting for the caller")
        if self.gather is None and self._dial is None and self.relay is None:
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

    async def _play(self) -> _Webhook | None:
        """Runs verbs until one waits, ends the call or redirects; returns the redirect."""
        while self._verbs:
            verb = self._verbs.popleft()
            said = [twiml.spoken_text(say) for say in verb.iter("Say")]
            self.script += said
            self.transcript += [("line", words) for words in said]
            match verb.tag:
                case "Say" | "Play" | "Pause":
                    continue
                case "Redirect":
                    return self._webhook_of(verb, (verb.text or "").strip(), {})
                case "Gather":
                    self.gather = Gather.read(verb, self._document_url)
                case "Dial":
                    self._dial = verb
                case "Connect":
                    return await self._open_relay(verb)
                case "Hangup" | "Reject":
                    self.was_dropped = True
            break
        return None

    async def _open_relay(self, verb: Element) -> _Webhook | None:
        self._connect, url = verb, verb[0].get("url", "")
        if self.wires is None:
            if self.habits.refusal_falls_back and self._fallback_url:
                return _Webhook(
                    self._fallback_url, fields={"ErrorCode": _NO_RELAY, "ErrorUrl": self._document_url}
                )
            return self._after_relay(SessionStatus="failed", ErrorCode=_NO_RELAY)
        try:
            socket = await self.wires.connect(
                url, {"X-Twilio-Signature": webhook.signature(self._auth_token, url, {})}
            )
        except ConnectionError:
            return self._after_relay(SessionStatus="failed", ErrorCode=_CANNOT_CONNECT)
        self.relay = Relay(
            verb[0], socket, self.habits, lambda words: self.transcript.append(("line", words))
        )
        self.relays.append(self.relay)
        await self.relay.set_up(self._call_fields)
        return await self._follow(self.relay, PATIENCE_SECONDS)

    async def _follow(self, relay: Relay, wait: float) -> _Webhook | None:
        """Hears the line's next reply. Returns the webhook that is due if the socket's part is over."""
        assert self.wires
        self.script += await relay.listen(min(wait, PATIENCE_SECONDS) if relay.unplayed else wait)
        if relay.unplayed:
            most, self.stops_listening_after = self.stops_listening_after, None
            # The line may be waiting for its own speech to end, or may answer what was said over it.
            while relay.unplayed and relay.socket.is_open:
                self._played = await relay.play(most)
                if most is not None:
                    break
                self.script += await relay.listen(0)
        if self.relay is not relay:
            return None
        if relay.handoff is None and relay.socket.is_open:
            self._question = await self.wires.question(self.sid)
            return None
        self.relay = None
        await relay.socket.close()
        if relay.handoff is None:
            return self._after_relay(SessionStatus="failed", ErrorCode=_SOCKET_ENDED)
        return self._after_relay(SessionStatus="ended", HandoffData=relay.handoff)

    def _after_relay(self, **fields: str) -> _Webhook:
        assert self._connect is not None
        return self._webhook_of(self._connect, self._connect.get("action", ""), fields)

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
