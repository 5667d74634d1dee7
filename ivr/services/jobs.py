"""What a handler is given while it performs an operation."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol, TypeVar

from ivr.dialogue import Operation

P = TypeVar("P")


class Job(Protocol):
    """A handler may run twice, and on another machine, so what it must not lose goes through here."""

    @property
    def id(self) -> str: ...

    @property
    def call_id(self) -> str: ...

    @property
    def age(self) -> float:
        """Seconds from when it was first due to the start of this run."""

    def progress(self, kind: type[P]) -> P | None:
        """What an earlier run of this job last saved."""

    async def save(self, progress: object) -> None: ...

    async def post(
        self, operation: Operation[Any], name: str, *, in_seconds: float | None = None, apart: str = ""
    ) -> None:
        """Have more work done, once for each name. What is no part of this call is filed under `apart`."""


class Later(Exception):
    """Raised by a handler to be run again after a pause."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


Handlers = Mapping[type[Operation[Any]], Callable[[Any, Job], Awaitable[Any]]]
