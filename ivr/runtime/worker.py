"""Performs operations. A stored job survives its worker: when the lease lapses, another takes it up."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, TypeVar

import structlog
from pydantic import JsonValue
from pydantic_core import from_json, to_json

from ivr.dialogue import Failed, Failure, Operation, Trouble, Value
from ivr.dialogue.values import decode, encode
from ivr.metrics import count_failure
from ivr.services.jobs import Handlers, Later
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.database import Database
from ivr.storage.jobs import JobRow, JobStore

P = TypeVar("P")

MOST_RUNS = 6
MOST_AT_ONCE = 500
POLL_SECONDS = 0.2

log = structlog.get_logger()


class Outcome(Value):
    result: JsonValue = None
    failure: Failure | None = None


class LeaseLost(Exception):
    """Another worker has the job now, so this one must do no more."""


class Worker:
    def __init__(self, database: Database, store: JobStore) -> None:
        self.store = store
        self._database = database
        self._handlers: Handlers = {}
        self._kinds: dict[str, type[Operation[Any]]] = {}
        self._running: dict[str, asyncio.Task[Outcome | None]] = {}

    def register(self, *handlers: Handlers) -> None:
        for more in handlers:
            self._handlers = {**self._handlers, **more}
        self._kinds = {operation.kind: operation for operation in self._handlers}

    def operation(self, kind: str, stored: JsonValue) -> Operation[Any]:
        return self._kinds[kind].model_validate(stored)

    def job_id(self, call_id: str, name: str) -> str:
        """A name may be made from a patient's details, and an id is stored in clear."""
        return f"{call_id} {self._database.vault.hash(name)}"

    def job_row(self, call_id: str, name: str, operation: Operation[Any]) -> JobRow:
        stored = operation.model_dump_json().encode()
        return JobRow(self.job_id(call_id, name), call_id, operation.kind, stored)

    def perform(self, row: JobRow) -> asyncio.Task[Outcome]:
        """Begin an operation without storing it. Only for those that may be lost and done again."""
        return asyncio.create_task(self._perform(row))

    def run(self, row: JobRow, begun: Awaitable[Outcome] | None = None) -> None:
        """See a stored job through, which this worker holds and may have begun."""
        if row.id not in self._running:
            self._running[row.id] = task = asyncio.create_task(self._run(row, begun))
            task.add_done_callback(lambda _: self._running.pop(row.id))

    async def post(
        self, call_id: str, name: str, operation: Operation[Any], in_seconds: float | None = None
    ) -> None:
        """Have work done, once for each name."""
        row = self.job_row(call_id, name, operation)
        added = await self._database.transact(lambda c: self.store.add(c, row, in_seconds=in_seconds))
        if added and in_seconds is None:
            self.run(row)

    async def outcome(self, stored_id: str) -> Outcome:
        """Wait for a stored job, wherever it is running."""
        if (task := self._running.get(stored_id)) and (outcome := await asyncio.shield(task)):
            return outcome
        while not (finished := await self.store.outcomes([stored_id])):  # noqa: ASYNC110 (another process)
            await asyncio.sleep(POLL_SECONDS)
        return Outcome.model_validate_json(finished[stored_id])

    async def take_up_due_jobs(self) -> None:
        for row in await self.store.claim(list(self._running), max(0, MOST_AT_ONCE - len(self._running))):
            self.run(row)

    async def drain(self, seconds: float) -> None:
        """Give running jobs this long to finish, then leave them to their leases."""
        deadline = asyncio.get_running_loop().time() + seconds
        while self._running and (left := deadline - asyncio.get_running_loop().time()) > 0:
            await asyncio.wait(self._running.values(), timeout=left)
        for task in self._running.values():
            task.cancel()

    async def _perform(self, row: JobRow) -> Outcome:
        operation = self.operation(row.kind, from_json(row.operation))
        try:
            result = await self._handlers[type(operation)](operation, _Job(self, row, row.progress))
        except Failed as failed:
            count_failure(row.kind, failed.trouble)
            return Outcome(failure=Failure(trouble=failed.trouble, trace_id=failed.trace_id))
        return Outcome(result=encode(result))

    async def _run(self, row: JobRow, begun: Awaitable[Outcome] | None) -> Outcome | None:
        structlog.contextvars.bind_contextvars(call=row.call_id, job=row.kind)
        try:
            if outcome := await self._attempt(row, begun):
                await self.store.finish(row.id, outcome.model_dump_json().encode())
        except Exception:
            log.exception("job_left_to_its_lease")
            return None
        return outcome

    async def _attempt(self, row: JobRow, begun: Awaitable[Outcome] | None) -> Outcome | None:
        if row.runs > MOST_RUNS:
            log.error("job_gave_up")
            if not row.kind.startswith("staff."):
                report = TellStaff(concern=Concern.JOB_GAVE_UP, details=row.kind)
                await self.post(row.call_id, f"gave up {row.id}", report)
                return Outcome(failure=Failure(trouble=Trouble.UNKNOWN))
        try:
            return await (begun or self._perform(row))
        except Later as later:
            await self.store.postpone(row.id, later.seconds, runs=0)
        except LeaseLost:
            log.warning("job_taken_over")
        except Exception:
            log.exception("job_failed")
            await self.store.postpone(row.id, 2 ** min(row.runs, MOST_RUNS), runs=row.runs)
        return None


@dataclass
class _Job:
    _worker: Worker
    _row: JobRow
    _progress: bytes | None

    @property
    def id(self) -> str:
        return self._row.id

    @property
    def call_id(self) -> str:
        return self._row.call_id

    @property
    def age(self) -> float:
        return self._row.age

    def progress(self, kind: type[P]) -> P | None:
        stored = from_json(self._progress or b"null")
        return None if stored is None else decode(kind, stored)

    async def save(self, progress: object) -> None:
        self._progress = to_json(progress)
        if not await self._worker.store.save_progress(self.id, self._progress):
            raise LeaseLost

    async def post(self, operation: Operation[Any], name: str, *, in_seconds: float | None = None) -> None:
        await self._worker.post(self.call_id, name, operation, in_seconds)
