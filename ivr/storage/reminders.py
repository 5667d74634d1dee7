"""Reminders that have been sent and can still be answered."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, select

from ivr.storage.database import Database
from ivr.storage.tables import reminders


@dataclass(frozen=True)
class OpenText:
    """One that we sent unasked, and that invites an answer."""

    details: bytes
    sent_at: float
    is_in_doubt: bool
    """Other texts have passed since, so a bare "yes" may be about something else."""


class ReminderStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, number: str, appointment_id: str) -> str:
        return self._vault.hash(f"reminder {number} {appointment_id}")

    async def open(self, number: str, appointment_id: str, details: bytes, until: float) -> None:
        row_id = self.id_for(number, appointment_id)
        row = {
            "id": row_id,
            "number_hash": self._vault.hash(number),
            "sent_at": self._database.now(),
            "closes_at": until,
            "details": self._vault.seal(details, row_id),
        }

        def replace(connection: Connection) -> None:
            connection.execute(delete(reminders).filter_by(id=row_id))
            connection.execute(self._database.insert_new(reminders), row)

        await self._database.transact(replace)

    async def close(self, number: str, appointment_id: str) -> None:
        await self._database.change(delete(reminders).filter_by(id=self.id_for(number, appointment_id)))

    async def open_for(self, number: str) -> list[OpenText]:
        """In the order of their visits."""
        query = select(reminders).where(
            reminders.c.number_hash == self._vault.hash(number), reminders.c.closes_at > self._database.now()
        )
        return [
            OpenText(self._vault.open(row.details, row.id), row.sent_at, row.awaiting is not None)
            for row in await self._database.rows(query.order_by(reminders.c.closes_at, reminders.c.id))
        ]
