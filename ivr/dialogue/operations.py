"""Work that a flow names and the runtime performs."""

from enum import StrEnum, auto
from typing import Any, ClassVar, Generic, TypeVar

from ivr.dialogue.record import Scope
from ivr.dialogue.values import Value

R = TypeVar("R")


class Repeat(StrEnum):
    """What may be done when it is not known whether an operation has already run."""

    FREELY = auto()
    """A read."""
    BY_TOKEN = auto()
    """Only under the token that it stored, or after a read shows that it is needed."""
    NEVER = auto()
    """A code or a text: better lost than sent twice."""


class Operation(Value, Generic[R]):
    kind: ClassVar[str]
    """Its name in storage, which must never change."""
    repeat: ClassVar[Repeat] = Repeat.FREELY
    scope: ClassVar[Scope] = Scope.TASK
    """How long its result is remembered."""
    replaces_earlier: ClassVar[bool] = False
    """True where it sets something upstream, so that an earlier result of its kind no longer holds."""
    seconds: ClassVar[int] = 25
    """How long a caller is kept on hold for it."""

    @property
    def summary(self) -> str:
        """What it does, for staff."""
        return self.kind

    @classmethod
    def result_type(cls) -> Any:
        base = next(base for base in cls.__mro__ if Operation in base.__bases__)
        return base.__pydantic_generic_metadata__["args"][0]  # type: ignore[attr-defined]


class Trouble(StrEnum):
    UNAVAILABLE = auto()
    """It was not done, and may work later."""
    REFUSED = auto()
    """It was not done, and trying again will not help."""
    EXPIRED = auto()
    """It was not done, because what it built on is gone."""
    UNKNOWN = auto()
    """It may have been done."""
    LATE = auto()
    """It is still under way, and the caller has waited long enough."""

    @property
    def leaves_doubt(self) -> bool:
        return self in (Trouble.UNKNOWN, Trouble.LATE)


class Failure(Value):
    trouble: Trouble
    trace_id: str | None = None


class Failed(Exception):
    """Raised by an operation's handler, and again in the flow that asked for it."""

    def __init__(self, trouble: Trouble, trace_id: str | None = None, summary: str = "") -> None:
        super().__init__(trouble)
        self.trouble = trouble
        self.trace_id = trace_id
        self.summary = summary


class WriteFailed(Failed):
    """What failed is a change that the caller had agreed to."""
