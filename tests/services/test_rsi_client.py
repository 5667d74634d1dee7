from datetime import date

import httpx
import pytest

from ivr.sandbox.network import Network
from ivr.sandbox.rsi import Fault, RsiSandbox
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.connection import Connection, Credentials
from ivr.services.rsi.directory import DirectoryCache
from ivr.services.rsi.errors import Code, RsiError
from tests.harness import CHICAGO


@pytest.fixture
def rsi(clock):
    return RsiSandbox(clock)


@pytest.fixture
async def client(rsi, clock):
    network = Network()
    network.mount("rsi.test", rsi.app)
    credentials = Credentials(
        "https://rsi.test", "https://rsi.test/oauth/connect/token", rsi.client_id, rsi.client_secret
    )
    async with httpx.AsyncClient(transport=network) as http:
        yield RsiClient(Connection(http, credentials, clock), CHICAGO)


def count(rsi, operation):
    return sum(request.operation == operation for request in rsi.requests)


async def busiest_fortnight(client, clock):
    directory = await DirectoryCache(client, clock).current()
    kind = directory.visit_types[0]
    acne = next(procedure for procedure in kind.procedures if procedure.name == "Acne")
    days = date(2026, 3, 9), date(2026, 3, 22)
    searches = [
        [
            slot
            async for page, _ in client.slots(p.id, p.location_ids[0], kind.id, acne.id, *days)
            for slot in page
        ]
        for p in directory.providers
    ]
    return max(searches, key=len)


async def test_the_token_is_kept_until_it_expires_or_is_refused(client, rsi, clock):
    await client.capabilities()
    await client.capabilities()
    assert count(rsi, "token") == 1
    rsi.revoke_tokens()
    await client.capabilities()
    clock.advance(hours=1)
    await client.capabilities()
    assert count(rsi, "token") == 3
    assert [request.status for request in rsi.requests].count(401) == 1


@pytest.mark.parametrize(
    ("fault", "code", "requests"),
    [
        (Fault.UNAUTHORIZED, Code.UNAUTHORIZED, 2),
        (Fault.FORBIDDEN_TENANT, Code.FORBIDDEN_TENANT, 1),
        (Fault.NOT_SUPPORTED, Code.CAPABILITY_NOT_SUPPORTED, 1),
        (Fault.UPSTREAM_UNAVAILABLE, Code.UPSTREAM_UNAVAILABLE, 2),
        (Fault.INTERNAL_BEFORE, Code.INTERNAL, 2),
        (Fault.HTML_PAGE_BEFORE, Code.UNREADABLE, 2),
        (Fault.REPLY_LOST_BEFORE, Code.NO_REPLY, 2),
    ],
)
async def test_only_passing_faults_are_retried_and_only_once(client, rsi, fault, code, requests):
    rsi.faults.add("capabilities", fault, times=None)
    with pytest.raises(RsiError) as error:
        await client.capabilities()
    assert (error.value.code, count(rsi, "capabilities")) == (code, requests)


async def test_every_page_is_read(client, clock):
    slots = await busiest_fortnight(client, clock)
    assert len({slot.id for slot in slots}) == len(slots) > 100


async def test_a_cursor_that_restarts_the_list_ends_the_paging(client, rsi):
    rsi.faults.add("directory", Fault.BAD_CURSOR, times=None)
    assert len(await client.locations()) == 2
    assert count(rsi, "directory") == 2


async def test_the_directory_is_cached_for_a_few_minutes(client, rsi, clock):
    cache = DirectoryCache(client, clock)
    for minutes, loads in ((0, 1), (4, 1), (2, 2)):
        clock.advance(minutes=minutes)
        await cache.current()
        assert count(rsi, "capabilities") == loads
