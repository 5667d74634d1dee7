import pytest

from ivr.flows.patients.identify import SEEN_BEFORE
from ivr.flows.patients.patient import WhoFor
from tests.listening import answer, cases, heard


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: "I have|years ago|she has|not for a long time|I'm not new|sure|oh many times"
            "|yes but not by her",
            False: "never|first time|I'm new|no|she hasn't|I don't think so|yes I'm a new patient|I have not",
            None: "I don't remember|Thursday|I have a rash||it started a week ago",
        }
    ),
)
def test_answer_to_seen_before(text, expected):
    assert answer(SEEN_BEFORE, text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: "I'm a patient of Dr. Lee's|I'm not a new patient|I've been there before",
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
            "son": "it's for my son|for my 5 year old son|hi this is for my little boy|I meant my son"
            "|it's not for me it's for my son",
            "daughter": "my daughter needs a checkup|my other daughter",
            "wife": "cancel my wife's appointment",
            "self": "one for myself|it's for me",
            "brother": "his brother too",
            "someone": "it's not for me|another patient",
            None: "my daughter will drive me|Tuesday works for me"
            "|I have to wait for my husband|that one is good for me",
        }
    ),
)
def test_who_the_visit_is_for(text, expected):
    mention = WhoFor(key="patient", verified=None).overhear(
        heard(text, "anything_else" if expected else "slot"), None
    )
    assert (mention and mention.who) == expected


@pytest.mark.parametrize(
    "text", ["I meant my son", "my other daughter", "his brother too", "another patient"]
)
def test_a_different_patient_is_known_for_one(text):
    assert WhoFor(key="patient", verified=None).overhear(heard(text, "anything_else"), None).switched
