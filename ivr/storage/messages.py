"""Texts that the line has sent, and what it knows about the numbers that they went to."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from sqlalchemy import ColumnElement, Connection, and_, delete, func, or_, select, update

from ivr.storage.database import Database
from ivr.storage.tables import calls, consents, messages, numbers, offers, reminders, replies

LANDLINE_SECONDS = 30 * 24 * 3600
"""A number can move from a landline to a mobile, so that is learned again now and then."""
REPLY_GRACE_SECONDS = 600


@dataclass(frozen=True)
class MessageRow:
    id: str
    call_id: str
    delivery: int
    details: bytes
    purpose: str = ""


class NumberFact(StrEnum):
    OPTED_OUT = auto()
    """By a word such as STOP, which Twilio enforces too."""
    WITHDREW = auto()
    """In their own words, or to staff. Only the line knows."""
    LANDLINE = auto()
    NO_CALLS = auto()


class MessageStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, name: str) -> str:
        """An id that says nothing, since it goes into the URL for delivery reports."""
        return self._vault.hash(f"message {name}")

    async def add(self, message: MessageRow, to: str) -> bool:
        """False when it is there already, which is what keeps a text from going twice."""
        row = {
            **vars(message),
            "details": self._vault.seal(message.details, message.id),
            "to_hash": self._vault.hash(to),
            "created_at": self._database.now(),
        }
        return await self._database.change(self._database.insert_new(messages), row) == 1

    async def remove(self, message_id: str) -> None:
        await self._database.change(delete(messages).where(messages.c.id == message_id))

    async def find(self, message_id: str, twilio_sid: str = "") -> MessageRow | None:
        query = select(messages).where(or_(messages.c.id == message_id, messages.c.twilio_sid == twilio_sid))
        for row in await self._database.rows(query):
            return MessageRow(row.id, row.call_id, row.delivery, self._vault.open(row.details, row.id))
        return None

    async def set_twilio_sid(self, message_id: str, sid: str) -> None:
        await self._database.change(
            update(messages).where(messages.c.id == message_id).values(twilio_sid=sid)
        )

    async def advance(self, message_id: str, delivery: IntEnum) -> None:
        """Reports come in any order, so a message only ever moves forward."""
        behind = update(messages).where(messages.c.id == message_id, messages.c.delivery < delivery.value)
        await self._database.change(behind.values(delivery=delivery.value))

    async def sent_within(self, number: str, seconds: float, purposes: Collection[str]) -> int:
        """Those that Twilio has taken."""
        theirs = select(func.count()).where(
            messages.c.to_hash == self._vault.hash(number),
            messages.c.twilio_sid.is_not(None),
            messages.c.purpose.in_(purposes),
        )
        [(count,)] = await self._database.rows(
            theirs.where(messages.c.created_at > self._database.now() - seconds)
        )
        return int(count)

    async def cast_doubt(self, number: str) -> None:
        """Another text has passed, so the next is no longer plainly an answer to a reminder or an offer."""
        hashed = self._vault.hash(number)

        def cast(connection: Connection) -> None:
            connection.execute(update(reminders).filter_by(number_hash=hashed).values(awaiting="in doubt"))
            connection.execute(update(offers).filter_by(number_hash=hashed).values(is_in_doubt=True))

        await self._database.transact(cast)

    async def note(self, number: str, fact: NumberFact) -> None:
        row = {"hash": self._vault.hash(number), "fact": fact.value, "noted_at": self._database.now()}
        await self._database.change(self._database.insert_new(numbers).values(row))

    async def unnote(self, number: str, *facts: NumberFact) -> None:
        theirs = delete(numbers).where(numbers.c.hash == self._vault.hash(number))
        await self._database.change(theirs.where(numbers.c.fact.in_([fact.value for fact in facts])))

    async def facts(self, number: str) -> set[NumberFact]:
        query = select(numbers.c.fact).where(numbers.c.hash == self._vault.hash(number), ~self._is_stale())
        return {NumberFact(row.fact) for row in await self._database.rows(query)}

    async def add_consent(self, number: str, patient: str, call_id: str) -> None:
        row = {
            "number_hash": self._vault.hash(number),
            "patient_hash": self._vault.hash(patient),
            "call_id": call_id,
            "given_at": self._database.now(),
        }
        await self._database.change(self._database.insert_new(consents), row)

    async def has_consent(self, number: str, patient: str) -> bool:
        theirs = (
            consents.c.number_hash == self._vault.hash(number),
            consents.c.patient_hash == self._vault.hash(patient),
        )
        return bool(await self._database.rows(select(consents.c.call_id).where(*theirs).limit(1)))

    async def expect_reply(self, number: str, call_id: str, request: str, seconds: float) -> None:
        key = self._vault.hash(number)
        row = {
            "number_hash": key,
            "call_id": call_id,
            "request": request,
            "expires_at": self._database.now() + seconds,
        }
        await self._database.change(delete(replies).where(replies.c.number_hash == key))
        await self._database.change(self._database.insert_new(replies).values(row))

    async def add_reply(self, number: str, body: str) -> bool:
        key = self._vault.hash(number)
        awaited = update(replies).where(
            replies.c.number_hash == key, replies.c.expires_at > self._database.now()
        )
        live = replies.c.call_id.in_(select(calls.c.id).where(calls.c.ended_at.is_(None)))
        return (
            await self._database.change(awaited.where(live).values(body=self._vault.seal(body.encode(), key)))
            == 1
        )

    async def reply(self, number: str, call_id: str) -> tuple[str, str]:
        """The name of the text that asked, and the latest answer to it."""
        key = self._vault.hash(number)
        query = select(replies).where(replies.c.number_hash == key, replies.c.call_id == call_id)
        for row in await self._database.rows(query):
            return row.request, self._vault.open(row.body, key).decode() if row.body else ""
        return "", ""

    async def purge(self) -> None:
        await self._database.change(delete(numbers).where(self._is_stale()))
        expired = replies.c.expires_at < self._database.now() - REPLY_GRACE_SECONDS
        await self._database.change(delete(replies).where(expired))

    def _is_stale(self) -> ColumnElement[bool]:
        long_ago = numbers.c.noted_at < self._database.now() - LANDLINE_SECONDS
        return and_(numbers.c.fact == NumberFact.LANDLINE.value, long_ago)
