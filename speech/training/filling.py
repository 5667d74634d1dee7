"""Sentences made by filling the slots of `frames`."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from zoneinfo import available_timezones

import babel
import zipcodes
from phonenumbers import SUPPORTED_REGIONS

from speech.locale import vocabulary
from speech.training.corpus import Sentence, parse

FOLDER = Path(__file__).parent / "frames"
FILLS_OF_A_FRAME = 16
BIG_TOWNS = 300
CONTINENTS = ("Africa", "America", "Asia", "Australia", "Europe")


def filled_frames(random: Random) -> Iterator[Sentence]:
    for file in sorted(FOLDER.glob("*.toml")):
        data = tomllib.loads(file.read_text("utf-8"))
        slots = {name: choices.split("|") for name, choices in data["slots"].items()} | listed(file.stem)
        for frame in data["frames"] * FILLS_OF_A_FRAME:
            sentence = parse(_filled(frame, slots, random), file.stem, "frames")
            if sentence.words:
                yield sentence


@cache
def listed(language: str) -> dict[str, list[str]]:
    """The slots whose choices are too many to write."""
    locale = babel.Locale(language)
    cities = Counter(each["city"] for each in zipcodes.list_all())  # type: ignore[no-untyped-call]
    zones = (zone.rsplit("/", 1)[-1] for zone in available_timezones() if zone.startswith(CONTINENTS))
    names = {
        "town": sorted(cities),
        "big_town": [city for city, _ in cities.most_common(BIG_TOWNS)],
        "far_town": sorted(city.replace("_", " ") for city in zones),
        "state": sorted(vocabulary(language, "places")["regions"]["US"]),
        "country": [name for code, name in sorted(locale.territories.items()) if code in SUPPORTED_REGIONS],
        "language": [name for code, name in sorted(locale.languages.items()) if len(code) == 2],
        "age": [str(years) for years in range(1, 100)],
    }
    return {slot: [name for name in some if "(" not in name] for slot, some in names.items()}


def _filled(frame: str, slots: dict[str, list[str]], random: Random) -> str:
    return re.sub(r"\{(.+?)\}", lambda slot: _filled(random.choice(slots[slot[1]]), slots, random), frame)
