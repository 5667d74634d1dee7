"""The connection to SQLite or PostgreSQL. Queries are synchronous, and run off the event loop."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from alembic import command
from alembic.config import Config
from cryptography.exceptions import InvalidTag
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Insert,
    Row,
    Table,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from ivr.clock import Clock
from ivr.storage.tables import keys
from ivr.storage.vault import Vault

T = TypeVar("T")

POSTGRES_THREADS = 8
POSTGRES_TIMEOUTS = {"connect_timeout": 3, "tcp_user_timeout": 5000}
SQLITE_BUSY_SECONDS = 30
MIGRATION_LOCK = 7_482_001
HASH_KEY = "look-up"


class WrongKey(Exception):
    """Without the key, opt-outs cannot be looked up and nothing can be erased, so nothing may run."""

    def __init__(self) -> None:
        super().__init__(
            "The database was written under another key, and opens under neither key that is set. Put the "
            "earlier IVR_SECRET_KEY back or, to change keys, put it in IVR_OTHER_SECRET_KEY. If it is lost "
            "for good, so is the data: point DATABASE_URL at a new database."
        )


class Database:
    def __init__(self, url: str, vault: Vault, clock: Clock) -> None:
        self.vault = vault
        self._clock = clock
        self._engine = _engine(url)
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        self._threads = ThreadPoolExecutor(1 if self._is_sqlite else POSTGRES_THREADS, "database")
        self._inserts: dict[Table, Insert] = {}

    def now(self) -> float:
        return self._clock().timestamp()

    async def transact(self, work: Callable[[Connection], T]) -> T:
        """If whoever waits for it gives up, as behind a lock, it is rolled back instead of landing unseen."""
        abandoned = threading.Event()

        def unless_abandoned(connection: Connection) -> T:
            result = work(connection)
            if abandoned.is_set():
                raise TimeoutError
            return result

        try:
            return await self._in_thread(self._transact, unless_abandoned)
        finally:
            abandoned.set()

    async def rows(
        self, query: Executable, values: dict[str, object] | None = None
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        return await self._in_thread(self._read, lambda connection: connection.execute(query, values).all())

    async def change(self, statement: Executable, values: dict[str, object] | None = None) -> int:
        """Run one statement, and return how many rows it changed."""
        return await self.transact(lambda connection: connection.execute(statement, values).rowcount)

    def snapshot(self) -> Connection:
        """A connection that sees one moment of the database, and holds up no writer."""
        connection = self._engine.connect()
        if self._is_sqlite:
            connection.exec_driver_sql("BEGIN")
            return connection
        return connection.execution_options(isolation_level="REPEATABLE READ")

    @property
    def file(self) -> Path | None:
        return Path(self._engine.url.database or "") if self._is_sqlite else None

    async def exists(self, table: Table = keys) -> bool:
        """Whether a line that has this table has run on it. Unlike connecting, this creates no file."""
        if self.file and not self.file.exists():
            return False
        return await self._in_thread(self._read, lambda connection: inspect(connection).has_table(table.name))

    async def check_key(self) -> None:
        """Raises WrongKey, as `migrate` does, but changes nothing."""
        await self._in_thread(self._read, self._open_hash_key)

    async def migrate(self) -> None:
        def upgrade(connection: Connection) -> None:
            # Workers that start together take turns. SQLite's transaction is itself such a lock.
            if not self._is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "ivr.storage:migrations")
            command.upgrade(config, "head")
            self._settle_hash_key(connection)

        await self.transact(upgrade)

    def insert_new(self, table: Table) -> Insert:
        """An insert that leaves an existing row alone."""
        if table not in self._inserts:
            insert = sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)
            self._inserts[table] = insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
        return self._inserts[table]

    def close(self) -> None:
        self._threads.submit(self._engine.dispose)
        self._threads.shutdown()

    def _settle_hash_key(self, connection: Connection) -> None:
        vault = self.vault
        connection.execute(
            self.insert_new(keys), {"name": HASH_KEY, "key": vault.seal(vault.hash_key, HASH_KEY)}
        )
        self._open_hash_key(connection)

    def _open_hash_key(self, connection: Connection) -> None:
        vault = self.vault
        try:
            vault.hash_key = vault.open(connection.execute(select(keys.c.key)).scalar_one(), HASH_KEY)
        except InvalidTag:
            raise WrongKey from None

    async def _in_thread(
        self, run: Callable[[Callable[[Connection], T]], T], work: Callable[[Connection], T]
    ) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, run, work)

    def _read(self, work: Callable[[Connection], T]) -> T:
        with self._engine.connect() as connection:
            return work(connection)

    def _transact(self, work: Callable[[Connection], T]) -> T:
        with self._engine.begin() as connection:
            if self._is_sqlite:
                # A deferred transaction that reads and then writes fails if another process wrote in between.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            return work(connection)


def _engine(written: str) -> Engine:
    url = make_url(written)
    return _sqlite_engine(url) if url.get_backend_name() == "sqlite" else _postgres_engine(url)


def _postgres_engine(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args=POSTGRES_TIMEOUTS,
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=POSTGRES_THREADS,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        # A machine that loses power in a transaction would otherwise hold its locks for hours.
        connection.execute("SET idle_in_transaction_session_timeout = '15s'")
        connection.commit()

    return engine


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": SQLITE_BUSY_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None
        _use_write_ahead_log(connection)
        connection.execute("PRAGMA secure_delete = ON")

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Changing the mode does not wait for a lock, so of workers that start together, one does it for all."""
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
