"""What callers said that the line did not understand, and telling it what they meant."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import Response, status

from ivr.config.catalogue import Booked
from ivr.config.changes import Change, Path, as_list, value_at
from ivr.config.findings import Finding
from ivr.config.settings import Refused
from ivr.console.pages import Pages, Visit
from ivr.console.settings.drafts import Draft, Drafts
from ivr.console.settings.fields import as_text, one_line
from ivr.runtime.assembly import Runtime
from ivr.runtime.filing import Facet, read, term
from ivr.services.rsi.models import Directory
from ivr.storage.history import History, PastCall, Search
from speech.text.words import plain

CALLS_A_PAGE = 50
TEACHABLE = {
    "intent": ("reasons", "answers"),
    "anything_else": ("reasons", "answers"),
    "topic": ("answers",),
    "reason": ("reasons",),
    "provider": ("providers",),
    "location": ("locations",),
}
"""What the words at each question may be taught to mean."""
IMPERSONAL = ("when", "slot", "appointment", "existing_patient", "field")
"""At any question that is not here, teachable or a yes or no, the words are a patient's details."""


@dataclass
class Miss:
    words: str
    call_id: str
    at: float
    times: int = 0


class TeachingPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages
        self._drafts = Drafts(runtime)
        self._history = History(runtime.database)

    async def show(self, visit: Visit) -> Response:
        await self._pages.record(visit, "read what was not understood")
        return await self._show(visit, [])

    async def teach(self, visit: Visit) -> Response:
        draft = await self._drafts.of(visit.staff)
        try:
            await self._drafts.change(draft, list(self._lesson(visit, draft, await self._meanings(draft))))
        except ValueError as error:
            return await self._show(
                visit, [Finding("FAIL", str(error))], status.HTTP_422_UNPROCESSABLE_CONTENT
            )
        except Refused as refused:
            return await self._show(visit, refused.findings, status.HTTP_422_UNPROCESSABLE_CONTENT)
        return self._pages.redirect("/missed", taught=1, before=visit.query("before"))

    def _lesson(self, visit: Visit, draft: Draft, meanings: dict[str, dict[str, str]]) -> Iterator[Change]:
        words, answer, name = (one_line(visit.form.get(box, "")) for box in ("words", "answer", "subject"))
        if not plain(words):
            raise ValueError("give the words that a caller would say")
        if "new_answer" in visit.form:
            table = "answers"
            if not (answer and plain(name)):
                raise ValueError("give both the answer, and a word or two for its subject")
            if value_at(draft.written, (table, name)):
                raise ValueError(
                    f"there is already an answer about {name}. Choose it, or use another subject"
                )
            yield Change(path=(table, name), value=answer)
        else:
            table, _, name = visit.form.get("means", "").partition(":")
            if name not in meanings.get(table, ()):
                raise ValueError("choose what the words mean")
        path = _other_names(table, name)
        known = as_list(value_at(draft.written, path))
        yield Change(path=path, value=known if words in known else [*known, words])

    async def _meanings(self, draft: Draft) -> dict[str, dict[str, str]]:
        """By table, each name and what the line calls it."""
        directory, practice = await self._drafts.directory() or Directory(), self._runtime.practice
        answers = value_at(draft.written, ("answers",))
        spoken = (
            each.name for each in directory.reasons if practice.reason(each.name).book is not Booked.HIDDEN
        )
        return {
            "reasons": {
                name: practice.must_say(practice.reason(name).say, practice.locale) or name for name in spoken
            },
            "providers": {each.name: each.name for each in directory.providers},
            "locations": {each.name: each.name for each in directory.locations},
            "answers": {name: name for name in answers} if isinstance(answers, dict) else {},
        }

    async def _show(self, visit: Visit, problems: list[Finding], code: int = status.HTTP_200_OK) -> Response:
        await self._runtime.index.catch_up(CALLS_A_PAGE)
        search = Search([term(Facet.MISSED)], before=visit.number("before", math.inf))
        calls, draft = (
            await self._history.search(search, CALLS_A_PAGE + 1),
            await self._drafts.of(visit.staff),
        )
        meanings = await self._meanings(draft)
        taught = {
            plain(as_text(words))
            for table, names in meanings.items()
            for name in names
            for words in as_list(value_at(draft.written, _other_names(table, name)))
        }
        return await self._pages.show(
            visit,
            "settings/missed",
            code,
            questions=_by_question(calls[:CALLS_A_PAGE], taught),
            older=calls[CALLS_A_PAGE - 1].started_at if len(calls) > CALLS_A_PAGE else None,
            teachable=TEACHABLE,
            meanings=meanings,
            problems=problems,
            drafted=len(draft.edits),
        )


def _other_names(table: str, name: str) -> Path:
    return ("aliases", name) if table == "answers" else (table, name, "also")


def _by_question(calls: list[PastCall], taught: set[str]) -> list[tuple[str, list[Miss]]]:
    """Those that can be taught first, and in each what was said most often."""
    found: dict[str, dict[str, Miss]] = defaultdict(dict)
    for call in calls:
        for said in saved.transcript if (saved := read(call)) else ():
            if (question := said.missed_at) and said.by == "caller" and plain(said.text) not in taught:
                is_shown = question in (*TEACHABLE, *IMPERSONAL) or question.startswith("confirm_")
                words = said.text if is_shown else ""
                found[question].setdefault(plain(words), Miss(words, call.id, call.started_at)).times += 1
    return [
        (question, sorted(misses.values(), key=lambda miss: -miss.times))
        for question, misses in sorted(
            found.items(), key=lambda item: (item[0] not in TEACHABLE, -len(item[1]))
        )
    ]
