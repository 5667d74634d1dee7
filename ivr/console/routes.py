"""Every console route. Only the assets, the login and the alerts answer without one."""

from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, HTTPException, Response, status

from ivr.console.audit import AuditPage
from ivr.console.calls import CallPages
from ivr.console.door import Door
from ivr.console.inbox.actions import TaskActions
from ivr.console.inbox.pages import InboxPages
from ivr.console.overview import OverviewPage
from ivr.console.pages import SAFE_HEADERS, Pages
from ivr.console.settings.editing import EditingPages
from ivr.console.settings.publishing import PublishingPages
from ivr.console.settings.rehearsing import Rehearsals
from ivr.console.settings.teaching import TeachingPage
from ivr.console.texts import TextsPage
from ivr.console.waitlist import WaitlistPage
from ivr.runtime.assembly import Runtime
from ivr.storage.staff import Role

MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
ASSETS = {file.name: file for file in (files("ivr.console") / "static").iterdir()}


def console_routes(runtime: Runtime, public_url: str) -> APIRouter:
    pages = Pages(runtime, public_url)
    door, inbox, actions = Door(runtime, pages), InboxPages(runtime, pages), TaskActions(runtime, pages)
    calls, texts, teaching = (
        CallPages(runtime, pages),
        TextsPage(runtime, pages),
        TeachingPage(runtime, pages),
    )
    editing, publishing = EditingPages(runtime, pages), PublishingPages(runtime, pages)
    rehearsals, waitlist = Rehearsals(runtime, pages, door), WaitlistPage(runtime, pages)
    router = APIRouter(prefix="/console")

    router.get("/static/{name}")(_asset)
    router.get("/alerts")(door.alerts)
    router.post("/login")(door.log_in)
    router.websocket("/rehearsal")(rehearsals.connect)

    for path in ("", "/"):
        router.get(path)(door.guard(inbox.waiting, otherwise=door.login_page))
    for_the_desk = {
        "GET /live": inbox.live,
        "GET /closed": inbox.closed,
        "POST /tasks/{task_id}": actions.act,
        "POST /tasks/{task_id}/draft": actions.keep_draft,
        "GET /calls": calls.listing,
        "POST /calls": calls.search,
        "GET /calls/{call_id}": calls.one,
        "POST /calls/{call_id}": calls.reply,
        "GET /waitlist": waitlist.show,
        "POST /waitlist": waitlist.act,
        "GET /texts": texts.show,
        "POST /texts": texts.act,
        "POST /logout": door.log_out,
    }
    for_managers = {
        "GET /overview": OverviewPage(runtime, pages).show,
        "GET /audit": AuditPage(runtime, pages).show,
        "GET /missed": teaching.show,
        "POST /missed": teaching.teach,
        "GET /rehearsal": rehearsals.show,
        "GET /settings": publishing.show,
        "POST /settings": publishing.act,
        "GET /settings/versions": publishing.versions,
        "GET /settings/practice.toml": publishing.export,
        "GET /settings/{form}": editing.show,
        "POST /settings/{form}": editing.save,
    }
    for role, routes in ((Role.DESK, for_the_desk), (Role.MANAGER, for_managers)):
        for route, page in routes.items():
            method, path = route.split()
            router.add_api_route(path, door.guard(page, role), methods=[method])
    return router


async def _asset(name: str) -> Response:
    if name not in ASSETS:
        raise HTTPException(status.HTTP_404_NOT_FOUND)
    headers = {**SAFE_HEADERS, "Cache-Control": "max-age=300"}
    return Response(ASSETS[name].read_bytes(), headers=headers, media_type=MEDIA_TYPES[PurePath(name).suffix])
