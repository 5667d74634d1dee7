"""Made-up patients, each with one thing to do and their own words for it."""

import asyncio
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import NamedTuple

from ivr.sandbox.rsi import seed
from ivr.sandbox.rsi.records import Patient
from tests.harness import Caller

TASKS = ("book", "look up", "confirm", "cancel", "move", "register", "update", "message", "video")
MOST_TURNS = 80

FIRST_NAMES = """Alice Bernard Camille Dmitri Elena Farid Gloria Hassan Imogen Jerome Keiko Lionel Miriam
Nestor Odette Pablo Quentin Rosalind Stefan Tabitha Ulrich Vera Wendell Ximena Yusuf Zelda"""
SURNAME_STARTS = "Ash Black Brad Cald Dun Fair Gold Hart Kings Lang Mid North Pem Rad Stan Thorn Wake Wood"
SURNAME_ENDS = "berg brook bury by field ford ham land ley man more ridge stead ton well wick worth"
LEAD_INS = ("", "Hi, ", "Hello, ", "Good morning, ", "Yes, ", "Um, ", "Hi there, ", "Oh hello, ", "Okay, so ")
ENDINGS = ("", " please", ", thanks", " if I can", " if that's possible", ", thank you")
REQUESTS = {
    "book": (
        "I'd like to make an appointment",
        "I need to see the doctor",
        "can I book a visit",
        "I want to come in",
    ),
    "look up": ("when is my next appointment", "I'd like to check my appointment"),
    "confirm": ("I want to confirm my appointment",),
    "cancel": ("I need to cancel my appointment",),
    "move": ("I need to reschedule my appointment",),
    "wait": ("is there a waitlist",),
    "register": ("I want to register as a new patient",),
    "update": ("I need to update my email",),
    "message": ("I need a refill",),
    "video": ("I'd like a video visit",),
}
COMPLAINTS = ("a mole on my {} that has changed", "an itchy rash on my {}", "some acne on my {}")
PLACES = (
    "arm",
    "back",
    "left shoulder",
    "right shoulder",
    "neck",
    "leg",
    "cheek",
    "chin",
    "forehead",
    "hand",
)
YESES = ("yes", "yes please", "yeah", "that's right", "sure", "yes, that's fine")

_serials = count()


class Answer(NamedTuple):
    key: str
    heard: str
    words: str
    position: int
    """How long the call's transcript was before it."""
    is_early: bool = False
    """It was said over the line's own words."""


@dataclass
class Errand:
    task: str
    phone: str
    name: tuple[str, str]
    patient: Patient | None
    answers: dict[str, str]
    call: Caller | None = None
    left_at: str | None = None
    """The question that was open when they hung up."""
    said: list[Answer] = field(default_factory=list)
    timings: list[tuple[str, float]] = field(default_factory=list)


def new_errand(world, task, random, namesake=None):
    serial = next(_serials)
    first = random.choice(FIRST_NAMES.split())
    last = random.choice(SURNAME_STARTS.split()) + random.choice(SURNAME_ENDS.split())
    born = date(1935, 1, 1) + timedelta(days=serial * 7919 % 25_000)
    if namesake:
        first, last, born = namesake.first_name, namesake.last_name, namesake.date_of_birth
    phone, today = f"512555{200 + serial % 9800:04}", world.rsi.now.date()
    patient = None
    if task not in ("register", "video"):
        patient = world.rsi.add_patient(first, last, born, phone, "old@example.com", seed.PATIENTS[0][-1])
    if task in ("look up", "confirm", "cancel", "move"):
        # At lunch, which takes no slot from anyone.
        start = datetime.combine(today + timedelta(days=random.randrange(3, 20)), time(12))
        world.rsi.add_appointment(patient, "Priya Raman", start)
    wanted = today + timedelta(days=random.randrange(2, 110))
    provider, location = random.choice((("Raman", "Mueller"), ("Jane Smith", "Downtown")))
    answers = {
        "intent": random.choice(LEAD_INS) + random.choice(REQUESTS[task]) + random.choice(ENDINGS),
        "name": random.choice(("", "it's ", "my name is ")) + f"{first} {last}",
        "dob": f"{born:%B} {born.day}, {born.year}",
        "reason": random.choice(COMPLAINTS).format(random.choice(PLACES)),
        "location": random.choice((location, f"the {location} one", f"{location} please")),
        "provider": random.choice((f"Dr. {provider}", f"Doctor {provider} please")),
        "when": f"the week of {wanted:%B} {wanted.day}"
        + random.choice(("", " in the morning", " in the afternoon")),
        "slot": random.choice(("the first one", "the last one", "1")),
        "appointment": "1",
        "email": f"patient {serial} at example dot com",
        "address": f"{100 + serial % 800} Oak Street",
        "zip": "78723",
        "message": f"I have run out of the cream for my {random.choice(PLACES)}",
        "need": "I have a sore throat and a cough since Sunday",
        "city": "Austin",
        "age": "forty",
        "channel": "WhatsApp",
        "gender": "female",
        "hold": "",
        "anything_else": random.choice(("no thanks", "no, that's all", "that's everything, thank you")),
        **({"confirm_appointment": "no", "confirm_book": "no"} if task == "register" else {}),
    }
    return Errand(task, f"+1{phone}", (first, last), patient, answers)


async def run_errand(errand, world, server, http, random, *, pause=None, stray=None, **relay):
    """The desk never answers. `stray` may change an answer, or give None to hang up."""
    errand.call = call = await server.call(errand.phone, http, **relay)
    call.heard = call.everything_heard
    errand.timings.append(("greeting", call.phone.exchanges[-1].seconds))
    for _ in range(MOST_TURNS):
        if call.dialing:
            await call.desk("no-answer")
            continue
        key = call.asking
        if key is None or ("payment" in call.heard.lower() and key == "hold"):
            break
        words = _code(world, errand) if key == "code" else errand.answers.get(key, random.choice(YESES))
        if stray and (words := await stray(call, words)) is None:
            break
        if pause and key != "hold":
            if call.phone.relay:
                await call.phone.relay.begin_speaking()
            await asyncio.sleep(pause())
        if call.phone.relay and not call.phone.relay.socket.is_open:
            call.heard = " ".join(await call.phone.lose_socket())
            continue
        is_early = bool(call.phone.relay and call.phone.relay.unplayed)
        errand.said.append(Answer(key, call.heard, words, len(call.phone.transcript), is_early))
        sent, socket = len(call.phone.exchanges), call.phone.relay and call.phone.relay.socket
        await call.say(words, through_holds=False)
        if socket or len(call.phone.exchanges) > sent:
            errand.timings.append((key, socket.last_wait if socket else call.phone.exchanges[sent].seconds))
    errand.left_at = call.asking
    await call.hang_up()


def _code(world, errand):
    return next((sent.code for sent in reversed(world.doctorsa.codes) if sent.to == errand.phone), "")


async def in_parallel(at_once, total, work):
    numbers = iter(range(total))

    async def one_after_another():
        for number in numbers:
            await work(number)

    await asyncio.gather(*(one_after_another() for _ in range(at_once)))
