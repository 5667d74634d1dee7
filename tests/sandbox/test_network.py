import asyncio

import httpx
import pytest
import uvicorn
from starlette.responses import PlainTextResponse

from ivr.sandbox.network import LostReply, Network


def client_for(**apps):
    network = Network()
    for host, app in apps.items():
        network.mount(f"{host}.test", app)
    return httpx.AsyncClient(transport=network)


async def test_requests_are_routed_by_host():
    http = client_for(a=PlainTextResponse("A"), b=PlainTextResponse("B"))
    assert [(await http.get(f"https://{host}.test/")).text for host in "ab"] == ["A", "B"]
    with pytest.raises(httpx.ConnectError):
        await http.get("https://c.test/")


async def test_a_crash_is_a_500():
    async def crash(scope, receive, send):
        raise KeyError

    assert (await client_for(a=crash).get("https://a.test/")).status_code == 500


async def test_a_handler_finishes_after_its_client_times_out():
    release, finished = asyncio.Event(), asyncio.Event()

    async def slow(scope, receive, send):
        await release.wait()
        finished.set()

    with pytest.raises(httpx.ReadTimeout):
        await client_for(a=slow).get("https://a.test/", timeout=0.01)
    release.set()
    assert await asyncio.wait_for(finished.wait(), 5)


async def test_a_lost_reply_is_a_read_error():
    with pytest.raises(httpx.ReadError):
        await client_for(a=LostReply()).get("https://a.test/")


async def test_a_lost_reply_breaks_a_real_connection():
    config = uvicorn.Config(LostReply(), host="127.0.0.1", port=0, lifespan="off", log_config=None)
    listener = config.bind_socket()
    listener.listen()
    server = uvicorn.Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        async with httpx.AsyncClient(trust_env=False) as http:
            with pytest.raises((httpx.RemoteProtocolError, httpx.ReadError)):
                await http.get(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    finally:
        server.should_exit = True
        await serving
