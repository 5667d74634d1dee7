"""One `ivr serve` worker under load, on loopback. Linux only, since it reads /proc.

The callers and the stand-ins share this process, so latencies include their own delays.
"""

import argparse
import asyncio
import os
import ssl
import statistics
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import date
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import httpx

from benchmarks import history
from benchmarks.crowd import (
    FIRST_NAMES,
    SURNAME_ENDS,
    SURNAME_STARTS,
    TASKS,
    in_parallel,
    new_errand,
    run_errand,
)
from ivr.clock import system_clock
from ivr.config.settings import Settings
from ivr.observe.logs import configure_logging
from ivr.runtime.filing import figures_of, terms_of
from ivr.sandbox.rsi import seed
from ivr.sandbox.world import World
from ivr.services.staff.accounts import Accounts
from ivr.storage.call_index import CallIndex
from ivr.storage.daily_counts import DailyCounts
from tests.desk import PASSWORD, Desk
from tests.postgres import Postgres
from tests.servers import Server, stand_ins

BUSY_CALLERS = 8
CHANNELS = ("relay", "gather")
SLOWEST_TURN_MS = {"relay": 150, "gather": 250}
CROWD = 300
PAUSE_SECONDS = (5, 12)
"""To hear a question and answer it. By relay, benchmarks.length gives 8.6 on average."""
RAMP_SECONDS = 30
OVERLOAD, OVERLOAD_SECONDS = 3, 60
LOCAL_TURNS = (
    "greeting",
    "intent",
    "name",
    "reason",
    "location",
    "provider",
    "anything_else",
)
"""Answers, in a booking, whose reply waits for no upstream."""
CONSOLE_PAGES = (
    *("/", "/?kind=message&owner=(nobody)", "/live?tasks=1", "/alerts", "/closed", "/texts"),
    *("/calls", "/calls?outcome=message", "/calls?figure=done:booked", "/calls?outcome=booked&site=(none)"),
    *(
        "/calls?outcome=message&figure=done:booked",
        "/overview?days=30",
        "/audit",
        "/audit?person=maria",
        "/audit?person=nobody",
        "/audit?call=CA0",
    ),
    *("/missed", "/settings", "/settings/reasons", "/settings/hours", "/settings/versions"),
)
FEW_CALLS, STORED_CALLS = 1000, 100_000
PROVIDERS = 200

NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading certificates costs more than a whole call.


class Floor(Server):
    command = (sys.executable, str(Path(__file__).with_name("floor.py")))


def connection():
    return httpx.AsyncClient(verify=NO_TLS, trust_env=False, limits=httpx.Limits(keepalive_expiry=60))


def cpu_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(server):
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def milliseconds(errands, keys=None):
    return [1000 * seconds for e in errands for key, seconds in e.timings if keys is None or key in keys]


def spread(times):
    cuts = statistics.quantiles(times, n=100)
    return f"median {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms, of {len(times)}"


def verdict(met):
    return "met" if met else "MISSED"


class Bench:
    def __init__(self, world, server, floor, channels=CHANNELS, at_once=CROWD):
        self.at_once = at_once
        self.world, self.server, self.floor, self.channels = world, server, floor, channels
        self.random = Random(1)
        self.failures = Counter()
        self.outrun = self.shed = self.delivery_reports = 0
        world.messages.http.event_hooks["request"].append(self._count_report)

    async def _count_report(self, _request):
        self.delivery_reports += 1

    async def errand(self, task="book", **manner):
        world, rsi = self.world, self.world.rsi
        errand = new_errand(world, task, self.random)
        async with connection() as http:
            await run_errand(errand, world, self.server, http, self.random, **manner)
        self.failures["failed webhooks"] += sum(each.failed for each in errand.call.phone.exchanges)
        self.failures["apologies"] += "went wrong" in errand.call.everything_heard
        self.failures["sockets lost"] += any(
            "failed" in each.form.get("SessionStatus", "") for each in errand.call.phone.exchanges
        )
        self.shed += (is_shed := "line is busy" in errand.call.everything_heard)
        unbooked = task == "book" and not is_shed and len(rsi.appointments_of(errand.patient)) != 1
        # Many callers want the same few times, and one who keeps losing them is rightly given the desk.
        outrun = "just been taken. I'll put you through" in errand.call.everything_heard
        self.outrun += unbooked and outrun
        self.failures["bookings not made"] += unbooked and not outrun
        # The stand-in would otherwise fill up and slow down.
        rsi.appointments = [visit for visit in rsi.appointments if visit.patient is not errand.patient]
        rsi.patients = [patient for patient in rsi.patients if patient is not errand.patient]
        rsi.requests.clear()
        return errand

    async def errands(self, at_once, total, tasks=("book",)):
        done = []

        async def one(number):
            done.append(await self.errand(tasks[number % len(tasks)]))

        await in_parallel(at_once, total, one)
        return done

    async def effort(self):
        print("Questions and spoken words a task, one fact an answer (medians of 5):")
        for task in TASKS:
            errands = await self.errands(1, 5, [task])
            questions = statistics.median(sum(key != "hold" for key, *_ in e.said) for e in errands)
            words = statistics.median(len(e.call.everything_heard.split()) for e in errands)
            print(f"  {task}: {questions} questions, {words} words")

    async def use(self, channel):
        self.server.write_settings(self.world.practice | {"streaming": channel == "relay"})
        await self.server.kill()
        await self.server.start()
        await self.errands(BUSY_CALLERS, 2 * BUSY_CALLERS)

    async def cpu_of_a_booking(self, total):
        """In milliseconds, with how many voice webhooks and delivery reports one makes."""
        began, reports_before = cpu_seconds(self.server), self.delivery_reports
        errands = await self.errands(BUSY_CALLERS, total)
        await asyncio.sleep(6)  # The last calls' jobs, and their indexing.
        spent = 1000 * (cpu_seconds(self.server) - began)
        voice = sum(len(errand.call.phone.exchanges) for errand in errands)
        return spent / total, voice / total, (self.delivery_reports - reports_before) / total

    async def cpu(self):
        async def floor_call(_number):
            async with connection() as http:
                call = await self.floor.call("+15125550143", http)
                for _ in range(12):
                    await call.say("I would like to make an appointment")
                await call.hang_up()

        await in_parallel(BUSY_CALLERS, 20, floor_call)
        began = cpu_seconds(self.floor)
        await in_parallel(BUSY_CALLERS, 400, floor_call)
        floor = 1000 * (cpu_seconds(self.floor) - began) / (400 * 14)
        await self.use("gather")
        spent, voice, reports = await self.cpu_of_a_booking(200)
        print(f"CPU: {spent:.0f} ms a booking by <Gather>, and {floor:.2f} ms a webhook at the floor")
        for name, count in (("webhook", voice + reports), ("voice webhook, reports not counted", voice)):
            times = spent / count / floor
            print(f"  {spent / count:.1f} ms a {name}, {times:.1f} times the floor: {verdict(times <= 15)}")
        await self.use("relay")
        streamed, _, _ = await self.cpu_of_a_booking(200)
        print(f"  {streamed:.0f} ms a booking by relay: {verdict(streamed < spent)}")

    async def crowd(self):
        for channel in self.channels:
            await self.use(channel)
            failures_before, outrun_before, shed_before = self.failures.total(), self.outrun, self.shed
            done = await self._crowd()
            local, failures = milliseconds(done, LOCAL_TURNS), self.failures.total() - failures_before
            met = (
                statistics.quantiles(local, n=100)[98] <= SLOWEST_TURN_MS[channel]
                and not failures
                and self.shed == shed_before
            )
            shed = self.shed - shed_before
            print(
                f"{self.at_once} calls at once by {channel}, {failures} errors, {shed} shed: {verdict(met)}"
            )
            print(f"  Turns with no upstream: {spread(local)}")
            print(f"  All turns: {spread(milliseconds(done))}")
            print(f"  Given the desk after losing slots to other callers: {self.outrun - outrun_before}")
            print(f"  {megabytes(self.server):.0f} MB afterwards")

    async def _crowd(self):
        done = []

        async def one(number):
            await asyncio.sleep(self.random.uniform(0, RAMP_SECONDS) if number < self.at_once else 0)
            done.append(await self.errand(pause=self._pause))

        await in_parallel(self.at_once, self.at_once * 3 // 2, one)
        return done

    def _pause(self):
        return self.random.uniform(*PAUSE_SECONDS)

    async def overload(self):
        """It can carry as many calls a second as would fill one core."""
        for channel in self.channels:
            await self.use(channel)
            rate = OVERLOAD * 1000 / (await self.cpu_of_a_booking(40))[0]
            failures_before, shed_before, calls = self.failures.total(), self.shed, []
            ends = time.monotonic() + OVERLOAD_SECONDS
            while (left := ends - time.monotonic()) > 0:
                while len(calls) < rate * (OVERLOAD_SECONDS - left):
                    calls.append(asyncio.create_task(self.errand(pause=self._pause)))
                await asyncio.sleep(0.05)
            done = await asyncio.gather(*calls)
            webhooks = (1000 * each.seconds for errand in done for each in errand.call.phone.exchanges)
            slowest, failures = max(*milliseconds(done), *webhooks), self.failures.total() - failures_before
            await asyncio.sleep(5)
            has_recovered = (await self.server.http.get(f"{self.server.url}/readyz")).is_success
            met = slowest <= 5000 and not failures and has_recovered
            print(f"{rate:.0f} new calls a second by {channel} for {OVERLOAD_SECONDS} s: {verdict(met)}")
            print(f"  {len(done)} calls, {self.shed - shed_before} sent to staff, {failures} errors")
            print(f"  All turns: {spread(milliseconds(done))}. The slowest request: {slowest:.0f} ms")

    async def memory(self):
        sizes = []
        for _ in range(5):
            await self.errands(BUSY_CALLERS, 1000)
            sizes.append(megabytes(self.server))
        met = max(sizes) < 450 and sizes[-1] < 1.03 * sizes[0]
        print(f"MB after each 1,000 calls: {', '.join(f'{size:.0f}' for size in sizes)}: {verdict(met)}")

    async def size(self):
        """The copies are of a few calls, so that a name or number fills its page in both."""
        database = Settings.model_validate(self.server.settings).database(system_clock)
        await database.migrate()
        await Accounts(database).add("maria", PASSWORD)
        [first, *_] = await self.errands(BUSY_CALLERS, 14, ("book", "book", "look up", "cancel", "message"))
        lost = await self.server.call("+15125550143")
        await lost.answer(intent="purple")
        await lost.hang_up()
        await asyncio.sleep(4)  # The last calls' jobs.
        originals = await history.originals(database)
        await history.fill(database, originals, FEW_CALLS)
        small = await self._times(database, first)
        await history.fill(database, originals, STORED_CALLS, first=FEW_CALLS)
        large = await self._times(database, first)
        database.close()
        print(f"Median ms with {FEW_CALLS:,} calls stored, and with {STORED_CALLS:,}:")
        for name in small:
            times = large[name] / small[name]
            print(
                f"  {name}: {small[name]:.1f}, {large[name]:.1f}, {times:.2f} times: {verdict(times <= 1.5)}"
            )

    async def _times(self, database, errand):
        await DailyCounts(database, seed.ZONE, figures_of).count_ended_calls()
        await CallIndex(database, terms_of).catch_up()
        await asyncio.sleep(10)
        times = {"turn": statistics.median(milliseconds(await self.errands(1, 40)))}
        desk = Desk(SimpleNamespace(network=httpx.AsyncHTTPTransport(), public_url=self.server.url))
        await desk.log_in()
        pages = {f"/console{page}": page for page in CONSOLE_PAGES}
        pages["a call"] = f"/calls/{errand.call.phone.sid}"
        pages["the audit of a day"] = f"/audit?day={date.today()}"
        name, number = errand.patient.last_name, errand.patient.phone
        for kind, typed in (
            ("number", number),
            ("last digits", number[-4:]),
            ("name", name),
            ("name and last digits", f"{name} {number[-4:]}"),
            ("an unknown name", "Nobody"),
        ):
            pages[f"search by {kind}"] = str((await desk.submit("/calls", number=typed)).url)
        for name, page in pages.items():
            samples = []
            for _ in range(60):
                began = time.perf_counter()
                (await desk.get(page)).raise_for_status()
                samples.append(1000 * (time.perf_counter() - began))
            times[name] = statistics.median(samples)
        await desk.aclose()
        return times

    async def providers(self):
        async def name_one(call, words):
            return "I need an appointment with Dr. Raman" if call.asking == "intent" else words

        few = [await self.errand(stray=name_one) for _ in range(30)]
        surnames = [start + end for start in SURNAME_STARTS.split() for end in SURNAME_ENDS.split()]
        for number, surname in enumerate(self.random.sample(surnames, PROVIDERS - len(seed.PROVIDERS))):
            name = f"{self.random.choice(FIRST_NAMES.split())} {surname}"
            seed.PROVIDERS += (replace(seed.PROVIDERS[number % 2], id=f"prv_{number}", name=name),)
        await self.server.kill()
        await self.server.start()
        many = [await self.errand(stray=name_one) for _ in range(30)]
        for name, keys in (("naming the provider", ["intent"]), ("any turn", None)):
            before, after = (statistics.median(milliseconds(errands, keys)) for errands in (few, many))
            print(f"Median ms for {name}: {before:.0f} with 4 providers, {after:.0f} with {PROVIDERS}")


PARTS = ("effort", "size", "cpu", "crowd", "overload", "memory", "providers")


async def main(parts, postgres, channels, at_once):
    configure_logging("ERROR")
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        world = World(folder)
        world.messages.http = await stack.enter_async_context(connection())
        if postgres:
            world.settings["database_url"] = stack.enter_context(Postgres()).new_database()
        upstreams = await stack.enter_async_context(stand_ins(world))
        servers = [
            await stack.enter_async_context(kind(world, folder, **upstreams)) for kind in (Server, Floor)
        ]
        bench = Bench(world, *servers, channels, at_once)
        for part in parts:
            await getattr(bench, part)()
        await world.messages.settle()
        print(", ".join(f"{count} {name}" for name, count in bench.failures.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--by", nargs="+", choices=CHANNELS, default=CHANNELS, help="for crowd and overload")
    parser.add_argument("--crowd", type=int, default=CROWD, help="how many calls at once")
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    asyncio.run(main(options.only, options.postgres, options.by, options.crowd))
