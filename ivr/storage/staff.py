"""Console accounts and their sessions."""

import secrets

from sqlalchemy import Connection, delete, insert, or_, select, update

from ivr.storage.database import Database
from ivr.storage.tables import staff, staff_sessions

LONGEST_SESSION_SECONDS = 14 * 3600


class StaffStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vault = database.vault

    async def put(self, name: str, password_hash: str) -> bool:
        """Replaces any account of that name, and logs it out. Returns whether there was one."""

        def put(connection: Connection) -> bool:
            existed = _remove(connection, name)
            row = {"name": name, "password_hash": password_hash, "created_at": self._database.now()}
            connection.execute(insert(staff), row)
            return existed

        return await self._database.transact(put)

    async def remove(self, name: str) -> bool:
        return await self._database.transact(lambda connection: _remove(connection, name))

    async def names(self) -> list[str]:
        return [row.name for row in await self._database.rows(select(staff.c.name).order_by(staff.c.name))]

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

    async def holder(self, token: str, idle_seconds: float, *, active: bool) -> str | None:
        """Whose session this is, if it is still open. Only an `active` request keeps it so."""
        now = self._database.now()
        live = (
            staff_sessions.c.token_hash == self._vault.hash(token),
            staff_sessions.c.active_at > now - idle_seconds,
            staff_sessions.c.created_at > now - LONGEST_SESSION_SECONDS,
        )
        rows = await self._database.rows(select(staff_sessions.c.staff).where(*live))
        if rows and active:
            await self._database.change(update(staff_sessions).where(*live).values(active_at=now))
        return next((row.staff for row in rows), None)

    async def close_session(self, token: str) -> None:
        """And any that are past use."""
        spent = or_(
            staff_sessions.c.token_hash == self._vault.hash(token),
            staff_sessions.c.created_at < self._database.now() - LONGEST_SESSION_SECONDS,
        )
        await self._database.change(delete(staff_sessions).where(spent))


def _remove(connection: Connection, name: str) -> bool:
    existed = connection.execute(delete(staff).where(staff.c.name == name)).rowcount == 1
    connection.execute(delete(staff_sessions).where(staff_sessions.c.staff == name))
    return existed
