import pytest

from ivr.flows.video.questions import Need
from tests.listening import given, heard


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("Thirty-four.", 34),
        ("a hundred and two", 102),
        ("she's six months", 0),
        ("eighteen months", 1),
        ("a newborn", 0),
        ("a year and a half", 1),
        ("two and a half", 2),
        ("2.5", 2),
        ("two years and three months", 2),
        ("I'll be 40 next month", 39),
        ("I'll be 40 on May 5th", 39),
        ("I just turned 40", 40),
        ("almost three", 2),
        ("forty five, no, forty six", 46),
        ("fifteen, not fifty", 15),
        ("I'm 29 and 12 weeks pregnant", 29),
        ("I'm 34, I've had it for 3 days", 34),
        ("June 9th 1970", 55),
        ("1/2/1970", 56),
        ("born in 85", None),
        ("nineteen eighty five", None),
        ("in my forties", None),
        ("one moment", None),
        ("150", None),
    ],
)
def test_reads_an_age(text, age):
    assert given(text, "age").age == age


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("I'm 34", 34),
        ("my 6-year-old has a rash", 6),
        ("my son is four and he has a fever of 102", 4),
        ("I'm a 52 year old woman", 52),
        ("she's 3 weeks old", None),
        ("I'm 20 minutes away", None),
        ("I'm 12 weeks pregnant", None),
        ("she's burning up, she's 102", None),
        ("I'm one of your patients", None),
        ("the rash is 3 days old", None),
        ("I'm 34 and my son is 6", None),
    ],
)
def test_spots_an_age(text, age):
    assert given(text, "need").age == age


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("Mail.", "male"),
        ("fee mail", "female"),
        ("not male, female", "female"),
        ("male, sorry, female", "female"),
        ("it's my son", "male"),
        ("non-binary", "other"),
        ("I'd rather not say", "other"),
        ("male or female?", None),
        ("what?", None),
    ],
)
def test_reads_a_gender(text, gender):
    assert given(text, "gender").gender == gender


@pytest.mark.parametrize("text", ["a doctor now, my ear is killing me", "I ran out of my pills"])
def test_hears_what_is_wrong(text):
    assert Need(key="need").overhear(heard(text, "intent"), None)


@pytest.mark.parametrize("text", ["I need a doctor now", "video visit please", "I'm sick", "call me back"])
def test_a_bare_request_describes_nothing(text):
    assert not Need(key="need").overhear(heard(text, "intent"), None)
