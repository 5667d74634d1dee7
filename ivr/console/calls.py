"""Finding a call, and reading it."""

import math
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from uuid import uuid4

from cryptography.exceptions import InvalidTag
from fastapi import Response, status
from pydantic import BaseModel

from ivr.console.days import period
from ivr.console.doings import doings
from ivr.console.finding import terms_for
from ivr.console.inbox.cards import Cards
from ivr.console.inbox.queue import NO_SITE
from ivr.console.labels import figure_label
from ivr.console.pages import Pages, Visit
from ivr.flows.line import Outcome
from ivr.runtime.assembly import Runtime
from ivr.runtime.filing import kind_term, read, term
from ivr.runtime.saved import Said
from ivr.storage.history import History, PastCall, Search
from ivr.storage.messages import MessageStore, NumberFact
from ivr.storage.tasks import TaskStore

CALLS_A_PAGE = 50
LONGEST_SEARCH = 100
LONGEST_REPLY = 1200
INDEXED_FOR_A_SEARCH = 100
SEARCH = "console search"
FILTERS = ("outcome", "site", "day", "until", "figure")


class Conversation(BaseModel):
    """The part of a stored call that staff read, which outlasts a record that this version cannot."""

    caller: str | None = None
    transcript: list[Said] = []
    staff: str | None = None


class CallPages:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._runtime = runtime
        self._pages = pages
        self._vault = runtime.database.vault
        self._history = History(runtime.database)
        self._tasks = TaskStore(runtime.database)
        self._messages = MessageStore(runtime.database)
        self._cards = Cards(runtime.database)

    async def search(self, visit: Visit) -> Response:
        """The name or number is sealed, so that the results can have an address without it."""
        typed = visit.form.get("number", "").strip()[:LONGEST_SEARCH]
        who = typed and urlsafe_b64encode(self._vault.seal(typed.encode(), SEARCH)).decode()
        return self._pages.redirect("/calls", who=who, **{name: visit.form.get(name) for name in FILTERS})

    async def listing(self, visit: Visit) -> Response:
        typed, found, problem, is_complete = self._typed(visit), list[PastCall](), None, True
        try:
            search = self._search(visit, typed)
        except ValueError as error:
            problem = str(error)
        else:
            await self._pages.record(visit, "searched calls by name or number" if typed else "listed calls")
            if search.terms:
                is_complete = await self._runtime.index.catch_up(INDEXED_FOR_A_SEARCH)
            found = await self._history.search(search, CALLS_A_PAGE + 1)
        return await self._pages.show(
            visit,
            "calls",
            calls=[(call, read(call) or _conversation(call)) for call in found[:CALLS_A_PAGE]],
            has_older=len(found) > CALLS_A_PAGE,
            is_complete=is_complete,
            typed=typed,
            search={name: visit.query(name) for name in ("who", *FILTERS)},
            figure=figure_label(*visit.query("figure").partition(":")[::2]),
            outcomes=list(Outcome),
            sites={**self._pages.sites, NO_SITE: "No site"},
            problem=problem,
        )

    async def one(self, visit: Visit, problem: str | None = None) -> Response:
        call_id = visit.request.path_params["call_id"]
        call = await self._history.call(call_id) if call_id.isprintable() else None
        if call is None:
            problem = f"There is no such call. Calls are kept for {self._runtime.practice.keep_days} days."
            return await self._pages.problem(visit, status.HTTP_404_NOT_FOUND, problem)
        await self._pages.record(visit, "opened a call", call.id, call.id)
        tasks = await self._tasks.of_call(call.id)
        return await self._pages.show(
            visit,
            "call",
            call=call,
            conversation=read(call) or _conversation(call),
            doings=doings(await self._history.work(call.id), await self._history.texts(call.id)),
            cards=await self._cards.of(tasks, await self._cards.queue(), visit.staff),
            problem=problem,
            draft=visit.form.get("words", ""),
            token=uuid4().hex,
        )

    async def reply(self, visit: Visit) -> Response:
        """By text, which takes the conversation over from the line; or hand it back."""
        call_id, words = visit.request.path_params["call_id"], visit.form.get("words", "").strip()
        call = await self._history.call(call_id) if call_id.isprintable() else None
        saved = read(call) if call and call.by_text else None
        if not (saved and saved.caller):
            return await self.one(visit, "Only a conversation by text can be answered here.")
        if visit.form.get("action") == "hand_back":
            await self._runtime.switchboard.end(call_id)
            await self._pages.record(visit, "handed a conversation back", call_id, call_id)
            return self._pages.redirect(f"/calls/{call_id}")
        if not 0 < len(words) <= LONGEST_REPLY:
            return await self.one(
                visit, f"Write between 1 and {LONGEST_REPLY:,} characters. Nothing was sent."
            )
        if await self._messages.facts(saved.caller) & {NumberFact.OPTED_OUT, NumberFact.WITHDREW}:
            return await self.one(
                visit, "This number has stopped our texts, so nothing was sent. Ring them instead."
            )
        token = f"staff {visit.form.get('token', '')[:40]}"
        taken = await self._runtime.conversations.reply_as_staff(saved.caller, visit.staff, words, token)
        await self._pages.record(visit, "replied by text", taken, taken)
        return self._pages.redirect(f"/calls/{taken}")

    def _typed(self, visit: Visit) -> str:
        with suppress(InvalidTag, ValueError):
            return self._vault.open(urlsafe_b64decode(visit.query("who")), SEARCH).decode()
        return ""

    def _search(self, visit: Visit, typed: str) -> Search:
        practice, day = self._runtime.practice, visit.query("day")
        since, before = period(day, visit.query("until") or day, practice.timezone)
        terms = terms_for(typed, practice.country)
        figure, site = visit.query("figure"), visit.query("site")
        kind = kind_term(
            term(*figure.partition(":")[::2]) if figure else None,
            visit.query("outcome") or None,
            "" if site == NO_SITE else site or None,
        )
        terms += [kind] if kind else []
        return Search(terms, since, min(before, visit.number("before", math.inf)))


def _conversation(call: PastCall) -> Conversation | None:
    with suppress(ValueError):
        return Conversation.model_validate_json(call.state or b"")
    return None
