"""Who opened or changed what."""

from fastapi import Response

from ivr.console.days import period
from ivr.console.pages import Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.services.staff.accounts import account_name
from ivr.storage.audit import Audit, AuditFilter
from ivr.storage.staff import StaffStore

ENTRIES_A_PAGE = 100
LARGEST_ID = 2**31 - 1


class AuditPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._audit = Audit(runtime.database)
        self._staff = StaffStore(runtime.database)
        self._zone = runtime.practice.timezone
        self._pages = pages

    async def show(self, visit: Visit) -> Response:
        entries, problem = [], None
        try:
            entries = list(await self._audit.latest(ENTRIES_A_PAGE + 1, self._wanted(visit)))
        except ValueError as error:
            problem = str(error)
        return await self._pages.show(
            visit,
            "audit",
            entries=entries[:ENTRIES_A_PAGE],
            has_older=len(entries) > ENTRIES_A_PAGE,
            people=await self._staff.roles(),
            problem=problem,
        )

    def _wanted(self, visit: Visit) -> AuditFilter:
        since, before = period(visit.query("day"), visit.query("day"), self._zone)
        return AuditFilter(
            staff=account_name(visit.query("person")),
            # The address of a call's page will do as well as its id.
            call_id=visit.query("call").strip().rpartition("/")[2],
            since=since,
            before=before,
            older_than=int(min(visit.number("before", 0), LARGEST_ID)),
        )
