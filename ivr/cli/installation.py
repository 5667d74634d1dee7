"""What commands that work on a real installation have in common."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import NoReturn

import typer
from sqlalchemy.exc import DatabaseError, SQLAlchemyError

from ivr.clock import system_clock
from ivr.config.practice import Practice
from ivr.config.settings import Settings, SettingsError, load_practice, load_settings
from ivr.config.versions import FILE_ALONE, Version, latest_in
from ivr.observe.logs import configure_logging
from ivr.storage.database import Database, WrongKey


def stop(problem: object) -> NoReturn:
    typer.echo(problem, err=True)
    raise typer.Exit(2)


def keep_logs_quiet() -> None:
    """For a command that reports problems in its own words."""
    configure_logging(logging.CRITICAL)


def installation() -> tuple[Settings, Practice]:
    try:
        settings = load_settings()
        return settings, load_practice(settings.ivr_practice_file)
    except SettingsError as error:
        stop(error)


def published(settings: Settings) -> Version:
    """What the console has laid over practice.toml."""
    with closing(settings.database(system_clock)) as database:
        try:
            return asyncio.run(latest_in(database))
        except (SQLAlchemyError, WrongKey):
            typer.echo("The database cannot be read, so this goes by practice.toml alone.", err=True)
            return FILE_ALONE


def installation_as_published() -> tuple[Settings, Practice]:
    settings, file = installation()
    return settings, published(settings).over(file)[0]


@asynccontextmanager
async def open_database(settings: Settings, *, create: bool = False) -> AsyncIterator[Database]:
    """A command that only works on what is there must not report success on a mistyped DATABASE_URL."""
    with closing(settings.database(system_clock)) as database:
        try:
            if not (create or await database.exists()):
                where = f"at {database.file.absolute()}" if database.file else "in DATABASE_URL"
                stop(f"There is no database of this line {where}. Check DATABASE_URL and the working folder.")
            await database.migrate()
            yield database
        except WrongKey as error:
            stop(error)
        except DatabaseError as error:
            cause = f" ({error.orig})" if database.file else ""
            stop(f"The database cannot be opened or written{cause}. Check DATABASE_URL, and its disk.")
