"""Schedules what goes wrong in a stand-in. Each stand-in decides what its faults mean."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

F = TypeVar("F")


@dataclass
class _Planned(Generic[F]):
    operation: str
    fault: F
    times: int | None
    phase: int | None

    def applies_to(self, operation: str, phase: int | None) -> bool:
        in_phase = phase is None or self.phase in (None, phase)
        return self.operation == operation and self.times != 0 and in_phase


class Faults(Generic[F]):
    """Faults strike in the order they were added, one to a request."""

    def __init__(self, operations: Collection[str], usual_phases: Mapping[F, int] | None = None) -> None:
        self._operations = operations
        self._usual_phases = usual_phases or {}
        self._planned: list[_Planned[F]] = []
        self._delays: dict[str, float] = {}

    def add(self, operation: str, fault: F, times: int | None = 1, phase: int | None = None) -> None:
        """`times=None` is for ever. With no `phase`, a fault that has a usual phase waits for it."""
        self._require_known(operation)
        self._planned.append(_Planned(operation, fault, times, phase or self._usual_phases.get(fault)))

    def delay(self, operation: str, seconds: float) -> None:
        """Every request for the operation waits this long before it is handled."""
        self._require_known(operation)
        self._delays[operation] = seconds

    def is_planned(self, fault: F) -> bool:
        return any(planned.fault == fault and planned.times != 0 for planned in self._planned)

    def clear(self) -> None:
        self._planned.clear()
        self._delays.clear()

    async def strike(self, operation: str, phase: int | None = None) -> F | None:
        """Waits out the operation's delay, then spends and returns its next fault."""
        if seconds := self._delays.get(operation):
            await asyncio.sleep(seconds)
        for planned in self._planned:
            if planned.applies_to(operation, phase):
                if planned.times is not None:
                    planned.times -= 1
                return planned.fault
        return None

    def _require_known(self, operation: str) -> None:
        if operation not in self._operations:
            raise ValueError(f"Unknown operation {operation!r}; choose from {sorted(self._operations)}")
