"""What webhooks and sockets share: a turn's time limit, its rescue, and the ticket from one to the other."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog

from ivr.observe.metrics import FAILED_TURNS, TURN_SECONDS
from ivr.runtime.assembly import Runtime
from ivr.runtime.rescue import Rescue
from ivr.runtime.switchboard import Standing, Superseded

T = TypeVar("T")

# Twilio gives up at 15 s, and the apology has to reach it before then.
LONGEST_TURN_SECONDS = 10
LONGEST_COMMIT_SECONDS = 2

log = structlog.get_logger()


class Turns:
    def __init__(self, runtime: Runtime) -> None:
        self.rescue = Rescue(runtime.editions, runtime.worker, runtime.clock)
        self._runtime = runtime

    async def safely(self, call_id: str, take: Callable[[], Awaitable[T]]) -> T | None:
        """None if it failed, and the caller is owed the apology."""
        try:
            async with asyncio.timeout(LONGEST_TURN_SECONDS):
                with TURN_SECONDS.time(), self._runtime.load.turn(call_id):
                    return await take()
        except Superseded:
            raise
        except Exception:
            FAILED_TURNS.inc()
            log.exception("turn_failed")
            self.rescue.report(call_id, LONGEST_COMMIT_SECONDS)
            return None

    def report_lost_turn(self, call_id: str) -> None:
        """Another worker may still be taking it."""
        self.rescue.report(call_id, LONGEST_TURN_SECONDS + LONGEST_COMMIT_SECONDS)

    def ticket(self, call_id: str, standing: Standing) -> str:
        """Every socket has the same signature. This is good for one call, until that moves on."""
        return self._runtime.database.vault.hash(f"ticket {call_id} {standing.socket} {standing.reply.turn}")

    async def admit(self, call_id: str, ticket: str) -> Standing | None:
        try:
            standing = await asyncio.wait_for(
                self._runtime.switchboard.standing(call_id), LONGEST_TURN_SECONDS
            )
        except Exception:
            log.exception("socket_not_joined")
            return None
        is_ours = standing and hmac.compare_digest(ticket.encode(), self.ticket(call_id, standing).encode())
        return standing if is_ours else None
