import pytest

from speech.locale import Locale
from speech.matching.choices import (
    Browse,
    Detail,
    match_names,
    read_browse,
    read_position,
    refused_names,
    titled_name,
    wants_any,
    wants_other,
)

EN = Locale("en", "US")
PROVIDERS = ["Priya Raman", "Jane Smith", "John Smith", "Dr. Bob", "Ana de la Cruz, NP", "Tom Day", "Kim Lee"]
PLACES = ["Mueller Office", "Downtown Clinic", "North Clinic"]
REASONS = ["Mole Check", "Ear Wax Removal", "Follow-up", "Surgery Follow-up", "Mole Removal", "Office Visit"]


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("Dr. Smith", PROVIDERS, [1, 2]),
        ("Jane Smith", PROVIDERS, [1]),
        ("doctor ramen", PROVIDERS, [0]),
        ("one of Dr. Bob's", PROVIDERS, [3]),
        ("Delacruz", PROVIDERS, [4]),
        ("Dr. Li", PROVIDERS, [6]),
        ("not dr smith dr raman", PROVIDERS, [0]),
        ("Raman, no wait, Lee", PROVIDERS, [6]),
        ("not Jane, the other Smith", PROVIDERS, [2]),
        ("any doctor any day", PROVIDERS, []),
        ("Miller office", PLACES, [0]),
        ("down town", PLACES, [1]),
        ("the clinic", PLACES, []),
        ("earwax", REASONS, [1]),
        ("my moles", REASONS, [0, 4]),
        ("get a mole checked", REASONS, [0]),
        ("a mole removed", REASONS, [4]),
        ("a follow up", REASONS, [2]),
        ("an office visit", REASONS, [5]),
        ("a check", REASONS, []),
        ("", [], []),
    ],
)
def test_names_asked_for(text, names, expected):
    assert match_names(text, names, EN) == expected


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("a mole, Raman if she's free", PROVIDERS, [0]),
        ("with ramen", PROVIDERS, [0]),
        ("I ate ramen", PROVIDERS, []),
        ("later in the day", PROVIDERS, []),
        ("a day appointment", PROVIDERS, []),
        ("Dr. Day", PROVIDERS, [5]),
        ("I live up north", PLACES, []),
        ("the north clinic", PLACES, [2]),
        ("I've got ear wax", REASONS, [1]),
    ],
)
def test_names_overheard(text, names, expected):
    assert match_names(text, names, EN, asked=False) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("anyone but Dr. Smith", [1, 2]), ("not Raman or Dr. Lee", [0, 6]), ("no, Dr. Lee", [])],
)
def test_refused_names(text, expected):
    assert refused_names(text, PROVIDERS, EN) == expected


@pytest.mark.parametrize(
    ("text", "chosen", "refused"),
    [
        ("I saw Dr. Bob last time and didn't like him", [], [0]),
        ("Dr. Bob was rude, so Dr. Lee please", [1], [0]),
        ("I saw Dr. Bob last time and liked him", [0], []),
        ("Dr. Lee, I saw Dr. Bob and didn't like him", [1], [0]),
    ],
)
def test_a_complaint_refuses_the_name_before_it(text, chosen, refused):
    names = ["Dr. Bob", "Dr. Lee"]
    assert (match_names(text, names, EN), refused_names(text, names, EN)) == (chosen, refused)


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "Okafor": "with Dr. Okafor please|doctor okafor",
            None: "doctor please|a doctor tomorrow|the doctor about a rash|doctor|the doctor removed it"
            "|my doctor thinks so|a doctor's appointment|doctor appointment",
        }
    ),
)
def test_titled_name(text, expected):
    assert titled_name(text, EN) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            0: "the first one|one|1|the earlier one|number one please",
            1: "second|the middle one|I'll take the second one|the first, no wait, the second|two",
            2: "number three|the last one|the later one|the latter",
            None: "March 2nd|the 3rd of May|3:30|one moment|give me a second|first available|first thing|four"
            "|not the first one|that one|later|at two|the first or the second||a later one|the two o'clock",
        }
    ),
)
def test_position_among_three(text, expected):
    assert read_position(text, 3, EN) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            Browse.ANY: "anyone|it doesn't matter|whichever|first available|either|I don't know, whoever"
            "|either's fine|whoever's free|whichever's closest|anyone's fine|anything's okay",
            Browse.MORE: "more|what else|what are the options|who do you have|anyone else?",
            Browse.NONE: "none of those|neither|those don't work|I can't do any of those",
            Browse.LATER: "anything later|that's too early",
            Browse.EARLIER: "got anything sooner",
            Browse.OTHER_DAY: "none of those, a different day",
            Browse.UNSURE: "I don't know",
            None: "Thursday|the later one|no later than 3|one more time|either Monday or Tuesday",
        }
    ),
)
def test_browsing(text, expected):
    assert read_browse(text, EN) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            Detail.PROVIDER: "a different doctor|I don't want that doctor|someone else",
            Detail.LOCATION: "wrong office|right doctor wrong office",
            Detail.TIME: "change the time|that day doesn't work",
            Detail.BIRTH_DATE: "you got my birthday wrong|wrong date of birth",
            Detail.NAME: "that's not my name",
            Detail.PHONE: "use another number",
            None: "I don't want a different doctor|don't change the time|the doctor is fine",
        }
    ),
)
def test_which_detail_is_wrong(text, expected):
    assert [detail for detail in Detail if wants_other(text, detail, EN)] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            Detail.PROVIDER: "any doctor|with whoever|I don't care who",
            Detail.LOCATION: "either office|anywhere",
            None: "any time|not just any doctor|anywhere from two to four",
        }
    ),
)
def test_no_preference_volunteered(text, expected):
    assert [detail for detail in Detail if wants_any(text, detail, EN)] == ([expected] if expected else [])
