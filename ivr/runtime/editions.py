"""Which version of the settings applies. Any worker can serve any version, so a call keeps its own."""

import asyncio

import structlog

from ivr.config.practice import Practice
from ivr.config.versions import Versions
from ivr.runtime.edition import Edition, Shared
from ivr.services.jobs import Handlers

MOST_KEPT = 8

log = structlog.get_logger()


class Editions:
    def __init__(self, file: Practice, shared: Shared) -> None:
        self.file = file
        self.last_seen = Edition(0, file, shared)
        """For what cannot wait for the database. It is at most a second behind."""
        self._shared = shared
        self._versions = Versions(shared.database)
        self._built = {0: self.last_seen}
        self._building = asyncio.Lock()

    async def latest(self) -> Edition:
        edition = await self.numbered(await self._versions.latest_number())
        self.last_seen = max(self.last_seen, edition, key=lambda each: each.number)
        return edition

    async def numbered(self, number: int) -> Edition:
        if number not in self._built:
            async with self._building:
                if number not in self._built:
                    await self._build(number)
        return self._built[number]

    async def handlers(self, number: int | None) -> Handlers:
        return (self.last_seen if number is None else await self.numbered(number)).handlers

    async def _build(self, number: int) -> None:
        version = await self._versions.numbered(number)
        practice, left_out = await asyncio.to_thread(version.over, self.file)
        if left_out:
            log.error("console_settings_left_out", version=number, advice="Run `ivr check`")
        if len(self._built) == MOST_KEPT:
            del self._built[min(self._built)]
        self._built[number] = Edition(number, practice, self._shared, left_out)
