"""Every console route. Only the assets and the login answer without one."""

from importlib.resources import files

from fastapi import APIRouter, HTTPException, Response, status

from ivr.console.audit import AuditPage
from ivr.console.calls import CallPages
from ivr.console.door import Door
from ivr.console.inbox import InboxPages
from ivr.console.overview import OverviewPage
from ivr.console.pages import SAFE_HEADERS, Pages
from ivr.console.texts import TextsPage
from ivr.runtime.assembly import Runtime

ASSETS = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}


def console_routes(runtime: Runtime, public_url: str) -> APIRouter:
    pages = Pages(runtime, public_url)
    door, inbox, calls = Door(runtime, pages), InboxPages(runtime, pages), CallPages(runtime, pages)
    texts = TextsPage(runtime, pages)
    router = APIRouter(prefix="/console")

    router.get("/static/{name}")(_asset)
    router.post("/login")(door.log_in)

    for path in ("", "/"):
        router.get(path)(door.guard(inbox.waiting, otherwise=door.login_page))
    router.get("/live")(door.guard(inbox.live))
    router.get("/closed")(door.guard(inbox.closed))
    router.post("/tasks/{task_id}")(door.guard(inbox.act))
    router.get("/calls")(door.guard(calls.listing))
    router.post("/calls")(door.guard(calls.search))
    router.get("/calls/{call_id}")(door.guard(calls.one))
    router.get("/texts")(door.guard(texts.show))
    router.post("/texts")(door.guard(texts.act))
    router.get("/overview")(door.guard(OverviewPage(runtime, pages).show))
    router.get("/audit")(door.guard(AuditPage(runtime, pages).show))
    router.post("/logout")(door.guard(door.log_out))
    return router


async def _asset(name: str) -> Response:
    if name not in ASSETS:
        raise HTTPException(status.HTTP_404_NOT_FOUND)
    content = (files("ivr.console") / "static" / name).read_bytes()
    return Response(
        content, headers={**SAFE_HEADERS, "Cache-Control": "max-age=300"}, media_type=ASSETS[name]
    )
