"""`ivr catalogue`: a draft of the tables that say what callers may book, from RSI's directory."""

import asyncio
import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import httpx
import typer

from ivr.cli.installation import installation_as_published, keep_logs_quiet, stop
from ivr.cli.setup import TIMEOUT_SECONDS

if TYPE_CHECKING:
    from ivr.config.practice import Practice
    from ivr.services.rsi.models import Directory

REQUESTS_AT_ONCE = 8
ASSISTANTS = {"pa", "pac", "np", "fnp", "aprn", "dnp", "crnp"}
NOT_FOR_PATIENTS = ("zz", "do not use", "block", "lunch", "admin", "meeting", "drug rep", "hold")
FOLLOW_UPS = ("f u", "fu", "follow up", "followup", "recheck", "post op")


def catalogue() -> None:
    """Print a draft of the [reasons], [providers] and [locations] that the settings do not have yet."""
    from ivr.clock import system_clock
    from ivr.dialogue import Failed
    from ivr.services.rsi.client import RsiClient
    from ivr.services.rsi.connection import Connection, Credentials
    from ivr.services.rsi.directory import read_directory

    keep_logs_quiet()
    settings, practice = installation_as_published()
    credentials = Credentials.from_settings(settings) or stop(
        "RSI is not set. Fill in the RSI_ lines of .env."
    )

    async def read() -> Iterator[str]:
        async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS) as http:
            client = RsiClient(Connection(http, credentials, system_clock), practice.timezone)
            directory, turns = await read_directory(client), asyncio.Semaphore(REQUESTS_AT_ONCE)

            async def letters_after(provider_id: str) -> tuple[str, str]:
                async with turns:
                    return provider_id, (await client.resource("providers", provider_id)).get(
                        "credentials"
                    ) or ""

            letters = await asyncio.gather(*(letters_after(each.id) for each in directory.providers))
        return draft(practice, directory, dict(letters))

    try:
        typer.echo("\n".join(asyncio.run(read())))
    except Failed:
        stop("RSI gave no usable answer. Run `ivr check` for the cause.")


def draft(practice: "Practice", directory: "Directory", letters: Mapping[str, str]) -> Iterator[str]:
    """`letters` are those after each provider's name, by id."""
    from ivr.config.catalogue_checks import sounds_like_a_code
    from speech.text.words import plain

    yield "# A draft to add to the end of practice.toml. Each CHECK needs a person's eye."
    for place in (
        each for each in directory.locations if each.plain_name not in map(plain, practice.locations)
    ):
        yield f"\n[locations.{_quoted(place.name)}]"
        yield '# number = "" # If calls to a number of its own reach the line.'
        yield '# transfer_number = "" # Its own desk.'
    for provider in (
        each for each in directory.providers if each.plain_name not in map(plain, practice.providers)
    ):
        yield f"\n[providers.{_quoted(provider.name)}]"
        is_assistant = not ASSISTANTS.isdisjoint(plain(letters[provider.id].replace("-", "")).split())
        known = f"RSI says {plain(letters[provider.id]).upper()}. " if letters[provider.id] else ""
        groups = json.dumps(["assistants"] * is_assistant)
        yield f'groups = {groups} # CHECK: {known}Add what they treat, such as "skin".'
        yield '# gender = "female"\n# ages = "12+"\n# new_patients = false'
    for reason in (each for each in directory.reasons if each.plain_name not in map(plain, practice.reasons)):
        yield f"\n[reasons.{_quoted(reason.name)}]"
        words = f" {reason.plain_name} "
        if words.startswith(" zz") or any(f" {sign} " in words for sign in NOT_FOR_PATIENTS):
            yield 'book = "hidden" # CHECK: this does not look like a visit.'
            continue
        if sounds_like_a_code(reason.name):
            yield '# say = { en = "", es = "" } # CHECK: callers would hear a code. Give it in their words.'
        else:
            yield f"say = {_quoted(reason.name.lower() + ' visit' * (' ' not in reason.name))}"
        if any(f" {sign} " in words for sign in FOLLOW_UPS):
            yield "follow_up = true # CHECK: offered with whoever the patient saw last."
        yield '# providers = ["skin"] # Without this, every provider is offered.'


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
