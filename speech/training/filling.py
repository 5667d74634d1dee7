"""Sentences made by filling the slots of `frames`."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from speech.training.corpus import Sentence, parse

FOLDER = Path(__file__).parent / "frames"
FILLS_OF_A_FRAME = 16


def filled_frames(random: Random) -> Iterator[Sentence]:
    for file in sorted(FOLDER.glob("*.toml")):
        data = tomllib.loads(file.read_text("utf-8"))
        for frame in data["frames"] * FILLS_OF_A_FRAME:
            sentence = parse(_filled(frame, data["slots"], random), file.stem, "frames")
            if sentence.words:
                yield sentence


def _filled(frame: str, slots: dict[str, str], random: Random) -> str:
    return re.sub(
        r"\{(.+?)\}", lambda slot: _filled(random.choice(slots[slot[1]].split("|")), slots, random), frame
    )
