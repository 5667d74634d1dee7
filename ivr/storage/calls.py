"""Each call's state, saved by one writer a turn."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from sqlalchemy import Connection, bindparam, func, or_, select, update

from ivr.storage.database import Database
from ivr.storage.tables import calls, stumbles

LONGEST_TRANSFER_SECONDS = 4 * 3600
SECONDS_TO_TEXT_BACK = 300
MID_TASK = "abandoned"
"""The outcome of a call that has left something half done, were it to end now."""

# These run on every call or turn, and building a statement costs more than running it.
_LOAD = select(calls.c.version, calls.c.state, calls.c.ended_at).where(calls.c.id == bindparam("call"))
_SAVE = (
    update(calls)
    .where(calls.c.id == bindparam("call"), calls.c.version == bindparam("was"))
    .returning(calls.c.ended_at)
)
_COUNT_FROM = select(func.count()).where(
    calls.c.caller_hash == bindparam("caller"), calls.c.started_at > bindparam("since")
)


class Transfer(StrEnum):
    RINGING = auto()
    BRIEFED = auto()
    ACCEPTED = auto()


@dataclass(frozen=True)
class CallRow:
    id: str
    version: int
    """0 for a call that has not been saved yet."""
    state: bytes
    ended: bool = False


@dataclass(frozen=True)
class Summary:
    """What may be stored in clear, or hashed, for finding and counting calls."""

    caller: str | None
    outcome: str
    last_question: str | None
    person: str | None = None
    phone: str | None = None
    ringing: bool = False
    stumbled_at: str | None = None
    site: str = ""
    by_text: bool = False
    with_staff: bool = False


@dataclass(frozen=True)
class Ending:
    last_question: str | None
    seconds_since_last_turn: float
    by_text: bool


class CallStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def load(self, call_id: str) -> CallRow | None:
        row = next(iter(await self._database.rows(_LOAD, {"call": call_id})), None)
        if row is None:
            return None
        return CallRow(call_id, row.version, self._vault.open(row.state, call_id), row.ended_at is not None)

    def save(self, connection: Connection, call: CallRow, summary: Summary) -> CallRow | None:
        """Write the next version. None when someone else already has."""
        now = self._database.now()
        transfer = Transfer.ACCEPTED if summary.with_staff else Transfer.RINGING if summary.ringing else None
        values = {
            "version": call.version + 1,
            "state": self._vault.seal(call.state, call.id),
            "updated_at": now,
            "person_hash": summary.person and self._vault.hash(summary.person),
            "phone_hash": summary.phone and self._vault.hash(summary.phone),
            "transfer": transfer and transfer.value,
            "outcome": summary.outcome,
            "last_question": summary.last_question,
            "site": summary.site,
            "index_at": now,
        }
        if summary.stumbled_at:
            stumble = {"call_id": call.id, "turn": call.version, "question": summary.stumbled_at}
            connection.execute(self._database.insert_new(stumbles), stumble)
        if call.version:
            row = connection.execute(_SAVE, {**values, "call": call.id, "was": call.version}).first()
            return replace(call, version=call.version + 1, ended=row.ended_at is not None) if row else None
        caller_hash = summary.caller and self._vault.hash(summary.caller)
        first = {
            **values,
            "id": call.id,
            "started_at": now,
            "caller_hash": caller_hash,
            "by_text": summary.by_text,
        }
        added = connection.execute(self._database.insert_new(calls), first).rowcount
        return replace(call, version=1) if added else None

    async def amend(self, call: CallRow) -> bool:
        """Write the next version, between turns. False when someone else already has."""
        unchanged = update(calls).filter_by(id=call.id, version=call.version)
        state = self._vault.seal(call.state, call.id)
        changes = {"version": call.version + 1, "state": state, "updated_at": self._database.now()}
        return await self._database.change(unchanged.values(changes)) == 1

    def end(self, connection: Connection, call_id: str, *, unnoticed: bool = False) -> Ending | None:
        """Leaves the version alone, so that a turn already in flight can still finish."""
        now = self._database.now()
        still_open = update(calls).where(calls.c.id == call_id, calls.c.ended_at.is_(None))
        ended_at = calls.c.updated_at if unnoticed else now
        ending = still_open.values(ended_at=ended_at, count_at=ended_at, index_at=now)
        row = connection.execute(
            ending.returning(calls.c.last_question, calls.c.updated_at, calls.c.by_text)
        ).first()
        return Ending(row.last_question, now - row.updated_at, row.by_text) if row else None

    async def set_transfer(self, call_id: str, state: Transfer) -> None:
        unsettled = update(calls).where(calls.c.id == call_id, calls.c.transfer != Transfer.ACCEPTED.value)
        await self._database.change(unsettled.values(transfer=state.value))

    async def transfer(self, call_id: str) -> Transfer | None:
        rows = await self._database.rows(select(calls.c.transfer).where(calls.c.id == call_id))
        return next((Transfer(row.transfer) for row in rows if row.transfer), None)

    async def is_ringing(self, within: float, caller: str | None = None) -> bool:
        """Whether a transfer, or one for this caller, has been begun lately and not yet picked up."""
        query = select(calls.c.id).where(
            calls.c.ended_at.is_(None),
            calls.c.transfer == Transfer.RINGING.value,
            calls.c.updated_at > self._database.now() - within,
        )
        if caller:
            query = query.where(calls.c.caller_hash == self._vault.hash(caller))
        return bool(await self._database.rows(query.limit(1)))

    async def count_from(self, caller: str, within: float) -> int:
        values: dict[str, object] = {
            "caller": self._vault.hash(caller),
            "since": self._database.now() - within,
        }
        [(count,)] = await self._database.rows(_COUNT_FROM, values)
        return int(count)

    async def recent_about(self, person: str, *, besides: str, within: float) -> list[str]:
        """Newest first."""
        query = (
            select(calls.c.id)
            .where(calls.c.person_hash == self._vault.hash(person), calls.c.id != besides)
            .where(calls.c.updated_at > self._database.now() - within)
            .order_by(calls.c.updated_at.desc())
        )
        return [row.id for row in await self._database.rows(query)]

    async def latest_by_text(self, number: str) -> tuple[CallRow, float, str] | None:
        """With when it last changed, and its outcome so far."""
        query = select(calls).filter_by(caller_hash=self._vault.hash(number), by_text=True)
        for row in await self._database.rows(query.order_by(calls.c.started_at.desc()).limit(1)):
            call = CallRow(row.id, row.version, self._vault.open(row.state, row.id), row.ended_at is not None)
            return call, row.updated_at, row.outcome
        return None

    async def is_texting(self, number: str) -> bool:
        """Whether the phone has just been asked something by text, part-way through a task or by staff."""
        query = select(calls.c.id).filter_by(
            caller_hash=self._vault.hash(number), by_text=True, ended_at=None
        )
        is_busy = or_(calls.c.outcome == MID_TASK, calls.c.transfer.is_not(None))
        is_recent = calls.c.updated_at > self._database.now() - SECONDS_TO_TEXT_BACK
        return bool(await self._database.rows(query.where(is_busy, is_recent).limit(1)))

    async def idle(self, seconds: float, *, by_text: bool = False) -> list[str]:
        """Calls that have not ended, and have not been heard from for this long."""
        since = self._database.now() - seconds
        query = (
            select(calls.c.id)
            .where(calls.c.ended_at.is_(None), calls.c.updated_at < since)
            .filter_by(by_text=by_text)
        )
        # A caller who is talking to staff sends no webhooks.
        query = query.where(
            or_(calls.c.transfer.is_(None), calls.c.updated_at < since - LONGEST_TRANSFER_SECONDS)
        )
        return [row.id for row in await self._database.rows(query)]
