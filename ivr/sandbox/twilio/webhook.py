"""One signed request from Twilio to the line."""

import asyncio
import base64
import hmac
import time
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urldefrag, urlencode

import httpx

LIMIT_SECONDS = 15.0


@dataclass(frozen=True)
class Exchange:
    url: str
    form: dict[str, str]
    status: int | None  # None when no reply came.
    body: str
    seconds: float
    content_type: str

    @property
    def failed(self) -> bool:
        return self.status is None or self.status >= 400


def signature(auth_token: str, url: str, form: Mapping[str, str]) -> str:
    """The value of X-Twilio-Signature."""
    signed = urldefrag(url).url + "".join(name + form[name] for name in sorted(form))
    return base64.b64encode(hmac.digest(auth_token.encode(), signed.encode(), "sha1")).decode()


async def send(
    http: httpx.AsyncClient,
    auth_token: str,
    method: str,
    url: str,
    form: dict[str, str],
    idempotency_token: str | None = None,
) -> Exchange:
    url, posted = urldefrag(url).url, form
    if method == "GET":
        url, posted = url + ("&" if "?" in url else "?") + urlencode(form), {}
    headers = {"User-Agent": "TwilioProxy/1.1", "X-Twilio-Signature": signature(auth_token, url, posted)}
    if idempotency_token:
        headers["I-Twilio-Idempotency-Token"] = idempotency_token
    began = time.perf_counter()
    try:
        async with asyncio.timeout(LIMIT_SECONDS):
            reply = await http.request(
                method, url, data=posted, headers=headers, timeout=None, follow_redirects=False
            )
    except (TimeoutError, httpx.TransportError):
        return Exchange(url, form, None, "", time.perf_counter() - began, "")
    seconds = time.perf_counter() - began
    return Exchange(url, form, reply.status_code, reply.text, seconds, reply.headers.get("content-type", ""))
