"""How often a caller's own reason is booked rightly: `python -m benchmarks.reasons FOLDER [ROWS…]`.

FOLDER has a scheduler's directory.json, its practice.toml, and the default rows, reasons.jsonl. A row has
`text` and `expect`, and a file of them is Spanish if its name ends in -es. Each row is a whole call. The
caller answers one further question if it names a reason that they expect, and otherwise hangs up.
A transfer is right for a reason that only the desk books.
"""

import asyncio
import json
import sys
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from ivr.observe.logs import configure_logging
from ivr.sandbox.rsi.records import VisitType, opaque_id
from tests.harness import KATHERINE, START, Line
from tests.large_practice import places, procedures, provider


def named(names, entries):
    by_name = {entry.name: entry for entry in entries}
    return tuple(by_name[name] for name in names)


def stock(line, folder):
    directory, rsi = json.loads((folder / "directory.json").read_text("utf-8")), line.rsi
    line.practice |= tomllib.loads((folder / "practice.toml").read_text("utf-8"))
    rsi.locations = places(*(each["name"] for each in directory["locations"]))
    every = procedures({name for each in directory["visit_types"] for name in each["procedures"]})
    rsi.visit_types = [
        VisitType(opaque_id("vst", each["name"]), each["name"], named(each["procedures"], every))
        for each in directory["visit_types"]
    ]
    rsi.providers = [
        provider(each["name"], named(each["locations"], rsi.locations), every)
        for each in directory["providers"]
    ]
    rsi.appointments = [visit for visit in rsi.appointments if visit.start < rsi.now]


async def outcome(line, row, language):
    call = await line.call()
    if language == "es":
        await call.say("9")
    await call.answer(intent="1", name=KATHERINE["name"], dob="11041958")
    await call.answer(reason=row["text"])
    further = 0
    if call.asking == "emergency_check":
        further += 1
        await call.say("2")
    if call.asking == "confirm_same_patient":  # The row spoke of a relative, and there is only one patient.
        await call.say("1")
    names = [line.practice["reasons"][code]["say"][language] for code in row["expect"]]
    offered = next((name for name in names if name.lower() in call.heard.lower()), None)
    if call.asking == "reason" and offered and not further:
        further += 1
        await call.say(offered)
    while call.asking in ("when", "slot", "confirm_booking", "confirm_book"):
        await call.say("1")
    booked = line.visits()
    is_for_desk = any(line.practice["reasons"][code].get("book") == "desk" for code in row["expect"])
    if not (booked or (is_for_desk and call.dialing)):
        return "neither"
    if booked and booked[0].procedure.name not in row["expect"]:
        return "wrong"
    return "right after one question" if further else "right at once"


async def main(folder, *files):
    for file in files or [folder / "reasons.jsonl"]:
        rows, outcomes = [json.loads(row) for row in file.read_text("utf-8").splitlines()], Counter()
        for row in rows:
            with TemporaryDirectory() as scratch:
                line = Line(Path(scratch), START)
                stock(line, folder)
                async with line.running():
                    outcomes[await outcome(line, row, "es" if file.stem.endswith("-es") else "en")] += 1
        shares = (f"{name} {count / len(rows):.1%}" for name, count in sorted(outcomes.items()))
        print(f"{file.name}, {len(rows)} rows: {', '.join(shares)}")


if __name__ == "__main__":
    configure_logging("CRITICAL")
    asyncio.run(main(*map(Path, sys.argv[1:])))
