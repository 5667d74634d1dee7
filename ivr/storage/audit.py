"""Who opened or changed what. It names calls and tasks by id only, and is never purged."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, insert, select

from ivr.storage.database import Database
from ivr.storage.tables import audit


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, staff: str, action: str, subject: str = "") -> None:
        row = {"at": self._database.now(), "staff": staff, "action": action, "subject": subject}
        await self._database.change(insert(audit).values(row))

    async def latest(self, most: int, before_id: int | None = None) -> Sequence[Row[Any]]:
        query = select(audit).order_by(audit.c.id.desc()).limit(most)
        return await self._database.rows(query.where(audit.c.id < before_id) if before_id else query)
