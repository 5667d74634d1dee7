import pytest

from ivr.flows.questions.email import EMAIL, NONE
from speech.locale import Locale
from speech.values.emails import read_email, written_email
from tests.listening import SPANISH, answer, given

US = Locale("en", "US")


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("ida dot moss at gmail dot com", "ida.moss@gmail.com"),
        ("Yes, my email address is Ida.Moss@Example.org.", "ida.moss@example.org"),
        ("you can reach me at ida underscore moss at yahoo", "ida_moss@yahoo.com"),
        ("ida dash moss nineteen fifty two at hot mail dot co dot uk", "ida-moss1952@hotmail.co.uk"),
        ("ida-moss at north clinic dot org, all lower case, thanks", "ida-moss@northclinic.org"),
        ("I-D-A-7-2 at G-mail.com", "ida72@gmail.com"),
        ("I.D.A. at AOL.com", "ida@aol.com"),
        ("d as in dog, m for mother, double seven at icloud dot com", "dm77@icloud.com"),
        ("india delta alpha at outlook dot com", "ida@outlook.com"),
        ("a double n at example dot com", "ann@example.com"),
        ("mike at example dot com", "mike@example.com"),
        ("k to 9 oh 1 at example.com", "k2901@example.com"),
        ("Shawn, S-E-A-N, at example.com", "sean@example.com"),
        ("john smith, that's j o n s m y t h, 44 at gmail.com", "jonsmyth44@gmail.com"),
        ("maria g a r c i a at gmail.com", "mariagarcia@gmail.com"),
        ("john dot moss at gmail dot com, that's j o n", "jon.moss@gmail.com"),
        ("idamossatgmail.com", "idamoss@gmail.com"),
        ("ida moss add gmail.com", "idamoss@gmail.com"),
        ("ida52.hotmail.com", "ida52@hotmail.com"),
        ("pat gmail.com", "pat@gmail.com"),
        ("ida at gee male dot calm", "ida@gmail.com"),
        ("ida at g m a i l dot c o m", "ida@gmail.com"),
        ("ida at a t and t dot net", "ida@att.net"),
        ("ida at gmail dot com, no, yahoo dot com", "ida@yahoo.com"),
        ("ida at example dot com, sorry, dot net", "ida@example.net"),
        ("ida 52, I mean 53, at gmail.com", "ida53@gmail.com"),
        ("ida dot, sorry, underscore moss at gmail.com", "ida_moss@gmail.com"),
        ("ida at gmail.com no wait moss at aol.com", "moss@aol.com"),
        ("No, it's ida at gmail.com. Did you get that?", "ida@gmail.com"),
        ("ida at gmail.com, ida at gmail.com", "ida@gmail.com"),
        ("ida at mail.example.com", "ida@mail.example.com"),
        ("hi at example dot com", "hi@example.com"),
        ("it's well dot read at aol.com", "well.read@aol.com"),
        ("ida at example.com, no, it's dot org", "ida@example.org"),
        ("I'm at home", None),
        ("it's a gmail", None),
        ("I have gmail", None),
        ("gmail.com", None),
        ("ida moss", None),
        ("", None),
    ],
)
def test_reads_a_dictated_address(text, address):
    assert read_email(text, US) == address


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("It's Ida_Moss+1 @ Example.com!", "ida_moss+1@example.com"),
        ("<o'neil@example.org>.", "o'neil@example.org"),
        ("ida@gmial.com", "ida@gmial.com"),
        ("a@example.com or b@example.com", None),
        ("ida@example", None),
        ("hello", None),
    ],
)
def test_finds_the_one_typed_address(text, address):
    assert written_email(text) == address


def test_knows_when_there_is_no_address():
    assert all(
        answer(EMAIL, t) == NONE for t in ["I don't have one", "No email.", "never used e-mail", "none"]
    )
    assert not any(
        answer(EMAIL, t) == NONE for t in ["I don't know", "I don't use it much, it's ida at aol.com"]
    )


@pytest.mark.parametrize("name", ["sofia.reyes", "ana_vega", "luis.mora"])
def test_a_mark_that_the_recogniser_wrote_is_kept(name):
    assert given(f"Claro, {name} arroba gmail.com.", "email", SPANISH).email == f"{name}@gmail.com"
