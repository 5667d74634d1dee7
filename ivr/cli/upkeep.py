"""The commands that look after the database."""

import asyncio
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from sqlalchemy.exc import DatabaseError

from ivr.cli.installation import installation, open_database, stop
from ivr.clock import system_clock
from ivr.storage.audit import Audit
from ivr.storage.database import Database, WrongKey
from ivr.storage.retention import Retention
from ivr.storage.upkeep import NotEmpty, copy, is_whole, reseal
from speech.values.phones import to_e164


def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Copy the database, SQLite or PostgreSQL, to one file. Safe while the line is running."""
    settings, _ = installation()

    async def run() -> None:
        async with open_database(settings) as live:
            try:
                file.touch(0o600, exist_ok=False)
            except OSError as error:
                stop(f"{file}: {error.strerror}.")
            try:
                with closing(settings.database(system_clock, file)) as saved:
                    await saved.migrate()
                    await copy(live, saved)
            except DatabaseError:
                file.unlink()
                stop(f"{file} could not be finished, and is removed. Check that its disk has room.")

    asyncio.run(run())
    typer.echo(f"Wrote {file}. It can be read only with the present IVR_SECRET_KEY.")


def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup of this or an earlier version."""
    settings, _ = installation()

    async def run(saved: Database) -> None:
        if not (await saved.exists() and await is_whole(saved)):
            stop(f"{file} is not a backup: it is empty, cut short, or some other database.")
        await saved.migrate()
        async with open_database(settings, create=True) as live:
            await copy(saved, live)

    # An older backup is migrated, and the file itself should stay as it is.
    with (
        TemporaryDirectory() as folder,
        closing(
            settings.database(system_clock, Path(shutil.copyfile(file, Path(folder) / "backup")))
        ) as saved,
    ):
        try:
            asyncio.run(run(saved))
        except NotEmpty:
            stop("The database is not empty. Point DATABASE_URL at a new one.")
        except WrongKey:
            stop(f"{file} was made under another key. Set IVR_SECRET_KEY to that one.")
        except DatabaseError:
            stop(f"{file} is not a backup, or is damaged.")
    typer.echo(f"Restored {file}.")


def rotate_key() -> None:
    """Seal everything under IVR_SECRET_KEY that is still under IVR_OTHER_SECRET_KEY."""
    settings, _ = installation()

    async def run() -> tuple[int, int]:
        async with open_database(settings) as database:
            return await reseal(database)

    done, unreadable = asyncio.run(run())
    if unreadable:
        stop(f"{unreadable} values open under neither key. Put their key in IVR_OTHER_SECRET_KEY.")
    typer.echo(f"Sealed {done} values. IVR_OTHER_SECRET_KEY is now needed only for older backups.")


def erase(
    number: Annotated[str, typer.Argument(help="The phone number, written in any usual way.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase everything held for a phone number, and cancel its pending texts."""
    settings, practice = installation()
    e164 = to_e164(number, practice.country)
    if e164 is None:
        raise typer.BadParameter("write the whole number, with its area code", param_hint="NUMBER")
    if e164 in (*practice.staff_numbers, settings.twilio_phone_number):
        raise typer.BadParameter("that is one of the practice's own numbers", param_hint="NUMBER")
    if not yes:
        typer.confirm(
            f"Erase every call, task and text that involves {e164}? This cannot be undone.", abort=True
        )

    async def run() -> int:
        async with open_database(settings) as database:
            count = await Retention(database).erase(e164, practice.locales)
            await Audit(database).record("(command line)", "erased a number", f"{count} calls")
            return count

    typer.echo(
        f"Calls erased: {asyncio.run(run())}, with their tasks and texts. Any opt-out is still honoured."
    )
