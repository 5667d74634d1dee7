import pytest

from speech.locale import Locale
from speech.matching.name_matching import confusable, same_letters, sound_key, sounds_like
from speech.values.names import Name

US = Locale("en", "US")


def name(text):
    return Name(*text.split("/"))


@pytest.mark.parametrize(
    ("heard", "record"),
    [
        ("Kathryn/Shepard", "Catherine/Shepherd"),
        ("Bill/Novak", "William/Novak"),
        ("Rose Mary/Ash Worth", "Rosemary/Ashworth"),
        ("Jose/Munoz", "José/Muñoz"),
        ("Ana/Ruiz", "Ana/Ruiz-Ortega"),
        ("Ana Ruiz/Ortega", "Ana/Ruiz"),
        ("Peter James/Oneil", "Peter/O'Neil Jr."),
        ("Lee/Ann", "Ann/Lee"),
        ("PETERNOVAK", "Peter/Novak"),
        ("BETERMOVAK", "Peter/Novak"),
        ("Ruth/Sure", "Ruth/Shaw"),
        ("TIMWHYATES", "Tim/Yates"),
        ("JAYOANDAYUNN", "Joan/Dunn"),
        ("266/533", "Ann/Lee"),
        ("2660533", "Ann/Lee"),
    ],
)
def test_taken_for_the_record(heard, record):
    assert sounds_like(name(heard), name(record), US)


@pytest.mark.parametrize(
    ("heard", "record"),
    [
        ("Peter", "Peter/Novak"),
        ("/Novak", "Peter/Novak"),
        ("KIMBERLEY", "Kimberley/Lee"),
        ("PETERN", "Peter/Novak"),
        ("PETERNO", "Peter/Novak"),
        ("Peter/N", "Peter/Novak"),
        ("Susan/Novak", "Peter/Novak"),
        ("Peter/Grant", "Peter/Novak"),
        ("Mark/Novak", "Mary/Novak"),
        ("Damien/Novak", "Darren/Novak"),
        ("CHARLEESNOVAK", "Chloe/Novak"),
        ("Ana/de", "Ana/de Leon"),
        ("266", "Ann/Lee"),
        ("266/534", "Ann/Lee"),
        ("/", "/"),
    ],
)
def test_not_taken_for_the_record(heard, record):
    assert not sounds_like(name(heard), name(record), US)


@pytest.mark.parametrize(
    "pair", ["Daniel Danielle", "Eric Erica", "Mario Maria", "Paul Paula", "Joseph Josephine", "Louis Louise"]
)
def test_a_brother_is_not_his_sister(pair):
    brother, sister = (Name(first, "Novak") for first in pair.split())
    assert not sounds_like(brother, sister, US)
    assert not sounds_like(sister, brother, US)
    assert not sounds_like(Name(f"{sister.first}Novak".upper()), brother, US)
    assert confusable(brother, sister, US)


@pytest.mark.parametrize(
    "pair", ["Aiden Ayden", "Jon John", "Mia Mya", "Jayden Kayden", "Alexander Alexandra"]
)
def test_twins_are_confusable(pair):
    assert confusable(*(Name(first, "Novak") for first in pair.split()), US)


def test_unlike_twins_are_not_confusable():
    assert not confusable(name("Peter/Novak"), name("Susan/Novak"), US)


def test_same_letters():
    assert same_letters("O'NEIL", "oneil")
    assert same_letters("5673", "José")
    assert not same_letters("Jon", "John")
    assert not same_letters("", "")


def test_one_name_has_one_key():
    assert (
        len({sound_key(name(text)) for text in ("Catherine/Smith", "Kathryn/Smyth", "KATHERINESMITH")}) == 1
    )
    assert sound_key(name("Peter/Smith")) != sound_key(name("Susan/Smith"))
