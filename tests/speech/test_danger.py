import pytest

from speech.guards.danger import Danger, cannot_wait, read_emergency_answer, spot_danger
from speech.locale import Locale

EN = Locale("en", "US")
SAID = {
    Danger.EMERGENCY: "no, I can't breathe|no cant breathe|no fever but chest pain"
    "|chest pain since last night"
    "|No, chest pain.|my chest, um, hurts|there's a pain in the middle of my chest|her face is drooping"
    "|he won't wake up|I've never had chest pain like this|I don't know if it's a heart attack|call 911"
    "|I had a stroke in 2019 and I think it's happening again|she had a seizure ten minutes ago"
    "|the cut won't stop bleeding|my son swallowed a battery|my throat is closing up|this is an emergency"
    "|I took all my pills to kill myself|it's not an emergency but I have chest pain|he's choking"
    "|I had a stroke last year and now my speech is slurred|no rash just trouble breathing"
    "|I don't know whether it's indigestion or chest pain|not sure if its gas or a heart attack"
    "|I have chest pains and I had a stent in 2019|I have not been able to breathe|he took too many pills"
    "|I can't breathe last year it was asthma|my six week old has a fever|the newborn feels hot"
    "|she is 2 months old. Her temperature is 101|a stiff neck and a high fever|I got bleach in my eye"
    "|I'm pregnant and the baby has stopped moving",
    Danger.SELF_HARM: "I want to kill myself|I don't want to live anymore|I've been feeling suicidal"
    "|they'd be better off without me|my daughter is cutting herself|I can't stop thinking about suicide",
    None: "no chest pain|I had a stroke in 2019|it's not an emergency|my emergency contact"
    "|this itch is killing me"
    "|I was in the emergency room last month|512 911 0143|no chest pain or shortness of breath|poison ivy"
    "|a mole on my chest|I'm not suicidal|I hurt myself playing tennis|a history of seizures|"
    "|I can't breathe through my nose|I don't need an ambulance|a follow up after my heart attack"
    "|I took too much time off|he had a heart attack two years ago|my six month old has a fever"
    "|my newborn needs a checkup, no fever|my twenty two month old has a fever",
}


@pytest.mark.parametrize(("text", "danger"), [(t, d) for d, texts in SAID.items() for t in texts.split("|")])
def test_present_dangers_raise_the_alarm(text, danger):
    assert spot_danger(text, EN) is danger


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it's not an emergency", False),
        ("oh I'm fine", False),
        ("what no I just want an appointment", False),
        ("yeah no it's nothing serious", False),
        ("yes, I need to cancel my appointment", None),
        ("I'm not fine", None),
        ("I don't know if I'm okay", None),
        ("I'm fine but he isn't breathing", None),
        ("no idea", None),
        ("no wait yes", None),
        ("okay", None),
        ("yes, please hurry", True),
        ("I think so", True),
    ],
)
def test_the_answer_to_the_emergency_check(text, expected):
    assert read_emergency_answer(text, EN) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it can't wait", True),
        ("it's pretty urgent", True),
        ("it's been getting worse since the biopsy", True),
        ("I started a new medicine and now I have hives", True),
        ("it's not urgent", False),
        ("nothing urgent", False),
        ("I can't wait to see her", False),
        ("it can't wait to be seen next week", True),
        ("my acne is worse", False),
        ("stitches out, no fever or swelling", False),
    ],
)
def test_what_cannot_wait(text, expected):
    assert cannot_wait(text, EN) is expected


@pytest.mark.parametrize(
    ("language", "text", "is_danger"),
    [
        ("en", "my daughter drank the corn remover", True),
        ("en", "the baby ate some of the steroid cream", True),
        ("en", "my grandson got into my heart tablets", True),
        ("en", "she pushed a watch battery up her nose", True),
        ("en", "a wasp stung me and now I feel dizzy", True),
        ("en", "my son ate my ice cream and has a rash", False),
        ("en", "I changed the hearing aid battery in my left ear", False),
        ("es", "la nena se bebió el pote de jarabe", True),
        ("es", "el bebé se comió la pomada", True),
        ("es", "se metió una pila en la nariz", True),
        ("es", "tengo un derrame en el oído", False),
    ],
)
def test_household_poisons_batteries_and_stings(language, text, is_danger):
    assert (spot_danger(text, Locale(language, "US")) is Danger.EMERGENCY) is is_danger


@pytest.mark.parametrize(
    ("language", "text"), [("en", "I woke up deaf in one ear"), ("es", "amaneció sorda")]
)
def test_sudden_deafness_cannot_wait(language, text):
    assert cannot_wait(text, Locale(language, "US"))
