import asyncio
from unittest.mock import AsyncMock

from sqlalchemy import update

from ivr.dialogue import Operation
from ivr.storage.tables import jobs


class Count(Operation[int]):
    kind = "test.count"


async def test_a_job_that_one_process_claims_twice_is_not_finished_by_the_stale_run(line):
    worker, gates = line.runtime.worker, []

    async def count(_operation, _job):
        gates.append(gate := asyncio.Event())
        run = len(gates)
        await gate.wait()
        return run

    worker.register([Count], AsyncMock(return_value={Count: count}))
    await worker.post("CA1", "count", Count())
    # Another process took it when the lease lapsed, and died.
    await line.runtime.database.change(update(jobs).values(owner="dead", due_at=0))
    await worker.take_up_due_jobs()
    for gate in range(2):
        await asyncio.sleep(0.1)
        gates[min(gate, len(gates) - 1)].set()
    assert (await worker.outcome(worker.job_id("CA1", "count"))).result == 2
