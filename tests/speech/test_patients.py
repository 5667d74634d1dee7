import pytest

from ivr.flows.patients.identify import SEEN_BEFORE
from speech.locale import Locale
from speech.matching.patients import PatientMention, spot_patient
from tests.listening import answer, heard

EN = Locale("en", "US")


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: "I have|years ago|she has|not for a long time|I'm not new|sure|oh many times",
            False: "never|first time|I'm new|no|she hasn't|I don't think so|yes I'm a new patient|I have not",
            None: "I don't remember|Thursday|I have a rash||it started a week ago"
            "|I have but my son hasn't|yes but not by her",
        }
    ),
)
def test_answer_to_seen_before(text, expected):
    assert answer(SEEN_BEFORE, text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: "I'm a patient of Dr. Lee's|I need my follow-up|I'm not a new patient"
            "|I've been there before",
            False: "I'm a new patient|I've never been there before|it's my first visit",
            None: "a new mole|are you taking new patients|I've never had this|I have been in pain"
            "|it's not new"
            "|the rash has been there for years",
        }
    ),
)
def test_seen_before_volunteered(text, expected):
    assert SEEN_BEFORE.overhear(heard(text, "intent"), None) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            PatientMention(
                "son", False
            ): "it's for my son|for my 5 year old son|hi this is for my little boy",
            PatientMention("daughter", False): "my daughter needs a checkup",
            PatientMention("wife", False): "cancel my wife's appointment",
            PatientMention("self", False): "one for myself|it's for me",
            PatientMention("son", True): "I meant my son|it's not for me it's for my son",
            PatientMention("daughter", True): "my other daughter",
            PatientMention("brother", True): "his brother too",
            PatientMention("someone", True): "it's not for me|another patient",
            None: "my daughter will drive me|Tuesday works for me|that's too early for my son|"
            "|my wife needs the car|I have to wait for my husband|can you book me in|that one is good for me",
        }
    ),
)
def test_who_the_visit_is_for(text, expected):
    assert spot_patient(text, EN) == expected
