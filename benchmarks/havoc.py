"""What the drill does to the servers and their database while callers are on the line."""

import asyncio
import shutil
import signal
import sys
from collections import Counter
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path

import httpx
import psycopg

SOURCE = Path(__file__).parent.parent
PACKAGES = ("ivr", "speech", "twiml_templates")
SECONDS_BETWEEN_BLOWS = (0.5, 4)
KILLS_IN_A_ROUND = 8
# Longer than a turn may take, and than a lease. The second is also longer than Twilio waits.
STALL_SECONDS = (12, 17)
SECONDS_TO_CATCH_UP = 3
"""What a server could not store waits in its memory, and a kill just then would lose it."""

NEW_FIELD = """
    channel: str = ""

    def model_post_init(self, _context: object) -> None:
        self.__dict__["channel"] = "phone"

    @property
    def summary("""


class Balancer(httpx.AsyncBaseTransport):
    """Sends each webhook to either server. One that dies half way is resent only half the time."""

    def __init__(self, servers, random):
        self.broken = 0
        self._servers, self._random = servers, random
        self._transport = httpx.AsyncHTTPTransport()

    def in_any_order(self):
        return self._random.sample(self._servers, 2)

    async def handle_async_request(self, request):
        for server in self.in_any_order():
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


def next_release(folder):
    """The command for a copy of the source in which every operation has a new field, filled in."""
    copy = folder / "next"
    for package in PACKAGES:
        shutil.copytree(SOURCE / package, copy / package)
    file = copy / "ivr/dialogue/operations.py"
    before, _, after = file.read_text().partition("\n    @property\n    def summary(")
    assert after, "Operation has changed its shape"
    file.write_text(before + NEW_FIELD + after)
    program = f"import sys; sys.path.insert(0, {str(copy)!r}); from ivr.cli import main; main()"
    return (sys.executable, "-c", program)


class Havoc:
    def __init__(self, servers, database_url, folder, random):
        self.counts = Counter()
        self.has_done_everything = False
        self._servers, self._url, self._folder, self._random = servers, database_url, folder, random
        self._row_locks = set()

    async def wreak(self, stopping):
        """One blow at a time, since a call cannot be served with both servers down."""
        first = (self._kill, self._lock_tables, self._kill, self._freeze, self._upgrade)
        later = (
            *[self._kill] * KILLS_IN_A_ROUND,
            self._lock_tables,
            *[self._kill] * KILLS_IN_A_ROUND,
            self._freeze,
        )
        for blow in first:
            await self._strike(blow)
        self.has_done_everything = True
        for blow in cycle(later):
            if stopping.is_set():
                break
            await self._strike(blow)
        await asyncio.gather(*self._row_locks)

    async def lock_call(self, call_id):
        """Returns once the call's row is locked, for a while or for longer than a turn."""
        locked = asyncio.Event()

        async def hold():
            async with self._locked("SELECT 1 FROM calls WHERE id = %s FOR UPDATE", call_id):
                locked.set()
                await asyncio.sleep(self._random.choice((3, *STALL_SECONDS)))

        self.counts["calls locked at the yes"] += 1
        self._row_locks.add(asyncio.create_task(hold()))
        await locked.wait()

    async def _strike(self, blow):
        await asyncio.sleep(self._random.uniform(*SECONDS_BETWEEN_BLOWS))
        await blow()

    async def _kill(self):
        server = self._random.choice(self._servers)
        await server.kill()
        self.counts["kills"] += 1
        await server.start()

    async def _freeze(self):
        process = self._random.choice(self._servers).process
        process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(self._random.choice(STALL_SECONDS))
        finally:
            process.send_signal(signal.SIGCONT)
        self.counts["servers frozen"] += 1
        await asyncio.sleep(SECONDS_TO_CATCH_UP)

    async def _lock_tables(self):
        # One table, since locking several could deadlock with a server.
        async with self._locked(f"LOCK TABLE {self._random.choice(('calls', 'jobs'))}"):
            await asyncio.sleep(self._random.choice(STALL_SECONDS))
        self.counts["tables locked"] += 1
        await asyncio.sleep(SECONDS_TO_CATCH_UP)

    async def _upgrade(self):
        command = next_release(self._folder)
        for server in self._servers:
            server.process.terminate()
            await server.process.wait()
            server.command = (*command, *server.command[1:])
            await server.start()
        self.counts["upgrades"] += 1

    @asynccontextmanager
    async def _locked(self, statement, *values):
        async with await psycopg.AsyncConnection.connect(self._url) as connection:
            await connection.execute(statement, values)
            yield
