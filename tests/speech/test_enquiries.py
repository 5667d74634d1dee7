import pytest

from speech.locale import Locale
from speech.matching.enquiries import Topic, answer_part, is_question, question_part, read_topics

US = Locale("en", "US")


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("yes, and where do I park?", ["parking"]),
        ("where's that office?", ["address"]),
        ("are you open Saturdays and what's your fax", ["hours", "fax"]),
        ("what days is Dr. Lee in?", ["providers"]),
        ("do you take Aetna?", ["insurance"]),
    ],
)
def test_questions_about_the_practice(text, topics):
    assert read_topics(text, US) == topics


@pytest.mark.parametrize(
    "text",
    [
        "I need to change my address",
        "my address is 12 Park Street",
        "Leo Park",
        "in two hours",
        "is 3 o'clock open?",
        "do you have anything open Friday?",
        "who do you have?",
        "when is Dr. Lee available?",
        "what's my address on file?",
        "my insurance changed",
        "where is my appointment?",
        "",
    ],
)
def test_answers_and_other_requests_are_left_whole(text):
    assert (read_topics(text, US), answer_part(text, US), question_part(text, US)) == ([], text, "")


def test_a_bare_word_is_enough_when_asked():
    assert read_topics("parking and hours", US, asked=True) == [Topic.PARKING, Topic.HOURS]


def test_splits_an_answer_from_its_question():
    text = "Thursday, and where do I park?"
    assert (answer_part(text, US), question_part(text, US)) == ("Thursday", "where do I park?")


def test_questions_need_no_punctuation():
    assert is_question("yes and how long does it take", US)
    assert not is_question("yes it is", US)
