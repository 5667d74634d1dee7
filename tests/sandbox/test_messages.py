from urllib.parse import parse_qsl

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import Response
from twilio.request_validator import RequestValidator

from ivr.sandbox.network import Network
from ivr.sandbox.twilio import MessageFault, Messages, TwimlError

ACCOUNT, TOKEN = "AC" + "1" * 32, "a-token"
LINE, PATIENT = "+15125550100", "+15125550142"
WHATSAPP = {"From": f"whatsapp:{LINE}", "To": f"whatsapp:{PATIENT}"}
TEMPLATE = WHATSAPP | {"Body": None, "ContentSid": "HX1"}


class Line:
    """Sends texts, and keeps the webhooks whose signature Twilio's own library accepts."""

    def __init__(self, http):
        self.http = http
        self.posts = []
        self.reply = Response("<Response><Message>Ear &amp; Skin</Message></Response>", media_type="text/xml")

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        form = dict(parse_qsl((await request.body()).decode(), keep_blank_values=True))
        if RequestValidator(TOKEN).validate(str(request.url), form, request.headers["x-twilio-signature"]):
            self.posts.append(form)
        await self.reply(scope, receive, send)

    async def text(self, token=TOKEN, **changes):
        form = {
            "From": LINE,
            "To": PATIENT,
            "Body": "Hello",
            "StatusCallback": "https://line.test/report?z=1",
        }
        return await self.http.post(
            f"https://twilio.test/2010-04-01/Accounts/{ACCOUNT}/Messages.json",
            data={name: value for name, value in (form | changes).items() if value is not None},
            auth=(ACCOUNT, token),
        )

    @property
    def statuses(self):
        return [post["MessageStatus"] for post in self.posts]


@pytest.fixture
def network():
    return Network()


@pytest.fixture
async def line(network):
    async with httpx.AsyncClient(transport=network) as http:
        line = Line(http)
        network.mount("line.test", line)
        yield line


@pytest.fixture(autouse=True)
async def messages(network, line):
    messages = Messages(line.http, ACCOUNT, TOKEN, "https://line.test/sms")
    messages.templates["HX1"] = "From {{1}}: {{2}}"
    network.mount("twilio.test", messages.app)
    yield messages
    await messages.settle()


async def test_a_text_is_delivered(messages, line):
    reply = await line.text(ValidityPeriod="600")
    [message] = messages.delivered
    assert (reply.status_code, reply.json()["sid"]) == (201, message.sid)
    assert (message.channel, message.to, message.body, message.validity_period) == (
        "sms",
        PATIENT,
        "Hello",
        600,
    )


@pytest.mark.parametrize(
    ("reports", "early", "in_the_end"),
    [
        ("in_order", 0, ["sending", "sent", "delivered"]),
        ("reversed", 0, ["delivered", "sent", "sending"]),
        ("before_reply", 3, ["sending", "sent", "delivered"]),
        ("never", 0, []),
    ],
)
async def test_reports_come_as_chosen(messages, line, reports, early, in_the_end):
    messages.reports = reports
    await line.text()
    assert len(line.posts) == early
    await messages.settle()
    assert line.statuses == in_the_end


async def test_a_failed_report_is_not_repeated(messages, line):
    line.reply = Response(status_code=500)
    await line.text()
    await messages.settle()
    assert line.statuses == ["sending", "sent", "delivered"]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"token": "another"}, 20003),
        ({"To": None}, 21604),
        ({"From": None}, 21603),
        ({"From": "5125550100"}, 21212),
        ({"To": "anonymous"}, 21211),
        ({"To": "+266696687"}, 21211),
        ({"To": WHATSAPP["To"]}, 21910),
        ({"Body": ""}, 21602),
        ({"Body": "x" * 1601}, 21617),
        ({"ValidityPeriod": "0"}, 21626),
        ({"ValidityPeriod": "36001"}, 21626),
        ({"StatusCallback": "/report"}, 21609),
        (TEMPLATE | {"ContentSid": "HX2"}, 21655),
        (TEMPLATE | {"ContentVariables": "{'1': 'x'}"}, 21656),
    ],
)
async def test_a_bad_request_creates_nothing(messages, line, changes, code):
    assert (await line.text(**changes)).json()["code"] == code
    assert messages.accepted == []


async def test_a_missing_variable_is_sent_as_the_sample(messages, line):
    await line.text(**TEMPLATE, ContentVariables='{"1": "the clinic"}')
    [message] = messages.delivered
    assert (message.channel, message.to, message.body) == ("whatsapp", PATIENT, "From the clinic: sample 2")


async def test_whatsapp_without_a_template_fails_later(messages, line):
    messages.fail_at_once = True
    assert (await line.text(**WHATSAPP)).status_code == 201
    await messages.settle()
    assert (line.posts[-1]["ErrorCode"], line.posts[-1]["To"]) == ("63016", WHATSAPP["To"])
    assert messages.delivered == []


@pytest.mark.parametrize(
    ("condition", "changes", "at_once", "later"),
    [
        ("landlines", {}, 21614, ("undelivered", "30006")),
        ("unreachable", {}, 30003, ("undelivered", "30003")),
        ("opted_out", {}, 21610, ("failed", "21610")),
        ("not_on_whatsapp", TEMPLATE, 63024, ("failed", "63024")),
    ],
)
async def test_a_number_fails_later_or_at_once(messages, line, condition, changes, at_once, later):
    getattr(messages, condition).add(PATIENT)
    assert (await line.text(**changes)).status_code == 201
    await messages.settle()
    assert (line.statuses[-1], line.posts[-1]["ErrorCode"]) == later
    messages.fail_at_once = True
    refused = await line.text(**changes)
    assert (refused.status_code, refused.json()["code"]) == (400, at_once)
    assert (len(messages.accepted), messages.delivered) == (1, [])


@pytest.mark.parametrize(
    ("fault", "status", "errors"),
    [
        (MessageFault.TOO_MANY_REQUESTS, 429, []),
        (MessageFault.BAD_REQUEST, 400, []),
        (MessageFault.SERVER_ERROR_BEFORE, 500, []),
        (MessageFault.SERVER_ERROR_AFTER, 500, [None]),
        (MessageFault.UNREGISTERED_SENDER, 201, [30034]),
    ],
)
async def test_faults(messages, line, fault, status, errors):
    messages.faults.add("create", fault)
    assert (await line.text()).status_code == status
    assert [message.error_code for message in messages.accepted] == errors


@pytest.mark.parametrize(
    ("fault", "delivered"), [(MessageFault.REPLY_LOST_BEFORE, 0), (MessageFault.REPLY_LOST_AFTER, 1)]
)
async def test_a_reply_can_be_lost(messages, line, fault, delivered):
    messages.faults.add("create", fault)
    with pytest.raises(httpx.ReadError):
        await line.text()
    assert len(messages.delivered) == delivered


async def test_an_incoming_text_is_answered(messages, line):
    assert await messages.text_in(PATIENT, LINE, "please cancel", "whatsapp") == ["Ear & Skin"]
    assert (line.posts[0]["From"], line.posts[0]["Body"]) == (WHATSAPP["To"], "please cancel")
    assert [(message.channel, message.to) for message in messages.delivered] == [("whatsapp", PATIENT)]


@pytest.mark.parametrize(("out", "back"), [("STOP", "START"), (" cancel ", "Yes")])
async def test_opt_out_words_are_obeyed_and_still_forwarded(messages, line, out, back):
    await messages.text_in(PATIENT, LINE, out)
    assert (messages.opted_out, messages.delivered) == ({PATIENT}, [])
    await messages.text_in(PATIENT, LINE, back)
    assert messages.opted_out == set()
    assert [post["Body"] for post in line.posts] == [out, back]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("<Response/>", 500),
        ("<Response><Message>Ear & Skin</Message></Response>", 200),
        ("<Response><Say>Hello</Say></Response>", 200),
        ("<Response><Message/></Response>", 200),
    ],
)
async def test_a_broken_answer_is_reported(messages, line, body, status):
    line.reply = Response(body, status, media_type="text/xml")
    with pytest.raises(TwimlError):
        await messages.text_in(PATIENT, LINE, "Hello")
