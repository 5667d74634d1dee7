"""Published versions of the settings, which are never changed or purged, and drafts of the next."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from ivr.storage.database import Database
from ivr.storage.tables import settings_drafts, settings_versions

NO_EDITS = b"[]"
_LATEST = select(func.max(settings_versions.c.id))


@dataclass(frozen=True)
class VersionRow:
    number: int
    staff: str
    at: float
    content: bytes


class SettingsStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def latest_number(self) -> int:
        [(latest,)] = await self._database.rows(_LATEST)
        return int(latest or 0)

    async def versions(self, newest: int, most: int) -> list[VersionRow]:
        table = settings_versions
        query = select(table).where(table.c.id <= _id(newest)).order_by(table.c.id.desc()).limit(most)
        return [
            VersionRow(int(row.id), row.staff, row.at, self._vault.open(row.content, row.id))
            for row in await self._database.rows(query)
        ]

    async def draft(self, staff: str) -> bytes | None:
        rows = await self._database.rows(select(settings_drafts).where(settings_drafts.c.staff == staff))
        return next((self._vault.open(row.edits, staff) for row in rows), None)

    async def save_draft(self, staff: str, edits: bytes, *, replacing: bytes) -> bool:
        def save(connection: Connection) -> bool:
            if unchanged := self._hold_draft(connection, staff) == replacing:
                self._write_draft(connection, staff, edits)
            return unchanged

        return await self._database.transact(save)

    async def publish(self, number: int, staff: str, content: bytes, *, draft: bytes) -> bool:
        row = {"id": _id(number), "staff": staff, "at": self._database.now()}
        row["content"] = self._vault.seal(content, _id(number))

        def publish(connection: Connection) -> bool:
            if self._hold_draft(connection, staff) != draft:
                return False
            if is_first := connection.execute(self._database.insert_new(settings_versions), row).rowcount:
                self._write_draft(connection, staff, NO_EDITS)
            return bool(is_first)

        return await self._database.transact(publish)

    def _hold_draft(self, connection: Connection, staff: str) -> bytes:
        empty = {"staff": staff, "edits": self._vault.seal(NO_EDITS, staff)}
        connection.execute(self._database.insert_new(settings_drafts), empty)
        theirs = select(settings_drafts.c.edits).filter_by(staff=staff).with_for_update()
        return self._vault.open(connection.execute(theirs).scalar_one(), staff)

    def _write_draft(self, connection: Connection, staff: str, edits: bytes) -> None:
        sealed = self._vault.seal(edits, staff)
        connection.execute(update(settings_drafts).filter_by(staff=staff).values(edits=sealed))


def _id(number: int) -> str:
    """Text, since a sealed value is bound to it."""
    return f"{number:09}"
