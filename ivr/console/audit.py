"""Who opened or changed what."""

import re

from fastapi import Response

from ivr.console.pages import Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.storage.audit import Audit

ENTRIES_A_PAGE = 100


class AuditPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._audit = Audit(runtime.database)
        self._pages = pages

    async def show(self, visit: Visit) -> Response:
        before = int(visit.query("before")) if re.fullmatch("[0-9]{1,9}", visit.query("before")) else None
        entries = await self._audit.latest(ENTRIES_A_PAGE + 1, before)
        has_older = len(entries) > ENTRIES_A_PAGE
        return await self._pages.show(visit, "audit", entries=entries[:ENTRIES_A_PAGE], has_older=has_older)
