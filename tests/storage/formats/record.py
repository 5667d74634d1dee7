"""Writes this version's stored format to a file: `python -m tests.storage.formats.record FILE`.

Add a file whenever a release changes the tables or anything sealed in them. Never change or remove one.
"""

import asyncio
import sqlite3
import sys
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from ivr.observe.logs import configure_logging
from ivr.sandbox.world import LINE_NUMBER
from tests import video
from tests.desk import leave_drafts, leave_message, logged_in
from tests.harness import (
    KATHERINE,
    KATHERINE_PHONE,
    MOLE_CHECK,
    NEW_PATIENT,
    ROBERT,
    ROBERT_PHONE,
    START,
    Line,
    at,
)
from tests.waiting import fill_day, join

OPTED_OUT = "+15125550161"
PART_WAY = {
    "CAhalf-named": (
        KATHERINE_PHONE,
        {"intent": f"{MOLE_CHECK} on March 13th at 10", "name": KATHERINE["name"]},
    ),
    "CAoffered": (
        KATHERINE_PHONE,
        {"intent": f"{MOLE_CHECK} next week after 3", **KATHERINE},
    ),
    "CAread-back": (
        KATHERINE_PHONE,
        {"intent": f"{MOLE_CHECK} on March 12th at 3:30", **KATHERINE},
    ),
    "CAcancelling": (ROBERT_PHONE, {"intent": "cancel my appointment with Dr. Raman", **ROBERT}),
    "CAregistering": ("+15125550162", NEW_PATIENT),
}
# Each of these callers has said yes to a booking on this day of March, at 10.
PAST_THE_YES = {"CAheard": 16, "CAholding": 17, "CAin-flight": 18, "CAhalf-moved": 19}
TEXTING, WAITED_DAY = "+15125550166", 26
MID_MESSAGE, MID_ALARM = "+15125550164", "+15125550165"


def phone_of(sid):
    return f"+151255501{PAST_THE_YES[sid]}"


def add_patients(line):
    """First, and so with the same ids in every stand-in. Returns each by their call."""
    patients = {
        sid: line.rsi.add_patient("Nora", "Quill", date(1950, 1, day), phone_of(sid)[2:])
        for sid, day in PAST_THE_YES.items()
    }
    line.rsi.add_appointment(patients["CAhalf-moved"], "Priya Raman", at(20, 9))
    return patients


async def go_past_the_yes(line):
    async def at_read_back(sid, request=MOLE_CHECK):
        call, day = await line.call(phone_of(sid), sid=sid), PAST_THE_YES[sid]
        await call.say(f"{request} March {day}th at 10")
        await call.answer(name="Nora Quill", dob=f"January {day} 1950")
        if call.asking == "existing_patient":
            await call.say("yes")
        return call

    async def die(*_):
        raise ConnectionError

    await (await at_read_back("CAheard")).answer(confirm_booking="yes")
    await (await at_read_back("CAhalf-moved", "move my appointment to")).answer(confirm_booking="yes")
    line.rsi.faults.delay("book", 0.8)
    await (await at_read_back("CAholding")).say("yes", through_holds=False)
    await line.settle()
    in_flight = await at_read_back("CAin-flight")
    line.runtime.worker.store.finish = die
    await in_flight.say("yes", through_holds=False)


async def text_and_wait(line):
    """One patient has an offer from the waitlist, and another is part-way through a conversation."""
    day = fill_day(line, WAITED_DAY)
    await join(line, wish=f"{MOLE_CHECK} on March {WAITED_DAY}th")
    day[10, 0].status = "cancelled"
    await line.wait(1)
    await line.texter(TEXTING).answer(
        intent="when is my appointment?", name=ROBERT["name"], dob=ROBERT["dob"]
    )


async def record(file):
    with TemporaryDirectory() as folder:
        line = Line(Path(folder), START)
        line.practice["waitlist_check"] = "1 second"
        async with line.running():
            add_patients(line)
            desk = await logged_in(line, "maria")
            await leave_message(line, "about my cream")
            await leave_drafts(desk)
            await (await line.call("+15125550163")).say("I have chest pain")
            await (await video.with_link(line)).hang_up()
            await line.messages.text_in(OPTED_OUT, LINE_NUMBER, "STOP")
            call = await line.as_robert("when is my appointment?")
            await call.answer(confirm_text="yes", anything_else="no")
            await line.wait(5)
            await line.runtime.tidy()
            await line.runtime.index.catch_up()
            for sid, (caller, answers) in PART_WAY.items():
                await (await line.call(caller, sid=sid)).answer(**answers)
            call = await line.call(MID_MESSAGE, sid="CAmessage")
            await call.say("0")
            await call.desk("no-answer")
            await call.answer(message="about my stitches")
            await (await line.call(MID_ALARM, sid="CAalarm")).say(
                "my arm feels heavy and odd and my jaw aches"
            )
            await text_and_wait(line)
            await go_past_the_yes(line)
            await line.settle()
        with closing(sqlite3.connect(Path(folder) / "sandbox.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [file])


if __name__ == "__main__":
    configure_logging("ERROR")
    asyncio.run(record(sys.argv[1]))
