import re
from datetime import date, time, timedelta
from importlib.resources import files
from pathlib import Path

import pytest
from phonenumbers import SUPPORTED_REGIONS

from ivr.config.practice import Practice
from ivr.sandbox.world import PRACTICE
from ivr.wording.overrides import placeholders
from ivr.wording.sentences import Wording, sentences
from speech.locale import Locale, languages, vocabulary

OTHERS = [language for language in languages() if language != "en"]
# Each language has as many of these as it needs.
OWN_KEYS = ("voice.", "format.ordinal.", "format.country.")


def shape(language):
    shared = {key: variants for key, variants in sentences(language).items() if not key.startswith(OWN_KEYS)}
    return {key: (len(variants), placeholders(variants)) for key, variants in shared.items()}


def file_names(*folder):
    return {file.name for file in files("speech").joinpath("languages", *folder).iterdir()}


@pytest.mark.parametrize("language", OTHERS)
def test_every_language_has_the_same_sentences_and_placeholders(language):
    assert shape(language) == shape("en")


@pytest.mark.parametrize("language", OTHERS)
def test_every_language_has_the_same_vocabulary_and_examples(language):
    # These are read from settings and from the services, and never from a caller.
    topics = file_names("en") - {"examples", "opening_hours.toml", "reasons.toml", "speakable.toml"}
    assert topics <= file_names(language)
    assert file_names(language, "examples") == file_names("en", "examples")
    for topic in (name.removesuffix(".toml") for name in topics - {"reasons.txt"}):
        assert vocabulary(language, topic).keys() == vocabulary("en", topic).keys(), topic


@pytest.mark.parametrize("language", languages())
def test_every_day_time_and_country_can_be_said(language):
    wording = Wording(Practice.model_validate(PRACTICE), Locale(language, "US"), date(2028, 1, 1))
    days = [date(2028, 1, 1) + timedelta(days=ahead) for ahead in range(366)]
    times = [time(hour, minute) for hour in range(24) for minute in (0, 5, 30)]
    formats = {
        "day": days,
        "on_date": days,
        "birth_date": days,
        "full_time": times,
        "country": SUPPORTED_REGIONS,
    }
    for name, values in formats.items():
        assert len({wording.format_field(value, name) for value in values}) == len(values), name


def test_no_flow_mentions_a_language():
    for file in Path(str(files("ivr.flows"))).rglob("*.py"):
        assert not re.search(r"""(?i)english|spanish|["'](en|es)(-US)?["']""", file.read_text()), file


def test_every_sentence_that_a_flow_names_exists():
    source = "\n".join(file.read_text() for file in Path(str(files("ivr"))).rglob("*.py"))
    said = re.findall(r"""(?:\.say|\.announce|\.respond|to_desk|cannot_go_on)\((?:call, )?"(\w+)\"""", source)
    named = re.findall(r"""Phrase(?:\.of)?\(\s*"([\w.]+)\"""", source)
    assert len(said) > 50
    assert {*(f"say.{key}" for key in said), *named} - sentences("en").keys() == set()
