"""Who opened or changed what. It names calls and tasks by id only, and is never purged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, insert, or_, select

from ivr.storage.database import Database
from ivr.storage.tables import audit


@dataclass(frozen=True)
class AuditFilter:
    staff: str = ""
    call_id: str = ""
    since: float = 0
    before: float = math.inf
    older_than: int | None = None
    """The id of the last entry on the page before."""


EVERYTHING = AuditFilter()


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, staff: str, action: str, subject: str = "", call_id: str | None = None) -> None:
        row = {"staff": staff, "action": action, "subject": subject, "call_id": call_id}
        await self._database.change(insert(audit).values(at=self._database.now(), **row))

    async def latest(self, most: int, wanted: AuditFilter = EVERYTHING) -> Sequence[Row[*tuple[Any, ...]]]:
        query = select(audit).where(audit.c.at >= wanted.since, audit.c.at < wanted.before)
        if wanted.call_id:
            query = query.where(audit.c.call_id == wanted.call_id)
        if wanted.staff:
            # With a call, this keeps the database from choosing the person's far longer index.
            query = query.where((audit.c.staff + "" if wanted.call_id else audit.c.staff) == wanted.staff)
        if wanted.older_than:
            then = select(audit.c.at).where(audit.c.id == wanted.older_than).scalar_subquery()
            query = query.where(audit.c.at <= then, or_(audit.c.at < then, audit.c.id < wanted.older_than))
        return await self._database.rows(query.order_by(audit.c.at.desc(), audit.c.id.desc()).limit(most))
