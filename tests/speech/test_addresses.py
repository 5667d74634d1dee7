import pytest

from speech.locale import Locale
from speech.values.addresses import (
    AddressParts,
    place_of_zip,
    read_address,
    read_state,
    read_zip,
)
from tests.listening import given

US = Locale("en", "US")


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("it's forty two ten Oak Street apartment 3 B", ("4210 Oak Street", "Apartment 3B")),
        ("P O box 17", ("PO Box 17",)),
        ("12 west 5th avenue, Austin Texas 7 8 7 0 1", ("12 West 5th Avenue", "", "Austin", "TX", "78701")),
        (
            "9 Elm St., Apt. #2, St. Louis, MO 63101-1234",
            ("9 Elm St", "Apartment 2", "St Louis", "MO", "63101"),
        ),
        ("11500 Ranch View Drive", ("11500 Ranch View Drive",)),
        ("we moved 2 weeks ago to one oh five Virginia Avenue", ("105 Virginia Avenue",)),
        ("apartment 4", ("", "Apartment 4")),
        ("15 Oak Street, sorry, 50", ("50 Oak Street",)),
        ("15 Oak Street no wait Elm Street", ("15 Elm Street",)),
        ("450 Highway 71", ("450 Highway 71",)),
        ("Kansas City, Missouri", ("", "", "Kansas City", "MO")),
    ],
)
def test_reads_the_pieces_said(text, pieces):
    assert read_address(text, US) == AddressParts(*pieces)


@pytest.mark.parametrize("text", ["", "yes", "ok", "I don't know", "my address", "Oak Street", "one moment"])
def test_other_talk_is_no_address(text):
    assert read_address(text, US) is None


@pytest.mark.parametrize(
    ("text", "code"),
    [("oh two one three four", "02134"), ("78701-1234", "78701"), ("7870", None), ("11500 Oak Street", None)],
)
def test_zip(text, code):
    assert read_zip(text, US) == code


def test_postcode():
    assert read_zip("it's S W one A 2 B B", Locale("en", "GB")) == "SW1A2BB"


def test_place_of_zip():
    assert place_of_zip("78701", "US") == ("Austin", "TX")
    assert place_of_zip("00000", "US") is place_of_zip("x", "US") is place_of_zip("78701", "DE") is None


@pytest.mark.parametrize(("text", "code"), [("in West Virginia", "WV"), ("T X", "TX"), ("ok", None)])
def test_state(text, code):
    assert read_state(text, US) == code


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("we moved and I have a new cell", ["address", "phone"]),
        ("email address", ["email"]),
        ("my apartment number", ["address"]),
        ("not my phone number just my email", ["email"]),
        ("my insurance number", ["other"]),
    ],
)
def test_contact_fields(text, fields):
    assert list(given(text, "field").contact_fields) == fields
