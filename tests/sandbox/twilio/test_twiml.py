import pytest

from ivr.sandbox.twilio import TwimlError, twiml

VOICE = 'voice="Polly.Joanna-Neural"'


def parse(verbs):
    return twiml.parse("text/xml; charset=utf-8", f"<Response>{verbs}</Response>".encode())


@pytest.mark.parametrize(
    ("verbs", "complaint"),
    [
        (f"<Say {VOICE}>Nose & Throat</Say>", "Malformed"),
        (f"<Say {VOICE}>\x07</Say>", "Malformed"),
        pytest.param("<Pause/>" * 9000, "bytes", id="large document"),
        ("<Shout/>", "not supported"),
        ("Hello", "no text"),
        ("<Gather><Hangup/></Gather>", "not supported"),
        ('<Gather bargeIn="true"/>', "no attribute"),
        ('<Gather actionOnEmptyResult="True"/>', "cannot take"),
        ('<Gather language="en"/>', "cannot take"),
        ('<Gather speechModel="phone_call" speechTimeout="auto"/>', "13335"),
        ('<Gather speechModel="deepgram_nova-3" speechTimeout="2" hints="$DAY"/>', "13330"),
        pytest.param(f'<Gather hints="{"a," * 501}"/>', "hints", id="many hints"),
        pytest.param(f'<Gather hints="{"a" * 101}"/>', "hints", id="long hint"),
        ("<Say>Hello</Say>", "no voice"),
        pytest.param(f"<Say {VOICE}>{'a' * 3001}</Say>", "characters", id="long say"),
        (f'<Say {VOICE} language="es-US">Hola</Say>', "does not speak"),
        (f"<Say {VOICE}><speak>Hello</speak></Say>", "not supported"),
        ('<Say voice="alice">Hello<break/></Say>', "no SSML"),
        ("<Dial/>", "needs a number"),
        ("<Redirect/>", "needs a URL"),
    ],
)
def test_bad_verbs_are_refused(verbs, complaint):
    with pytest.raises(TwimlError, match=complaint):
        parse(verbs)


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/plain", b"<Response/>"),
        ("text/xml", b'\n<?xml version="1.0"?><Response/>'),
        ("text/xml", b"<Hangup/>"),
    ],
)
def test_bad_documents_are_refused(content_type, body):
    with pytest.raises(TwimlError):
        twiml.parse(content_type, body)


def test_ssml_is_heard_as_its_words():
    (say,) = parse(f'<Say {VOICE}>Dial<break/><say-as interpret-as="digits">911</say-as>.</Say>')
    assert twiml.spoken_text(say) == "Dial 911."
