"""The draft as a whole: publishing it, the versions before it, and the export."""

from collections.abc import Sequence

import tomli_w
from fastapi import Response, status

from ivr.config.changes import Change, Path, edits_between, value_at
from ivr.config.findings import Finding
from ivr.config.settings import Refused
from ivr.config.versions import Versions
from ivr.console.pages import SAFE_HEADERS, Pages, Visit
from ivr.console.settings.drafts import OVERTAKEN, Draft, Drafts
from ivr.dialogue.values import fingerprint
from ivr.runtime.assembly import Runtime

VERSIONS_A_PAGE = 20
SAID = {
    "saved": "Saved in your draft. Callers hear nothing of it until you publish.",
    "unchanged": "Nothing was changed.",
    "restored": "Your draft now brings that version back. Look it over, and publish it.",
    "published": "Published. Calls that begin from now on get it.",
}
EXPORT = "# The line's settings: practice.toml, with what the console had published by version {number}.\n\n"


class PublishingPages:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages
        self._drafts = Drafts(runtime)
        self._versions = Versions(runtime.database)

    async def show(self, visit: Visit) -> Response:
        return await self._show(visit, [])

    async def act(self, visit: Visit) -> Response:
        draft = await self._drafts.of(visit.staff)
        try:
            said = await self._act(visit, draft)
        except Refused as refused:
            return await self._show(visit, refused.findings, status.HTTP_409_CONFLICT)
        return self._pages.redirect("/settings", said=said)

    async def versions(self, visit: Visit) -> Response:
        latest = await self._versions.latest_number()
        found = await self._versions.up_to(int(min(visit.number("newest", latest), latest)), VERSIONS_A_PAGE)
        return await self._pages.show(visit, "settings/versions", versions=found, latest=latest)

    async def export(self, visit: Visit) -> Response:
        edition = await self._runtime.editions.latest()
        await self._pages.record(visit, "exported the settings")
        text = EXPORT.format(number=edition.number) + tomli_w.dumps(edition.practice.as_written)
        headers = {**SAFE_HEADERS, "Content-Disposition": 'attachment; filename="practice.toml"'}
        return Response(text, headers=headers, media_type="application/toml; charset=utf-8")

    async def _act(self, visit: Visit, draft: Draft) -> str:
        form, drafts = visit.form, self._drafts
        if "publish" in form and draft.edits:
            if form["publish"] != draft.fingerprint:
                raise Refused([Finding("FAIL", OVERTAKEN)])
            await self._pages.record(visit, "published settings", f"version {await drafts.publish(draft)}")
        elif form.get("restore", "").isdecimal():
            wanted = await self._versions.numbered(min(int(form["restore"][:9]), draft.published.number))
            await drafts.change(
                draft, list(edits_between(draft.file, draft.published.changes, wanted.changes))
            )
            return "restored"
        elif path := _path(form.get("follow_file"), draft.published.changes):
            await drafts.change(draft, [Change(path=path, value=value_at(draft.file, path))])
            return "saved"
        elif path := _path(form.get("keep_mine"), draft.edits):
            await drafts.replace(
                draft, draft.having([Change(path=path, value=value_at(draft.written, path))])
            )
        elif path := _path(form.get("discard"), draft.edits):
            await drafts.replace(draft, draft.without(path))
        return "published" if "publish" in form else ""

    async def _show(self, visit: Visit, refusals: list[Finding], code: int = status.HTTP_200_OK) -> Response:
        draft = await self._drafts.of(visit.staff)
        edition = await self._runtime.editions.numbered(draft.published.number)
        findings = await self._drafts.findings(draft)
        return await self._pages.show(
            visit,
            "settings/draft",
            code,
            draft=draft,
            said=SAID.get(visit.query("said")),
            findings=[*(each for each in refusals if each not in findings), *findings],
            was_refused=bool(refusals),
            left_out=edition.left_out,
            notice=edition.practice.notice_at(self._runtime.clock()),
            value_at=value_at,
            fingerprint=fingerprint,
        )


def _path(posted: str | None, among: Sequence[Change]) -> Path | None:
    return next((each.path for each in among if fingerprint(each.path) == posted), None)
