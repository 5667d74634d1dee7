"""Renders the console's templates, with the headers that keep callers' words inert."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode, urlsplit

import phonenumbers
from babel import Locale
from fastapi import Request, Response, status
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ivr.console.labels import label
from ivr.runtime.assembly import Runtime
from ivr.storage.audit import Audit
from ivr.storage.tasks import TaskStore

SAFE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Visit:
    """A request from someone who is logged in. Its form, if it has one, has passed the CSRF check."""

    request: Request
    staff: str
    csrf: str
    form: dict[str, str]

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "")


class Pages:
    def __init__(self, runtime: Runtime, public_url: str) -> None:
        address = urlsplit(public_url)
        self.root = f"{address.path}/console"
        self.is_https = address.scheme == "https"
        self._runtime = runtime
        self._tasks = TaskStore(runtime.database)
        self._audit = Audit(runtime.database)
        self._templates = Environment(
            loader=PackageLoader("ivr.console"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals.update(url=self.url, practice=runtime.practice)
        self._templates.filters.update(
            label=label, when=self._when, phone=self._phone, duration=_duration, language=_language
        )

    def url(self, path: str = "", **query: object) -> str:
        given = {name: value for name, value in query.items() if value}
        return self.root + path + (f"?{urlencode(given)}" if given else "")

    def render(self, template: str, code: int = status.HTTP_200_OK, **values: object) -> Response:
        return HTMLResponse(
            self._templates.get_template(f"{template}.html").render(values), code, SAFE_HEADERS
        )

    async def show(
        self, visit: Visit, template: str, code: int = status.HTTP_200_OK, **values: object
    ) -> Response:
        waiting, urgent = await self._tasks.count_waiting()
        return self.render(template, code, visit=visit, waiting=waiting, urgent=urgent, **values)

    def redirect(self, path: str = "", **query: object) -> Response:
        return RedirectResponse(self.url(path, **query), status.HTTP_303_SEE_OTHER, SAFE_HEADERS)

    async def record(self, visit: Visit, action: str, subject: str = "") -> None:
        await self._audit.record(visit.staff, action, subject)

    def _when(self, timestamp: float) -> str:
        zone = self._runtime.practice.timezone
        moment, now = datetime.fromtimestamp(timestamp, zone), self._runtime.clock().astimezone(zone)
        day = {0: "Today", 1: "Yesterday"}.get(
            (now.date() - moment.date()).days, f"{moment:%a %b} {moment.day}"
        )
        year = "" if moment.year == now.year else f", {moment.year}"
        half = "am" if moment.hour < 12 else "pm"
        return f"{day}{year}, {moment.hour % 12 or 12}:{moment:%M}\N{NO-BREAK SPACE}{half}"

    def _phone(self, written: str) -> str:
        country, formats = self._runtime.practice.country, phonenumbers.PhoneNumberFormat
        try:
            number = phonenumbers.parse(written, country)
        except phonenumbers.NumberParseException:
            return written
        is_local = number.country_code == phonenumbers.country_code_for_region(country)
        return phonenumbers.format_number(number, formats.NATIONAL if is_local else formats.INTERNATIONAL)


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def _language(code: str) -> str:
    return str(Locale("en").languages.get(code, code))
