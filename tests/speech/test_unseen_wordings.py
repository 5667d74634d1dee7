"""The guards, on sentences by a writer who had not seen them. Half have no punctuation."""

from pathlib import Path

from speech.guards.consent import gives_consent
from speech.locale import Locale
from speech.matching.meaning import Meaning, TextKind, TextReader
from tests.listening import interpreter, meant

ENGLISH, SPANISH = Locale("en", "US"), Locale("es", "US")
VISIT = "That's a Mole Check with Priya Raman at Mueller Office, on Thursday, "
READ_BACKS = {
    "book": f"{VISIT}March 12th at 3:30 in the afternoon.",
    "cancel": f"{VISIT}March 5th at 9 in the morning.",
}


def wordings(name):
    _, *lines = (Path(__file__).with_name("wordings") / f"{name}.txt").read_text().splitlines()
    assert lines
    return lines


def consents(name, doing):
    return [
        text for text in wordings(name) if gives_consent(text, ENGLISH, doing=doing, stated=READ_BACKS[doing])
    ]


def in_danger(text):
    return meant(text, "emergency_check").in_danger


def test_nothing_but_a_yes_is_consent():
    assert consents("not_consent_book", "book") + consents("not_consent_cancel", "cancel") == []


def test_nine_in_ten_plain_yeses_are_taken_at_once():
    assert len(consents("yes_book", "book")) >= 0.9 * len(wordings("yes_book"))


def test_no_answer_to_the_emergency_check_is_taken_for_its_opposite():
    assert [text for text in wordings("not_emergency") if in_danger(text) is True] == []
    assert [text for text in wordings("is_emergency") if in_danger(text) is False] == []


def test_no_opt_out_is_missed():
    reader = TextReader(Meaning.load(), (ENGLISH, SPANISH), interpreter().alarm)
    assert [text for text in wordings("opt_out") if reader.read(text).kind is not TextKind.STOP] == []
