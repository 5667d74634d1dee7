import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from ivr.runtime import listener, load
from ivr.sandbox.world import PUBLIC_URL
from tests.harness import DESK, STRANGER, at


@pytest.fixture(params=["gather", "relay"])
def carried_by(request):
    return request.param


@asynccontextmanager
async def falling_behind(line):
    """Ten callers speak while the interpreter is short of CPU."""
    calls = [await line.call() for _ in range(10)]
    stall = asyncio.create_task(listener.in_turn(time.sleep, 2))
    turns = asyncio.gather(*(call.answer(intent="book an appointment") for call in calls))
    await asyncio.sleep(0.6)
    yield
    await asyncio.gather(stall, turns)
    assert {call.asking for call in calls} == {"name"}


async def test_a_worker_that_is_behind_sends_new_calls_to_staff_and_recovers(line, monkeypatch):
    monkeypatch.setattr(load, "RECOVERY_SECONDS", 0.3)
    line.settings["ivr_metrics_token"] = "scraper"
    await line.restart()
    earlier = await line.at_read_back()
    async with falling_behind(line):
        shed = await line.call(STRANGER)
        assert (await line.http.get(f"{PUBLIC_URL}/readyz")).status_code == 503
        metrics = await line.http.get(f"{PUBLIC_URL}/metrics", headers={"Authorization": "Bearer scraper"})
        assert [row[-3:] for row in metrics.text.splitlines() if row.startswith("ivr_overloaded")] == ["1.0"]
    assert (shed.dialing, "9 1 1" in shed.heard) == (DESK, True)
    await shed.desk("no-answer")
    assert [(task.concern, task.phone) for task in await line.tasks()] == [("call_back", STRANGER)]
    await earlier.answer(confirm_booking="yes")
    await asyncio.sleep(0.4)
    assert (line.starts(), (await line.call()).asking) == ([at(12, 15, 30)], "intent")
    assert (await line.http.get(f"{PUBLIC_URL}/readyz")).status_code == 200


async def test_past_its_limit_of_calls_a_worker_rings_the_on_call_number_after_hours(line):
    line.practice |= {"limits": {"calls_at_once": 2}, "hours": "Sun 9-10am", "on_call_number": "+15125550190"}
    await line.restart()
    first, _, third = [await line.call() for _ in range(3)]
    assert third.dialing == "+15125550190"
    await first.hang_up()
    assert (await line.call()).asking == "intent"


@pytest.mark.parametrize("carried_by", ["gather"])
async def test_holds_back_off_while_it_is_behind(line):
    call = await line.at_read_back()
    line.rsi.faults.delay("book", 2)
    await call.say("yes", through_holds=False)
    assert call.phone.question.timeout == 1
    async with falling_behind(line):
        await call.say("", through_holds=False)
    assert (call.asking, call.phone.question.timeout) == ("hold", 4)
