"""A manager's draft, laid over whatever is published by now, and the checks that it must pass."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import tomli_w

from ivr.config import practice_file
from ivr.config.catalogue_checks import check_catalogue
from ivr.config.changes import Change, Edit, Path, Written, applied, laid_over, same_path, value_at
from ivr.config.findings import Finding
from ivr.config.practice import Practice
from ivr.config.settings import Refused, read_practice
from ivr.config.versions import Content, Version, Versions
from ivr.dialogue import Failed
from ivr.dialogue.values import fingerprint
from ivr.runtime.assembly import Runtime
from ivr.services.rsi.models import Ability, Directory

DIRECTORY_SECONDS = 5
CHECKED_AGAINST_RSI = ("reasons", "providers", "locations", "desk_only_reasons")
RSI_IS_DOWN = "RSI cannot be read just now, so a change to the catalogue cannot be checked. Try again later."
OVERTAKEN = "The settings were changed in another window just now. Look them over, and try again."
CLASHES = "Someone else has published a change to the same setting. Choose which is to stand."


@dataclass(frozen=True)
class Draft:
    staff: str
    file: Written
    published: Version
    stored: list[Edit]

    @cached_property
    def live(self) -> Written:
        return applied(self.file, self.published.changes)

    @cached_property
    def edits(self) -> list[Edit]:
        """Those that would still change something."""
        rebased = (edit.on_top_of(value_at(self.live, edit.path)) or edit for edit in self.stored)
        return [edit for edit in rebased if edit.value != value_at(self.live, edit.path)]

    @property
    def clashes(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.was != value_at(self.live, edit.path)]

    @cached_property
    def written(self) -> Written:
        return applied(self.live, self.edits)

    @property
    def fingerprint(self) -> str:
        """So that only what the manager has seen is published."""
        return fingerprint([edit.model_dump_json() for edit in self.edits])

    def having(self, changes: Sequence[Change]) -> "Draft":
        made = (
            Edit(path=each.path, value=each.value, was=value_at(self.live, each.path)) for each in changes
        )
        kept = self.without(*(each.path for each in changes)).stored
        return replace(self, stored=[*kept, *(edit for edit in made if edit.value != edit.was)])

    def without(self, *paths: Path) -> "Draft":
        return replace(self, stored=[e for e in self.edits if not any(same_path(e.path, p) for p in paths)])


class Drafts:
    """Each method that changes something raises Refused instead, with the causes."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._versions = Versions(runtime.database)

    async def of(self, staff: str) -> Draft:
        file = self._runtime.editions.file.as_written
        return Draft(staff, file, await self._versions.latest(), await self._versions.draft(staff))

    async def directory(self) -> Directory | None:
        """As RSI has it, or had it last."""
        if (cache := self._runtime.directory) is None:
            return None
        with suppress(Failed, TimeoutError):
            await asyncio.wait_for(cache.current(), DIRECTORY_SECONDS)
        return cache.latest if cache.latest and cache.latest.allows(Ability.READ_DIRECTORY) else None

    async def findings(self, draft: Draft) -> list[Finding]:
        """What `ivr check` would say of it, and would not say of what is published."""
        needs_rsi = self._runtime.directory and any(e.path[0] in CHECKED_AGAINST_RSI for e in draft.edits)
        directory = await self.directory() if needs_rsi else None
        if needs_rsi and directory is None:
            return [Finding("FAIL", RSI_IS_DOWN)]
        return await asyncio.to_thread(self._check, draft, directory) if draft.edits else []

    async def change(self, draft: Draft, changes: Sequence[Change]) -> None:
        """A draft that has gone bad by someone else's change can still be mended a step at a time."""
        changed = draft.having(changes)
        if failures := _failures(await self.findings(changed)):
            before = await self.findings(draft)
            if new := [each for each in failures if each not in before]:
                raise Refused(new)
        await self.replace(draft, changed)

    async def replace(self, draft: Draft, changed: Draft) -> None:
        if not await self._versions.save_draft(draft.staff, changed.stored, replacing=draft.stored):
            raise Refused([Finding("FAIL", OVERTAKEN)])

    async def publish(self, draft: Draft) -> int:
        if draft.clashes:
            raise Refused([Finding("FAIL", CLASHES)])
        if failures := _failures(await self.findings(draft)):
            raise Refused(failures)
        content = Content(
            changes=laid_over(draft.file, draft.published.changes, draft.edits), edits=draft.edits
        )
        if not await self._versions.publish(draft.published, draft.staff, content, draft=draft.stored):
            raise Refused([Finding("FAIL", OVERTAKEN)])
        await self._runtime.editions.latest()
        return draft.published.number + 1

    def _check(self, draft: Draft, directory: Directory | None) -> list[Finding]:
        def against_rsi(practice: Practice) -> list[Finding]:
            return list(check_catalogue(practice, directory, self._runtime.clock())) if directory else []

        try:
            # By way of its text, so that whatever is published can also be exported and read again.
            practice = read_practice(practice_file.parse(tomli_w.dumps(draft.written)))
        except Refused as refused:
            return refused.findings
        except ValueError as error:
            return [Finding("FAIL", str(error).strip())]
        found = against_rsi(practice)
        known = against_rsi(self._runtime.practice) if found else []
        return [each for each in found if each not in known]


def _failures(findings: list[Finding]) -> list[Finding]:
    return [each for each in findings if each.status == "FAIL"]
