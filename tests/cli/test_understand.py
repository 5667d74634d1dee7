import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from ivr.cli import main
from ivr.cli.utterances import Utterance

NOW = "2026-03-03T09:00:00"
RECORD = {"first": "Siobhan", "last": "O'Rourke"}
CASES = [
    ("intent", "please take me off the schedule for Friday, I won't need it", "cancel"),
    ("intent", "he's turning blue", "emergency"),
    ("yesno", "yes, and where do I park?", "yes"),
    ("yesno", "make it Thursday", "no"),
    ("dob", "June 1st 52", "1952-06-01"),
    ("dob", "March 1985", None),
    ("when", "tuesday at 3", {"windows": [["2026-03-10T00:00", "2026-03-11T00:00"]], "time": "15:00"}),
    ("when", "may I see a doctor, give me a second", None),
    ("name", "siobhan o rourke", True),
    ("name", "Siobhan", False),
    ("spelling", "O apostrophe R O U R K E", "OROURKE"),
    ("phone", "202 555 four", None),
    ("code", "4 tutu 9 for 1.", "422941"),
    ("email", "jo dot lee at example dot org", "jo.lee@example.org"),
]


def test_json_lines_are_answered_in_order():
    lines = [
        json.dumps({"kind": kind, "text": text, "now": NOW, "record": RECORD}) for kind, text, _ in CASES
    ]
    result = CliRunner().invoke(main, ["understand"], input="\n".join(lines))
    assert [json.loads(line)["value"] for line in result.stdout.splitlines()] == [
        value for *_, value in CASES
    ]


def test_a_bad_line_is_named_and_loses_nothing():
    result = CliRunner().invoke(
        main, ["understand"], input='{"kind": "age"}\n{"kind": "yesno", "text": "yes"}'
    )
    assert (result.exit_code, result.stdout) == (2, '{"value": null}\n{"value": "yes"}\n')
    assert result.stderr.startswith("line 1: kind")


def test_one_utterance_from_the_command_line():
    result = CliRunner().invoke(main, ["understand", "dob", "4 11 58", "--locale", "en-GB"])
    assert json.loads(result.stdout) == {"value": "1958-11-04"}


@pytest.mark.parametrize("kind", dict.fromkeys(kind for kind, *_ in CASES))
@settings(deadline=None, database=None, derandomize=True, max_examples=50)
@given(
    text=st.text() | st.lists(st.sampled_from(" ".join(text for _, text, _ in CASES).split())).map(" ".join)
)
def test_no_text_crashes_a_parser(kind, text):
    value = Utterance.model_validate({"kind": kind, "text": text, "record": RECORD}).value()
    assert json.loads(json.dumps(value)) == value


def test_words_with_no_kind_show_the_whole_interpretation():
    result = CliRunner().invoke(main, ["understand", "I need to move my Monday visit to the 20th"])
    shown = {"request: reschedule", "time: “Monday” (already booked)", "time: “the 20th”"}
    assert shown <= set(result.stdout.splitlines())


def test_help_shows_no_type_for_a_flag():
    assert "bool" not in CliRunner().invoke(main, ["--help"]).stdout
