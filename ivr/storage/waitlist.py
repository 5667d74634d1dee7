"""Who is waiting for an opening, and to whom each opening has been offered.

An offer holds its opening and its phone in two unique columns, so no two workers can give either to another.
"""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, select, update

from ivr.storage.database import Database
from ivr.storage.reminders import OpenText
from ivr.storage.tables import offers, waitlist

SECONDS_A_DAY = 24 * 3600
_LET_GO = update(offers).values(held_opening=None, held_number=None)


@dataclass(frozen=True)
class EntryRow:
    id: str
    number_hash: str
    added_at: float
    expires_at: float
    details: bytes


@dataclass(frozen=True)
class OfferRow:
    id: str
    entry_id: str
    number: str
    opening: str
    """Its hash."""
    held_until: float
    starts_at: float
    details: bytes


@dataclass(frozen=True)
class Offered:
    """What bears on the next offer, by hashes and ids."""

    held_openings: set[str]
    held_entries: set[str]
    held_numbers: set[str]
    tried: set[tuple[str, str]]
    """Each entry with an opening that it has had."""
    today: Counter[str]
    """By number."""


class WaitlistStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, *parts: object) -> str:
        return self._vault.hash(f"waitlist {' '.join(map(str, parts))}")

    async def put(
        self, entry_id: str, number: str, patient_id: str, expires_at: float, details: bytes
    ) -> None:
        """Someone who is already waiting keeps their place."""
        content = {
            "number_hash": self._vault.hash(number),
            "patient_hash": self._vault.hash(patient_id),
            "expires_at": expires_at,
            "details": self._vault.seal(details, entry_id),
        }

        def put(connection: Connection) -> None:
            now = self._database.now()
            connection.execute(
                delete(waitlist).where(waitlist.c.id == entry_id, waitlist.c.expires_at <= now)
            )
            connection.execute(
                self._database.insert_new(waitlist), {"id": entry_id, "added_at": now, **content}
            )
            connection.execute(update(waitlist).filter_by(id=entry_id).values(content))

        await self._database.transact(put)

    async def waiting(self, entry_id: str | None = None) -> list[EntryRow]:
        """The longest first."""
        query = select(waitlist).where(waitlist.c.expires_at > self._database.now())
        query = query.where(waitlist.c.id == entry_id) if entry_id else query
        return [
            EntryRow(row.id, row.number_hash, row.added_at, row.expires_at, details)
            for row in await self._database.rows(query.order_by(waitlist.c.added_at, waitlist.c.id))
            if (details := self._vault.open_or_none(row.details, row.id))
        ]

    async def count(self) -> int:
        [(count,)] = await self._database.rows(
            select(func.count()).where(waitlist.c.expires_at > self._database.now())
        )
        return int(count)

    async def remove(self, *, entry_id: str = "", number: str = "", patient_id: str = "") -> None:
        """By any one of them. Their offers can no longer be answered."""
        chosen = (
            (waitlist.c.id == entry_id)
            | (waitlist.c.number_hash == self._vault.hash(number))
            | (waitlist.c.patient_hash == self._vault.hash(patient_id))
        )

        def remove(connection: Connection) -> None:
            gone = connection.scalars(delete(waitlist).where(chosen).returning(waitlist.c.id)).all()
            connection.execute(_LET_GO.where(offers.c.entry_id.in_(gone)).values(is_open=False))

        await self._database.transact(remove)

    async def offered(self) -> Offered:
        now = self._database.now()
        columns = (each for each in offers.columns if each is not offers.c.details)
        rows = await self._database.rows(select(*columns).where(offers.c.starts_at > now - SECONDS_A_DAY))
        held = [row for row in rows if row.held_opening and row.held_until > now]
        return Offered(
            held_openings={row.opening_hash for row in held},
            held_entries={row.entry_id for row in held},
            held_numbers={row.number_hash for row in held},
            tried={(row.entry_id, row.opening_hash) for row in rows},
            today=Counter(row.number_hash for row in rows if row.sent_at > now - SECONDS_A_DAY),
        )

    async def hold(self, offer: OfferRow, *, again: bool = False) -> bool:
        """False when the opening or the phone has another offer, or the patient is no longer waiting."""
        number_hash, now = self._vault.hash(offer.number), self._database.now()
        row = {
            "id": offer.id,
            "entry_id": offer.entry_id,
            "number_hash": number_hash,
            "opening_hash": offer.opening,
            "held_opening": offer.opening,
            "held_number": number_hash,
            "sent_at": now,
            "held_until": offer.held_until,
            "starts_at": offer.starts_at,
            "is_open": again,
            "is_in_doubt": again,
            "details": self._vault.seal(offer.details, offer.id),
        }

        def hold(connection: Connection) -> bool:
            connection.execute(_LET_GO.where(offers.c.held_until <= now, offers.c.held_opening.is_not(None)))
            if not connection.scalar(select(waitlist.c.id).filter_by(id=offer.entry_id)):
                return False
            if not again:
                return connection.execute(self._database.insert_new(offers), row).rowcount == 1
            # Put back as it was if it cannot be held, so that the opening is not offered to them afresh.
            old = connection.execute(delete(offers).filter_by(id=offer.id).returning(offers)).first()
            renewed = row | {"sent_at": old.sent_at} if old else row
            is_held = connection.execute(self._database.insert_new(offers), renewed).rowcount == 1
            if old and not is_held:
                connection.execute(self._database.insert_new(offers), old._asdict())
            return is_held

        return await self._database.transact(hold)

    async def held_until(self, offer_id: str) -> float | None:
        """None once it is answered or has lapsed."""
        query = select(offers.c.held_until).where(
            offers.c.id == offer_id,
            offers.c.held_opening.is_not(None),
            offers.c.held_until > self._database.now(),
        )
        return next((row.held_until for row in await self._database.rows(query)), None)

    async def mark(self, offer_id: str, *, is_sent: bool, is_in_doubt: bool = False) -> None:
        """Only an offer that has been sent can be answered."""
        held = update(offers).where(offers.c.id == offer_id, offers.c.held_opening.is_not(None))
        await self._database.change(
            held.values(is_open=is_sent, is_in_doubt=is_in_doubt, sent_at=self._database.now())
        )

    async def close(self, offer_id: str) -> None:
        await self._database.change(_LET_GO.filter_by(id=offer_id).values(is_open=False))

    async def open_for(self, number: str) -> list[OpenText]:
        """Those with no answer, lapsed ones too, the latest last."""
        query = select(offers).filter_by(number_hash=self._vault.hash(number), is_open=True)
        query = query.where(offers.c.starts_at > self._database.now()).order_by(offers.c.sent_at)
        return [
            OpenText(self._vault.open(row.details, row.id), row.sent_at, row.is_in_doubt)
            for row in await self._database.rows(query)
        ]
