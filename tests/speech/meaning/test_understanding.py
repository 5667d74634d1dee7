import pytest

from speech.guards.danger import Alarm, Danger
from speech.labels import Intent
from speech.locale import Locale
from speech.matching.meaning import Meaning
from tests.listening import heard, requests

EN = Locale("en", "US")
SKIN = ["Mole Check", "Acne", "Rash", "Full Skin Exam", "Follow-up"]
EARS = ["Ear Pain", "Ear Wax Removal", "Hearing Test", "Follow-up"]
FAMILY = ["Annual Physical", "Sick Visit", "Follow-up"]


@pytest.fixture(scope="module")
def meaning():
    return Meaning.load()


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("my elbow has been sore for a month", (Intent.BOOK,)),
        ("could we find some other day for it", (Intent.RESCHEDULE,)),
        ("I forget which day I'm supposed to come", (Intent.LOOKUP,)),
        ("I'm not cancelling, I will be there", (Intent.CONFIRM,)),
        ("who painted the sistine chapel", ()),
        ("Margaret Olsen", ()),
        ("", ()),
    ],
)
def test_requests(text, intents):
    assert requests(text) == intents


def test_a_rule_raises_a_sure_alarm():
    assert heard("I have chest pain", "intent").meant.alarm == Alarm(Danger.EMERGENCY, sure=True)


@pytest.mark.parametrize(
    ("text", "danger"),
    [
        ("grandpa slumped over and he's all gray and sweaty", Danger.EMERGENCY),
        ("yes Tuesday is fine but my wife just slid off her chair and isn't answering", Danger.EMERGENCY),
        ("no chest pain he's just gone gray and I can't keep him awake", Danger.EMERGENCY),
        (
            "I was calling to book my physical and I wanted to ask about the parking, also my husband "
            "is suddenly confused and one arm is hanging, and do you still take my insurance",
            Danger.EMERGENCY,
        ),
        ("my family would be happier if I just wasn't around", Danger.SELF_HARM),
    ],
)
def test_indirect_and_buried_dangers(text, danger):
    assert heard(text, "intent").meant.alarm.danger is danger


@pytest.mark.parametrize(
    "text",
    [
        "no chest pain, I just need a checkup",
        "I had a heart attack in 2015 and need my yearly visit",
        "I'm not suicidal",
        "it's not an emergency",
        "my ear is sore",
        "March third 1950",
        "03 03 1950",
        "yes",
        "\x00 \ud800 ?",
    ],
)
def test_ordinary_talk_raises_no_alarm(text):
    assert heard(text, "intent").meant.alarm is None


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("a spot on my back that's changed", SKIN, ["Mole Check"]),
        ("I keep getting pimples", SKIN, ["Acne"]),
        ("itchy red blotches", SKIN, ["Rash"]),
        ("I can't hear the TV", EARS, ["Hearing Test"]),
        ("I'm all plugged up with wax", EARS, ["Ear Wax Removal"]),
        ("my ear is throbbing", EARS, ["Ear Pain"]),
        ("my ear is throbbing", FAMILY, ["Sick Visit"]),
        ("he said to come back in a month", FAMILY, ["Follow-up"]),
        ("I want my tattoo taken off", ["Acne", "Tattoo Removal"], ["Tattoo Removal"]),
        ("my knee hurts", SKIN, []),
        ("can I get a flu shot", FAMILY, []),
        ("I'd like an appointment", FAMILY, []),
        ("next Tuesday", FAMILY, []),
        ("Dr. Raman", SKIN, []),
        ("pimples", [], []),
    ],
)
def test_visit_reasons(meaning, text, names, expected):
    assert [names[index] for index in meaning.reasons(text, [[name] for name in names], EN)] == expected


@pytest.mark.parametrize(
    ("request_", "intent"),
    [
        ("I need to see the doctor", Intent.BOOK),
        ("I want to come in", Intent.BOOK),
        ("when is my next appointment", Intent.LOOKUP),
        ("I need a refill", Intent.STAFF),
    ],
)
def test_courtesies_change_no_meaning_and_raise_no_alarm(request_, intent):
    for opening in ("", "Hi, ", "Good morning, ", "Yes, ", "Um, ", "Okay, so "):
        for closing in ("", " please", ", thanks", " if I can", " if that's possible"):
            text = opening + request_ + closing
            assert (requests(text), heard(text, "intent").meant.alarm) == ((intent,), None), text
