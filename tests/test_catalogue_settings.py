"""The catalogue as a manager writes it, and what `ivr check` and `ivr catalogue` make of it."""

import tomllib
from datetime import timedelta

import pytest
from pydantic import ValidationError

from ivr.cli.catalogue import draft
from ivr.config.catalogue_checks import check_catalogue
from ivr.config.practice import Practice
from ivr.config.settings import SettingsError, load_practice
from ivr.sandbox.world import PRACTICE
from ivr.services.rsi.models import Directory, Entry, Provider, VisitType
from tests.harness import START

REASONS = [Entry(id=name, name=name) for name in ("Acne", "EST F/U 15", "zzOLD", 'Botox "Cosm"')]
DIRECTORY = Directory(
    locations=[Entry(id="1", name="Northgate")],
    providers=[Provider(id="2", name="Ana Lopez"), Provider(id="3", name="Jo Park")],
    visit_types=[VisitType(id="4", name="Office Visit", procedures=REASONS)],
)


def practice(**keys):
    return Practice.model_validate(PRACTICE | keys)


def findings(status, **keys):
    return [
        each.words for each in check_catalogue(practice(**keys), DIRECTORY, START) if each.status == status
    ]


@pytest.mark.parametrize(
    ("written", "ages"),
    [("18+", (18, 130)), ("18 and over", (18, 130)), ("Under 18", (0, 17)), ("ages 2 to 12", (2, 12))],
)
def test_ages(written, ages):
    assert practice(reasons={"Acne": {"ages": written}}).reason("ACNE").ages == ages


@pytest.mark.parametrize(
    "table",
    [{"ages": "18"}, {"ages": "over 18"}, {"ages": "6 months to 17"}, {"book": "no"}, {"provider": "skin"}],
)
def test_what_could_be_misread_is_refused(table):
    with pytest.raises(ValidationError, match=next(iter(table))):
        practice(reasons={"Acne": table})


def test_months_are_not_minutes():
    assert (
        timedelta(days=540) < practice(new_patient_after="18 months").new_patient_after < timedelta(days=555)
    )


def test_one_name_cannot_have_two_tables():
    with pytest.raises(ValidationError, match="same name"):
        practice(providers={"Jo Park": {}, "jo park": {"new_patients": False}})


def test_a_name_that_rsi_lacks_fails_with_the_nearest():
    [table, member] = findings(
        "FAIL", providers={"Anna Lopes": {}}, reasons={"zzOLD": {"prefer": "Joe Park"}}
    )
    assert ("Did you mean Ana Lopez?" in table, "Did you mean Jo Park?" in member) == (True, True)


def test_a_reason_that_nobody_can_be_booked_for_fails():
    rules = {"Acne": {"providers": "Jo Park", "ages": "0-11"}}
    assert findings("FAIL", reasons=rules) == []
    [failure] = findings("FAIL", reasons=rules, providers={"Jo Park": {"ages": "12+"}})
    assert "Nobody can be booked for Acne" in failure


def test_codes_that_callers_would_hear_are_noted():
    [note] = findings("note", reasons={"zzOLD": {"book": "hidden"}})
    assert ("EST F/U 15" in note, "Acne" in note, "zzOLD" in note) == (True, False, False)


def test_a_draft_loads_passes_the_checks_and_leaves_out_what_is_written():
    tables = tomllib.loads("\n".join(draft(practice(), DIRECTORY, {"2": "MD", "3": "PA-C"})))
    drafted = practice(**tables)
    assert (drafted.reason("zzOLD").book, drafted.reason("EST F/U 15").follow_up) == ("hidden", True)
    assert [drafted.provider(name).groups for name in ("Ana Lopez", "Jo Park")] == [(), ("assistants",)]
    assert findings("FAIL", **tables) == []
    assert tomllib.loads("\n".join(draft(drafted, DIRECTORY, {}))) == {}


WRITTEN = """name = "Oak Street"
timezone = "America/Chicago"
country = "US"
transfer_number = "512 555 0199"
late_cancellation = { within = "24 hours", say = "There is a fee." }

[reasons.Acne]
also = [
    "spots",
]
ages = "12+"

[reasons."Botox Cosm"]
ages = "18+"
book = "desk"

[providers."Ana Lopez"]
new_patients = false
"""


@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [
        ('"24 hours"', '"soon"', "line 5: late_cancellation.within"),
        ('"12+"', '"twelve"', "line 11: reasons.Acne.ages"),
        ('"18+"', '"18"', "line 14: reasons.Botox Cosm.ages"),
        ('book = "desk"', 'bok = "desk"', "line 15: reasons.Botox Cosm: bok"),
        ("false", '"sometimes"', "line 18: providers.Ana Lopez.new_patients"),
    ],
)
def test_an_error_names_its_line(tmp_path, right, wrong, error):
    (tmp_path / "practice.toml").write_text(WRITTEN.replace(right, wrong))
    with pytest.raises(SettingsError, match=error):
        load_practice(tmp_path / "practice.toml")
