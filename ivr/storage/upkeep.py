"""Work on a whole database: sealing it under a new key, and copying it."""

from collections.abc import Iterator
from typing import Any

from cryptography.exceptions import InvalidTag
from sqlalchemy import Column, Connection, LargeBinary, Table, delete, func, insert, select, text, update

from ivr.storage.database import Database
from ivr.storage.tables import audit, keys, metadata

ROWS_AT_ONCE = 200


class NotEmpty(Exception):
    pass


def sealed_columns() -> Iterator[tuple[Table, Column[Any], Column[Any]]]:
    """Each with its table, and the column that its values are bound to."""
    for table in metadata.sorted_tables:
        for column in table.columns:
            if isinstance(column.type, LargeBinary):
                yield table, column, next(iter(table.primary_key))


async def reseal(database: Database) -> tuple[int, int]:
    """Seal every value under the present key. Returns how many were, and how many could not be opened."""
    done = unreadable = 0
    for table, column, key in sealed_columns():
        page, last = select(key, column).where(column.is_not(None)).order_by(key).limit(ROWS_AT_ONCE), ""
        while rows := await database.rows(page.where(key > last)):
            for last, sealed in rows:
                try:
                    fresh = database.vault.seal(database.vault.open(sealed, last), last)
                except InvalidTag:
                    unreadable += 1
                    continue
                # A value that a live call has written meanwhile is under the present key already.
                await database.change(
                    update(table).where(key == last, column == sealed).values({column: fresh})
                )
                done += 1
    return done, unreadable


async def is_whole(backup: Database) -> bool:
    return [tuple(row) for row in await backup.rows(text("PRAGMA integrity_check"))] == [("ok",)]


async def copy(source: Database, target: Database) -> None:
    """Values stay sealed, so the copy needs the same key."""

    def fill(connection: Connection) -> None:
        with source.snapshot() as snapshot:
            _copy_tables(snapshot, connection)

    await target.transact(fill)


def _copy_tables(source: Connection, target: Connection) -> None:
    if any(
        target.scalar(select(func.count()).select_from(t)) for t in metadata.sorted_tables if t is not keys
    ):
        raise NotEmpty
    target.execute(delete(keys))
    for table in metadata.sorted_tables:
        # The audit record is numbered afresh, in order, so that PostgreSQL's counter keeps up.
        columns = [column for column in table.columns if column is not audit.c.id]
        rows = source.execute(
            select(*columns).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
        )
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
