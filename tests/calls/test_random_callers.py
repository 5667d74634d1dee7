"""Callers who answer, correct, mumble, press keys and hang up at random, while RSI misbehaves."""

import asyncio
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from babel.dates import format_date
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from sqlalchemy import select

from ivr.sandbox.rsi import Fault
from ivr.sandbox.twilio.relay import Habits
from ivr.storage.tables import calls
from tests.harness import MOLE_CHECK, NEW_PATIENT, ROBERT, ROBERT_PHONE, START, STRANGER, Line

YESES = ("yes", "1", "yes please", "yes, and where do I park?")
READ_BACKS = {
    "book": "confirm_booking",
    "cancel": "confirm_cancel",
    "confirm": "confirm_attendance",
    "create_patient": "confirm_register",
    "update_patient": "confirm_update",
}
REQUESTS = (f"{MOLE_CHECK} next week", "2", "3", "4", "5", "change my phone number", "I'd like to register")
FITTING = {
    **{key: (words,) for key, words in NEW_PATIENT.items()},
    "intent": REQUESTS,
    "anything_else": REQUESTS,
    "existing_patient": ("yes",),
    "phone": ("5125550170#",),
    "reason": ("acne", "1"),
    "location": ("Mueller", "either"),
    "provider": ("Raman", "anyone"),
    "when": ("Friday at 10", "next week", "1"),
    "slot": ("1", "the second one", "later"),
    "appointment": ("1", "Tuesday"),
    "field": ("phone",),
    "hold": ("",),
}
STRAYING = (
    *("", "", "purple monkey", "*", "1", "2", "9", "yes", "no", "hello?", "hang on", "go back", "start over"),
    *(
        "no, Wednesday",
        "yes but at 4",
        "with Jane Smith",
        "no, the other one",
        "I meant my son",
        "never mind",
    ),
    *("what are your hours?", "I want to cancel my appointment", "maybe", "don't", "January 1st 1950"),
)
OPERATIONS = (*READ_BACKS, "match", "list_appointments", "get_slot", "search_slots", "get_appointment")
FAULTS = [fault for fault in Fault if fault is not Fault.BAD_CURSOR]
AN_ID = re.compile(r"\b[a-z]{3}_\w{8}|[0-9a-f]{20}|MRN|\d{4}-\d\d-\d\d|https?:")
ON_RECORD = ("Robert", "March 5th at 9 ", "March 10th at 11", "5 de marzo a las 9 ", "10 de marzo a las 11")


async def play(folder, random):
    line = Line(folder, START)
    line.practice["streaming"], line.habits = random.random() < 0.5, Habits.at_random(random)
    async with line.running():
        for _ in range(random.randrange(3)):
            operation, fault = random.choice(OPERATIONS), random.choice(FAULTS)
            if fault is not Fault.SLOT_TAKEN or operation in ("book", "get_slot"):
                line.rsi.faults.add(operation, fault, times=random.choice((1, 1, 2, None)))
        call = await line.call(random.choice((ROBERT_PHONE, ROBERT_PHONE, STRANGER, "anonymous")))
        consents, strays, registering = [], random.choice((0.05, 0.2, 0.6)), False
        for _ in range(random.choice((8, 25, 40, 400))):
            if not call.asking:
                break
            registering = "get you registered" in call.heard or (
                registering and call.asking not in ("intent", "anything_else")
            )
            fitting = FITTING | ({} if registering else {key: (words,) for key, words in ROBERT.items()})
            words = random.choice(STRAYING if random.random() < strays else fitting.get(call.asking, YESES))
            if words in YESES and call.asking in READ_BACKS.values():
                consents.append((call.asking, call.heard))
            call.phone.send_twice = random.choice((None, None, "sequential", "overlapping"))
            await call.say(words, through_holds=False)
            assert_robert_is_kept_private(line, call)
        else:
            assert len(call.phone.transcript) < 400, "the call never ended"
        await call.hang_up()
        await line.wait(5)
        assert not AN_ID.search(call.everything_heard), call
        assert "went wrong on my end" not in call.everything_heard, call
        assert await line.rows(select(calls.c.ended_at.is_not(None))) == [(True,)]
        assert_each_write_was_read_back(line, consents, call)
        return [write.operation for write in line.rsi.writes]


def assert_robert_is_kept_private(line, call):
    """Until RSI has matched him, and whoever else the caller has been meanwhile."""
    if not any(r.status == 200 and r.body["firstName"] == "Robert" for r in line.requests("match")):
        said = " ".join(text for speaker, text in call.phone.transcript if speaker == "caller")
        assert not [fact for fact in ON_RECORD if fact in call.heard and fact not in said], call


def assert_each_write_was_read_back(line, consents, call):
    # Confirming attendance is harmless to repeat, so one yes may cover a retry.
    for operation, outcome, body in {
        (w.operation, str(w.outcome), str(w.body)): (w.operation, w.outcome, w.body) for w in line.rsi.writes
    }.values():
        if "appointmentId" in outcome:
            visit = next(visit for visit in line.rsi.appointments if visit.id == outcome["appointmentId"])
            clock = f"{visit.start.hour % 12 or 12}:{visit.start.minute:02}".removesuffix(":00")
            in_spanish = format_date(visit.start, "d 'de' MMMM", "es")
            facts = [
                rf"{visit.start:%B} {visit.start.day}\w\w at {clock} |{in_spanish} a las? {clock} ",
                visit.provider.name,
                visit.location.name,
            ]
        else:
            facts = [
                r"\W+".join(body["phone"]),
                *([body["lastName"]] if operation == "create_patient" else []),
            ]
        fitting = [
            c for c in consents if c[0] == READ_BACKS[operation] and all(re.search(f, c[1]) for f in facts)
        ]
        assert fitting, f"{operation} of {facts} had no yes:\n{call!r}"
        consents.remove(fitting[0])


def test_random_callers_never_cause_harm(monkeypatch):
    for module in ("two_phase", "connection"):
        monkeypatch.setattr(f"ivr.services.rsi.{module}.RETRY_PAUSE_SECONDS", 0)
    writes = Counter()

    @seed(1)
    @settings(max_examples=120, deadline=None, database=None)
    @given(st.randoms(use_true_random=True))
    def one_call(random):
        with TemporaryDirectory() as folder:
            writes.update(asyncio.run(play(Path(folder), random)))

    one_call()
    assert writes.keys() == READ_BACKS.keys(), "the callers must get far enough for the checks to matter"
