"""What commands that work on a real installation have in common."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NoReturn

import typer

from ivr.clock import system_clock
from ivr.logs import configure_logging
from ivr.practice import Practice
from ivr.settings import Settings, SettingsError, load_practice, load_settings
from ivr.storage.database import Database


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


@asynccontextmanager
async def open_database(settings: Settings, file: Path | None = None) -> AsyncIterator[Database]:
    database = settings.database(system_clock, file)
    try:
        await database.migrate()
        yield database
    finally:
        database.close()
