"""The inbox, and what an open page polls."""

import math
from collections.abc import Sequence
from contextlib import suppress

from fastapi import Response

from ivr.console.inbox.actions import PROBLEMS
from ivr.console.inbox.cards import Card, Cards
from ivr.console.inbox.queue import NO_SITE, NOBODY, TASKS_A_PAGE, URGENT, Filter, Page, Queue, Rank
from ivr.console.labels import label
from ivr.console.pages import Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.services.staff.operations import Concern
from ivr.storage.staff import StaffStore
from ivr.storage.tasks import TaskStore

RECORD_WATCHING_SECONDS = 15 * 60
MOST_WATCHED = 200


class InboxPages:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._pages = pages
        self._tasks = TaskStore(runtime.database)
        self._cards = Cards(runtime.database)
        self._staff = StaffStore(runtime.database)
        self._now = runtime.database.now
        self._last_recorded: dict[str, float] = {}

    async def waiting(self, visit: Visit) -> Response:
        await self._record_reading(visit, "opened the inbox")
        queue = await self._cards.queue()
        page = _page(visit, queue)
        others = [name for name in await self._staff.roles() if name != visit.staff]
        return await self._pages.show(
            visit,
            "inbox",
            page=page,
            cards=await self._cards_of([task.id for task in page.tasks], queue, visit),
            notice=PROBLEMS.get(visit.query("late")),
            kinds={URGENT: "Urgent", **{kind.value: label(kind, "concern") for kind in Concern}},
            sites={**self._pages.sites, NO_SITE: "No site"},
            owners={visit.staff: "Me", NOBODY: "Nobody", **{name: name for name in others}},
        )

    async def closed(self, visit: Visit) -> Response:
        await self._pages.record(visit, "opened the closed tasks")
        rows = await self._tasks.closed(visit.number("before", math.inf), TASKS_A_PAGE + 1)
        cards = await self._cards.of(rows[:TASKS_A_PAGE], Queue(()), visit.staff)
        return await self._pages.show(visit, "closed", cards=cards, has_older=len(rows) > TASKS_A_PAGE)

    async def live(self, visit: Visit) -> Response:
        """The present state of the tasks on the screen, and with `tasks` the inbox's page as well."""
        ids = list(filter(str.isalnum, visit.query("ids").split(",")))[:MOST_WATCHED]
        queue = await self._cards.queue()
        page = _page(visit, queue) if visit.query("tasks") else None
        if page and self._now() - self._last_recorded.get(visit.staff, 0) > RECORD_WATCHING_SECONDS:
            await self._record_reading(visit, "had the inbox open")
        wanted = [*(task.id for task in (page.tasks if page else ())), *ids]
        return await self._pages.show(
            visit, "live", page=page, cards=await self._cards_of(wanted, queue, visit)
        )

    async def _cards_of(self, ids: Sequence[str], queue: Queue, visit: Visit) -> list[Card]:
        rows = await self._tasks.these(ids)
        return await self._cards.of(
            (rows[each] for each in dict.fromkeys(ids) if each in rows), queue, visit.staff
        )

    async def _record_reading(self, visit: Visit, action: str) -> None:
        await self._pages.record(visit, action)
        self._last_recorded[visit.staff] = self._now()


def _page(visit: Visit, queue: Queue) -> Page:
    return queue.page(Filter(visit.query("kind"), visit.query("site"), visit.query("owner")), _first(visit))


def _first(visit: Visit) -> Rank | None:
    with suppress(ValueError):
        is_routine, since = visit.query("first").split("-")
        return is_routine == "1", float(since)
    return None
