"""The versions of the settings that managers have published, and each manager's draft."""

from dataclasses import dataclass

from pydantic import BaseModel, TypeAdapter

from ivr.config.changes import Change, Edit, Path, applied, same_path
from ivr.config.findings import Finding
from ivr.config.practice import Practice
from ivr.config.settings import Refused, read_practice
from ivr.storage.database import Database
from ivr.storage.settings import SettingsStore, VersionRow
from ivr.storage.tables import settings_versions


class Content(BaseModel):
    changes: list[Change] = []
    """All that lies over practice.toml."""
    edits: list[Edit] = []
    """How it differs from the version before."""


@dataclass(frozen=True)
class Version:
    number: int
    """0 is practice.toml alone."""
    staff: str
    at: float
    changes: list[Change]
    edits: list[Edit]

    @classmethod
    def of(cls, row: VersionRow) -> "Version":
        content = Content.model_validate_json(row.content)
        return cls(row.number, row.staff, row.at, content.changes, content.edits)

    def sets(self, key: Path) -> bool:
        return any(same_path(key[: len(each.path)], each.path) for each in self.changes)

    def over(self, file: Practice) -> tuple[Practice, list[Finding]]:
        """With why any changes are left out, as when the file has since lost something that they need."""
        changes, left_out = self.changes, list[Finding]()
        while changes:
            try:
                return read_practice(applied(file.as_written, changes)), left_out
            except Refused as refused:
                left_out += refused.findings
                fitting = [c for c in changes if not any(same_path(c.path[:1], f.key[:1]) for f in left_out)]
                changes = fitting if fitting != changes else []
        return file, left_out


FILE_ALONE = Version(0, "", 0, [], [])

_edits = TypeAdapter(list[Edit])


async def latest_in(database: Database) -> Version:
    """For a command that writes nothing, and so may meet a database that has yet to be set up."""
    if not await database.exists(settings_versions):
        return FILE_ALONE
    await database.check_key()
    return await Versions(database).latest()


class Versions:
    def __init__(self, database: Database) -> None:
        self._store = SettingsStore(database)

    async def latest_number(self) -> int:
        return await self._store.latest_number()

    async def latest(self) -> Version:
        return await self.numbered(await self.latest_number())

    async def numbered(self, number: int) -> Version:
        return next(iter(await self.up_to(number, 1)), FILE_ALONE)

    async def up_to(self, number: int, most: int) -> list[Version]:
        """Newest first."""
        return [Version.of(row) for row in await self._store.versions(number, most)] if number else []

    async def draft(self, staff: str) -> list[Edit]:
        return _edits.validate_json(await self._store.draft(staff) or b"[]")

    async def save_draft(self, staff: str, edits: list[Edit], *, replacing: list[Edit]) -> bool:
        """False if another window of theirs has changed it meanwhile."""
        return await self._store.save_draft(staff, _stored(edits), replacing=_stored(replacing))

    async def publish(self, after: Version, staff: str, content: Content, *, draft: list[Edit]) -> bool:
        """Empties the draft. False if it has changed meanwhile, or someone else has published."""
        stored = content.model_dump_json().encode()
        return await self._store.publish(after.number + 1, staff, stored, draft=_stored(draft))


def _stored(edits: list[Edit]) -> bytes:
    return _edits.dump_json(edits)
