"""Every reader hears every way of taking words back."""

from datetime import date

import pytest

from ivr.flows.booking.wishes import When
from speech.locale import Locale
from speech.values.addresses import read_address, read_zip
from speech.values.birthdates import read_birth_date
from speech.values.codes import read_code
from speech.values.emails import read_email
from speech.values.names import read_name
from speech.values.phones import read_phone
from speech.values.spelling import read_spelling
from tests.listening import answer, given, one_of

ENGLISH, SPANISH = Locale("en", "US"), Locale("es", "US")
TODAY = date(2026, 3, 3)
READERS = {
    "address": read_address,
    "age": lambda text, locale: given(text, "age", locale).age,
    "birth date": lambda text, locale: read_birth_date(text, locale, TODAY),
    "channel": lambda text, locale: given(text, "channel", locale).channel,
    "city": lambda text, locale: given(text, "city", locale).city,
    "code": read_code,
    "email": read_email,
    "name": read_name,
    "phone": read_phone,
    "position": lambda text, locale: str(
        one_of(text, "location", ["Mueller", "Downtown", "Lakeside"], locale)
    ),
    "provider": lambda text, locale: one_of(text, "provider", ["Priya Raman", "Bob Stone"], locale),
    "spelling": read_spelling,
    "when": lambda text, locale: answer(When(), text, locale),
    "zip": read_zip,
}
SLIP_AND_MEANT = {
    "address": ("42 Oak Street", "52 Elm Street"),
    "age": ("42", "43"),
    "birth date": ("March 3rd 1950", "April 3rd 1950"),
    "channel": ("WhatsApp", "email"),
    "city": ("Rome", "Madrid"),
    "code": ("123456", "123465"),
    "email": ("dana at example dot com", "dina at example dot com"),
    "name": ("John Smith", "James Smith"),
    "phone": ("512 555 0143", "512 555 0170"),
    "position": ("the first one", "the second one"),
    "provider": ("Dr. Raman", "Dr. Stone"),
    "spelling": ("S M I T H", "S M Y T H"),
    "when": ("Tuesday at 3", "Thursday at 4"),
    "zip": ("78723", "78724"),
}
IN_SPANISH = SLIP_AND_MEANT | {
    "birth date": ("3 de marzo de 1950", "3 de abril de 1950"),
    "channel": ("WhatsApp", "correo"),
    "email": ("dana arroba example punto com", "dina arroba example punto com"),
    "position": ("la primera", "la segunda"),
    "when": ("el martes a las 3", "el jueves a las 4"),
}
RETRACTIONS = {
    ENGLISH: "sorry|I mean|no wait|I tell a lie|my mistake|whoops|strike that|that's not right|make that"
    "|that\N{RIGHT SINGLE QUOTATION MARK}s wrong|I beg your pardon|what am I saying|or rather|I should say",
    SPANISH: "perdón|digo|no espere|me equivoqué|mentira|disculpe|quiero decir|mejor dicho|me confundí",
}
PAUSES = {ENGLISH: "wait|hang on|hold on|wait a minute", SPANISH: "espere|espérame|o sea"}


def assert_takes_back(reader, locale, cues):
    slip, meant = (IN_SPANISH if locale == SPANISH else SLIP_AND_MEANT)[reader]
    read = READERS[reader]
    assert read(meant, locale)
    assert read(meant, locale) != read(slip, locale)
    for cue in cues.split("|"):
        for text in (f"{slip}, {cue}, {meant}", f"{slip} {cue} {meant}"):
            assert read(text, locale) == read(meant, locale), text


@pytest.mark.parametrize("locale", RETRACTIONS, ids=str)
@pytest.mark.parametrize("reader", READERS)
def test_what_is_taken_back_gives_way_to_what_was_meant(reader, locale):
    assert_takes_back(reader, locale, RETRACTIONS[locale])


# A spelling has no fixed length, so letters after a pause are always more of it.
@pytest.mark.parametrize("locale", PAUSES, ids=str)
@pytest.mark.parametrize("reader", [reader for reader in READERS if reader != "spelling"])
def test_a_whole_answer_after_a_pause_replaces_the_first(reader, locale):
    assert_takes_back(reader, locale, PAUSES[locale])


@pytest.mark.parametrize(
    ("reader", "said", "meant"),
    [
        ("address", "42 Oak Street, hang on, apartment 3", "42 Oak Street apartment 3"),
        ("address", "42 Wait Street, sorry, 44", "44 Wait Street"),
        ("birth date", "March 3rd, hang on, 1950", "March 3rd 1950"),
        ("birth date", "March 3rd, hold on, 4th, 1950", "March 4th 1950"),
        ("email", "dana dot, hang on, reyes at example dot com", "dana.reyes@example.com"),
        ("email", "dana at example dot com, wait, dot org", "dana@example.org"),
        ("name", "John, hang on, Smith", "John Smith"),
        ("name", "John Smith, hang on, let me get my card", "John Smith"),
        ("name", "Excuse me, it's John Smith", "John Smith"),
        ("phone", "512, hang on, 555 0143", "512 555 0143"),
        ("phone", "512 555, wait, 0143", "512 555 0143"),
        ("spelling", "S M I, hang on, T H", "S M I T H"),
        ("when", "Tuesday, hang on, let me check", "Tuesday"),
        ("when", "Tuesday at 3, make that 4", "Tuesday at 4"),
        ("when", "I can't make that Tuesday", "not Tuesday"),
        ("zip", "787, hold on, 23", "78723"),
    ],
)
def test_only_the_slip_is_lost(reader, said, meant):
    assert READERS[reader](meant, ENGLISH)
    assert READERS[reader](said, ENGLISH) == READERS[reader](meant, ENGLISH)
