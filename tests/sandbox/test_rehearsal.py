"""`ivr rehearse`, with a second stand-in in the place of the practice's real scheduler."""

import httpx
import pytest

from ivr.clock import system_clock
from ivr.sandbox.network import Network
from ivr.sandbox.rehearsal import ReadOnly, rehearsal
from ivr.sandbox.rsi import RsiSandbox
from ivr.sandbox.world import PRACTICE
from ivr.services.rsi.connection import Credentials
from tests import large_practice
from tests.harness import KATHERINE, KATHERINE_PHONE, Caller

BASE = "https://real.sandbox.test"


@pytest.fixture
def real():
    rsi, network = RsiSandbox(system_clock), Network()
    large_practice.stock(rsi)
    network.mount(httpx.URL(BASE).host, rsi.app)
    return rsi, network, Credentials(BASE, f"{BASE}/oauth/connect/token", rsi.client_id, rsi.client_secret)


async def test_a_rehearsed_booking_uses_real_openings_and_leaves_no_trace(real):
    rsi, network, credentials = real
    written = PRACTICE | large_practice.CATALOGUE
    async with rehearsal("http://127.0.0.1:8000", written, credentials, network, has_video=False) as world:
        call = Caller(world.phone_call(KATHERINE_PHONE))
        await call.phone.start()
        await call.answer(intent="a hearing test, first available", **KATHERINE)
        await call.answer(slot="1", confirm_booking="yes", confirm_text="yes")
        [visit] = [each for each in world.rsi.appointments if each.status == "booked"]
    assert (visit.provider.name, visit.location.name, visit.procedure.name) == (
        "Ivan Petrov",
        "Southside",
        "AUD",
    )
    assert visit.start in [slot.start for slot in rsi.offered_slots.values()]
    assert {request.method for request in rsi.requests if request.operation != "token"} == {"GET"}
    assert [request.path for request in rsi.requests if "patient" in f"{request.path} {request.query}"] == []


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/api/appointments"),
        ("GET", "/api/patients"),
        ("GET", "/api/providers/../patients"),
        ("PUT", "/api/slots"),
    ],
)
async def test_nothing_else_can_reach_the_real_scheduler(real, method, path):
    rsi, network, credentials = real
    async with httpx.AsyncClient(transport=ReadOnly(network, credentials)) as http:
        with pytest.raises(httpx.UnsupportedProtocol):
            await http.request(method, BASE + path)
    assert rsi.requests == []
