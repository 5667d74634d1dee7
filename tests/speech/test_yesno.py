import pytest

from ivr.flows.questions.request import AnythingElse, Request
from tests.listening import answer, cases, read_back


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: "Yes please, dear.|mm-hmm|no problem|oh why not|I don't see why not|book it|I have"
            "|yes thanks bye"
            "|yes and where do I park|that suits us well|please do so"
            "|Yes. Is there a ramp?"
            "|sure if you don't mind|sounds like a plan|I'm happy with that|I'm good with that"
            "|nothing wrong with that|you heard me correctly|yes but what's the address|yeah that's right"
            "|yes, which city is it in?",
            False: "okay what other times are there|no I have to work|"
            "make it Thursday|yes but at 4|yes, with Dr. Lee instead|yeah no"
            "|no change it|why not Friday|cancel it|don't book it"
            "|okay what about Friday|right day wrong doctor"
            "|I can't make it"
            "|I don't think so|sounds good do you have anything sooner"
            "|please correct the date|no, maybe Thursday|wait, it should be on Friday|you misheard me"
            "|wait, make that 2:30",
            None: "I'd like it on the 7th|did you book it|is it booked|I work then|okay let me get my book"
            "|you said it was fine|yes who"
            "|I need to confirm|when can I book|yes I have to work|"
            "maybe|I think so?|I guess|hello?|is that right|where is it|say that again||thank you|okay?"
            "|yes Thursday|yes Raman|yes can I have Raman|yes give me the downtown one|okay hold on|yeah um"
            "|yes let me ask my wife|yes what time was that|good morning|I'm good|yes but what does it cost"
            "|okay is that with my usual one|I'm not sure|yes for the ear|all right let me see"
            "|I need to be sure|yeah right|Oh yeah, right.|okay, what happens if I say yes"
            "|yes the phone number is old|all right what else do you have|yes, no wait|Yes, but|No, doubt it"
            "|book it for Monday|uh-uh|yes can we do ten|yes if it's free|yes where is it no wait",
        }
    ),
)
def test_answer_to_a_booking_read_back(text, expected):
    # Asking again is right for anything but a plain yes.
    assert read_back(text) in ((True,) if expected else (False, None) if expected is None else (False,))


@pytest.mark.parametrize(
    ("text", "doing", "expected"),
    [
        ("cancel it", "cancel", True),
        ("yes cancel it, I can't make it", "cancel", True),
        ("don't cancel", "cancel", False),
        ("okay, keep it", "cancel", False),
        ("yes I'll be there", "cancel", False),
        ("book it", "cancel", False),
        ("book it", "book", True),
        ("cancel it", "book", False),
        ("I'll be there", "confirm", True),
        ("yes, cancel", "confirm", False),
        ("text me", "text", True),
        ("yes text me", "book", True),
        ("yes change it", "update", True),
        ("yes change it", "book", False),
        ("sign me up", "register", True),
    ],
)
def test_echoing_the_verb(text, doing, expected):
    key = {"book": "booking", "confirm": "attendance"}.get(doing, doing)
    assert bool(read_back(text, f"confirm_{key}")) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            False: "that's all|I'm good|no thanks|thank you, bye|okay thanks|yeah that's it|I don't think so"
            "|no I think that'll do it for today|nothing else dear|no you've been very helpful",
            True: "yes|one more thing|actually|yes please|I also need a refill|yes there is"
            "|my son has a rash",
            None: "|I'm not sure|no wait|okay",
        }
    ),
)
def test_anything_else(text, expected):
    request = Request(key="intent", just_booked=False, just_done=None, offered=())
    assert answer(AnythingElse(key="anything_else", request=request), text) is expected
