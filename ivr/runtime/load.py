"""Whether this worker can take another call without slowing those that it has."""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

PROBE_SECONDS = 0.1
MOST_LAG_SECONDS = 0.25
CROWDED_TURNS = 8
"""With fewer under way, a lag is some passing stall, and turning callers away would not mend it."""
RECOVERY_SECONDS = 3
CALL_IS_GONE_SECONDS = 30


class Load:
    def __init__(self, most_calls: int, queue: Callable[[], Awaitable[object]]) -> None:
        """`queue` waits in the lines that a turn waits in."""
        self._most_calls = most_calls
        self._queue = queue
        self._turns = 0
        self._last_turn_at: OrderedDict[str, float] = OrderedDict()
        self._probe_due_at = math.inf
        self._behind_until = -math.inf

    @property
    def is_behind(self) -> bool:
        self._note_lag()
        return time.monotonic() < self._behind_until

    @property
    def is_overloaded(self) -> bool:
        """A rush of greetings costs little, so the lag that it will cause comes too late to go by."""
        while self._last_turn_at and self._oldest_turn_at < time.monotonic() - CALL_IS_GONE_SECONDS:
            self._last_turn_at.popitem(last=False)
        return self.is_behind or len(self._last_turn_at) >= self._most_calls

    @contextmanager
    def turn(self, call_id: str) -> Iterator[None]:
        self._last_turn_at[call_id] = time.monotonic()
        self._last_turn_at.move_to_end(call_id)
        self._turns += 1
        try:
            yield
        finally:
            self._note_lag()
            self._turns -= 1

    def call_ended(self, call_id: str) -> None:
        self._last_turn_at.pop(call_id, None)

    async def watch(self) -> None:
        while True:
            self._probe_due_at = time.monotonic() + PROBE_SECONDS
            await asyncio.sleep(PROBE_SECONDS)
            if self._turns >= CROWDED_TURNS:
                await self._queue()
                self._note_lag()

    @property
    def _oldest_turn_at(self) -> float:
        return next(iter(self._last_turn_at.values()))

    def _note_lag(self) -> None:
        now = time.monotonic()
        if now - self._probe_due_at > MOST_LAG_SECONDS and self._turns >= CROWDED_TURNS:
            self._behind_until = now + RECOVERY_SECONDS
