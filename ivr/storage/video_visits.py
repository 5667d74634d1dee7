"""Video visits that have reached their payment link."""

from datetime import timedelta

from sqlalchemy import or_, select, update

from ivr.storage.database import Database
from ivr.storage.tables import video_visits


class VideoVisitStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    def id_for(self, session_id: str) -> str:
        """Doctorsa's session id is a password, so it is never a key."""
        return self._vault.hash(f"video visit {session_id}")

    async def save(self, visit_id: str, details: bytes, caller: str | None, phone: str) -> None:
        latest = {"phone_hash": self._vault.hash(phone), "details": self._vault.seal(details, visit_id)}
        first = {
            "id": visit_id,
            "caller_hash": caller and self._vault.hash(caller),
            "created_at": self._database.now(),
        }
        if not await self._database.change(self._database.insert_new(video_visits).values(first | latest)):
            await self._database.change(
                update(video_visits).where(video_visits.c.id == visit_id).values(latest)
            )

    async def load(self, visit_id: str) -> bytes:
        [row] = await self._database.rows(select(video_visits).where(video_visits.c.id == visit_id))
        return self._vault.open(row.details, row.id)

    async def recent(self, number: str, within: timedelta) -> list[bytes]:
        """Those booked from this number or texted to it, newest first."""
        hashed, columns = self._vault.hash(number), video_visits.c
        query = (
            select(video_visits)
            .where(or_(columns.caller_hash == hashed, columns.phone_hash == hashed))
            .where(columns.created_at > self._database.now() - within.total_seconds())
            .order_by(columns.created_at.desc())
        )
        return [self._vault.open(row.details, row.id) for row in await self._database.rows(query)]
