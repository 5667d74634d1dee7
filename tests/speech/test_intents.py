import pytest

from speech.labels import Intent
from tests.listening import cases, meant

SAID = {
    Intent.BOOK: "I'd like to make an appointment|no I need an appointment",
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
    None: "next Tuesday|a mole|cancel that|don't cancel my appointment"
    ""
    "|not a video visit"
    "|I need an appointment reminder|did my son make an appointment|I have to cancel, no, not cancel",
}


@pytest.mark.parametrize(("text", "intent"), cases(SAID))
def test_a_request_is_heard_in_the_middle_of_another_task(text, intent):
    assert meant(text, "dob").requests == ((intent,) if intent else ())


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("please do not cancel", Intent.CANCEL),
        ("in person, not a video call", Intent.TELEHEALTH),
        ("cancel it, no need to rebook", Intent.RESCHEDULE),
        ("reschedule a skin check", Intent.BOOK),
    ],
)
def test_a_refused_request_is_not_made(text, refused):
    assert refused not in meant(text).requests


@pytest.mark.parametrize(
    ("text", "key", "first", "second"),
    [
        ("cancel my appointment and update my address", "intent", (Intent.CANCEL,), Intent.UPDATE),
        ("yes, and one for my husband too", "confirm_booking", (), Intent.BOOK),
        ("Thursday, and I also need a refill", "slot", (), Intent.STAFF),
    ],
)
def test_a_second_request_is_kept_apart(text, key, first, second):
    both = meant(text, key)
    assert (both.requests, both.addition.meant.requests) == (first, (second,))
