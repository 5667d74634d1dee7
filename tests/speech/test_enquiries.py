import pytest

from ivr.flows.asides.info import TOPICS
from tests.listening import meant


def topics_in(text, key="when"):
    return [topic for act, topic in TOPICS.items() if meant(text, key).does(act)]


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("yes, and where do I park?", ["parking"]),
        ("where's that office?", ["address"]),
        ("what are your hours and where do I park", ["hours", "parking"]),
        ("what days is Dr. Lee in?", ["providers"]),
        ("do you take Aetna?", ["insurance"]),
    ],
)
def test_questions_about_the_practice(text, topics):
    assert topics_in(text) == topics


@pytest.mark.parametrize(
    "text",
    [
        "I need to change my address",
        "my address is 12 Park Street",
        "Leo Park",
        "in two hours",
        "is 3 o'clock open?",
        "do you have anything open Friday?",
        "when is Dr. Lee available?",
        "what's my address on file?",
        "my insurance changed",
    ],
)
def test_answers_and_other_requests_are_none(text):
    assert topics_in(text) == []


def test_a_bare_word_is_enough_when_asked():
    assert [topics_in(word, "topic") for word in ("parking", "hours", "fax")] == [
        ["parking"],
        ["hours"],
        ["fax"],
    ]


def test_an_answer_outlives_the_question_that_came_with_it():
    rest = meant("Thursday, and where do I park?", "when").less_question()
    assert ([said.words for said in rest.times], rest.acts) == (["Thursday"], ())


def test_questions_need_no_punctuation():
    assert meant("yes and how long does it take", "confirm_text").is_question
    assert not meant("yes it is", "confirm_text").is_question
