"""Workers that start together, are told to stop, are killed, or lose their database."""

import asyncio
import sys
from subprocess import PIPE

import pytest
from sqlalchemy import select

from benchmarks.drill import drill
from ivr.clock import system_clock
from ivr.sandbox.world import LINE_NUMBER, PUBLIC_URL, World
from ivr.storage.database import Database
from ivr.storage.tables import keys
from ivr.storage.vault import Vault
from tests.harness import DESK, KATHERINE, KATHERINE_PHONE, MOLE_CHECK, START, STRANGER, Line, at
from tests.postgres import Postgres
from tests.servers import Server, stand_ins

MIGRATE = """
import asyncio, sys
from ivr.clock import system_clock
from ivr.storage.database import Database
from ivr.storage.vault import Vault
database = Database(sys.argv[1], Vault("k" * 32), system_clock)
print("ready", flush=True)
sys.stdin.readline()
asyncio.run(database.migrate())
"""


async def test_workers_that_start_together_all_migrate(database_url):
    pipes = {"stdin": PIPE, "stdout": PIPE}
    workers = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", MIGRATE, database_url, **pipes)
        for _ in range(4)
    ]
    await asyncio.gather(*(worker.stdout.readline() for worker in workers))
    await asyncio.gather(*(worker.communicate(b"\n") for worker in workers))
    assert [worker.returncode for worker in workers] == [0] * 4
    database = Database(database_url, Vault("k" * 32), system_clock)
    assert len(await database.rows(select(keys))) == 1
    database.close()


async def test_sigterm_lets_a_booking_under_way_finish(tmp_path, database_url):
    world = World(tmp_path)
    world.rsi.faults.delay("book", 2)
    async with (
        stand_ins(world) as upstreams,
        Server(world, tmp_path, **upstreams, database_url=database_url) as server,
    ):
        call = await server.call(KATHERINE_PHONE)
        await call.answer(intent=f"{MOLE_CHECK} next week after 3", **KATHERINE)
        await call.answer(slot="1")
        await call.say("yes", through_holds=False)
        assert (call.asking, world.rsi.writes) == ("hold", [])
        server.process.terminate()
        await server.process.wait()
        assert len(world.rsi.writes) == 1
        await server.start()
        await call.answer(hold="")
    assert "booked" in call.heard
    assert len(world.rsi.writes) == 1


@pytest.mark.usefixtures("postgres")
async def test_while_the_database_is_down_callers_reach_the_desk_and_then_the_line_recovers(tmp_path):
    async def readiness():
        return (await line.http.get(f"{PUBLIC_URL}/readyz")).status_code

    with Postgres() as postgres:
        line = Line(tmp_path, START)
        line.settings["database_url"] = postgres.new_database()
        async with line.running():
            under_way, waiting = await line.at_read_back(), await line.at_read_back()
            postgres.stop()
            await under_way.answer(confirm_booking="yes")
            for call in (under_way, await line.call(STRANGER)):
                assert ("9 1 1" in call.heard, call.dialing) == (True, DESK)
            await under_way.desk("no-answer")
            assert "try us again" in under_way.heard
            [ordinary] = await line.messages.text_in(STRANGER, LINE_NUMBER, "can I have a refill")
            [urgent] = await line.messages.text_in(STRANGER, LINE_NUMBER, "I have chest pain")
            assert ("could not take your text" in ordinary, "911" in urgent) == (True, True)
            assert (await readiness(), line.starts()) == (503, [])

            postgres.start()
            await waiting.answer(confirm_booking="yes")
            assert (await readiness(), line.starts()) == (200, [at(12, 15, 30)])


async def test_a_short_crash_drill_loses_and_doubles_nothing(postgres):
    counts, wrongs = await drill(postgres.new_database(), calls=100, seed=1)
    assert wrongs == []
    assert counts["writes done"] >= 20
    blows = ("kills", "tables locked", "calls locked at the yes", "servers frozen", "upgrades", "sockets cut")
    assert [
        name
        for name in (*blows, "pairs of namesakes", "calls with a failed turn", "conversations by text")
        if not counts[name]
    ] == []
