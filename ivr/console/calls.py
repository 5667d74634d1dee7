"""Finding a call, and reading it."""

import math
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from cryptography.exceptions import InvalidTag
from fastapi import Response, status
from pydantic import BaseModel

from ivr.console.doings import doings
from ivr.console.inbox import Card
from ivr.console.pages import Pages, Visit
from ivr.flows.line import Outcome
from ivr.runtime.assembly import Runtime
from ivr.runtime.saved import Said
from ivr.storage.history import History, PastCall
from ivr.storage.tasks import TaskStore
from speech.values.phones import to_e164

CALLS_A_PAGE = 50
SEARCH = "console search"


class Conversation(BaseModel):
    """The part of a stored call that staff read."""

    caller: str | None = None
    transcript: list[Said] = []


class CallPages:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._pages = pages
        self._practice = runtime.practice
        self._vault = runtime.database.vault
        self._history = History(runtime.database)
        self._tasks = TaskStore(runtime.database)

    async def search(self, visit: Visit) -> Response:
        """The number is sealed, so that the results can have an address without it."""
        number = visit.form.get("number", "").strip()[:40]
        who = number and urlsafe_b64encode(self._vault.seal(number.encode(), SEARCH)).decode()
        return self._pages.redirect(
            "/calls", who=who, outcome=visit.form.get("outcome"), day=visit.form.get("day")
        )

    async def listing(self, visit: Visit) -> Response:
        typed, outcome = self._typed_number(visit), visit.query("outcome")
        number, found, problem = to_e164(typed, self._practice.country), [], None
        try:
            since, before = self._period(visit)
        except (ValueError, OverflowError):
            problem = "Write the day as year-month-day, such as 2026-03-09."
        if typed and not number:
            problem = "That is not a whole phone number. Include the area code."
        if not problem:
            await self._pages.record(visit, "searched calls by number" if number else "listed calls")
            wanted = outcome if outcome in list(Outcome) else None
            found = await self._history.search(
                number=number, outcome=wanted, since=since, before=before, most=CALLS_A_PAGE + 1
            )
        return await self._pages.show(
            visit,
            "calls",
            calls=[(call, _conversation(call)) for call in found[:CALLS_A_PAGE]],
            has_older=len(found) > CALLS_A_PAGE,
            typed=typed,
            outcomes=list(Outcome),
            problem=problem,
        )

    async def one(self, visit: Visit) -> Response:
        call_id = visit.request.path_params["call_id"]
        call = await self._history.call(call_id) if call_id.isprintable() else None
        if call is None:
            problem = f"There is no such call. Calls are kept for {self._practice.keep_days} days."
            return await self._pages.show(visit, "problem", status.HTTP_404_NOT_FOUND, problem=problem)
        await self._pages.record(visit, "opened a call", call.id)
        return await self._pages.show(
            visit,
            "call",
            call=call,
            conversation=_conversation(call),
            doings=doings(await self._history.work(call.id), await self._history.texts(call.id)),
            cards=[Card.of(row) for row in await self._tasks.of_call(call.id)],
        )

    def _typed_number(self, visit: Visit) -> str:
        with suppress(InvalidTag, ValueError):
            return self._vault.open(urlsafe_b64decode(visit.query("who")), SEARCH).decode()
        return ""

    def _period(self, visit: Visit) -> tuple[float, float]:
        before = float(visit.query("before") or math.inf)
        if not visit.query("day"):
            return 0, before
        start = datetime.combine(date.fromisoformat(visit.query("day")), time.min, self._practice.timezone)
        return start.timestamp(), min(before, (start + timedelta(days=1)).timestamp())


def _conversation(call: PastCall) -> Conversation | None:
    with suppress(ValueError):
        return Conversation.model_validate_json(call.state or b"")
    return None
