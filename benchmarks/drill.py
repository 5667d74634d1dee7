"""The crash drill: two servers on one PostgreSQL are killed at random during calls, and nothing may be lost.

The seed fixes the callers, the faults and the pauses between kills. What a kill interrupts depends on timing.
"""

import argparse
import asyncio
import re
import sys
from collections import Counter
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import func, or_, select

from benchmarks.crowd import TASKS, YESES, in_parallel, new_errand, run_errand
from ivr.clock import system_clock
from ivr.logs import configure_logging
from ivr.sandbox import doctorsa, rsi
from ivr.sandbox.twilio import MessageFault
from ivr.sandbox.world import PUBLIC_URL, World
from ivr.settings import Settings
from ivr.storage.tables import jobs, tasks
from tests.postgres import Postgres
from tests.servers import Server, stand_ins

CALLERS = 16
SECONDS_BETWEEN_KILLS = (0.5, 4)
WRITES = {
    "confirm_booking": "book",
    "confirm_cancel": "cancel",
    "confirm_attendance": "confirm",
    "confirm_register": "create_patient",
    "confirm_update": "update_patient",
}
READS = ("match", "search_slots", "get_slot", "list_appointments")
WRITE_FAULTS = [fault for fault in rsi.Fault if fault not in (rsi.Fault.BAD_CURSOR, rsi.Fault.SLOT_TAKEN)]
READ_FAULTS = (rsi.Fault.REPLY_LOST_BEFORE, rsi.Fault.HTML_PAGE_BEFORE, rsi.Fault.UPSTREAM_UNAVAILABLE)
SLOT_WAS_TAKEN = "just been taken"


class Balancer(httpx.AsyncBaseTransport):
    """Sends each webhook to either server. One that dies half way is resent only half the time."""

    def __init__(self, servers, random):
        self.broken = 0
        self._servers, self._random = servers, random
        self._transport = httpx.AsyncHTTPTransport()

    async def handle_async_request(self, request):
        for server in self._random.sample(self._servers, 2):
            request.url = httpx.URL(server.url).copy_with(raw_path=request.url.raw_path)
            try:
                response = await self._transport.handle_async_request(request)
                await response.aread()
                return response
            except httpx.ConnectError:
                continue
            except httpx.TransportError:
                self.broken += 1
                if self._random.random() < 0.5:
                    break
        return httpx.Response(502)


def plan_faults(world, random):
    if random.random() < 0.2:
        world.rsi.faults.add(random.choice(list(WRITES.values())), random.choice(WRITE_FAULTS))
    if random.random() < 0.1:
        world.rsi.faults.add(random.choice(READS), random.choice(READ_FAULTS), times=random.choice((1, 3)))
    if random.random() < 0.02:
        world.rsi.faults.add("book", rsi.Fault.SLOT_TAKEN)
    if random.random() < 0.05:
        world.messages.faults.add("create", random.choice(list(MessageFault)))
    if random.random() < 0.02:
        world.doctorsa.faults.add(
            random.choice(("startPhoneVerification", "verifyPhoneOtp")),
            random.choice(list(doctorsa.Fault)),
        )


def straying(random):
    def stray(call, words):
        call.phone.send_twice = random.choice((*[None] * 8, "sequential", "overlapping"))
        if random.random() < (0.15 if call.asking == "hold" else 0.01):
            return None
        return "no" if call.asking in WRITES and random.random() < 0.1 else words

    return stray


def audit(world, errands, calls_in_inbox):
    """Counts what happened, and lists what must not have."""
    counts, wrongs = Counter(), []
    owners = {visit.id: visit.patient for visit in world.rsi.appointments} | {
        p.id: p for p in world.rsi.patients
    }
    visits = {visit.id: visit for visit in world.rsi.appointments}
    made = {}
    for write in world.rsi.writes:
        target = write.outcome.get("appointmentId") or write.outcome["patientId"]
        made.setdefault((f"+1{owners[target].phone}", write.operation), []).append(visits.get(target))
    for errand in errands:
        for key, operation in WRITES.items():
            writes = made.pop((errand.phone, operation), [])
            yeses = [at for at, said in enumerate(errand.said) if said[0] == key and said[2] in YESES]
            ending = _ending(errand, operation, writes, yeses, errand.call.phone.sid in calls_in_inbox)
            counts[ending] += 1
            if ending.isupper():
                wrongs.append(f"{ending}: {operation} in {errand.call.phone.sid}\n{errand.call!r}")
    wrongs += [f"UNCONSENTED: {write}" for write in made]
    sent = [
        *((m.to, m.channel, m.body) for m in world.messages.accepted),
        *((c.to, "code") for c in world.doctorsa.codes),
    ]
    wrongs += [f"SENT TWICE: {message}" for message, times in Counter(sent).items() if times > 1]
    del counts[""]
    return counts + Counter({"texts and codes": len(sent)}), wrongs


def _ending(errand, operation, writes, yeses, in_inbox):
    read_backs = " ".join(errand.said[at][1] for at in yeses)
    # Confirming attendance has no token, and repeating it changes nothing.
    if len(writes) > 1 and operation != "confirm":
        return "DOUBLED"
    if writes:
        return "writes done" if yeses and _was_read_back(writes[0], read_backs) else "UNCONSENTED"
    if not yeses:
        return ""
    if in_inbox:
        return "writes left in the inbox"
    afterwards = [heard for _, heard, _ in errand.said[yeses[-1] + 1 :]] + [errand.call.heard]
    return (
        "slots lost, and the caller told" if any(SLOT_WAS_TAKEN in heard for heard in afterwards) else "LOST"
    )


def _was_read_back(visit, read_backs):
    if visit is None:
        return True
    clock = f"{visit.start.hour % 12 or 12}:{visit.start.minute:02}".removesuffix(":00")
    return re.search(
        rf"{visit.start:%B} {visit.start.day}\w\w(, \d+,?)? at ({clock}\b(?!:)|noon)", read_backs
    )


async def keep_killing(servers, random, stopping, counts):
    while not stopping.is_set():
        await asyncio.sleep(random.uniform(*SECONDS_BETWEEN_KILLS))
        server = random.choice(servers)
        await server.kill()
        counts["kills"] += 1
        await server.start()


async def settled_inbox(settings):
    """The calls that have a task, once no job is running or about to."""
    database = Settings.model_validate(settings).database(system_clock)
    with suppress(TimeoutError):
        async with asyncio.timeout(90):
            while True:
                pending = or_(jobs.c.owner.is_not(None), jobs.c.due_at < database.now() + 6)
                if await database.rows(
                    select(func.count()).where(pending, jobs.c.kind != "doctorsa.follow_up")
                ) == [(0,)]:
                    break
                await asyncio.sleep(1)
    rows = await database.rows(select(tasks.c.call_id))
    database.close()
    return {row.call_id for row in rows}


async def drill(database_url, calls, seed):
    counts, errands, stopping = Counter(), [], asyncio.Event()
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        world = World(folder)
        for operation in WRITES.values():
            world.rsi.faults.delay(operation, 0.4)  # So that kills land inside writes.
        settings = await stack.enter_async_context(stand_ins(world))
        settings |= {"database_url": database_url, "ivr_public_url": PUBLIC_URL}
        servers = [Server(world, folder, **settings) for _ in range(2)]
        await asyncio.gather(*map(stack.enter_async_context, servers))
        balancer = Balancer(servers, Random(seed))
        world.messages.http = http = await stack.enter_async_context(httpx.AsyncClient(transport=balancer))

        async def one(number):
            random = Random(f"{seed} {number}")
            plan_faults(world, random)
            errands.append(
                errand := new_errand(world, random.choice((*TASKS, "book", "book", "move")), random)
            )
            await run_errand(
                errand,
                world,
                servers[0],
                http,
                random,
                pause=lambda: random.uniform(0, 0.3),
                stray=straying(random),
            )

        killing = asyncio.create_task(keep_killing(servers, Random(seed), stopping, counts))
        try:
            await in_parallel(CALLERS, calls, one)
        finally:
            stopping.set()
            await killing
        found, wrongs = audit(world, errands, await settled_inbox(servers[0].settings))
        await world.messages.settle()
    return Counter({"calls": calls, "webhooks cut off": balancer.broken}) + counts + found, wrongs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    configure_logging("CRITICAL")
    with Postgres() as postgres:
        counts, wrongs = asyncio.run(drill(postgres.new_database(), options.calls, options.seed))
    print(
        *wrongs,
        *(f"{count:6} {name}" for name, count in counts.items()),
        f"{len(wrongs):6} faults found",
        sep="\n",
    )
    sys.exit(bool(wrongs))
