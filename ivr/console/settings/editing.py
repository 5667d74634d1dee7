"""The forms. Only a box that was changed goes into the draft, so nobody else's change is written over."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import Response, status
from pydantic import JsonValue

from ivr.config.changes import Change, same_path, value_at
from ivr.config.findings import Finding
from ivr.config.settings import Refused
from ivr.console.pages import Pages, Visit
from ivr.console.settings.drafts import Draft, Drafts
from ivr.console.settings.fields import Field, as_text
from ivr.console.settings.forms import FORMS, Form
from ivr.runtime.assembly import Runtime
from ivr.services.rsi.models import Directory
from speech.text.words import plain

LONGEST_NAME = 100


@dataclass
class Row:
    """A field on the screen. Texts are by box."""

    field: Field
    current: dict[str, str]
    typed: dict[str, str]
    problems: list[str]

    def box(self, language: str) -> str:
        return "-".join(plain(" ".join([*self.field.path, language])).split())


class EditingPages:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages
        self._drafts = Drafts(runtime)
        self._languages = runtime.practice.languages

    async def show(self, visit: Visit) -> Response:
        if (form := FORMS.get(visit.request.path_params["form"])) is None:
            return await self._pages.problem(visit, status.HTTP_404_NOT_FOUND, "There is no such page.")
        draft, entry = await self._drafts.of(visit.staff), _entry(visit)
        if form.entries and not entry:
            return await self._list(visit, form, draft)
        return await self._form(visit, form, self._rows(form, entry, draft), [])

    async def save(self, visit: Visit) -> Response:
        form, entry = FORMS.get(visit.request.path_params["form"]), _entry(visit)
        if form is None or (form.entries and not entry):
            return await self._pages.problem(visit, status.HTTP_404_NOT_FOUND, "There is no such page.")
        draft = await self._drafts.of(visit.staff)
        rows, unplaced = self._rows(form, entry, draft), list[Finding]()
        changes = [change for row in rows if (change := self._read(visit, row))]
        changes = self._completed(form, rows, changes, draft)
        if not any(row.problems for row in rows):
            try:
                await self._drafts.change(draft, changes)
            except Refused as refused:
                unplaced = [finding for finding in refused.findings if not _place(finding, rows)]
            else:
                return self._pages.redirect("/settings", said="saved" if changes else "unchanged")
        return await self._form(visit, form, rows, unplaced, status.HTTP_422_UNPROCESSABLE_CONTENT)

    def _rows(self, form: Form, entry: str, draft: Draft) -> list[Row]:
        shown = (
            (each, each.show(value_at(draft.written, each.path), self._languages))
            for each in form.fields(entry)
        )
        return [Row(each, texts, texts, []) for each, texts in shown]

    def _read(self, visit: Visit, row: Row) -> Change | None:
        typed, shown = (
            {box: "\n".join(visit.form.get(prefix + row.box(box), "").splitlines()) for box in row.current}
            for prefix in ("", "shown ")
        )
        if typed in (shown, row.current):
            return None
        row.typed = typed
        if shown != row.current:
            now = as_text([text for text in row.current.values() if text]).replace("\n", "; ") or "nothing"
            row.problems.append(
                f"While you were typing, this was changed to: {now}. Save again to replace that."
            )
        try:
            return Change(path=row.field.path, value=row.field.read(typed, self._languages))
        except ValueError as error:
            row.problems.append(str(error))
            return None

    def _completed(
        self, form: Form, rows: Sequence[Row], changes: list[Change], draft: Draft
    ) -> list[Change]:
        written = draft.having(changes).written
        first, *rest = (row.field.path for row in rows)
        if form.goes_with_first and value_at(written, first) is None and value_at(draft.written, first):
            return [Change(path=path, value=None) for path in (first, *rest)]
        if form.goes_with_first and changes and value_at(written, first) is None and not rows[0].problems:
            rows[0].problems.append("must be set")
        if form is FORMS["notice"] and changes:
            return [*changes, *self._notice_end(rows[1], value_at(written, rows[1].field.path))]
        return changes

    def _notice_end(self, row: Row, until: JsonValue) -> list[Change]:
        now = self._runtime.practice.wall_clock(self._runtime.clock())
        if until and row.field.show(until, ())[""] <= f"{now:%Y-%m-%dT%H:%M}":
            row.problems.append("that time has passed, so nobody would hear the notice")
        return [] if until else [Change(path=row.field.path, value=f"{now:%Y-%m-%d} 23:59")]

    async def _list(self, visit: Visit, form: Form, draft: Draft) -> Response:
        assert form.entries
        table, directory = visit.request.path_params["form"], await self._drafts.directory()
        written = value_at(draft.written, (table,))
        names = [*(written if isinstance(written, dict) else ()), *form.entries(directory or Directory())]
        entries = {
            name: value_at(draft.written, form.fields(name)[0].path)
            for _, name in sorted({plain(name): str(name) for name in names}.items())
        }
        return await self._pages.show(
            visit, "settings/entries", form=form, table=table, entries=entries, has_directory=bool(directory)
        )

    async def _form(
        self,
        visit: Visit,
        form: Form,
        rows: list[Row],
        unplaced: list[Finding],
        code: int = status.HTTP_200_OK,
    ) -> Response:
        table = visit.request.path_params["form"]
        return await self._pages.show(
            visit,
            "settings/form",
            code,
            form=form,
            table=table,
            entry=_entry(visit),
            rows=rows,
            unplaced=unplaced,
        )


def _entry(visit: Visit) -> str:
    name = " ".join(visit.query("name").split())[:LONGEST_NAME]
    return name if plain(name) else ""


def _place(finding: Finding, rows: Sequence[Row]) -> bool:
    """Puts it beside the field that it is about, if there is one."""
    for row in rows:
        if same_path(finding.key[: len(row.field.path)], row.field.path):
            row.problems.append(finding.words)
            return True
    return False
