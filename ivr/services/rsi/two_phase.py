"""The one way in which the line writes to RSI: exactly once, or not at all, or known to be unknown.

RSI answers a write with a 428 and a token, and performs it when the same body comes back with that
token. Resending both is safe while RSI remembers the token. But a token that it has forgotten gets a
fresh 428 even when the write has happened. So the token and body are stored before they are sent, and
once there is any doubt, nothing is written under a new token until a read has shown that it is needed.
"""

import asyncio
from collections.abc import Awaitable, Callable

from ivr.dialogue import Failed, Trouble, Value
from ivr.services.jobs import Job
from ivr.services.rsi.connection import RETRY_PAUSE_SECONDS, Connection, Json
from ivr.services.rsi.errors import Code, ConfirmationRequired, RsiError

MOST_REQUESTS = 6
RESEND = (Code.NO_REPLY, Code.UNREADABLE, Code.UPSTREAM_UNAVAILABLE)
START_AFRESH = (Code.INTERNAL, Code.CONFIRMATION_INCOMPLETE, Code.CONFIRMATION_MISMATCH, Code.CONFLICT)
# These may yet be carried out, whatever a read says now.
MAYBE_UNDER_WAY = (Code.NO_REPLY, Code.UNREADABLE, Code.CONFIRMATION_INCOMPLETE)

Landed = Callable[[], Awaitable[Json | None]]
"""Reads whether the write has happened, and if so returns what RSI's reply would have been."""


class Write(Value):
    method: str
    path: str
    body: Json
    token: str | None = None
    one_phase: bool = False
    """Confirming attendance has no 428, and is harmless to repeat."""


async def write_once(connection: Connection, job: Job, write: Write, landed: Landed) -> Json:
    """Pass the `Write` that the job has stored, if there is one."""
    in_doubt = under_way = write.token is not None
    for requests_left in reversed(range(MOST_REQUESTS)):
        try:
            return await connection.send(write.method, write.path, body=_body(write))
        except RsiError as caught:
            error = caught
        if error.code in (*RESEND, *START_AFRESH):
            in_doubt |= write.token is not None or write.one_phase or error.code is Code.CONFLICT
            under_way |= in_doubt and error.code in MAYBE_UNDER_WAY
            await asyncio.sleep(RETRY_PAUSE_SECONDS)
        if error.code in RESEND and requests_left:
            continue
        # Even a refusal may be the echo of our own write, as "slot taken" is.
        if in_doubt and (result := await _check(landed, error)):
            return result
        if isinstance(error, ConfirmationRequired):
            write = write.model_copy(update={"token": error.token})
            await job.save(write)
        elif error.code in START_AFRESH:
            write = write.model_copy(update={"token": None})
        elif error.code not in RESEND:
            raise error
    raise Failed(Trouble.UNKNOWN if under_way else Trouble.UNAVAILABLE, error.trace_id)


def _body(write: Write) -> Json | None:
    return (write.body | {"confirmationToken": write.token} if write.token else write.body) or None


async def _check(landed: Landed, cause: RsiError) -> Json | None:
    try:
        return await landed()
    except RsiError as error:
        raise Failed(Trouble.UNKNOWN, cause.trace_id or error.trace_id) from None
