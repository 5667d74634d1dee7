"""A real practice's settings, directory and openings, with pretend patients.

The line talks only to the stand-ins, as in the demo, so every write and text stays in this process. The
stand-in scheduler passes on its directory and slot searches, through a transport that can do nothing else.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime

import httpx
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from ivr.clock import Clock, system_clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed
from ivr.sandbox.rsi import RsiSandbox, records, seed
from ivr.sandbox.world import World, world_to_try
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.connection import HOLDS_NO_PATIENT, Connection, Credentials, Json
from ivr.services.rsi.directory import read_directory
from ivr.services.rsi.models import Directory

TIMEOUT_SECONDS = 15


class ReadOnly(httpx.AsyncBaseTransport):
    def __init__(self, network: httpx.AsyncBaseTransport, credentials: Credentials) -> None:
        self._network = network
        self._credentials = credentials

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        path = request.url.path.removeprefix(httpx.URL(self._credentials.base_url).path.rstrip("/"))
        reads = request.method == "GET" and HOLDS_NO_PATIENT.fullmatch(path)
        if not reads and request.url != self._credentials.token_url:
            raise httpx.UnsupportedProtocol("A rehearsal reads only the directory and the openings.")
        return await self._network.handle_async_request(request)

    async def aclose(self) -> None:
        await self._network.aclose()


class Mirror(RsiSandbox):
    def __init__(self, clock: Clock, real: Connection, directory: Directory, practice: Practice) -> None:
        super().__init__(clock)
        self._real = real
        self._zone = practice.timezone
        self.scopes &= set(directory.scopes)
        self.appointments = [visit for visit in self.appointments if visit.start < self.now]
        self.locations = [
            records.Location(each.id, each.name, seed.MUELLER.address, "") for each in directory.locations
        ]
        self.visit_types = [
            records.VisitType(
                kind.id, kind.name, tuple(records.Procedure(p.id, p.name) for p in kind.procedures)
            )
            for kind in directory.visit_types
        ]
        self.providers = [
            records.Provider(each.id, each.name, {0: self.locations[0]}, tuple(self.procedures))
            for each in directory.providers
        ]

    def is_open(self, slot: records.Slot) -> bool:
        taken = ((visit.provider, visit.start) for visit in self.appointments if visit.is_live)
        return (slot.provider, slot.start) not in taken

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if request.method != "GET" or not HOLDS_NO_PATIENT.fullmatch(request.url.path):
            await self.app(scope, receive, send)
            return
        query = dict(request.query_params)
        try:
            found = await self._real.retrying("GET", request.url.path, query=query)
        except Failed:
            await JSONResponse({"code": "upstream_unavailable"}, 503)(scope, receive, send)
            return
        if request.url.path == "/api/slots":
            found["items"] = [
                item for item in found.get("items", []) if self.is_open(self._remembered(item, query))
            ]
        await JSONResponse(found)(scope, receive, send)

    def _remembered(self, item: Json, query: Json) -> records.Slot:
        start = datetime.fromisoformat(item["start"])
        self.offered_slots[item["id"]] = slot = records.Slot(
            next(each for each in self.providers if each.id == query["providerId"]),
            next(each for each in self.locations if each.id == query["locationId"]),
            next(each for each in self.visit_types if each.id == query["visitTypeId"]),
            next(each for each in self.procedures if each.id == query["procedureId"]),
            start if start.tzinfo else start.replace(tzinfo=self._zone),
        )
        return slot


@asynccontextmanager
async def rehearsal(
    browser_url: str,
    written: Json,
    credentials: Credentials | None,
    network: httpx.AsyncBaseTransport,
    *,
    has_video: bool,
) -> AsyncIterator[World]:
    """`written` is what practice.toml holds. Raises Failed if RSI cannot be read."""
    practice, mirrored = Practice.model_validate(written), None
    async with AsyncExitStack() as stack:
        if credentials:
            http = httpx.AsyncClient(transport=ReadOnly(network, credentials), timeout=TIMEOUT_SECONDS)
            real = Connection(await stack.enter_async_context(http), credentials, system_clock)
            mirrored = real, await read_directory(RsiClient(real, practice.timezone))

        def as_this_practice(world: World) -> None:
            world.practice = dict(written)
            if mirrored:
                world.rsi = mirror = Mirror(world.clock, *mirrored, practice)
                world.network.mount(httpx.URL(world.settings["rsi_api_base_url"]).host, mirror)
            else:
                world.settings = {name: value for name, value in world.settings.items() if "rsi_" not in name}
            if not has_video:
                del world.settings["doctorsa_base_url"]

        yield await stack.enter_async_context(world_to_try(browser_url, as_this_practice))
