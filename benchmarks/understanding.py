"""The CPU time that understanding one utterance takes.

Each utterance is a caller's opening words, which is the costliest place: it is interpreted,
and every question of a booking overhears it. The utterances are the line's own examples, or the
English rows of any JSON-lines files that are named.
"""

import json
import platform
import random
import statistics
import sys
import time
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from ivr.dialogue import Attempt, Heard, Manner
from ivr.flows.booking.reason import ReasonChoice
from ivr.flows.booking.wishes import When
from ivr.flows.questions.directory_choices import directory_choice
from ivr.flows.questions.fields import BirthDate, FullName
from ivr.flows.questions.request import Request
from ivr.services.rsi.models import Entry
from speech.context import Context
from speech.decide import Interpreter
from speech.labels import Asked, Field
from speech.locale import Locale
from speech.matching.meaning import Meaning
from speech.taggers.learned import shipped_tagger
from speech.text.words import LONGEST_UTTERANCE

UTTERANCES = 1000
LOCALE = Locale("en", "US")
NOW = datetime(2026, 3, 3, 9)
REASONS = ("Mole Check", "Acne", "Rash", "Full Skin Exam", "Ear Pain", "Ear Wax Removal", "Hearing Test")
PROVIDERS = ("Priya Raman", "Jane Smith", "Marcus Smith", "Dr. Bob")
LOCATIONS = ("Mueller Office", "Downtown Clinic")


def utterances(labelled_files: list[str]) -> list[str]:
    if labelled_files:
        rows = (
            json.loads(row) for file in labelled_files for row in Path(file).read_text("utf-8").splitlines()
        )
        return sorted({row["text"] for row in rows if row.get("locale", "en").startswith("en")})
    examples = sorted((files("speech") / "languages/en/examples").iterdir(), key=lambda file: file.name)
    return [line for file in examples for line in file.read_text("utf-8").splitlines() if line[:1] != "#"]


def main(labelled_files: list[str], count: int = UTTERANCES) -> None:
    meaning = Meaning.load()
    interpreter = Interpreter(shipped_tagger(), meaning, (LOCALE, Locale("es", "US")))

    def choice(field: Field, names: tuple[str, ...]):
        return directory_choice(field, field, [Entry(id=name, name=name) for name in names])

    def fitting(heard: Heard, asked: bool) -> list[Entry]:
        words, names = ", ".join(heard.meant.pieces(Field.REASON)), [(name,) for name in REASONS]
        found = (REASONS[at] for at in meaning.reasons(words, names, LOCALE, asked=asked))
        return [Entry(id=name, name=name) for name in found]

    request = Request(key="intent", just_booked=False, just_done=None, offered=())
    overhearing = [
        FullName(key="name"),
        BirthDate(key="dob", day_first=False),
        ReasonChoice(**vars(choice(Field.REASON, REASONS)), fitting=fitting),
        choice(Field.PLACE, LOCATIONS),
        choice(Field.PROVIDER, PROVIDERS),
        When(key="when"),
    ]

    def milliseconds(text: str) -> float:
        began = time.process_time()
        meant = interpreter.interpret(text, Context(Asked.OPEN, LOCALE, NOW.date()))
        heard = Heard(text=text, at=NOW, locale=LOCALE, asked="intent", interpretation=meant)
        request.read(heard, Attempt(Manner.PLAIN))
        for question in overhearing:
            question.overhear(heard, None)
        return (time.process_time() - began) * 1000

    lines = utterances(labelled_files)
    random.Random(1).shuffle(lines)
    for warm_up in lines[:100]:
        milliseconds(warm_up)
    times = [milliseconds(line) for line in lines[100 : 100 + count]]
    percentiles = statistics.quantiles(times, n=100)
    longest = milliseconds(" ".join(lines[-300:])[:LONGEST_UTTERANCE])
    print(f"{len(times)} utterances on {platform.machine()}, in ms of CPU each")
    print(f"median {percentiles[49]:.1f}, p95 {percentiles[94]:.1f}, p99 {percentiles[98]:.1f}")
    print(f"one of {LONGEST_UTTERANCE} characters: {longest:.0f}")


if __name__ == "__main__":
    main(sys.argv[1:])
