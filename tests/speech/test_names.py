import pytest

from speech.locale import Locale
from speech.values.names import Name, read_name
from tests.listening import given

US = Locale("en", "US")


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee.",
        "um, yeah, it's ann lee",
        "My name is Mrs. Ann Lee",
        "it's for my daughter, Ann Lee",
        "This is Joy Park, calling for my mother Ann Lee",
        "Ann Lee, March 3rd 1950",
        "ann lee march third nineteen fifty",
        "Ann Lee 3/3/50",
        "Ann Lee and I need an appointment",
        "Ann Lee, I am a patient there",
        "Lee, first name Ann",
        "first name is Ann and last name is Lee",
        "my first and last name is Ann Lee",
        "Ann Li, sorry, Lee",
        "Joy Park, no wait, Ann Lee",
    ],
)
def test_the_name_is_taken_from_an_answer(text):
    assert read_name(text, US) == Name("Ann", "Lee")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ann", Name("Ann")),
        ("Mrs Lee", Name(last="Lee")),
        ("the surname is Lee", Name(last="Lee")),
        ("April", Name("April")),
        ("May", Name("May")),
        ("June", Name("June")),
        ("June March", Name("June", "March")),
        ("January Cole", Name("January", "Cole")),
        ("Will Day", Name("Will", "Day")),
        ("April May", Name("April", "May")),
        ("José de la Cruz", Name("José", "De La Cruz")),
        ("Mary Ann O'Neil-Smith", Name("Mary Ann", "O'Neil-Smith")),
        ("A N N space L E E", Name("ANN", "LEE")),
        ("a n n l e e", Name("ANNLEE")),
        ("Ann Leigh, L E I G H", Name("Ann", "LEIGH")),
        ("Ann, last name L E E", Name("Ann", "LEE")),
        ("Victor Hugo, V I C T O R, H U G O", Name("VICTOR", "HUGO")),
        ("So Young Kim", Name("So Young", "Kim")),
        ("Mary J. Cole", Name("Mary J", "Cole")),
    ],
)
def test_forms_of_name(text, name):
    assert read_name(text, US) == name


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I want an appointment",
        "what?",
        "May I talk to a person",
        "I don't know",
        "yes",
        "it's for my son",
        "hold on",
        "book a visit",
        "42",
        "November fourth",
        "it's Nov 4",
        "June fourth",
        "next Tuesday",
        "next June",
        "in March",
        "late July",
        "half past three",
        "noon",
    ],
)
def test_what_is_no_name(text):
    assert read_name(text, US) is None


@pytest.mark.parametrize(
    "text",
    [
        "Hi, this is Ann Lee, I need to see Dr. Raman",
        "this is ann lee calling about a rash",
        "I'd like to cancel, my name is Ann Lee",
        "My name is Joy Park and I'm calling for my daughter Ann Lee",
        "it's for my mother, her name is Ann Lee",
        "no, the name is Ann Lee",
        "yes, Ann Lee",
        "yes it's Ann Lee",
        "yeah ann lee",
        "Yes. That's right. Ann Lee.",
    ],
)
def test_a_volunteered_name_is_spotted(text):
    assert given(text, "existing_patient").name == Name("Ann", "Lee")


@pytest.mark.parametrize(
    "text",
    [
        "this is urgent",
        "this is Mercy Hospital calling",
        "this is about my mole",
        "this is getting worse",
        "I'm short of breath",
        "it's Tuesday March 10th",
        "I want to see Priya Raman",
        "This is Joy Park, calling for my son",
        "my name is Ann",
        "for my son next week",
        "yes, Ann",
        "yes, will do",
        "yes april works",
        "yes, June fourth",
        "yes, Doctor Ann Lee",
    ],
)
def test_other_words_are_not_spotted(text):
    assert given(text, "existing_patient").name is None
