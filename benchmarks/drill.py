"""The crash drill: two servers on one PostgreSQL are ill-treated during calls, and nothing may be lost.

The seed fixes the callers, the faults and the pauses between blows. What a blow interrupts depends on timing.
"""

import argparse
import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import or_, select, update

from benchmarks.audit import WRITES, audit
from benchmarks.crowd import TASKS, YESES, new_errand, run_errand
from benchmarks.havoc import Balancer, Havoc
from benchmarks.outreach import TEXTED_TASKS, Outreach, audit_outreach
from benchmarks.outreach import settings as outreach_settings
from ivr.clock import system_clock
from ivr.config.settings import Settings
from ivr.observe.logs import configure_logging
from ivr.runtime.switchboard import SECONDS_A_DAY
from ivr.sandbox import doctorsa, rsi
from ivr.sandbox.twilio import MessageFault
from ivr.sandbox.twilio.relay import Habits
from ivr.sandbox.world import PUBLIC_URL, World
from ivr.services.staff.operations import TellStaff
from ivr.storage.tables import calls as call_rows
from ivr.storage.tables import jobs
from ivr.storage.tasks import TaskStore
from tests.postgres import Postgres
from tests.servers import Server, stand_ins
from tests.wires import Wires

CALLERS = 16
OPERATIONS = [operation for operation, _ in WRITES.values()]
READS = ("match", "search_slots", "get_slot", "list_appointments")
WRITE_FAULTS = [fault for fault in rsi.Fault if fault not in (rsi.Fault.BAD_CURSOR, rsi.Fault.SLOT_TAKEN)]
READ_FAULTS = (rsi.Fault.REPLY_LOST_BEFORE, rsi.Fault.HTML_PAGE_BEFORE, rsi.Fault.UPSTREAM_UNAVAILABLE)
BEFORE_A_READ_BACK = ("slot", "zip")
CALLS_A_ROUND = 1000
"""Each has a new practice, since the stand-in's calendars would fill."""
CALLS_TO_A_NAMESAKE = 15
YESES_TO_A_LOCK = 25
AFTERCARE_SECONDS = 15
SETTLING_SECONDS = 180
ENDLESS_JOBS = ("doctorsa.follow_up", "waitlist.watch", "waitlist.offer")


def plan_faults(world, random):
    if random.random() < 0.2:
        world.rsi.faults.add(random.choice(OPERATIONS), random.choice(WRITE_FAULTS))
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


class Callers:
    def __init__(self, world, server, http, wires, havoc, outreach):
        self._outreach = outreach
        self.by_text = 0
        self.errands = []
        self.namesakes = self.sockets_cut = 0
        self._wires = wires
        self._world, self._server, self._http, self._havoc = world, server, http, havoc
        self._yeses = count(1)

    async def one(self, random):
        plan_faults(self._world, random)
        outreach, lot = self._outreach, random.random()
        if lot < 0.1:
            self.errands.append(errand := new_errand(self._world, random.choice(TEXTED_TASKS), random))
            self.by_text += 1
            await outreach.converse(errand, random)
        elif lot < 0.2:
            errand = random.choice((outreach.will_wait, outreach.will_be_reminded))(random)
            await self._ring(errand, random)
            if random.random() < 0.25:
                await outreach.opt_out(errand.phone, random)
        else:
            await self._ring(
                new_errand(self._world, random.choice((*TASKS, "book", "book", "move")), random), random
            )

    async def pair_of_namesakes(self, random):
        """The first drops out of a booking, and the second rings while it could still be picked up."""
        first = new_errand(self._world, "book", random)
        await self._ring(first, random, hang_up_at=random.choice(("slot", "confirm_booking", "hold")))
        await self._ring(new_errand(self._world, "book", random, namesake=first.patient), random)
        self.namesakes += 1

    async def _ring(self, errand, random, hang_up_at=None):
        async def stray(call, words):
            call.phone.send_twice = random.choice((*[None] * 8, "sequential", "overlapping"))
            if call.asking == hang_up_at or random.random() < (0.15 if call.asking == "hold" else 0.01):
                return None
            if call.asking in WRITES and random.random() < 0.1:
                return "no"
            if relay := call.phone.relay:
                self._trouble(call, relay, random)
            if call.asking in WRITES and words in YESES and next(self._yeses) % YESES_TO_A_LOCK == 0:
                await self._havoc.lock_call(call.phone.sid)
            return words

        self.errands.append(errand)
        manner = {"pause": lambda: random.uniform(0, 0.3), "stray": stray}
        # Half are refused a relay, and so go by <Gather>. Speech takes no time, so its end must be reported.
        manner |= {"wires": random.choice((self._wires, None))}
        manner |= {"habits": replace(Habits.at_random(random), reports_speakers=True)}
        await run_errand(errand, self._world, self._server, self._http, random, **manner)

    def _trouble(self, call, relay, random):
        """A cut lands before the answer, or in the pause after a yes, or during its write."""
        if random.random() < (0.25 if call.asking in WRITES else 0.03):
            asyncio.get_running_loop().call_later(random.uniform(0, 1.6), relay.socket.cut)
            self.sockets_cut += 1
        if call.asking in BEFORE_A_READ_BACK and random.random() < 0.2:
            call.phone.stops_listening_after = random.randrange(4, 12)


async def settle(database):
    """Waits until every call has ended and no job is running or about to, and lists those that never do."""
    # A call whose end went unreported is found by its silence, which need not be sat through.
    unended = call_rows.c.ended_at.is_(None)
    await database.change(update(call_rows).where(unended).values(updated_at=database.now() - SECONDS_A_DAY))
    for _ in range(SETTLING_SECONDS):
        soon = or_(jobs.c.owner.is_not(None), jobs.c.due_at < database.now() + AFTERCARE_SECONDS)
        pending = select(jobs.c.kind, jobs.c.call_id, jobs.c.runs).where(
            soon, jobs.c.kind.not_in(ENDLESS_JOBS)
        )
        left = [*await database.rows(select(call_rows.c.id).where(unended)), *await database.rows(pending)]
        if not left:
            break
        await asyncio.sleep(1)
    return [f"NEVER SETTLED: {each}" for each in left]


async def tasks_by_call(database):
    tasks = {}
    for task in await TaskStore(database).waiting():
        tasks.setdefault(task.call_id, []).append(TellStaff.model_validate_json(task.details))
    return tasks


async def drill(database_url, calls, seed):
    """Makes at least this many calls, and goes on until each kind of blow has been struck."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        world = World(folder)
        world.practice |= {"streaming": True, **outreach_settings()}
        for operation in OPERATIONS:
            world.rsi.faults.delay(operation, 0.4)  # So that blows land inside writes.
        settings = await stack.enter_async_context(stand_ins(world))
        settings |= {"database_url": database_url, "ivr_public_url": PUBLIC_URL}
        servers = [Server(world, folder, **settings) for _ in range(2)]
        await asyncio.gather(*map(stack.enter_async_context, servers))
        balancer, havoc = Balancer(servers, Random(seed)), Havoc(servers, database_url, folder, Random(seed))
        world.messages.http = http = await stack.enter_async_context(httpx.AsyncClient(transport=balancer))
        wires = Wires(servers[0].log, balancer.in_any_order)
        database = stack.enter_context(
            closing(Settings.model_validate(servers[0].settings).database(system_clock))
        )
        outreach, numbers, stopping = Outreach(world, database), count(), asyncio.Event()
        callers = Callers(world, servers[0], http, wires, havoc, outreach)

        async def keep_calling():
            while len(callers.errands) - callers.by_text < calls or not havoc.has_done_everything:
                number = next(numbers)
                ring = callers.one if number % CALLS_TO_A_NAMESAKE else callers.pair_of_namesakes
                await ring(Random(f"{seed} {number}"))
            stopping.set()

        async with asyncio.TaskGroup() as group:
            group.create_task(havoc.wreak(stopping))
            group.create_task(outreach.cancel_and_answer(stopping, Random(seed)))
            for _ in range(CALLERS):
                group.create_task(keep_calling())
        unsettled = await settle(database)
        found, wrongs = audit(world, callers.errands, await tasks_by_call(database), outreach.phones)
        sent, unwanted = audit_outreach(world.messages, outreach.phones)
        await world.messages.settle()
    broken = sum("went wrong" in errand.call.everything_heard for errand in callers.errands)
    counts = {
        "calls": len(callers.errands) - callers.by_text,
        "conversations by text": callers.by_text,
        "calls by relay": sum(bool(errand.call.phone.relays) for errand in callers.errands),
        "sockets cut": callers.sockets_cut,
        "yeses over a read-back": sum(
            each.is_early and each.key in WRITES and each.words in YESES
            for errand in callers.errands
            for each in errand.said
        ),
        "pairs of namesakes": callers.namesakes,
        "webhooks cut off": balancer.broken,
        "calls with a failed turn": broken,
    }
    return Counter(counts) + havoc.counts + found + sent, unsettled + wrongs + unwanted


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    configure_logging("CRITICAL")
    with Postgres() as postgres:
        counts, wrongs = Counter(), []
        for seed in count(options.seed):
            if (left := options.calls - counts["calls"]) <= 0:
                break
            more, faults = asyncio.run(drill(postgres.new_database(), min(left, CALLS_A_ROUND), seed))
            counts, wrongs = counts + more, wrongs + faults
            print(f"{counts['calls']} calls so far, and {len(wrongs)} faults", *faults, sep="\n", flush=True)
    print(
        *(f"{times:6} {name}" for name, times in counts.items()),
        f"{len(wrongs):6} faults found",
        sep="\n",
    )
    sys.exit(bool(wrongs))
