"""The production app, wired to the stand-ins inside one process."""

import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from fastapi import FastAPI

from ivr.app import create_app
from ivr.clock import system_clock
from ivr.config.practice import Practice
from ivr.config.settings import Settings
from ivr.observe.logs import configure_logging
from ivr.runtime.assembly import Runtime
from ivr.sandbox.catalogue import CATALOGUE
from ivr.sandbox.doctorsa import DoctorsaSandbox
from ivr.sandbox.network import Network
from ivr.sandbox.rsi import RsiSandbox
from ivr.sandbox.twilio import Messages, PhoneCall
from ivr.sandbox.twilio.placed import PlacedCall
from ivr.sandbox.twilio.relay import Habits
from ivr.sandbox.wires import LocalWires, timer

PUBLIC_URL = "https://line.sandbox.test"
DOCTORSA_URL = "https://doctorsa.sandbox.test"
SECONDS_TO_FIND_A_DOCTOR = 10
LINE_NUMBER = "+15125550100"
ACCOUNT_SID = "AC" + "0" * 32
AUTH_TOKEN = "sandbox-auth-token"
TEMPLATE_SID = "HX" + "0" * 32
PRACTICE = {
    "name": "Ear & Skin Partners",
    "timezone": "America/Chicago",
    "country": "US",
    "transfer_number": "+15125550199",
}


class ShiftedClock:
    """Runs at the usual speed from any starting point, and can jump ahead."""

    def __init__(self, start: datetime | None = None) -> None:
        self._shift = start - system_clock() if start else timedelta()

    def __call__(self) -> datetime:
        return system_clock() + self._shift

    def advance(self, **duration: float) -> None:
        self._shift += timedelta(**duration)


class World:
    app: FastAPI
    runtime: Runtime

    def __init__(self, folder: Path, start: datetime | None = None, browser_url: str | None = None) -> None:
        """With a `browser_url`, the console and Doctorsa's pages are linked to under that address."""
        self.public_url = browser_url or PUBLIC_URL
        self.clock = ShiftedClock(start)
        self.rsi = RsiSandbox(self.clock)
        self.network = Network()
        self.wires = LocalWires(lambda: self.app)
        self.habits = Habits()
        self.network.mount("rsi.sandbox.test", self.rsi.app)
        self.http = httpx.AsyncClient(transport=self.network)
        self.doctorsa = DoctorsaSandbox(
            self.clock, f"{browser_url}/doctorsa" if browser_url else DOCTORSA_URL
        )
        self.network.mount("doctorsa.sandbox.test", self.doctorsa.app)
        self.messages = Messages(self.http, ACCOUNT_SID, AUTH_TOKEN, f"{self.public_url}/sms")
        self.messages.templates[TEMPLATE_SID] = "Here is the link that you asked for: {{1}} Thank you."
        self.network.mount("twilio.sandbox.test", self.messages.app)
        self.practice: dict[str, Any] = dict(PRACTICE)
        self.settings: dict[str, Any] = {
            "ivr_public_url": self.public_url,
            "ivr_model_dir": os.environ.get("IVR_MODEL_DIR") or None,
            "ivr_secret_key": "a key for the sandbox, which guards nothing",
            "database_url": f"sqlite:///{folder / 'sandbox.sqlite3'}",
            "twilio_account_sid": ACCOUNT_SID,
            "twilio_auth_token": AUTH_TOKEN,
            "twilio_phone_number": LINE_NUMBER,
            "twilio_api_base_url": "https://twilio.sandbox.test",
            "twilio_whatsapp_content_sid": TEMPLATE_SID,
            "doctorsa_base_url": DOCTORSA_URL,
            "rsi_api_base_url": "https://rsi.sandbox.test",
            "rsi_oauth_token_url": "https://rsi.sandbox.test/oauth/connect/token",
            "rsi_client_id": self.rsi.client_id,
            "rsi_client_secret": self.rsi.client_secret,
        }
        self._server = AsyncExitStack()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.restart()
        async with self.http, self._server:
            yield
            await self.messages.settle()

    async def restart(self) -> None:
        """Start a new server on the same database, with the settings as they are now."""
        await self._server.aclose()
        settings, practice = Settings.model_validate(self.settings), Practice.model_validate(self.practice)
        app = create_app(settings, practice, clock=self.clock, transport=self.network, timer=timer)
        await self._server.enter_async_context(app.router.lifespan_context(app))
        self._server.push_async_callback(self.wires.cut)
        self.app, self.runtime = app, app.state.runtime
        self.network.mount(httpx.URL(self.public_url).host, app)

    def phone_call(
        self, caller: str, forwarded_from: str = "", sid: str | None = None, called: str = LINE_NUMBER
    ) -> PhoneCall:
        return PhoneCall(
            self.http,
            voice_url=f"{self.public_url}/voice",
            status_url=f"{self.public_url}/voice/status",
            fallback_url=f"{self.public_url}/voice/fallback",
            account_sid=self.settings["twilio_account_sid"],
            auth_token=self.settings["twilio_auth_token"],
            caller=caller,
            called=called,
            forwarded_from=forwarded_from,
            sid=sid,
            wires=self.wires,
            habits=self.habits,
        )

    def ringing(self, placed: PlacedCall) -> PhoneCall:
        """To be started with the placed call's fields."""
        return PhoneCall(
            self.http,
            voice_url=placed.url,
            status_url=placed.status_url,
            fallback_url=None,
            account_sid=self.settings["twilio_account_sid"],
            auth_token=self.settings["twilio_auth_token"],
            caller=placed.sender,
            called=placed.to,
            sid=placed.sid,
            wires=self.wires,
            habits=self.habits,
        )


def _with_catalogue(world: World) -> None:
    world.practice |= CATALOGUE | {"reminder_calls": True}


@asynccontextmanager
async def world_to_try(
    browser_url: str | None = None, set_up: Callable[[World], None] = _with_catalogue
) -> AsyncIterator[World]:
    """One for a person to play with, which leaves nothing behind."""
    configure_logging(logging.ERROR)
    with TemporaryDirectory() as folder:
        world = World(Path(folder), browser_url=browser_url)
        set_up(world)
        world.doctorsa.assign_after = SECONDS_TO_FIND_A_DOCTOR
        async with world.running():
            yield world
