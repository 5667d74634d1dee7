import pytest
from hypothesis import given
from hypothesis import strategies as st

from speech.locale import Locale
from speech.values.numbers import read_digits, with_digits

US = Locale("en", "US")
UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("The Twenty-Third, please.", "the 23rd, please."),
        ("two thousand and nine", "2009"),
        ("nineteen fifty eight", "19 58"),
        ("nineteen oh five", "19 05"),
        ("three thirty", "3 30"),
        ("eleventh or twelfth or thirty first", "11th or 12th or 31st"),
        ("june twenty two thousand six", "june 20 2006"),
        ("between two and four", "between 2 and 4"),
        ("give me a second", "give me a second"),
        ("someone often ate too", "someone often ate too"),
    ],
)
def test_number_words_are_written_as_digits(text, written):
    assert with_digits(text, US) == written


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("It's 73-0418.", "730418"),
        ("oh seven double three triple one", "0733111"),
        ("eight hundred five five five", "800555"),
        ("6 hundred 12", "60012"),
        ("9:35 208", "935208"),
        ("7 tutu 3 for 8.", "722348"),
        ("it's for 6 1 ate", "4618"),
        ("send it to 7304", "7304"),
        ("7304 for my son", "7304"),
        ("Oh, 730418", "730418"),
        ("the six digit code is 730418", "730418"),
        ("one moment, 730418", "730418"),
        ("730418, that's 730418", "730418"),
        ("730 418, no sorry, 481", "730481"),
        ("7 3 9, I mean 0 4 1 8", "730418"),
        ("739, sorry, 730418", "730418"),
        ("55 let me start again 730418", "730418"),
        ("730418, not 419", "730418"),
        ("hold on for a second", ""),
        ("the one I'm calling from", ""),
        ("oh", ""),
    ],
)
def test_dictated_digits(text, digits):
    assert read_digits(text, US) == digits


@given(st.text("0123456789", min_size=1, max_size=12), st.sampled_from([" ", ", ", "-"]))
def test_digits_said_one_by_one_read_back(digits, gap):
    assert read_digits(gap.join(UNITS[int(digit)] for digit in digits), US) == digits
