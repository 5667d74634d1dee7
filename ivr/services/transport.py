"""Carries httpx's requests over aiohttp, whose pool and parser take a fraction of the CPU of httpx's own."""

from functools import cached_property

import aiohttp
import httpx
from yarl import URL

IDLE_SECONDS = 4
"""Less than servers commonly keep a connection, so that no write is sent down one that is closing."""


class LeanTransport(httpx.AsyncBaseTransport):
    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Made at the first request, since it needs the event loop."""
        connector = aiohttp.TCPConnector(ssl=httpx.create_ssl_context(), keepalive_timeout=IDLE_SECONDS)
        return aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar(), auto_decompress=False
        )

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        """Only a request that never left is a failure to connect, since a text is sent again after one."""
        limits = request.extensions["timeout"]
        try:
            async with self._session.request(
                request.method,
                URL(str(request.url), encoded=True),
                headers=request.headers.multi_items(),
                data=request.content or None,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(
                    connect=limits["pool"], sock_connect=limits["connect"], sock_read=limits["read"]
                ),
            ) as response:
                body = httpx.ByteStream(await response.read())
        except aiohttp.ClientConnectorError as error:
            raise httpx.ConnectError(type(error).__name__) from error
        except aiohttp.ConnectionTimeoutError as error:
            raise httpx.ConnectTimeout(type(error).__name__) from error
        except (aiohttp.ClientError, TimeoutError) as error:
            raise httpx.ReadError(type(error).__name__) from error
        return httpx.Response(response.status, headers=response.raw_headers, stream=body)

    async def aclose(self) -> None:
        if "_session" in vars(self):
            await self._session.close()
