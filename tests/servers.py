"""Real processes and sockets, on loopback."""

import asyncio
import json
import os
import socket
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import PIPE, STDOUT

import httpx
import uvicorn

from ivr.sandbox.twilio import PhoneCall
from ivr.sandbox.world import LINE_NUMBER, World
from tests.harness import Caller
from tests.wires import Wires

IVR = os.environ.get("INSTALLED_IVR") or str(Path(sys.executable).with_name("ivr"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def until(condition, seconds=30):
    for _ in range(seconds * 10):
        if condition():
            return
        await asyncio.sleep(0.1)
    raise TimeoutError


@asynccontextmanager
async def served(app):
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, lifespan="off", access_log=False, timeout_keep_alive=60)
    )
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        server.should_exit = True
        await running


@asynccontextmanager
async def stand_ins(world):
    """The world's RSI, Doctorsa and Twilio on sockets. Yields the settings that lead to them."""
    async with (
        served(world.rsi.app) as rsi,
        served(world.doctorsa.app) as doctorsa,
        served(world.messages.app) as twilio,
    ):
        yield {
            "rsi_api_base_url": rsi,
            "rsi_oauth_token_url": f"{rsi}/oauth/connect/token",
            "doctorsa_base_url": doctorsa,
            "twilio_api_base_url": twilio,
        }


class Server:
    """`ivr serve`, given only its documented settings, with the world's stand-ins as its upstreams."""

    command = (IVR, "serve", "--host", "127.0.0.1")

    def __init__(self, world: World, folder: Path, **settings):
        self.url = f"http://127.0.0.1:{free_port()}"
        self.log = folder / "server.log"
        self.wires = Wires(self.log, lambda: [self])
        self._folder = folder
        self.settings = {**world.settings, "ivr_public_url": self.url, **settings}
        self.write_settings(world.practice)

    def write_settings(self, practice):
        lines = (f"{key} = {json.dumps(value)}" for key, value in practice.items())
        (self._folder / "practice.toml").write_text("\n".join(lines))

    async def __aenter__(self):
        self.http = httpx.AsyncClient(trust_env=False)
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.http.aclose()
        if self.process.returncode is None:
            self.process.terminate()
        await self.process.wait()

    @property
    def environment(self):
        settings = {name.upper(): value for name, value in self.settings.items() if value}
        return {**os.environ, **settings, "PORT": self.url.rpartition(":")[2]}

    async def run(self, *arguments, typing=""):
        """Another `ivr` command, with the same settings. Returns its exit code and output."""
        pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT}
        process = await asyncio.create_subprocess_exec(
            IVR, *arguments, cwd=self._folder, env=self.environment, **pipes
        )
        output, _ = await process.communicate(typing.encode())
        return process.returncode, output.decode()

    async def start(self):
        with self.log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.command, cwd=self._folder, env=self.environment, stderr=log
            )
        for _ in range(1800):
            assert self.process.returncode is None, self.log.read_text()[-2000:]
            with suppress(httpx.TransportError):
                return (await self.http.get(f"{self.url}/readyz")).raise_for_status()
            await asyncio.sleep(0.1)
        raise TimeoutError

    async def kill(self):
        self.process.kill()
        await self.process.wait()

    async def call(self, caller, http=None, **relay):
        url = self.settings["ivr_public_url"]
        phone = PhoneCall(
            http or self.http,
            voice_url=f"{url}/voice",
            status_url=f"{url}/voice/status",
            fallback_url=f"{url}/voice/fallback",
            account_sid=self.settings["twilio_account_sid"],
            auth_token=self.settings["twilio_auth_token"],
            caller=caller,
            called=LINE_NUMBER,
            **{"wires": self.wires, **relay},
        )
        await phone.start()
        return Caller(phone)
