"""Logging in and out, and the checks that every other request passes."""

import hmac
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from urllib.parse import parse_qsl

from fastapi import Request, Response, status
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse

from ivr.console.pages import SAFE_HEADERS, Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.services.staff.accounts import Accounts, Refusal
from ivr.storage.staff import Role, Session
from ivr.storage.tasks import TaskStore

Route = Callable[[Request], Awaitable[Response]]
Page = Callable[[Visit], Awaitable[Response]]

COOKIE = "console"
REFUSALS = {
    Refusal.WRONG: (status.HTTP_401_UNAUTHORIZED, "That name and password do not match."),
    Refusal.THROTTLED: (
        status.HTTP_429_TOO_MANY_REQUESTS,
        "Too many tries. Wait 15 minutes, then try again.",
    ),
}
OUT_OF_DATE = "That form was out of date, so nothing was changed. Go back and reload the page."
MANAGERS_ONLY = "That page is for managers. Whoever runs the line can change your role."


class Door:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._accounts = Accounts(runtime.database)
        self._tasks = TaskStore(runtime.database)
        self._vault = runtime.database.vault
        self._idle_seconds = runtime.practice.idle_logout_minutes * 60
        self._pages = pages

    def guard(self, page: Page, role: Role = Role.DESK, otherwise: Route | None = None) -> Route:
        async def route(request: Request) -> Response:
            session = await self.session(request)
            if not (session and session.is_open):
                return await otherwise(request) if otherwise else self._pages.redirect()
            visit = Visit(request, session, self._csrf(request.cookies[COOKIE]), await _form(request))
            if request.method == "POST" and not self.is_ours(request, visit.form.get("csrf", "")):
                return await self._pages.problem(visit, status.HTTP_403_FORBIDDEN, OUT_OF_DATE)
            if role is Role.MANAGER and not visit.is_manager:
                return await self._pages.problem(visit, status.HTTP_403_FORBIDDEN, MANAGERS_ONLY)
            return await page(visit)

        return route

    async def session(self, request: HTTPConnection) -> Session | None:
        # The page's own polling says when nobody has touched it.
        token, active = request.cookies.get(COOKIE), "idle" not in request.query_params
        return await self._accounts.store.session(token, self._idle_seconds, active=active) if token else None

    def is_ours(self, request: HTTPConnection, csrf: str) -> bool:
        token = request.cookies.get(COOKIE)
        return bool(token and hmac.compare_digest(csrf.encode(), self._csrf(token).encode()))

    async def alerts(self, request: Request) -> Response:
        """A lapsed login learns only whether something urgent waits, and a stranger nothing."""
        session, news = await self.session(request), dict[str, object]()
        if session:
            backlog = await self._tasks.backlog()
            news = {
                "unclaimed_urgent": bool(backlog.unclaimed_urgent),
                "newest_urgent_at": backlog.newest_urgent_at,
            }
            if session.is_open:
                news = asdict(backlog) | asdict(session)
        return JSONResponse(news, headers=SAFE_HEADERS)

    async def login_page(
        self,
        request: Request,
        code: int = status.HTTP_200_OK,
        problem: str = "",
        name: str = "",
        back: str = "",
    ) -> Response:
        """Its cookie opens nothing. It only ties the form to this browser."""
        token, session = request.cookies.get(COOKIE) or secrets.token_urlsafe(32), await self.session(request)
        response = self._pages.render(
            "login",
            code,
            csrf=self._csrf(token),
            has_accounts=bool(await self._accounts.store.roles()),
            backlog=await self._tasks.backlog() if session else None,
            problem=problem,
            name=name,
            back=back,
        )
        return self._with_cookie(response, token)

    async def log_in(self, request: Request) -> Response:
        form = await _form(request)
        name, back = form.get("name", ""), form.get("back", "")
        if not self.is_ours(request, form.get("csrf", "")):
            problem = "The page was out of date, or this browser refuses cookies. Please try again."
            return await self.login_page(request, status.HTTP_403_FORBIDDEN, problem, name, back)
        token = await self._accounts.log_in(name, form.get("password", ""))
        if isinstance(token, Refusal):
            return await self.login_page(request, *REFUSALS[token], name, back)
        await self._accounts.store.forget_session(request.cookies[COOKIE])
        root = self._pages.root
        path = back.removeprefix(root) if back.startswith((f"{root}/", f"{root}?")) else ""
        return self._with_cookie(self._pages.redirect(path), token)

    async def log_out(self, visit: Visit) -> Response:
        await self._accounts.store.lock_session(visit.request.cookies[COOKIE])
        await self._pages.record(visit, "logged out")
        return self._pages.redirect()

    def _csrf(self, token: str) -> str:
        return self._vault.hash(f"csrf {token}")

    def _with_cookie(self, response: Response, token: str) -> Response:
        pages = self._pages
        response.set_cookie(
            COOKIE, token, path=pages.root, secure=pages.is_https, httponly=True, samesite="lax"
        )
        return response


async def _form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))
