import pytest

from speech.text.speakable import speakable


def test_removes_markdown_and_emoji():
    assert speakable("## Good news 🎉\n- **Dr. Lee** is _free_ at 10:30am ✅.") == (
        "Good news. Dr. Lee is free at 10:30am."
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Pay [here](https://example.com/pay).",
        "See example.com for more.",
        "It failed with `slot_taken`.",
        "Yours is 3f2b8c1e-0a4d-4e6f-9b7a-1c2d3e4f5a6b.",
        "Quote AB12CD34.",
        "It is on 2026-03-03T10:00:00Z.",
        "We got 409 Conflict.",
        "HTTP 500.",
    ],
)
def test_drops_a_sentence_meant_for_a_machine(sentence):
    assert speakable(f"Sorry. {sentence} Try again?") == "Sorry. Try again?"
    assert speakable(sentence) == ""


def test_keeps_ordinary_numbers_and_names():
    text = "A 15-minute visit is $404.50, by WhatsApp. Call 911 or (512) 555-0143."
    assert speakable(text) == text


def test_shortens_but_keeps_the_question():
    spoken = speakable("Here are six more words now. " * 20 + "Which suits you?")
    assert len(spoken.split()) == 45
    assert spoken.endswith("now. Which suits you?")
