import asyncio
import gzip
from contextlib import asynccontextmanager

import httpx
import pytest

from ivr.services.transport import LeanTransport
from tests.servers import free_port


@asynccontextmanager
async def answering(reply):
    """Yields a client and the requests that arrive. `reply` is sent as it is, and None is silence."""
    requests = []

    async def serve(reader, writer):
        requests.append(await reader.read(4096))
        await reader.read() if reply is None else writer.write(reply)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with httpx.AsyncClient(transport=LeanTransport(), base_url=url, timeout=0.5) as client:
            yield client, requests


async def test_a_request_and_its_reply_pass_unchanged():
    body = gzip.compress(b'{"ok": true}')
    head = f"HTTP/1.1 428 No\r\nContent-Encoding: gzip\r\nX-Trace: 7\r\nContent-Length: {len(body)}\r\n\r\n"
    async with answering(head.encode() + body) as (client, requests):
        response = await client.get("/a%2Fb", params={"phone": "+1 5"})
    assert (response.status_code, response.headers["x-trace"], response.json()) == (428, "7", {"ok": True})
    assert requests[0].startswith(b"GET /a%2Fb?phone=%2B1+5 ")


@pytest.mark.parametrize("reply", [b"", None, b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"])
async def test_a_write_that_may_have_arrived_is_sent_once_and_is_no_failure_to_connect(reply):
    async with answering(reply) as (client, requests):
        with pytest.raises(httpx.ReadError):
            await client.post("/", data={"Body": "hello"})
    assert len(requests) == 1


async def test_a_refused_connection_is_a_failure_to_connect():
    async with httpx.AsyncClient(transport=LeanTransport()) as client:
        with pytest.raises(httpx.ConnectError):
            await client.post(f"http://127.0.0.1:{free_port()}")
