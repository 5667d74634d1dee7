"""Twilio's REST API: outgoing texts with their delivery reports, placed calls, and texts sent to the line."""

import asyncio
import base64
import json
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Literal
from urllib.parse import parse_qsl
from uuid import uuid4
from xml.etree.ElementTree import ParseError, fromstring

import httpx
import phonenumbers
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ivr.sandbox.faults import Faults
from ivr.sandbox.network import LostReply
from ivr.sandbox.twilio import webhook
from ivr.sandbox.twilio.placed import PlacedCall
from ivr.sandbox.twilio.twiml import TwimlError

MAX_CHARACTERS = 1_600
MAX_VALIDITY_SECONDS = 36_000  # Also the default.

_WHATSAPP = "whatsapp:"
_E164 = r"\+[1-9][0-9]{6,14}"
_OPT_OUT_WORDS = {"CANCEL", "END", "OPTOUT", "QUIT", "REVOKE", "STOP", "STOPALL", "UNSUBSCRIBE"}
_OPT_IN_WORDS = {"START", "UNSTOP", "YES"}
_OPTED_OUT = 21610


class MessageFault(Enum):
    """BEFORE and AFTER say whether the message had been created."""

    TOO_MANY_REQUESTS = auto()
    SERVER_ERROR_BEFORE = auto()
    SERVER_ERROR_AFTER = auto()
    REPLY_LOST_BEFORE = auto()
    REPLY_LOST_AFTER = auto()
    BAD_REQUEST = auto()
    UNREGISTERED_SENDER = auto()


@dataclass(frozen=True)
class Message:
    sid: str
    channel: str  # "sms" or "whatsapp".
    sender: str
    to: str
    body: str  # As the handset shows it.
    validity_period: int = MAX_VALIDITY_SECONDS
    content_sid: str | None = None
    error_code: int | None = None
    at: float = field(default_factory=time.time, compare=False)


class _Refusal(Exception):
    def __init__(self, code: int, message: str, status: int = 400) -> None:
        self.response = JSONResponse({"code": code, "message": message, "status": status}, status)


_SERVER_ERROR = (20500, "Internal server error", 500)
_REFUSED_BY_FAULT = {
    MessageFault.TOO_MANY_REQUESTS: (20429, "Too many requests", 429),
    MessageFault.SERVER_ERROR_BEFORE: _SERVER_ERROR,
    MessageFault.BAD_REQUEST: (21999, "An error that no client has heard of", 400),
}


class Messages:
    def __init__(self, http: httpx.AsyncClient, account_sid: str, auth_token: str, sms_url: str) -> None:
        self.http = http
        self._account_sid = account_sid
        self._auth_token = auth_token
        self._sms_url = sms_url
        self._reporting: set[asyncio.Task[None]] = set()

        self.templates: dict[str, str] = {}  # By ContentSid. The sample for {{1}} is "sample 1".
        self.accepted: list[Message] = []
        self.delivered: list[Message] = []
        self.landlines: set[str] = set()
        self.unreachable: set[str] = set()
        self.not_on_whatsapp: set[str] = set()
        self.opted_out: set[str] = set()
        self.fail_at_once = False  # Whether those numbers get a 400, or a 201 and then a report.
        self.reports: Literal["in_order", "reversed", "before_reply", "never"] = "in_order"
        self.faults: Faults[MessageFault] = Faults({"create"})
        self.placed: list[PlacedCall] = []
        path = "/2010-04-01/Accounts/{account_sid}/%s.json"
        creators = {"Messages": self._create_message, "Calls": self._create_call}
        self.app = Starlette(
            routes=[
                Route(path % name, partial(self._serve, each), methods=["POST"])
                for name, each in creators.items()
            ]
        )

    async def settle(self) -> None:
        """Waits for the delivery reports in flight, and for any that they give rise to."""
        while pending := [task for task in self._reporting if not task.done()]:
            await asyncio.gather(*pending)

    async def text_in(
        self, sender: str, to: str, body: str, channel: str = "sms", photos: int = 0, sid: str = ""
    ) -> list[str]:
        """The line's replies to a text. A sender who has opted out does not receive them."""
        word = body.strip().upper() if channel == "sms" else ""
        if word in _OPT_OUT_WORDS:
            self.opted_out.add(sender)
        elif word in _OPT_IN_WORDS:
            self.opted_out.discard(sender)
        form = self._webhook_form(Message(sid or _new_sid(), channel, sender, to, body), "received")
        form |= {"Body": body, "NumMedia": str(photos), "FromCity": ""}
        replies = _replies(await webhook.send(self.http, self._auth_token, "POST", self._sms_url, form))
        if sender not in self.opted_out:
            self.delivered += [Message(_new_sid(), channel, to, sender, reply) for reply in replies]
        return replies

    async def _serve(
        self, create: Callable[[dict[str, str], MessageFault | None], Awaitable[str]], request: Request
    ) -> Response:
        form = await _form(request)
        fault = await self.faults.strike("create")
        if fault is MessageFault.REPLY_LOST_BEFORE:
            return LostReply()
        if fault in _REFUSED_BY_FAULT:
            return _Refusal(*_REFUSED_BY_FAULT[fault]).response
        try:
            self._authenticate(request)
            sid = await create(form, fault)
        except _Refusal as refusal:
            return refusal.response
        if fault is MessageFault.REPLY_LOST_AFTER:
            return LostReply()
        if fault is MessageFault.SERVER_ERROR_AFTER:
            return _Refusal(*_SERVER_ERROR).response
        created = {"sid": sid, "account_sid": self._account_sid, "status": "queued", "error_code": None}
        return JSONResponse(created | {"to": form["To"], "from": form["From"]}, 201)

    async def _create_message(self, form: dict[str, str], fault: MessageFault | None) -> str:
        message = self._compose(form, fault)
        await self._dispatch(message, form.get("StatusCallback"))
        return message.sid

    async def _create_call(self, form: dict[str, str], _fault: MessageFault | None) -> str:
        _addresses(form)
        try:
            self.placed.append(PlacedCall.asked_for(form))
        except ValueError as error:
            raise _Refusal(21205, str(error)) from None
        return self.placed[-1].sid

    def _authenticate(self, request: Request) -> None:
        credentials = base64.b64encode(f"{self._account_sid}:{self._auth_token}".encode()).decode()
        is_own_account = request.path_params["account_sid"] == self._account_sid
        if request.headers.get("authorization") != f"Basic {credentials}" or not is_own_account:
            raise _Refusal(20003, "Authenticate", 401)

    def _compose(self, form: dict[str, str], fault: MessageFault | None) -> Message:
        channel, sender, to = _addresses(form)
        body, validity, content_sid = self._body(form), _validity_period(form), form.get("ContentSid")
        if not re.fullmatch(r"https?://\S+", form.get("StatusCallback", self._sms_url)):
            raise _Refusal(21609, "StatusCallback is not a URL")
        error_code = self._trouble_with(to, channel)
        if error_code and self.fail_at_once:
            raise _Refusal(error_code, "The message cannot be sent to this number")
        if fault is MessageFault.UNREGISTERED_SENDER:
            error_code = 30034
        if channel == "whatsapp" and not content_sid:
            error_code = error_code or 63016
        return Message(_new_sid(), channel, sender, to, body, validity, content_sid, error_code)

    def _body(self, form: dict[str, str]) -> str:
        body = form.get("Body", "")
        if "ContentSid" in form:
            if form["ContentSid"] not in self.templates:
                raise _Refusal(21655, "No such ContentSid")
            body = _filled(self.templates[form["ContentSid"]], form.get("ContentVariables", "{}"))
        if not body:
            raise _Refusal(21602, "A Body or a ContentSid is required")
        if len(body) > MAX_CHARACTERS:
            raise _Refusal(21617, f"The body is over {MAX_CHARACTERS} characters")
        return body

    def _trouble_with(self, to: str, channel: str) -> int | None:
        if to in self.opted_out:
            return _OPTED_OUT
        if channel == "whatsapp" and to in self.not_on_whatsapp | self.landlines:
            return 63024
        if to in self.landlines:
            return 21614 if self.fail_at_once else 30006
        return 30003 if to in self.unreachable else None

    async def _dispatch(self, message: Message, callback: str | None) -> None:
        self.accepted.append(message)
        if message.error_code is None:
            self.delivered.append(message)
        if callback is None or self.reports == "never":
            return
        reports = self._reports_on(message)
        if self.reports == "reversed":
            reports.reverse()
        task = asyncio.create_task(self._post(callback, reports))
        self._reporting.add(task)
        task.add_done_callback(self._reporting.discard)
        if self.reports == "before_reply":
            await task

    def _reports_on(self, message: Message) -> list[dict[str, str]]:
        def report(status: str) -> dict[str, str]:
            return self._webhook_form(message, status) | {"MessageStatus": status}

        if message.error_code is None:
            return [report("sending"), report("sent"), report("delivered")]
        error = {"ErrorCode": str(message.error_code)}
        if message.error_code == _OPTED_OUT or message.channel == "whatsapp":
            return [report("sending"), report("failed") | error]
        return [report("sending"), report("sent"), report("undelivered") | error]

    async def _post(self, callback: str, reports: list[dict[str, str]]) -> None:
        for report in reports:
            await webhook.send(self.http, self._auth_token, "POST", callback, report)

    def _webhook_form(self, message: Message, status: str) -> dict[str, str]:
        prefix = _WHATSAPP if message.channel == "whatsapp" else ""
        return {
            "AccountSid": self._account_sid,
            "ApiVersion": "2010-04-01",
            "MessageSid": message.sid,
            "SmsSid": message.sid,
            "SmsStatus": status,
            "From": prefix + message.sender,
            "To": prefix + message.to,
        }


def _new_sid() -> str:
    return f"SM{uuid4().hex}"


async def _form(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        return {}
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def _addresses(form: dict[str, str]) -> tuple[str, str, str]:
    """The channel, the sender and the recipient."""
    if "To" not in form:
        raise _Refusal(21604, "To is required")
    if "From" not in form:
        raise _Refusal(21603, "From is required")
    is_whatsapp = form["To"].startswith(_WHATSAPP)
    if form["From"].startswith(_WHATSAPP) != is_whatsapp:
        raise _Refusal(21910, "From and To are on different channels")
    sender, to = form["From"].removeprefix(_WHATSAPP), form["To"].removeprefix(_WHATSAPP)
    if not re.fullmatch(_E164, sender):
        raise _Refusal(21212, "From is not a phone number")
    if not _is_real_number(to):
        raise _Refusal(21211, "To is not a phone number")
    return "whatsapp" if is_whatsapp else "sms", sender, to


def _is_real_number(number: str) -> bool:
    try:
        return bool(re.fullmatch(_E164, number)) and phonenumbers.is_valid_number(phonenumbers.parse(number))
    except phonenumbers.NumberParseException:
        return False


def _validity_period(form: dict[str, str]) -> int:
    seconds = form.get("ValidityPeriod", str(MAX_VALIDITY_SECONDS))
    if not re.fullmatch(r"[1-9][0-9]{0,4}", seconds) or int(seconds) > MAX_VALIDITY_SECONDS:
        raise _Refusal(21626, f"ValidityPeriod takes 1 to {MAX_VALIDITY_SECONDS} seconds")
    return int(seconds)


def _filled(template: str, variables: str) -> str:
    try:
        values = json.loads(variables)
    except ValueError:
        values = None
    if not isinstance(values, dict) or not all(isinstance(value, str) and value for value in values.values()):
        raise _Refusal(21656, "ContentVariables is not a JSON object of strings")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: values.get(slot[1], f"sample {slot[1]}"), template)


def _replies(exchange: webhook.Exchange) -> list[str]:
    if exchange.failed or "xml" not in exchange.content_type:
        raise TwimlError(f"A text was answered with {exchange.status} {exchange.content_type!r}, not TwiML")
    try:
        root = fromstring(exchange.body)
    except ParseError as error:
        raise TwimlError(f"Malformed XML: {error}") from error
    if root.tag != "Response" or any(verb.tag != "Message" for verb in root):
        raise TwimlError("A text is answered with a <Response> of <Message> elements")
    replies = ["".join(verb.itertext()).strip() for verb in root]
    if not all(0 < len(reply) <= MAX_CHARACTERS for reply in replies):
        raise TwimlError(f"<Message> takes 1 to {MAX_CHARACTERS} characters")
    return replies
