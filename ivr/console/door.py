"""Logging in and out, and the checks that every other request passes."""

import hmac
import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

from fastapi import Request, Response, status

from ivr.console.pages import Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.services.staff.accounts import Accounts, Refusal

Route = Callable[[Request], Awaitable[Response]]

COOKIE = "console"
REFUSALS = {
    Refusal.WRONG: (status.HTTP_401_UNAUTHORIZED, "That name and password do not match."),
    Refusal.THROTTLED: (
        status.HTTP_429_TOO_MANY_REQUESTS,
        "Too many tries. Wait 15 minutes, then try again.",
    ),
}


class Door:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._accounts = Accounts(runtime.database)
        self._vault = runtime.database.vault
        self._idle_seconds = runtime.practice.idle_logout_minutes * 60
        self._pages = pages

    def guard(self, page: Callable[[Visit], Awaitable[Response]], otherwise: Route | None = None) -> Route:
        async def route(request: Request) -> Response:
            token = request.cookies.get(COOKIE, "")
            # The page's own polling says when nobody has touched it.
            active = "idle" not in request.query_params
            staff = token and await self._accounts.store.holder(token, self._idle_seconds, active=active)
            if not staff:
                return await otherwise(request) if otherwise else self._pages.redirect()
            visit = Visit(request, staff, self._csrf(token), await _form(request))
            if request.method == "POST" and not self._is_ours(visit.form, token):
                problem = "That form was out of date, so nothing was changed. Go back and reload the page."
                return await self._pages.show(visit, "problem", status.HTTP_403_FORBIDDEN, problem=problem)
            return await page(visit)

        return route

    async def login_page(
        self, request: Request, code: int = status.HTTP_200_OK, problem: str = "", name: str = ""
    ) -> Response:
        """Its cookie opens nothing. It only ties the form to this browser."""
        token = request.cookies.get(COOKIE) or secrets.token_urlsafe(32)
        has_accounts = bool(await self._accounts.store.names())
        response = self._pages.render(
            "login", code, csrf=self._csrf(token), has_accounts=has_accounts, problem=problem, name=name
        )
        return self._with_cookie(response, token)

    async def log_in(self, request: Request) -> Response:
        form, earlier = await _form(request), request.cookies.get(COOKIE, "")
        name = form.get("name", "")
        if not (earlier and self._is_ours(form, earlier)):
            problem = "The page was out of date, or this browser refuses cookies. Please try again."
            return await self.login_page(request, status.HTTP_403_FORBIDDEN, problem, name)
        token = await self._accounts.log_in(name, form.get("password", ""))
        if isinstance(token, Refusal):
            return await self.login_page(request, *REFUSALS[token], name)
        await self._accounts.store.close_session(earlier)
        return self._with_cookie(self._pages.redirect(), token)

    async def log_out(self, visit: Visit) -> Response:
        await self._accounts.store.close_session(visit.request.cookies[COOKIE])
        await self._pages.record(visit, "logged out")
        return self._pages.redirect()

    def _csrf(self, token: str) -> str:
        return self._vault.hash(f"csrf {token}")

    def _is_ours(self, form: dict[str, str], token: str) -> bool:
        return hmac.compare_digest(form.get("csrf", "").encode(), self._csrf(token).encode())

    def _with_cookie(self, response: Response, token: str) -> Response:
        pages = self._pages
        response.set_cookie(
            COOKIE, token, path=pages.root, secure=pages.is_https, httponly=True, samesite="lax"
        )
        return response


async def _form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))
