"""The commands that take a practice from nothing to a working number."""

import asyncio
import secrets
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import httpx
import typer

from ivr.cli.installation import installation, keep_logs_quiet, published, stop

TIMEOUT_SECONDS = 15
COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


def init() -> None:
    """Write a starter practice.toml and .env here. Overwrites nothing."""
    starter = files("ivr.cli") / "starter"
    for name, source, mode in (("practice.toml", "practice.toml", 0o644), (".env", "env", 0o600)):
        try:
            Path(name).touch(mode, exist_ok=False)
        except FileExistsError:
            typer.echo(f"Kept {name}, which is already here.")
            continue
        text = (starter / source).read_text("utf-8").replace("{key}", secrets.token_urlsafe(36))
        Path(name).write_text(text, "utf-8")
        typer.echo(f"Wrote {name}.")
    typer.echo("Fill them in, start `ivr serve`, then run `ivr connect` and `ivr check`.")


def check() -> None:
    """Test the settings against the real services, without writing or sending anything."""
    from ivr.config.checks import Checks, check_version
    from ivr.config.findings import Finding
    from ivr.config.practice_file import line_of

    keep_logs_quiet()
    settings, in_file = installation()
    file, version = settings.ivr_practice_file, published(settings)
    practice, _ = version.over(in_file)

    def show(subject: str, finding: Finding) -> bool:
        status = typer.style(f"{finding.status:5}", fg=COLOURS[finding.status])
        line = line_of(file.read_text("utf-8-sig"), finding.key)
        where = "set in the console: " if version.sets(finding.key) else line and f"{file} {line}"
        typer.echo(f"{status}{subject}: {where}{finding.words}")
        return finding.status == "FAIL"

    async def count_failures() -> int:
        async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS) as http:
            checks = Checks(settings, practice, http).all()
            return sum(
                [show(subject, found) for subject, findings in checks.items() async for found in findings]
            )

    show("Settings", Finding("ok", f"The environment and {file} can be read."))
    misfits = sum(show("Console", finding) for finding in check_version(version, in_file))
    raise typer.Exit(1 if misfits + asyncio.run(count_failures()) else 0)


def connect(yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False) -> None:
    """Point the Twilio number at this server, after showing what will change."""
    from ivr.services.twilio_number import NumberError, TwilioNumber

    settings, practice = installation()

    async def point_here() -> None:
        async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS) as http:
            twilio = TwilioNumber(http, settings, practice.site_numbers)
            survey = await twilio.survey()
            for resource in survey.astray:
                typer.echo(f"On {resource.name}: {resource.warning}".rstrip())
                for change in resource.changes:
                    typer.echo(f"  {change.field}: {change.now or '(none)'} -> {change.wanted or '(none)'}")
            if survey.astray and not yes:
                typer.confirm("Calls and texts to this number will come here at once. Go ahead?", abort=True)
            for resource in survey.astray:
                await twilio.apply(resource)
            survey = await twilio.survey()
            for advice in survey.unchecked:
                typer.echo(advice)
            if fields := ", ".join(change.field for left in survey.astray for change in left.changes):
                raise NumberError(f"Twilio did not change {fields}. Set them in the Twilio console.")

    try:
        asyncio.run(point_here())
    except NumberError as error:
        stop(error)
    typer.echo(f"{settings.twilio_phone_number} points at {settings.ivr_public_url}.")


def fallback(texts: Annotated[bool, typer.Option("--texts", help="For texts, not calls.")] = False) -> None:
    """Print TwiML that sends calls to the desk, or answers texts, while this server is down.

    Paste it into a TwiML Bin in the Twilio console, set TWILIO_FALLBACK_URL (or TWILIO_SMS_FALLBACK_URL)
    to the Bin's URL, and run `ivr connect`.
    """
    from ivr.channels.twiml import Twiml

    settings, practice = installation()
    twiml = Twiml(practice)
    typer.echo(twiml.static_text_fallback() if texts else twiml.static_fallback(settings.twilio_phone_number))
