from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speech.locale import Locale, vocabulary
from speech.values.birthdates import DateParts, keyed_birth_date, read_birth_date
from tests import listening

US, GB = Locale("en", "US"), Locale("en", "GB")
TODAY = date(2026, 3, 3)
birth_dates = st.dates(date(1930, 1, 1), TODAY)


def in_words(number, kind="cardinals"):
    words = {value: word for word, value in vocabulary("en", "numbers")[kind].items()}
    return words.get(number) or f"{in_words(number // 10 * 10)} {words[number % 10]}"


def year_in_words(year):
    if 2000 <= year < 2010:
        return "two thousand" + f" and {in_words(year % 10)}" * (year > 2000)
    return f"{in_words(year // 100)} {in_words(year % 100)}"


@pytest.mark.parametrize(
    ("text", "born"),
    [
        ("Seven nine forty-six.", "1946-07-09"),
        ("August 2nd 47", "1947-08-02"),
        ("428 63", "1963-04-28"),
        ("7 19 63", "1963-07-19"),
        ("04281963", "1963-04-28"),
        ("28 4 1963", "1963-04-28"),
        ("1963-04-08", "1963-04-08"),
        ("the 6th of the 9th 1971", "1971-09-06"),
        ("April for 1963", "1963-04-04"),
        ("it's for April 8th 1963", "1963-04-08"),
        ("January 9th 2000 and 3", "2003-01-09"),
        ("December 1st 26", "1926-12-01"),
        ("April 8th 1963, no sorry, 1964", "1964-04-08"),
        ("April 8th, I mean the 9th, 1963", "1963-04-09"),
        ("thirtieth of June, no hang on, July, nineteen forty-four", "1944-07-30"),
        ("June 30th 1945, sorry, July nineteen forty-four", "1944-07-30"),
        ("third of May, I mean March, twenty twelve", "2012-03-03"),
        ("June 30th, no, July nineteenth forty-four", "1944-07-19"),
        ("June 30th 1945, no, July twelve forty-four", "1944-07-12"),
        ("April 8th 1950, not 1915", "1950-04-08"),
        ("April 8th 1963, and may I come on Tuesday at 3", "1963-04-08"),
        ("I'm 62, April 8th 1963", "1963-04-08"),
    ],
)
def test_one_date(text, born):
    assert read_birth_date(text, US, TODAY) == (date.fromisoformat(born),)


def test_two_readings_are_both_given():
    assert set(read_birth_date("112 1970", US, TODAY)) == {date(1970, 1, 12), date(1970, 11, 2)}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("April 1963", DateParts(1963, 4)),
        ("April nineteen sixty three", DateParts(1963, 4)),
        ("April 8th", DateParts(None, 4, 8)),
        ("April 8th, I'm 62", DateParts(None, 4, 8)),
        ("1963", DateParts(1963)),
        ("4 28", DateParts(None, 4, 28)),
    ],
)
def test_no_part_is_invented(text, parts):
    assert read_birth_date(text, US, TODAY) == parts


@pytest.mark.parametrize(
    ("so_far", "text"),
    [
        (DateParts(None, 4, 8), "sixty-three"),
        (DateParts(1963, 4), "eight"),
        (DateParts(1963), "4 8"),
        (DateParts(1963, None, 8), "April"),
        (DateParts(1999, 1), "April 8th 1963"),
    ],
)
def test_the_rest_completes_half_an_answer(so_far, text):
    assert read_birth_date(text, US, TODAY, so_far) == (date(1963, 4, 8),)


@pytest.mark.parametrize(
    "text", ["", "may I have a second", "February 30th 1950", "2 31 1950", "June 1st 2031", "512 555 0143"]
)
def test_no_date(text):
    assert read_birth_date(text, US, TODAY) is None


@given(birth_dates)
def test_spoken_dates_read_back(born):
    day, year = in_words(born.day, "ordinals"), year_in_words(born.year)
    for text in (f"{born:%B} {day} {year}", f"the {day} of {born:%B}, {year}", f"{born:%m/%d/%y}"):
        assert read_birth_date(text, US, TODAY) == (born,)
    assert read_birth_date(f"{born.day} {born.month} {born.year}", GB, TODAY) == (born,)


@pytest.mark.parametrize(
    "text",
    [
        "this is Ann Lee, born March 3rd 1950, I need Tuesday at 3",
        "Ann Lee 3/3/1950",
        "Ann Lee 3/3/50",
        "ann lee march third nineteen fifty",
    ],
)
def test_a_volunteered_date_is_spotted(text):
    assert listening.given(text, "name").born == (date(1950, 3, 3),)


@pytest.mark.parametrize(
    "text",
    [
        "I'd like March 10th 2026",
        "can I have 3/10/26",
        "March 10th 11",
        "March 10 10:30",
        "512 555 1950",
        "my last visit was March 3rd 2019",
        "I had surgery on 3/3/2020",
    ],
)
def test_other_dates_are_not_spotted(text):
    assert listening.given(text).born is None


@given(birth_dates)
def test_keyed_dates_read_back(born):
    assert keyed_birth_date(f"{born:%m%d%Y}", US, TODAY) == born
    assert keyed_birth_date(f"{born:%d%m%y}", GB, TODAY) == born


@pytest.mark.parametrize(
    "digits", ["", "28041963", "02301950", "06012031", "4081963", "0408196*", "19041203"]
)
def test_keys_that_are_no_birth_date(digits):
    assert keyed_birth_date(digits, US, TODAY) is None
