import asyncio
from urllib.parse import parse_qsl

import httpx
import pytest
from twilio.request_validator import RequestValidator

from ivr.sandbox.twilio import PhoneCall, TwimlError, webhook
from ivr.sandbox.twilio.call import APPLICATION_ERROR


def say(text):
    return f'<Say voice="Polly.Joanna-Neural">{text}</Say>'


def call_to(**pages):
    """A call to a server that checks signatures with Twilio's SDK. A page is TwiML or a coroutine."""

    async def serve(request):
        form = dict(parse_qsl(request.content.decode(), keep_blank_values=True))
        assert RequestValidator("key").validate(str(request.url), form, request.headers["X-Twilio-Signature"])
        page = pages.get(request.url.path[1:], "")
        if callable(page):
            page = await page(request)
        if isinstance(page, int):
            return httpx.Response(page)
        return httpx.Response(200, text=f"<Response>{page}</Response>", headers={"content-type": "text/xml"})

    return PhoneCall(
        httpx.AsyncClient(transport=httpx.MockTransport(serve)),
        voice_url="https://line.test/voice",
        status_url="https://line.test/status",
        fallback_url="https://line.test/fallback",
        account_sid="AC1",
        auth_token="key",
        caller="+15125550143",
        called="+15125550100",
    )


async def waiting(attributes):
    call = call_to(voice=f'<Gather action="/next" {attributes}/>{say("Skipped")}', next=say("Heard"))
    await call.start()
    return call


async def test_a_call_runs_from_greeting_to_status_callback():
    call = call_to(
        voice=say("Hello") + '<Redirect method="GET">menu</Redirect>' + say("Never"),
        menu=f'<Gather input="speech" action="/next?z=a+b&amp;ask=name#rc=2">{say("Who?")}</Gather>',
        next=say("Bye") + "<Hangup/>" + say("Never"),
    )
    assert await call.start() == ["Hello", "Who?"]
    assert call.asking == "name"
    assert await call.say("Zoë") == ["Bye"]
    assert call.transcript[-2:] == [("caller", "Zoë"), ("line", "Bye")]
    assert (call.ended, call.asking) == (True, None)
    statuses = [exchange.form["CallStatus"] for exchange in call.exchanges]
    assert statuses == ["ringing", "in-progress", "in-progress", "completed"]
    with pytest.raises(RuntimeError):
        await call.say("Hello?")


@pytest.mark.parametrize(
    ("attributes", "keys", "digits"),
    [
        ("", "12#3", "12"),
        ('numDigits="2"', "123", "12"),
        ('numDigits="8"', "12", "12"),
        ('finishOnKey=""', "1#", "1#"),
        ('actionOnEmptyResult="true"', "#", ""),
    ],
)
async def test_keys_are_collected(attributes, keys, digits):
    call = await waiting(attributes)
    assert await call.press(keys) == ["Heard"]
    assert call.exchanges[1].form["Digits"] == digits


async def test_no_usable_input_falls_through():
    assert await (await waiting("")).stay_silent() == ["Skipped"]
    assert await (await waiting("")).press("#") == ["Skipped"]
    assert await (await waiting("")).say("Hello") == ["Skipped"]
    assert await (await waiting('input="speech"')).press("1") == ["Skipped"]


@pytest.mark.parametrize(("attribute", "heard"), [("", "D*** Lee"), ('profanityFilter="false"', "Dick Lee")])
async def test_names_are_starred_out_by_default(attribute, heard):
    call = await waiting(f'input="speech" {attribute}')
    await call.say("Dick Lee", confidence=None)
    assert call.exchanges[1].form["SpeechResult"] == heard
    assert "Confidence" not in call.exchanges[1].form


async def test_a_dial_reports_to_its_action_or_goes_on():
    call = call_to(
        voice='<Dial action="/after"><Number>+15125550199</Number></Dial>',
        after="<Dial>+15125550198</Dial>" + say("Nobody"),
    )
    await call.start()
    assert call.dialing == "+15125550199"
    await call.finish_dial("busy")
    assert call.exchanges[1].form.items() >= {"DialCallStatus": "busy", "DialBridged": "false"}.items()
    assert await call.finish_dial() == ["Nobody"]


@pytest.mark.parametrize("failure", [500, lambda _: asyncio.Event().wait()])
async def test_a_failed_or_slow_webhook_goes_to_the_fallback(failure, monkeypatch):
    monkeypatch.setattr(webhook, "LIMIT_SECONDS", 0.1)
    call = call_to(voice=failure, fallback=say("Sorry"))
    assert await call.start() == ["Sorry"]
    assert call.exchanges[1].form["ErrorUrl"] == "https://line.test/voice"
    assert await call_to(voice=failure, fallback=500).start() == [APPLICATION_ERROR]


@pytest.mark.parametrize("page", [307, "<Redirect>/voice</Redirect>"])
async def test_http_redirects_and_endless_loops_are_errors(page):
    with pytest.raises(TwimlError, match="redirect"):
        await call_to(voice=page).start()


@pytest.mark.parametrize("mode", ["sequential", "overlapping"])
async def test_a_repeated_webhook_obeys_the_second_reply(mode):
    async def voice(request):
        return say("Second" if "I-Twilio-Idempotency-Token" in request.headers else "First")

    call = call_to(voice=voice)
    call.send_twice = mode
    assert await call.start() == ["Second"]
    assert len(call.exchanges) == 4


async def test_a_reply_after_the_hang_up_goes_unheard():
    async def voice(request):
        await call.hang_up()
        return say("Booked")

    call = call_to(voice=voice)
    assert await call.start() == []
