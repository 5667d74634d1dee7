import pytest

from speech.labels import Act
from speech.locale import Locale
from speech.text.shorthand import written_out
from tests.listening import meant

ENGLISH, SPANISH = Locale("en", "US"), Locale("es", "US")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cn u resched my appt 2moro b4 3pm?", "cn you reschedule my appointment tomorrow before 3pm?"),
        ("wendesday or firday mornign", "wednesday or friday morning"),
        ("cancle w/ Dr. Raman", "cancel with Dr. Raman"),
    ],
)
def test_shorthand_is_written_out(typed, meant):
    assert written_out(typed, ENGLISH) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "I had skin cancer",
        "this is Ann Fridah",
        "Mary N Smith",
        "u.lee@example.com or n@example.com",
        "11/4/58",
        "mondays",
    ],
)
def test_words_and_names_are_left_alone(typed):
    assert written_out(typed, ENGLISH) == typed


@pytest.mark.parametrize(
    ("words", "locale", "wish"),
    [
        ("do you have a waiting list", ENGLISH, True),
        ("let me know if anything opens up", ENGLISH, True),
        ("I don't need the waitlist any more", ENGLISH, False),
        ("quítenme de la lista de espera", SPANISH, False),
        ("avísenme si se libera algo", SPANISH, True),
        ("take me off your list", ENGLISH, None),
    ],
)
def test_wishes_about_the_waitlist(words, locale, wish):
    assert meant(words, "intent", locale).waitlist is wish


def test_asking_for_the_details_by_text_is_no_wish_to_go_on_by_text():
    said = ("yes text me the details", "can we do this by text")
    assert [meant(words, "confirm_text").does(Act.BY_TEXT) for words in said] == [False, True]
