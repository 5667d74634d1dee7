"""Counts that limits rest on, such as failed identity checks for one phone number."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, delete, func, select

from ivr.storage.database import Database
from ivr.storage.tables import tallies


class Tallies:
    """An occasion counts once against a subject, however often it is added, until it expires."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, subjects: Sequence[str], occasion: str, lasts: timedelta) -> None:
        expires_at = self._database.now() + lasts.total_seconds()
        rows = [
            {"subject_hash": h, "occasion": occasion, "expires_at": expires_at} for h in self._hash(subjects)
        ]
        await self._database.transact(
            lambda connection: connection.execute(self._database.insert_new(tallies), rows)
        )

    async def claim(self, subject: str, lasts: timedelta) -> bool:
        """True for one asker only, until it has expired."""
        [hashed], now = self._hash([subject]), self._database.now()
        row = {"subject_hash": hashed, "occasion": "", "expires_at": now + lasts.total_seconds()}

        def claim(connection: Connection) -> bool:
            connection.execute(
                delete(tallies).where(tallies.c.subject_hash == hashed, tallies.c.expires_at <= now)
            )
            return connection.execute(self._database.insert_new(tallies), row).rowcount == 1

        return await self._database.transact(claim)

    async def remove(self, subjects: Sequence[str], occasion: str) -> None:
        statement = delete(tallies).where(
            tallies.c.subject_hash.in_(self._hash(subjects)), tallies.c.occasion == occasion
        )
        await self._database.change(statement)

    async def clear(self, subject: str) -> None:
        await self._database.change(delete(tallies).where(tallies.c.subject_hash.in_(self._hash([subject]))))

    async def highest(self, subjects: Sequence[str], *, besides: str) -> int:
        """The largest count among these subjects, leaving out one occasion."""
        query = (
            select(func.count())
            .where(tallies.c.subject_hash.in_(self._hash(subjects)), tallies.c.occasion != besides)
            .where(tallies.c.expires_at > self._database.now())
            .group_by(tallies.c.subject_hash)
        )
        return max((count for (count,) in await self._database.rows(query)), default=0)

    async def purge(self) -> None:
        await self._database.change(delete(tallies).where(tallies.c.expires_at <= self._database.now()))

    def _hash(self, subjects: Sequence[str]) -> list[str]:
        return [self._database.vault.hash(subject) for subject in subjects]
