"""Writes this version's stored format to a file: `python -m tests.storage.formats.record FILE`.

Add a file whenever a release changes the tables or anything sealed in them. Never change or remove one.
"""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ivr.logs import configure_logging
from ivr.sandbox.world import LINE_NUMBER
from tests import video
from tests.desk import Desk, add_account, leave_message
from tests.harness import (
    KATHERINE,
    KATHERINE_PHONE,
    MOLE_CHECK,
    NEW_PATIENT,
    ROBERT,
    ROBERT_PHONE,
    START,
    Line,
)

OPTED_OUT = "+15125550161"
PART_WAY = {
    "CAhalf-named": (
        KATHERINE_PHONE,
        {"intent": f"{MOLE_CHECK} on March 13th at 10", "existing_patient": "yes", "name": KATHERINE["name"]},
    ),
    "CAoffered": (
        KATHERINE_PHONE,
        {"intent": f"{MOLE_CHECK} next week after 3", "existing_patient": "yes", **KATHERINE},
    ),
    "CAread-back": (
        KATHERINE_PHONE,
        {"intent": f"{MOLE_CHECK} on March 12th at 3:30", "existing_patient": "yes", **KATHERINE},
    ),
    "CAcancelling": (ROBERT_PHONE, {"intent": "cancel my appointment with Dr. Raman", **ROBERT}),
    "CAregistering": ("+15125550162", NEW_PATIENT),
}


async def record(file):
    with TemporaryDirectory() as folder:
        line = Line(Path(folder), START)
        async with line.running():
            await add_account(line)
            await Desk(line).log_in()
            await leave_message(line, "about my cream")
            await (await line.call("+15125550163")).say("I have chest pain")
            await (await video.with_link(line)).hang_up()
            await line.messages.text_in(OPTED_OUT, LINE_NUMBER, "STOP")
            call = await line.as_robert("when is my appointment?")
            await call.answer(confirm_text="yes", anything_else="no")
            await line.wait(5)
            await line.runtime.tidy()
            for sid, (caller, answers) in PART_WAY.items():
                await (await line.call(caller, sid=sid)).answer(**answers)
            await line.settle()
        with closing(sqlite3.connect(Path(folder) / "sandbox.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [file])


if __name__ == "__main__":
    configure_logging("ERROR")
    asyncio.run(record(sys.argv[1]))
