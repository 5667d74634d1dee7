"""The practice's directory, briefly cached, since every call needs all of it."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import TypeVar

from ivr.clock import Clock
from ivr.config.catalogue import Booked, Named
from ivr.config.practice import Practice
from ivr.services.jobs import Handlers, Job
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.models import Ability, Directory, Entry, Provider, VisitType
from ivr.services.rsi.operations import LoadDirectory

E = TypeVar("E", bound=Entry)

FRESH_FOR = timedelta(minutes=5)


class DirectoryCache:
    def __init__(self, client: RsiClient, clock: Clock) -> None:
        self.latest: Directory | None = None
        self.client = client
        self._clock = clock
        self._loading: asyncio.Task[Directory] | None = None
        self._fresh_until: datetime | None = None

    async def current(self) -> Directory:
        if self.latest and self._fresh_until and self._clock() < self._fresh_until:
            return self.latest
        # Calls share one load, so that an outage does not queue them up behind each other's timeouts.
        if self._loading is None or self._loading.done():
            self._loading = asyncio.create_task(self._load())
        return await asyncio.shield(self._loading)

    async def _load(self) -> Directory:
        directory = await read_directory(self.client)
        self.latest, self._fresh_until = directory, self._clock() + FRESH_FOR
        return directory


class Catalogue:
    """The directory as one version of the settings presents it."""

    def __init__(self, cache: DirectoryCache, practice: Practice) -> None:
        self._cache = cache
        self._practice = practice
        self._made: tuple[Directory, Directory] | None = None

    @property
    def handlers(self) -> Handlers:
        return {LoadDirectory: self._handle}

    @property
    def latest(self) -> Directory | None:
        return self._from(self._cache.latest) if self._cache.latest else None

    async def current(self) -> Directory:
        return self._from(await self._cache.current())

    async def _handle(self, _operation: LoadDirectory, _job: Job) -> Directory:
        return await self.current()

    def _from(self, directory: Directory) -> Directory:
        if self._made is None or self._made[0] is not directory:
            self._made = directory, _as_catalogued(directory, self._practice)
        return self._made[1]


async def read_directory(client: RsiClient) -> Directory:
    """All of it, as RSI has it."""
    bare = Directory(scopes=tuple(await client.capabilities()))
    if not bare.allows(Ability.READ_DIRECTORY):
        return bare
    locations, visit_types = await asyncio.gather(client.locations(), client.visit_types())
    rosters, procedures = await asyncio.gather(
        asyncio.gather(*(client.providers(location.id) for location in locations)),
        asyncio.gather(*(client.procedures(visit_type.id) for visit_type in visit_types)),
    )
    works_at: dict[tuple[str, str], list[str]] = {}
    for location, roster in zip(locations, rosters, strict=True):
        for provider in roster:
            works_at.setdefault((provider.name, provider.id), []).append(location.id)
    return Directory(
        scopes=bare.scopes,
        locations=tuple(locations),
        providers=tuple(
            Provider(id=provider_id, name=name, location_ids=tuple(location_ids))
            for (name, provider_id), location_ids in sorted(works_at.items())
        ),
        visit_types=tuple(
            VisitType(id=visit_type.id, name=visit_type.name, procedures=tuple(offered))
            for visit_type, offered in zip(visit_types, procedures, strict=True)
        ),
    )


def _as_catalogued(directory: Directory, practice: Practice) -> Directory:
    """With the practice's own names, and without its hidden reasons."""

    def named(entries: Iterable[E], rules: Callable[[str], Named]) -> tuple[E, ...]:
        aliases = (
            (each, (*rules(each.name).other_names, *practice.aliases.get(each.plain_name, ())))
            for each in entries
        )
        return tuple(each.model_copy(update={"aliases": names}) for each, names in aliases)

    def shown(kind: VisitType) -> VisitType:
        reasons = (each for each in kind.procedures if practice.reason(each.name).book is not Booked.HIDDEN)
        return kind.model_copy(update={"procedures": named(reasons, practice.reason)})

    return Directory(
        scopes=directory.scopes,
        locations=named(directory.locations, practice.location),
        providers=named(directory.providers, practice.provider),
        visit_types=tuple(map(shown, directory.visit_types)),
    )
