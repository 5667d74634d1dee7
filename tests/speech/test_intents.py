import pytest

from speech.locale import Locale
from speech.matching.intents import Intent, ruled_out, spot_intent

EN = Locale("en", "US")
SAID = {
    Intent.BOOK: "I'd like to make an appointment|my son needs a checkup|no I need an appointment",
    Intent.CANCEL: "cancel my Tuesday appointment|actually I need to cancel"
    "|I don't want to reschedule, cancel my visit",
    Intent.RESCHEDULE: "I don't want to cancel, I want to move it|can I change my appointment|reschedule",
    Intent.CONFIRM: "I'm calling to confirm my appointment",
    Intent.LOOKUP: "when is my next appointment|do I have an appointment",
    Intent.UPDATE: "I need to change my address",
    Intent.REGISTER: "I want to register as a new patient",
    Intent.TELEHEALTH: "can I book a video visit",
    Intent.INFO: "what are your hours|do you take medicare",
    Intent.STAFF: "I need a refill",
    None: "next Tuesday|a mole|change it to 4|cancel that||don't cancel my appointment"
    "|what if I need to reschedule"
    "|cancel my appointment and update my address|not a video visit"
    "|I need an appointment reminder|did my son make an appointment|I have to cancel, no, not cancel",
}


@pytest.mark.parametrize(("text", "intent"), [(t, i) for i, texts in SAID.items() for t in texts.split("|")])
def test_only_unmistakable_requests_are_spotted(text, intent):
    assert spot_intent(text, EN) is intent


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("please do not cancel", {Intent.CANCEL}),
        ("in person, not a video call", {Intent.TELEHEALTH}),
        ("cancel it, no need to rebook", {Intent.RESCHEDULE}),
        ("I'm not coming so cancel", set()),
        ("why not cancel it", set()),
    ],
)
def test_a_refused_request_is_ruled_out(text, refused):
    assert ruled_out(text, EN) == refused
