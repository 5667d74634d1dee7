"""The pretend line behind the console's rehearsal. It talks only over its standard input and output.

Each line is JSON. In come the settings, then what the manager does, and what RSI answered. Out go the scene
whenever it changes, and requests to read RSI.
"""

import asyncio
import json
import os
import sys
import tomllib
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any

import httpx

from ivr.dialogue import Failed
from ivr.sandbox.demo.stage import Stage
from ivr.sandbox.rehearsal import rehearsal
from ivr.sandbox.world import PUBLIC_URL
from ivr.services.rsi.connection import Credentials

NICENESS = 10
"""Real calls come first."""
SCENE_SECONDS = 0.2
LONGEST_LINE = 4 * 1024 * 1024
BY_PIPE = Credentials("https://rsi.pipe.invalid", "https://rsi.pipe.invalid/token", "", "")

Message = dict[str, Any]


def _send(message: Message) -> None:
    print(json.dumps(message), flush=True)


class Pipe(httpx.AsyncBaseTransport):
    def __init__(self) -> None:
        self.messages: asyncio.Queue[Message] = asyncio.Queue()
        self._reads: dict[int, asyncio.Future[Message | None]] = {}
        self._numbers = count()

    async def listen(self) -> None:
        lines = asyncio.StreamReader(LONGEST_LINE)
        await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(lines), sys.stdin
        )
        async for line in lines:
            if "read" not in (message := json.loads(line)):
                self.messages.put_nowait(message)
            elif not (read := self._reads.pop(message["read"])).cancelled():
                read.set_result(message["found"])

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if request.url == BY_PIPE.token_url:
            return httpx.Response(200, json={"access_token": "the other end has its own"})
        self._reads[number := next(self._numbers)] = read = asyncio.get_running_loop().create_future()
        _send({"read": number, "path": request.url.path, "query": dict(request.url.params)})
        if (found := await read) is None:
            return httpx.Response(502, json={"code": "upstream_unavailable"})
        return httpx.Response(200, json=found)


async def _rehearse(pipe: Pipe) -> None:
    given = await pipe.messages.get()
    written, credentials = tomllib.loads(given["practice"]), BY_PIPE if given["has_rsi"] else None
    try:
        async with rehearsal(PUBLIC_URL, written, credentials, pipe, has_video=given["has_video"]) as world:
            stage = Stage(world)
            await asyncio.gather(_act(stage, pipe), _show(stage))
    except Failed:
        _send(
            {"problem": "RSI gave no usable answer, so there is nothing to rehearse with. Try again later."}
        )


async def _act(stage: Stage, pipe: Pipe) -> None:
    phone = stage.phone
    actions: dict[str, Callable[[str], Awaitable[object]]] = {
        "dial": phone.dial,
        "say": phone.say,
        "press": phone.press,
        "hang-up": lambda _: phone.hang_up(),
    }
    while True:
        [(name, value)] = (await pipe.messages.get())["action"].items()
        await actions[name](str(value))


async def _show(stage: Stage) -> None:
    shown = None
    while True:
        if (scene := json.dumps({"scene": await stage.scene()})) != shown:
            print(shown := scene, flush=True)
        await asyncio.sleep(SCENE_SECONDS)


async def main() -> None:
    pipe = Pipe()
    tasks = [asyncio.create_task(pipe.listen()), asyncio.create_task(_rehearse(pipe))]
    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)


if __name__ == "__main__":
    os.nice(NICENESS)
    asyncio.run(main())
