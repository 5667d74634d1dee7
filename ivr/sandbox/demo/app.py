"""Serves the demo's page, the console and Doctorsa's pretend pages, on loopback."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Annotated, Literal

import uvicorn
from fastapi import Body, FastAPI, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send

from ivr.console.door import COOKIE
from ivr.sandbox.demo.stage import Stage, Switch
from ivr.sandbox.world import World, world_to_try
from ivr.services.staff.accounts import Accounts

STAFF, PASSWORD = "demo", "front desk demo"

Words = Annotated[str, Body(embed=True, max_length=2000)]


async def serve_demo(
    listener: socket.socket,
    announce: Callable[[str], None],
    world_at: Callable[[str], AbstractAsyncContextManager[World]] = world_to_try,
) -> None:
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    async with world_at(url) as world:
        await Accounts(world.runtime.database).add(STAFF, PASSWORD)
        server = uvicorn.Server(uvicorn.Config(demo_app(world), log_config=None, access_log=False))
        announce(url)
        await server.serve([listener])


def demo_app(world: World) -> FastAPI:
    app, stage = FastAPI(openapi_url=None), Stage(world)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    # Two of the actions restart the line.
    restarting = asyncio.Lock()

    app.get("/demo/scene")(stage.scene)
    app.post("/demo/hang-up")(stage.phone.hang_up)

    @app.post("/demo/dial")
    async def dial(caller: Words) -> None:
        await stage.phone.dial(caller)

    @app.post("/demo/say")
    async def say(words: Words) -> None:
        await stage.phone.say(words.strip())

    @app.post("/demo/press")
    async def press(keys: Annotated[str, Body(embed=True, pattern="^[0-9*#]{1,40}$")]) -> None:
        await stage.phone.press(keys)

    @app.post("/demo/text")
    async def text(words: Words, sender: Words) -> str | None:
        return await stage.text(words, sender)

    @app.post("/demo/cancellation")
    async def cancellation(sender: Words) -> str | None:
        async with restarting:
            return await stage.free_a_slot(sender)

    @app.post("/demo/pick-up")
    async def pick_up(answered_by: Annotated[Literal["human", "machine"], Body(embed=True)]) -> None:
        await stage.pick_up(answered_by)

    @app.post("/demo/switch")
    async def switch(name: Annotated[Switch, Body()], on: Annotated[bool, Body()]) -> None:
        async with restarting:
            await stage.switch(name, on)

    @app.post("/demo/jump")
    async def jump() -> str | None:
        async with restarting:
            return await stage.jump_to_reminder()

    @app.get("/demo/console")
    async def open_console() -> Response:
        response = RedirectResponse("/console", 303)
        token = await Accounts(world.runtime.database).log_in(STAFF, PASSWORD)
        if isinstance(token, str):
            response.set_cookie(COOKIE, token, path="/console", httponly=True)
        return response

    app.routes.append(Route("/console{rest:path}", _Line(world)))
    app.routes.append(WebSocketRoute("/console{rest:path}", _Line(world)))
    app.mount("/doctorsa", world.doctorsa.app)
    app.mount("/", StaticFiles(packages=[("ivr.sandbox.demo", "static")], html=True))
    return app


class _Line:
    """Whichever production app is running now."""

    def __init__(self, world: World) -> None:
        self._world = world

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._world.app(scope, receive, send)
