"""Patients on the waitlist for a day on which Priya Raman is full."""

from datetime import date, datetime

from ivr.sandbox.rsi import seed
from tests.harness import MOLE_CHECK, at

FULL_DAY = 12
WISH = f"{MOLE_CHECK} on March {FULL_DAY}th"
NAMES = ("Nora Quill", "Ivan Marsh", "Opal Finch")


def fill_day(line, day=FULL_DAY):
    """Returns the visits, by the hour and minute."""
    other = line.rsi.add_patient("Felix", "Stone", date(1960, 1, 1), "5125550129")
    starts = (datetime.combine(at(day, 0), each, seed.ZONE) for each in seed.SLOT_TIMES)
    return {
        (start.hour, start.minute): line.rsi.add_appointment(other, "Priya Raman", start) for start in starts
    }


def phone_of(number):
    return f"+151255501{20 + number}"


async def offered_later_times(line, number=0, wish=WISH):
    line.rsi.add_patient(*NAMES[number].split(), date(1950, 1, 1 + number), phone_of(number)[2:])
    call = await line.call(phone_of(number))
    return await call.answer(
        intent=wish, name=NAMES[number], dob=f"January {1 + number} 1950", existing_patient="yes"
    )


async def join(line, number=0, wish=WISH):
    """Returns their phone, with nothing unread."""
    call = await offered_later_times(line, number, wish)
    await call.answer(slot="just put me on the waitlist", confirm_waitlist="yes", anything_else="no")
    await line.settle()
    return line.texter(phone_of(number))


async def next_look(line):
    await line.wait(301)
