"""Reminders that have been sent and can still be answered."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from ivr.storage.database import Database
from ivr.storage.tables import reminders

IN_DOUBT = "in doubt"
"""Other texts have passed since the reminder, so a bare "yes" may be about something else."""


@dataclass(frozen=True)
class OpenReminder:
    id: str
    details: str
    awaiting: str
    """What the line has last asked about it, if an answer is still due; or IN_DOUBT."""


class ReminderStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, number: str, appointment_id: str) -> str:
        return self._vault.hash(f"reminder {number} {appointment_id}")

    async def open(self, number: str, appointment_id: str, details: bytes, until: float) -> None:
        """A new reminder invites a 1 or a 2 of its own, so it ends any question put to that phone before."""
        row_id = self.id_for(number, appointment_id)
        await self.close(number, appointment_id)
        row = {"id": row_id, "number_hash": self._vault.hash(number), "closes_at": until}
        await self._database.change(
            self._database.insert_new(reminders).values(**row, details=self._vault.seal(details, row_id))
        )
        await self.expect(number, {row_id: None}, 0)

    async def close(self, number: str, appointment_id: str) -> None:
        await self._database.change(
            delete(reminders).where(reminders.c.id == self.id_for(number, appointment_id))
        )

    async def open_for(self, number: str) -> list[OpenReminder]:
        now = self._database.now()
        query = select(reminders).where(
            reminders.c.number_hash == self._vault.hash(number), reminders.c.closes_at > now
        )
        return [
            OpenReminder(
                row.id,
                self._vault.open(row.details, row.id).decode(),
                (row.awaiting if row.awaiting_until > now else IN_DOUBT) if row.awaiting else "",
            )
            for row in await self._database.rows(query.order_by(reminders.c.closes_at, reminders.c.id))
        ]

    async def expect(self, number: str, awaiting: Mapping[str, str | None], seconds: float) -> None:
        """Replace all that is awaited from this phone. Its other reminders are then in doubt."""

        def write(connection: Connection) -> None:
            theirs = update(reminders).where(reminders.c.number_hash == self._vault.hash(number))
            connection.execute(
                theirs.values(awaiting=IN_DOUBT, awaiting_until=self._database.now() + seconds)
            )
            for row_id, what in awaiting.items():
                connection.execute(theirs.where(reminders.c.id == row_id).values(awaiting=what))

        await self._database.transact(write)

    async def cast_doubt(self, number: str) -> None:
        """A question that is open stays so."""
        unasked = update(reminders).where(
            reminders.c.number_hash == self._vault.hash(number), reminders.c.awaiting.is_(None)
        )
        await self._database.change(unasked.values(awaiting=IN_DOUBT, awaiting_until=0))
