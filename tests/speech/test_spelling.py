import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speech.locale import Locale
from speech.values.spelling import read_spelling
from tests.listening import meant

US = Locale("en", "US")


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("It's H-A-R-T.", "HART"),
        ("aitch ay are tee", "HART"),
        ("hotel alpha romeo tango", "HART"),
        ("H as in house, A for apple, R like Robert, D as in Tom", "HART"),
        ("Hart, H A R T", "HART"),
        ("h a r t, Hart, thank you", "HART"),
        ("my last name is spelled h AR t", "HART"),
        ("HART", "HART"),
        ("K, N, O, two T's", "KNOTT"),
        ("m a rtha", "MARTHA"),
        ("H A R D, no sorry, T", "HART"),
        ("H A R D, I mean R T", "HART"),
        ("H E R, sorry, H A R T", "HART"),
        ("Oscar, O S C A R", "OSCAR"),
        ("Lee, L double E", "LEE"),
        ("H A double L", "HALL"),
        ("H-I-W-L", "HILL"),
        ("double u E S T", "WEST"),
        ("N E W T O N", "NEWTON"),
        ("B R O W N", "BROWN"),
        ("N G", "NG"),
        ("O apostrophe N E I L", "O'NEIL"),
        ("L I hyphen W U", "LI-WU"),
        ("D E space L E O N", "DE LEON"),
    ],
)
def test_spellings(text, spelling):
    assert read_spelling(text, US) == spelling


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Aiden",
        "I don't know",
        "I see",
        "why are you asking",
        "I need a doctor",
        "can I talk to a person",
        "OK",
    ],
)
def test_what_is_not_spelled(text):
    assert read_spelling(text, US) is None


@given(
    st.text(string.ascii_uppercase.replace("W", ""), min_size=3, max_size=14),
    st.sampled_from([" ", "-", ". "]),
)
def test_letters_read_back(letters, gap):
    assert read_spelling(gap.join("B" + letters), US) == "B" + letters


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Novak, N-O-V-A-K, I'll say it again, N-O-V-A-K.", "NOVAK"),
        ("Yes, my family name is Huynh, I spell for you, H, U, Y, N, H, thank you.", "HUYNH"),
    ],
)
def test_a_second_spelling_or_stray_talk_adds_no_letters(text, spelling):
    assert meant(text, "spell_last_name").given.spelling == spelling
