"""Performs operations. A stored job survives its worker: when the lease lapses, another takes it up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import structlog
from pydantic import JsonValue
from pydantic_core import from_json, to_json
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from ivr.dialogue import Failed, Failure, Operation, Trouble, Value
from ivr.dialogue.values import decode, encode
from ivr.observe.metrics import count_failure
from ivr.services.jobs import Handlers, Later
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.database import Database
from ivr.storage.jobs import JobRow, JobStore

P = TypeVar("P")
HandlersFor = Callable[[int | None], Awaitable[Handlers]]
"""By the version of the settings."""

MOST_RUNS = 6
MOST_AT_ONCE = 500
POLL_SECONDS = 0.2
RETRY_SECONDS = 1
KEEP_TRYING_SECONDS = 3600

log = structlog.get_logger()


class Outcome(Value):
    result: JsonValue = None
    failure: Failure | None = None


class LeaseLost(Exception):
    """Another run has the job now, so this one must do no more."""


class Worker:
    _handlers_for: HandlersFor

    def __init__(self, database: Database, store: JobStore) -> None:
        self.store = store
        self._database = database
        self._kinds: dict[str, type[Operation[Any]]] = {}
        self._running: dict[asyncio.Task[Outcome | None], JobRow] = {}
        self._posting: set[asyncio.Task[None]] = set()

    def register(self, operations: Iterable[type[Operation[Any]]], handlers_for: HandlersFor) -> None:
        self._kinds = {operation.kind: operation for operation in operations}
        self._handlers_for = handlers_for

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
        task = asyncio.create_task(self._run(row, begun))
        self._running[task] = row
        task.add_done_callback(self._running.pop)

    async def post(
        self,
        call_id: str,
        name: str,
        operation: Operation[Any],
        in_seconds: float | None = None,
        *,
        by: JobRow | None = None,
    ) -> None:
        """Have work done, once for each name. A job that asks for it must still be held."""
        row = self.job_row(call_id, name, operation)

        def add(connection: Connection) -> bool:
            if by and not self.store.holds(connection, by):
                raise LeaseLost
            return self.store.add(connection, row, in_seconds=in_seconds)

        if await self._database.transact(add) and in_seconds is None:
            self.run(row)

    def post_when_able(
        self, call_id: str, name: str, operation: Operation[Any], in_seconds: float = 0
    ) -> None:
        """For when the database has just failed. It is held in memory until that is back."""

        async def keep_trying() -> None:
            for _ in range(KEEP_TRYING_SECONDS // RETRY_SECONDS):
                try:
                    return await self.post(call_id, name, operation, in_seconds)
                except SQLAlchemyError:
                    await asyncio.sleep(RETRY_SECONDS)
            log.error("job_never_stored", job=operation.kind)

        self._posting.add(task := asyncio.create_task(keep_trying()))
        task.add_done_callback(self._posting.discard)

    async def outcome(self, stored_id: str) -> Outcome:
        """Wait for a stored job, wherever it is running."""
        task = next((task for task, row in reversed(self._running.items()) if row.id == stored_id), None)
        if task and (outcome := await asyncio.shield(task)):
            return outcome
        while not (finished := await self.store.outcomes([stored_id])):  # noqa: ASYNC110 (another process)
            await asyncio.sleep(POLL_SECONDS)
        return Outcome.model_validate_json(finished[stored_id])

    async def take_up_due_jobs(self) -> None:
        running = list(self._running.values())
        for row in await self.store.claim(running, max(0, MOST_AT_ONCE - len(running))):
            self.run(row)

    async def drain(self, seconds: float) -> None:
        """Give running jobs this long to finish, then leave them to their leases."""
        deadline = asyncio.get_running_loop().time() + seconds
        while (busy := [*self._running, *self._posting]) and (
            left := deadline - asyncio.get_running_loop().time()
        ) > 0:
            await asyncio.wait(busy, timeout=left)
        for task in busy:
            task.cancel()

    async def _perform(self, row: JobRow) -> Outcome:
        operation = self.operation(row.kind, from_json(row.operation))
        handlers = await self._handlers_for(row.settings_version)
        try:
            result = await handlers[type(operation)](operation, _Job(self, row, row.progress))
        except Failed as failed:
            count_failure(row.kind, failed.trouble)
            return Outcome(failure=Failure(trouble=failed.trouble, trace_id=failed.trace_id))
        return Outcome(result=encode(result))

    async def _run(self, row: JobRow, begun: Awaitable[Outcome] | None) -> Outcome | None:
        structlog.contextvars.bind_contextvars(call=row.call_id, job=row.kind)
        try:
            outcome = await self._attempt(row, begun)
            if outcome and await self.store.finish(row, outcome.model_dump_json().encode()):
                return outcome
        except Exception:
            log.exception("job_left_to_its_lease")
        return None

    async def _attempt(self, row: JobRow, begun: Awaitable[Outcome] | None) -> Outcome | None:
        if row.runs > MOST_RUNS:
            log.error("job_gave_up")
            if not row.kind.startswith("staff."):
                report = TellStaff(concern=Concern.JOB_GAVE_UP, details=self._summary(row))
                await self.post(row.call_id, f"gave up {row.id}", report)
                return Outcome(failure=Failure(trouble=Trouble.UNKNOWN))
        try:
            return await (begun or self._perform(row))
        except Later as later:
            await self.store.postpone(row, later.seconds, runs=0)
        except LeaseLost:
            log.warning("job_taken_over")
        except Exception:
            log.exception("job_failed")
            await self.store.postpone(row, 2 ** min(row.runs, MOST_RUNS), runs=row.runs)
        return None

    def _summary(self, row: JobRow) -> str:
        """The job may have failed just because it cannot be read."""
        with suppress(KeyError, ValueError):
            return self.operation(row.kind, from_json(row.operation)).summary
        return row.kind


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
        if not await self._worker.store.save_progress(self._row, self._progress):
            raise LeaseLost

    async def post(
        self, operation: Operation[Any], name: str, *, in_seconds: float | None = None, apart: str = ""
    ) -> None:
        await self._worker.post(apart or self.call_id, name, operation, in_seconds, by=self._row)
