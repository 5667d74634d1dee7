"""Authenticated requests to RSI: the token, errors, retries of reads, and paging."""

import asyncio
import re
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Self

import httpx
import structlog

from ivr.clock import Clock
from ivr.config.settings import Settings
from ivr.services.rsi.errors import PASSING, Code, ConfirmationRequired, RsiError

Json = dict[str, Any]

PAGE_SIZE = 100
MOST_PAGES = 50
RETRY_PAUSE_SECONDS = 0.25
RENEW_EARLY = timedelta(seconds=60)
TRACE_HEADER = "X-RSI-TRACE-ID"
HOLDS_NO_PATIENT = re.compile(
    r"/api/(?:capabilities|slots|(?:locations|providers|visit-types|procedures)(?:/[\w/-]+)?)"
)

log = structlog.get_logger()


@dataclass(frozen=True)
class Credentials:
    base_url: str
    token_url: str
    client_id: str
    client_secret: str = field(repr=False)

    @classmethod
    def from_settings(cls, settings: Settings) -> Self | None:
        base, token_url, secret = (
            settings.rsi_api_base_url,
            settings.rsi_oauth_token_url,
            settings.rsi_client_secret,
        )
        if not (base and token_url and settings.rsi_client_id and secret):
            return None
        return cls(base, token_url, settings.rsi_client_id, secret.get_secret_value())


class Connection:
    def __init__(self, http: httpx.AsyncClient, credentials: Credentials, clock: Clock) -> None:
        self._http = http
        self._credentials = credentials
        self._clock = clock
        self._token: tuple[str, datetime] | None = None
        self._renewing = asyncio.Lock()

    async def send(
        self, method: str, path: str, *, query: Json | None = None, body: Json | None = None
    ) -> Json:
        """One request. Only a 401, which did nothing, is repeated."""
        url = self._credentials.base_url + path
        token = await self._access_token()
        response = await self._request(method, url, params=query, json=body, headers=_bearer(token))
        if response.status_code == httpx.codes.UNAUTHORIZED:
            token = await self._access_token(refused=token)
            response = await self._request(method, url, params=query, json=body, headers=_bearer(token))
        return _read(response)

    async def retrying(
        self, method: str, path: str, *, query: Json | None = None, body: Json | None = None
    ) -> Json:
        """A request that is safe to repeat, given one more try after a passing fault."""
        try:
            return await self.send(method, path, query=query, body=body)
        except RsiError as error:
            if error.code not in PASSING:
                raise
        await asyncio.sleep(RETRY_PAUSE_SECONDS)
        return await self.send(method, path, query=query, body=body)

    async def pages(self, path: str, query: Json | None = None) -> list[Json]:
        """Every item of a collection, once each and in no order."""
        return [item async for page, _ in self.page_by_page(path, query) for item in page]

    async def page_by_page(
        self, path: str, query: Json | None = None
    ) -> AsyncGenerator[tuple[list[Json], bool], None]:
        """Each page's new items, and whether there are more."""
        seen: set[str] = set()
        cursors: list[str] = []
        while len(cursors) < MOST_PAGES:
            paging: Json = {"limit": PAGE_SIZE, "cursor": cursors[-1]} if cursors else {"limit": PAGE_SIZE}
            page = await self.retrying("GET", path, query={**(query or {}), **paging})
            items = {item.get("id") or repr(item): item for item in page.get("items", [])}
            new = [item for key, item in items.items() if key not in seen]
            seen.update(items)
            # A bad cursor silently starts again from the first page.
            restarted = page.get("nextCursor") in cursors or (items and not new)
            has_more = bool(page.get("nextCursor") and not restarted)
            yield new, has_more
            if not has_more:
                break
            cursors.append(page["nextCursor"])

    async def _access_token(self, refused: str | None = None) -> str:
        async with self._renewing:
            if self._token is None or self._token[0] == refused or self._token[1] <= self._clock():
                self._token = await self._new_token()
            return self._token[0]

    async def _new_token(self) -> tuple[str, datetime]:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._credentials.client_id,
            "client_secret": self._credentials.client_secret,
        }
        response = await self._request("POST", self._credentials.token_url, data=form)
        if response.is_client_error:
            log.error("rsi_credentials_refused", status=response.status_code)
            raise RsiError(Code.UNAUTHORIZED, response.headers.get(TRACE_HEADER))
        grant = _read(response)
        lasts = timedelta(seconds=float(grant.get("expires_in", 3600)))
        return grant["access_token"], self._clock() + lasts - min(RENEW_EARLY, lasts / 2)

    async def _request(self, method: str, url: str, **options: Any) -> httpx.Response:
        try:
            return await self._http.request(method, url, **options)
        except httpx.RequestError as error:
            log.warning("rsi_no_reply", error=type(error).__name__)
            raise RsiError(Code.NO_REPLY) from None


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def _read(response: httpx.Response) -> Json:
    trace_id = response.headers.get(TRACE_HEADER)
    try:
        body = response.json()
    except ValueError:
        body = None
    if response.is_success and isinstance(body, dict):
        return body
    problem = body if isinstance(body, dict) else {}
    code = Code(problem["code"]) if problem.get("code") in list(Code) else Code.UNREADABLE
    if code is Code.CONFIRMATION_REQUIRED:
        raise ConfirmationRequired(problem["confirmationToken"], trace_id)
    report = log.info if code is Code.NOT_FOUND else log.warning
    report("rsi_error", status=response.status_code, code=code, trace_id=trace_id)
    raise RsiError(code, trace_id)
