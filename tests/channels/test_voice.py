import pytest
from structlog.testing import capture_logs

from ivr.sandbox.twilio import signature
from ivr.sandbox.world import PUBLIC_URL
from tests.harness import DESK, KATHERINE_PHONE

FORM = {"CallSid": "CA1", "From": KATHERINE_PHONE, "FromCity": "", "SomethingNew": "é"}


async def post(line, path, *, token=None, form=FORM):
    signed = signature(token or line.settings["twilio_auth_token"], PUBLIC_URL + path, form)
    return await line.http.post(PUBLIC_URL + path, data=form, headers={"X-Twilio-Signature": signed})


async def test_every_webhook_refuses_a_forged_or_missing_signature(line):
    routes = line.app.openapi()["paths"].items()
    paths = [path for path, methods in routes if "post" in methods and not path.startswith("/console")]
    assert {"/voice", "/voice/status", "/voice/fallback"} < set(paths)
    for path in paths:
        assert (await post(line, path, token="another token")).status_code == 403
        assert (await line.http.post(PUBLIC_URL + path, data=FORM)).status_code == 403


async def test_a_webhook_signed_by_a_shared_key_is_refused_with_the_reason(line):
    headers = {"X-Twilio-Signature": "x", "X-Twilio-Webhooks-Signature-Settings": "x"}
    with capture_logs() as logged:
        assert (await line.http.post(f"{PUBLIC_URL}/voice", data=FORM, headers=headers)).status_code == 403
    assert ["shared key" in entry.get("advice", "") for entry in logged] == [True]


async def test_the_query_is_checked_as_it_was_sent(line):
    assert (await post(line, "/voice?z=1&a=no+match%2C")).status_code == 200


async def test_a_trailing_slash_is_not_redirected(line):
    assert (await post(line, "/voice/")).status_code == 404


@pytest.mark.parametrize("path", ["/voice/fallback", "/voice/answer?ask=dob&turn=3", "/voice/answer?turn=x"])
async def test_a_turn_that_cannot_be_taken_goes_to_the_desk(line, path):
    response = await post(line, path)
    assert response.status_code == 200
    assert f"<Number>{DESK}</Number>" in response.text


async def test_a_name_stays_text(line):
    line.practice["name"] = 'Ear & <Eye> "Clinic"\x07'
    await line.restart()
    assert 'Ear & <Eye> "Clinic".' in (await line.call()).heard


async def test_every_question_takes_speech_and_keys_and_reports_silence(line):
    call = await line.at_read_back()
    for exchange in call.phone.exchanges:
        for attribute in ('input="speech dtmf"', 'actionOnEmptyResult="true"', 'profanityFilter="false"'):
            assert attribute in exchange.body


async def test_the_greeting_has_hints_from_the_directory(line):
    assert {"Priya Raman", "Mueller Office", "Mole Check"} <= set((await line.call()).phone.gather.hints)


async def test_an_oversized_request_is_refused(line):
    assert (await post(line, "/voice", form={**FORM, "SpeechResult": "a" * 70_000})).status_code == 413


@pytest.mark.parametrize(("model", "sent"), [("googlev2_telephony", True), ("deepgram_nova-3", False)])
async def test_class_tokens_go_only_to_a_recogniser_that_takes_them(line, model, sent):
    line.practice["speech_model"] = model
    await line.restart()
    call = await line.call()
    await call.answer(intent="2", name="Dana Reyes", dob="01011950")
    digits = call.phone.gather.hints
    await call.answer(phone="5125550111#")
    tokens = ["$OOV_CLASS_DIGIT_SEQUENCE", "$OOV_CLASS_ALPHANUMERIC_SEQUENCE"]
    assert [*digits, *call.phone.gather.hints] == (tokens if sent else [])
