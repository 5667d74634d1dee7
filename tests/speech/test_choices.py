import pytest

from ivr.dialogue import Browse
from speech.labels import Act, Field, Role
from speech.locale import Locale
from speech.matching.choices import match_names
from tests.listening import cases, heard, meant, one_of

EN = Locale("en", "US")
PROVIDERS = ["Priya Raman", "Jane Smith", "John Smith", "Dr. Bob", "Ana de la Cruz, NP", "Tom Day", "Kim Lee"]
PLACES = ["Mueller Office", "Downtown Clinic", "North Clinic"]
REASONS = ["Mole Check", "Ear Wax Removal", "Follow-up", "Surgery Follow-up", "Mole Removal", "Office Visit"]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("Dr. Smith", PROVIDERS, [1, 2]),
        ("Jane Smith", PROVIDERS, [1]),
        ("doctor ramen", PROVIDERS, [0]),
        ("one of Dr. Bob's", PROVIDERS, [3]),
        ("Delacruz", PROVIDERS, [4]),
        ("Dr. Li", PROVIDERS, [6]),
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
    ("text", "chosen", "refused"),
    [
        ("not dr bob dr lee", [1], [0]),
        ("Bob, no wait, Lee", [1], []),
        ("anyone but Dr. Bob", [], [0]),
        ("no, Dr. Lee", [1], []),
        ("I saw Dr. Bob last time and didn't like him", [], [0]),
        ("Dr. Bob was rude, so Dr. Lee please", [1], [0]),
        ("I saw Dr. Bob last time and liked him", [0], []),
        ("Dr. Lee, I saw Dr. Bob and didn't like him", [1], [0]),
    ],
)
def test_a_name_is_wanted_or_refused(text, chosen, refused):
    said, names = heard(text, "provider"), ["Dr. Bob", "Dr. Lee"]
    assert [said.named(names, Field.PROVIDER, role) for role in (Role.WANTED, Role.REFUSED)] == [
        chosen,
        refused,
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            0: "the first one|one|1|the earlier one|number one please",
            1: "second|the middle one|I'll take the second one|the first, no wait, the second|two",
            2: "number three|the last one|the later one|the latter",
            None: "March 2nd|the 3rd of May|3:30|one moment|give me a second|first available|first thing|four"
            "|not the first one|that one|later|at two|a later one|the two o'clock",
        }
    ),
)
def test_position_among_three(text, expected):
    chosen = one_of(text, "location", PLACES)
    assert (chosen if isinstance(chosen, int) else None) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            Browse.ANY: "anyone|it doesn't matter|whichever|first available|either"
            "|either's fine|whoever's free|whichever's closest|anyone's fine|anything's okay",
            Browse.MORE: "more|what else|what are the options|anyone else?",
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
    assert (
        Browse.wanted_in(heard(text, "provider" if expected in (Browse.ANY, Browse.MORE) else "slot"))
        is expected
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            Act.CHANGE_PROVIDER: "a different doctor|I don't want that doctor",
            Act.CHANGE_PLACE: "wrong office|right doctor wrong office",
            Act.CHANGE_TIME: "change the time",
            Act.CHANGE_BORN: "you got my birthday wrong|wrong date of birth",
            Act.CHANGE_NAME: "that's not my name",
            Act.OTHER_PHONE: "use another number",
            None: "I don't want a different doctor|don't change the time|the doctor is fine",
        }
    ),
)
def test_which_detail_is_wrong(text, expected):
    assert [
        act for act in meant(text, "confirm_booking").acts if act.startswith(("change", "other_phone"))
    ] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            Act.ANY_PROVIDER: "any doctor|with whoever|I don't care who",
            Act.ANY_PLACE: "either office|any location",
            None: "any time|anywhere from two to four",
        }
    ),
)
def test_no_preference_volunteered(text, expected):
    assert [act for act in meant(text, "when").acts if act.startswith("any_")] == (
        [expected] if expected else []
    )
