import pytest

from speech.locale import Locale
from speech.values.phones import PhoneReading, national_digits, read_phone, to_e164
from tests.listening import given

US = Locale("en", "US")
NUMBER = "+15125550143"


@pytest.mark.parametrize(
    ("so_far", "text"),
    [
        ("", "five one two, five five five, oh one four three"),
        ("", "1 512 555 0143"),
        ("", "oh five one two five five five oh one four three"),
        ("", "plus one 512 5:55 0143"),
        ("", "555 0143, area code 512"),
        ("", "512 555 0134, no sorry, 0143"),
        ("512", "5550143"),
        ("512555", "0143"),
        ("5125550", "143"),
        ("5550143", "512"),
        ("5550143", "the area code is 512"),
        ("713555", "512 555 0143"),
    ],
)
def test_a_whole_number(so_far, text):
    assert read_phone(text, US, so_far).number == NUMBER


@pytest.mark.parametrize(
    "text", ["plus 44 20 7946 0958", "+44 20 7946 0958", "011442079460958", "0044 2079460958"]
)
def test_a_foreign_number(text):
    assert read_phone(text, US).number == "+442079460958"


def test_a_foreign_number_in_two_parts():
    assert read_phone("7946 0958", US, read_phone("plus 44 20", US).digits).number == "+442079460958"


@pytest.mark.parametrize(
    ("so_far", "text", "digits"),
    [
        ("", "512 555 four", "5125554"),
        ("512", "555", "512555"),
        ("512", "512 555", "512555"),
        ("713", "no, 512", "512"),
    ],
)
def test_part_of_a_number_is_kept(so_far, text, digits):
    assert read_phone(text, US, so_far) == PhoneReading(digits, None)


def test_no_digits():
    assert read_phone("the one I'm calling from", US, "512") is None


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("call me on 512-555-0143 after 3", NUMBER),
        ("5125550143, 3 3 1950", NUMBER),
        ("it's 512 555 0134, sorry, 0143", NUMBER),
        ("3 12 2015 3 30", None),
        ("555 0143", None),
        ("512 555 0143 or 713 555 0110", None),
    ],
)
def test_spotting(text, number):
    assert getattr(given(text, "existing_patient").phone, "number", None) == number


@pytest.mark.parametrize("written", ["(512) 555-0143", "+1 512.555.0143", "5125550143 ext. 12", NUMBER])
def test_written_numbers(written):
    assert to_e164(written, "US") == NUMBER


@pytest.mark.parametrize(
    "written", ["", "anonymous", "client:5125550143", "+266696687", "+7378742833", "555-0143", "512-555-FOUR"]
)
def test_what_is_no_number(written):
    assert to_e164(written, "US") is None


def test_national_digits():
    assert national_digits(NUMBER) == "5125550143"
    assert national_digits("+442079460958") == "02079460958"
