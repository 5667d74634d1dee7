"""What a look for openings costs RSI with many patients waiting, and how soon a freed slot is offered."""

import asyncio
import time
from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.large_practice import FIRST_NAMES, SECONDS_A_REQUEST, SURNAMES
from ivr.observe.logs import configure_logging
from ivr.sandbox.rsi import seed
from ivr.sandbox.rsi.endpoints import SCOPED_ENDPOINTS
from ivr.services.rsi.models import Patient
from ivr.services.waitlist.operations import JoinWaitlist, Waiting
from speech.values.when import Wish
from speech.values.when.wish import Stretch
from tests.harness import START, Line, at
from tests.large_practice import provider

PROVIDERS = 14
DAYS = 28
FREED = at(12, 10)


async def _join(line, numbers, random):
    """Each wants some days of the next four weeks, for any reason, with one provider or with any."""
    rsi, today = line.rsi, START.date()
    for number in numbers:
        record = rsi.add_patient("Nora", f"Quill{number}", date(1950, 1, 1), f"512556{number:04}")
        first = today + timedelta(days=random.randrange(DAYS - 7))
        providers = random.choice((rsi.providers, [random.choice(rsi.providers)]))
        waiting = Waiting(
            patient=Patient(
                id=record.id,
                first_name="Nora",
                last_name="Quill",
                born=date(1950, 1, 1),
                phone=f"+1{record.phone}",
            ),
            number=f"+1{record.phone}",
            locale=line.runtime.practice.locale,
            calendars=tuple((each.id, seed.MUELLER.id) for each in providers),
            kind=(seed.VISIT_TYPES[1].id, random.choice(seed.PROCEDURES).id),
            wish=Wish((Stretch(first, first + timedelta(days=6)),)),
        )
        await line.runtime.worker.post(f"WL{number}", "join", JoinWaitlist(waiting=waiting))
    await line.settle()


async def measure(sizes, seconds_a_request):
    """The requests of one look at each size of list, and the seconds from a yes to cancel until the offer."""
    with TemporaryDirectory() as folder:
        line, random, requests = Line(Path(folder), START), Random(1), []
        rsi = line.rsi
        names = zip((FIRST_NAMES.split() * 2)[:PROVIDERS], SURNAMES.split(), strict=True)
        rsi.providers = [provider(" ".join(name), [seed.MUELLER], seed.PROCEDURES) for name in names]
        rsi.appointments.clear()
        rsi.add_appointment(rsi.patient("Katherine", "Whitfield"), rsi.providers[0].name, FREED)
        # Every calendar is full, but for the visit that will be cancelled.
        rsi.is_open = lambda slot: (
            slot.start == FREED and slot.provider is rsi.providers[0] and not line.starts()
        )
        async with line.running():
            for before, size in zip((0, *sizes), sizes, strict=False):
                await _join(line, range(before, size), random)
                rsi.requests.clear()
                await line.wait(301)
                requests.append(len(line.requests("search_slots")))
            call = await line.verified("cancel my appointment")
            for endpoint in SCOPED_ENDPOINTS:
                rsi.faults.delay(endpoint.operation, seconds_a_request)
            began = time.monotonic()
            await call.say("yes")
            [_] = await line.texts()
            return requests, time.monotonic() - began


if __name__ == "__main__":
    configure_logging("CRITICAL")
    sizes = (100, 500, 1000)
    requests, seconds = asyncio.run(measure(sizes, SECONDS_A_REQUEST))
    for size, count in zip(sizes, requests, strict=True):
        print(f"{size:,} patients waiting on {PROVIDERS} providers: {count} requests a look")
    print(
        f"A freed slot is offered {seconds:.1f} s after the yes to cancel, at {SECONDS_A_REQUEST} s a request"
    )
