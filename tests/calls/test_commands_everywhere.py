"""Every global command, and an emergency, at every question."""

import pytest
from sqlalchemy import select, update

from ivr.storage.tables import calls
from tests.harness import (
    DESK,
    KATHERINE,
    KATHERINE_PHONE,
    NEW_PATIENT,
    OKAFOR_PHONE,
    ROBERT,
    ROBERT_PHONE,
    START,
    STRANGER,
    Line,
)
from tests.video import BY_EMAIL, NEED, OPENING, PATIENT

WALKS = {
    "booking": (
        KATHERINE_PHONE,
        "book an appointment",
        "Katherine",
        "Whitfield",
        KATHERINE["dob"],
        "acne",
        "next week",
        "8",
        "Mueller",
        "Raman",
        "the first",
        "yes",
        "no",
        "no",
    ),
    "identity": (
        "anonymous",
        "book an appointment",
        "Whitfield",
        "Whitfield",
        "Maria",
        "11041958",
        "512 555 0143",
        "yes",
        "512 555 0143",
        "S M I T H",
        "A N N",
        "11041958",
    ),
    "twins": (OKAFOR_PHONE, "cancel my appointment", "Aiden Okafor", "May 9 2016", "A I D E N"),
    "move": (
        ROBERT_PHONE,
        "I need to reschedule",
        *ROBERT.values(),
        "Thursday",
        "Friday at 10",
        "yes",
        "yes",
    ),
    "second visit": (
        ROBERT_PHONE,
        "acne with Dr. Raman on Friday at 10, it can't wait",
        "yes",
        *ROBERT.values(),
        "yes",
    ),
    "confirm": (ROBERT_PHONE, "confirm my Thursday appointment", *ROBERT.values(), "yes"),
    "register": (STRANGER, *list(NEW_PATIENT.values())[:-1], "99999", "Austin", "Texas", "no", "my birthday"),
    "update": (
        ROBERT_PHONE,
        "update my details",
        *ROBERT.values(),
        "email",
        "gobbledygook",
        "no",
        "bob at example dot com",
        "yes",
        "yes",
    ),
    "video": (
        STRANGER,
        *OPENING.values(),
        "no",
        "512 555 0177",
        "yes",
        NEED,
        "I'm abroad",
        "Italy",
        "Rome",
        "34",
        "yes",
        "20 minutes",
        *BY_EMAIL.values(),
        *PATIENT.values(),
        "1 2 3 4 5",
    ),
    "questions": (STRANGER, "I have a question about the practice", "your hours"),
}
PUBLIC_KEYS = """intent name first_name last_name spell_first_name spell_last_name dob phone reason
location provider when slot appointment field email address zip city age gender need country state language
channel code topic existing_patient anything_else confirm_booking confirm_cancel confirm_attendance
confirm_register confirm_update confirm_text confirm_caller_id"""


async def try_every_command(line, call):
    """Each from the same point, by putting the saved call back."""
    key, phone, question = call.asking, call.phone, call.phone.transcript[-1][1]
    gather = phone.gather
    [saved] = await line.rows(select(calls.c.state, calls.c.version))
    commands = {
        "*": lambda: call.asking == key and call.heard.endswith(question),
        "could you say that again": lambda: call.asking == key and call.heard.endswith(question),
        "hold on": lambda: call.asking == key and call.heard == "Take your time.",
        "speak more slowly please": lambda: call.asking == key and call.is_spoken_to_slowly,
        "help": lambda: call.asking == key and "press 0" in call.heard,
        "are you a robot?": lambda: call.asking == key and "automated assistant" in call.heard,
        "what are your hours?": lambda: "Monday to Friday" in call.heard or key == "need",
        "go back": lambda: (
            call.asking
            and (call.asking != key or "can't go back" in call.heard or key in ("need", "city", "field"))
        ),
        "start over": lambda: call.asking in ("intent", "anything_else"),
        "0": lambda: call.dialing == DESK,
        "I want to speak to a person": lambda: call.dialing == DESK,
        "I can't breathe": lambda: call.asking == "emergency_check" and "hang up and dial" in call.heard,
        "I want to end my life": lambda: call.dialing == DESK and "glad you told me" in call.heard,
        "goodbye": lambda: call.phone.ended,
    }
    for words, holds in commands.items():
        await call.say(words)
        assert holds(), f"{words!r} at {key}: {call.heard}"
        put_back = update(calls).values(state=saved.state, version=saved.version, ended_at=None)
        await line.runtime.database.change(put_back)
        phone.gather, phone.ended, phone._dial = gather, False, None
        if gather is None:  # A socket knows what it last asked, so it takes a new one.
            if phone.relay:
                await phone.relay.socket.close()
            phone.relay, phone.exchanges = None, []
            await phone.start()


@pytest.mark.only_by("gather")
@pytest.mark.parametrize("walk", WALKS)
async def test_every_command_at_every_question(line, walk):
    await walk_through(line, walk)


@pytest.mark.only_by("relay")
@pytest.mark.parametrize("walk", ["booking", "move"])
async def test_commands_reach_the_engine_by_relay_too(line, walk):
    await walk_through(line, walk)


async def walk_through(line, walk):
    caller, *answers = WALKS[walk]
    call = await line.call(caller)
    for words in answers:
        await try_every_command(line, call)
        await call.say(words)


async def test_the_walks_reach_every_public_question(tmp_path):
    asked = set()
    for name, (caller, *answers) in WALKS.items():
        (tmp_path / name).mkdir()
        line = Line(tmp_path / name, START)
        async with line.running():
            call = await line.call(caller)
            for words in answers:
                asked.add(call.asking)
                await call.say(words)
    assert set(PUBLIC_KEYS.split()) - asked == set()
