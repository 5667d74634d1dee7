"""No text crashes a parser, stalls it, or makes it give an impossible value."""

import time
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speech.locale import Locale
from speech.matching.name_matching import confusable, sound_key, sounds_like
from speech.values.birthdates import keyed_birth_date, read_birth_date
from speech.values.names import Name, read_name
from speech.values.numbers import read_digits
from speech.values.phones import read_phone, to_e164
from speech.values.spelling import read_spelling

US = Locale("en", "US")
TODAY = date(2026, 3, 3)
FRAGMENTS = (
    "0|7|19|1950|3rd|٣|²|oh|for|double|hundred|thousand|twenty|and|may|no|sorry|not|plus|area code|"
    "a|B|W|as in|space|hyphen|it's|my son|last name|first name|this is|Ann|Mr|,|-|'|_|ß"
)
utterances = st.text() | st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=12).map(" ".join)


def check_every_parser(text):
    assert set(read_digits(text, US)) <= set("0123456789")
    heard = read_birth_date(text, US, TODAY)
    dates = [keyed_birth_date(text, US, TODAY)]
    assert all(born <= TODAY for born in [*dates, *(heard if isinstance(heard, tuple) else ())] if born)
    reading = read_phone(text, US)
    numbers = [reading and reading.number, to_e164(text, "US")]
    assert all(number.startswith("+") for number in numbers if number)
    assert (read_spelling(text, US) or "A").isupper()
    for name in filter(None, [read_name(text, US)]):
        assert name != Name()
        assert isinstance(sound_key(name), str)
        assert confusable(name, Name("Ann", "Lee"), US) or not sounds_like(name, Name("Ann", "Lee"), US)


@settings(deadline=None, max_examples=300)
@given(utterances)
def test_any_text(text):
    check_every_parser(text)


@pytest.mark.parametrize(
    "fragment", ["1", "1 ", "a ", "-", "one hundred ", "it's ", "my son ", "1 no ", "a-", "this is A "]
)
def test_long_repetitive_text_is_quick(fragment):
    started = time.process_time()
    check_every_parser((fragment * 2000)[:2000])
    assert time.process_time() - started < 1
