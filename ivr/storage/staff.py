"""Console accounts and their sessions."""

import secrets
from dataclasses import dataclass
from enum import StrEnum, auto

from sqlalchemy import Connection, delete, insert, or_, select, update

from ivr.storage.database import Database
from ivr.storage.tables import note_drafts, settings_drafts, staff, staff_sessions, tasks

LONGEST_SESSION_SECONDS = 14 * 3600
LOCKED_SECONDS = 30 * 24 * 3600
"""For this long after a login, its browser is still told that something urgent waits."""


class Role(StrEnum):
    DESK = auto()
    MANAGER = auto()


@dataclass(frozen=True)
class Session:
    staff: str
    role: Role
    seconds_left: float
    """If it is not used."""
    can_be_extended: bool

    @property
    def is_open(self) -> bool:
        return self.seconds_left > 0


class StaffStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def put(self, name: str, password_hash: str, role: Role | None = None) -> bool:
        """An account of that name is logged out, and keeps all else. Returns whether there was one."""
        values = {"password_hash": password_hash, **({"role": role.value} if role else {})}

        def put(connection: Connection) -> bool:
            existed = connection.execute(update(staff).filter_by(name=name).values(values)).rowcount == 1
            if not existed:
                connection.execute(insert(staff).values(name=name, created_at=self._database.now(), **values))
            connection.execute(update(staff_sessions).filter_by(staff=name).values(active_at=0))
            return existed

        return await self._database.transact(put)

    async def set_role(self, name: str, role: Role) -> bool:
        return await self._database.change(update(staff).filter_by(name=name).values(role=role.value)) == 1

    async def remove(self, name: str) -> bool:
        def remove(connection: Connection) -> bool:
            existed = connection.execute(delete(staff).filter_by(name=name)).rowcount == 1
            for table in (staff_sessions, note_drafts, settings_drafts):
                connection.execute(delete(table).filter_by(staff=name))
            connection.execute(
                update(tasks).filter_by(claimed_by=name, closed_at=None).values(claimed_by=None)
            )
            return existed

        return await self._database.transact(remove)

    async def roles(self) -> dict[str, Role]:
        rows = await self._database.rows(select(staff.c.name, staff.c.role).order_by(staff.c.name))
        return {name: Role(role) for name, role in rows}

    async def password_hash(self, name: str) -> str | None:
        rows = await self._database.rows(select(staff.c.password_hash).where(staff.c.name == name))
        return next((row.password_hash for row in rows), None)

    async def open_session(self, name: str, password_hash: str) -> str | None:
        """None if the account was removed, or its password changed, while the password was being checked."""
        token, now = secrets.token_urlsafe(32), self._database.now()
        row = {"token_hash": self._vault.hash(token), "staff": name, "created_at": now, "active_at": now}
        account = select(staff).where(staff.c.name == name, staff.c.password_hash == password_hash)

        def open_session(connection: Connection) -> str | None:
            if connection.execute(account.with_for_update()).first() is None:
                return None
            connection.execute(insert(staff_sessions), row)
            return token

        return await self._database.transact(open_session)

    async def session(self, token: str, idle_seconds: float, *, active: bool) -> Session | None:
        """Only an `active` request keeps it open."""
        now, sessions = self._database.now(), staff_sessions.c
        is_it = (sessions.token_hash == self._vault.hash(token), sessions.created_at > now - LOCKED_SECONDS)
        query = select(staff_sessions, staff.c.role).join(staff, staff.c.name == sessions.staff)
        if (row := next(iter(await self._database.rows(query.where(*is_it))), None)) is None:
            return None
        idles_at, ends_at = row.active_at + idle_seconds, row.created_at + LONGEST_SESSION_SECONDS
        if active and now < min(idles_at, ends_at):
            still_open = update(staff_sessions).where(*is_it, sessions.active_at > now - idle_seconds)
            await self._database.change(still_open.values(active_at=now))
            idles_at = now + idle_seconds
        return Session(row.staff, Role(row.role), min(idles_at, ends_at) - now, idles_at < ends_at)

    async def lock_session(self, token: str) -> None:
        await self._database.change(
            update(staff_sessions).filter_by(token_hash=self._vault.hash(token)).values(active_at=0)
        )

    async def forget_session(self, token: str) -> None:
        """And any that are past use."""
        spent = or_(
            staff_sessions.c.token_hash == self._vault.hash(token),
            staff_sessions.c.created_at < self._database.now() - LOCKED_SECONDS,
        )
        await self._database.change(delete(staff_sessions).where(spent))
