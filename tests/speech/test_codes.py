import pytest

from speech.locale import Locale
from speech.values.codes import (
    Channel,
    CodeTrouble,
    read_code,
)
from tests.listening import given

US = Locale("en", "US")


@pytest.mark.parametrize(
    ("text", "channel"),
    [
        ("What's up?", Channel.WHATSAPP),
        ("text me on what's app", Channel.WHATSAPP),
        ("I don't use e-mail", Channel.WHATSAPP),
        ("mail", Channel.EMAIL),
        ("No, email.", Channel.EMAIL),
        ("I don't have WhatsApp", Channel.EMAIL),
        ("what's WhatsApp?", None),
        ("WhatsApp, no wait, email", Channel.EMAIL),
        ("I don't have WhatsApp or email", None),
        ("I don't have either", None),
        ("SMS", None),
    ],
)
def test_reads_a_channel(text, channel):
    assert given(text, "channel").channel is channel


def test_knows_when_neither_channel_will_do():
    assert all(
        given(t, "channel").has_no_channel
        for t in ["neither", "no WhatsApp, no email", "I only have a landline"]
    )
    assert not given("I don't have WhatsApp", "channel").has_no_channel


@pytest.mark.parametrize(
    ("text", "trouble"),
    [
        ("didn't get it", CodeTrouble.NOT_RECEIVED),
        ("nothing in my email yet", CodeTrouble.NOT_RECEIVED),
        ("send it to my email again", CodeTrouble.NOT_RECEIVED),
        ("that's not my email", CodeTrouble.WRONG_ADDRESS),
        ("use my other email instead", CodeTrouble.WRONG_ADDRESS),
        ("nothing came, email it instead", CodeTrouble.OTHER_CHANNEL),
        ("can you send it by WhatsApp", CodeTrouble.OTHER_CHANNEL),
        ("let me check my email", None),
        ("got it, 731 904", None),
    ],
)
def test_reads_trouble_with_a_code(text, trouble):
    assert given(text, "code").code_trouble is trouble


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("oh oh seven, three one nine", "007319"),
        ("it says 731904, valid for 10 minutes", "731904"),
        ("and then one nine", "19"),
        ("73 19 04, code from the email", "731904"),
        ("73 19 04 code", "731904"),
        ("one moment", None),
        ("give me two minutes", None),
        ("I didn't get one", None),
        ("I have two phones", None),
    ],
)
def test_reads_a_code(text, digits):
    assert read_code(text, US) == digits
