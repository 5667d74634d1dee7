"""The one way in which the line writes to RSI: exactly once, or not at all, or known to be unknown.

RSI answers a write with a 428 and a token, and performs it when the same body comes back with that
token. Resending both is safe while RSI remembers the token. But a token that it has forgotten gets a
fresh 428 even when the write has happened. So the token and body are stored before they are sent, and
once there is any doubt, nothing is written under a new token until a read has shown that it is needed.
After a second failure, RSI asks its clients to stop, and from then on the line only reads.
"""

import asyncio
from collections.abc import Awaitable, Callable

from ivr.dialogue import Failed, Trouble, Value
from ivr.services.jobs import Job
from ivr.services.rsi.connection import RETRY_PAUSE_SECONDS, Connection, Json
from ivr.services.rsi.errors import Code, ConfirmationRequired, RsiError

MOST_FAILURES = 2
MOST_CHALLENGES = 4
"""A 428 is no failure, but RSI may forget every token that it gives."""
RESEND = (Code.NO_REPLY, Code.UNREADABLE, Code.UPSTREAM_UNAVAILABLE)
START_AFRESH = (Code.INTERNAL, Code.CONFIRMATION_INCOMPLETE, Code.CONFIRMATION_MISMATCH, Code.CONFLICT)
# These may yet be carried out, whatever a read says now.
MAYBE_UNDER_WAY = (Code.NO_REPLY, Code.UNREADABLE, Code.CONFIRMATION_INCOMPLETE, Code.INTERNAL)

Landed = Callable[[], Awaitable[Json | None]]
"""Reads whether the write has happened, and if so returns what RSI's reply would have been."""


class Write(Value):
    method: str
    path: str
    body: Json
    token: str | None = None
    one_phase: bool = False
    """Confirming attendance has no 428, and is harmless to repeat."""
    failures: int = 0
    challenges: int = 0


async def write_once(connection: Connection, job: Job, write: Write, landed: Landed) -> Json:
    """Pass the `Write` that the job has stored, if there is one."""
    in_doubt = under_way = write.token is not None or write.challenges > 0
    error = RsiError(Code.NO_REPLY)
    while _may_send(write):
        try:
            return await connection.send(write.method, write.path, body=_body(write))
        except RsiError as caught:
            error = caught
        if error.code in (*RESEND, *START_AFRESH):
            could_write = write.token is not None or write.one_phase
            in_doubt |= could_write or error.code is Code.CONFLICT
            under_way |= could_write and error.code in MAYBE_UNDER_WAY
            await asyncio.sleep(RETRY_PAUSE_SECONDS)
        elif not isinstance(error, ConfirmationRequired):
            break
        write = _after(error, write)
        if (
            _may_send(write)
            and error.code not in RESEND
            and in_doubt
            and (result := await _check(landed, error))
        ):
            return result
        await job.save(write)
    # Even a refusal may be the echo of our own write, as "slot taken" is, and a read may not show it yet.
    if in_doubt and (result := await _check(landed, error)):
        return result
    if under_way:
        raise Failed(Trouble.UNKNOWN, error.trace_id)
    raise error if _may_send(write) else Failed(Trouble.UNAVAILABLE, error.trace_id)


def _may_send(write: Write) -> bool:
    return write.failures < MOST_FAILURES and write.challenges < MOST_CHALLENGES


def _after(error: RsiError, write: Write) -> Write:
    if isinstance(error, ConfirmationRequired):
        return write.model_copy(update={"token": error.token, "challenges": write.challenges + 1})
    token = write.token if error.code in RESEND else None
    return write.model_copy(update={"token": token, "failures": write.failures + 1})


def _body(write: Write) -> Json | None:
    return (write.body | {"confirmationToken": write.token} if write.token else write.body) or None


async def _check(landed: Landed, cause: RsiError) -> Json | None:
    try:
        return await landed()
    except RsiError as error:
        raise Failed(Trouble.UNKNOWN, cause.trace_id or error.trace_id) from None
