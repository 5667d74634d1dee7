"""Renders the console's templates, with the headers that keep callers' words inert."""

import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode, urlsplit

import phonenumbers
from babel import Locale
from fastapi import Request, Response, status
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ivr.console.labels import figure_label, label
from ivr.console.settings.fields import as_text
from ivr.console.settings.forms import FORMS, field_at
from ivr.runtime.assembly import Runtime
from ivr.storage.audit import Audit
from ivr.storage.staff import Role, Session
from ivr.storage.tasks import TaskStore
from speech.text.words import plain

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
    session: Session
    csrf: str
    form: dict[str, str]

    @property
    def staff(self) -> str:
        return self.session.staff

    @property
    def is_manager(self) -> bool:
        return self.session.role is Role.MANAGER

    def query(self, name: str) -> str:
        return "".join(filter(str.isprintable, self.request.query_params.get(name, "")))

    def number(self, name: str, otherwise: float) -> float:
        return (
            float(self.query(name))
            if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", self.query(name))
            else otherwise
        )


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
        self._templates.globals.update(
            url=self.url, practice=runtime.practice, figure_label=figure_label, field_at=field_at, forms=FORMS
        )
        self._templates.filters.update(
            label=label,
            when=self._when,
            age=self._age,
            phone=self._phone,
            site=lambda site: self.sites.get(site, site.title()),
            duration=_duration,
            language=_language,
            text=as_text,
            sentence=_sentence,
        )

    @property
    def sites(self) -> dict[str, str]:
        """By their plain names."""
        directory = self._runtime.directory and self._runtime.directory.latest
        names = [
            *self._runtime.practice.locations,
            *(at.name for at in (directory.locations if directory else ())),
        ]
        return {plain(name): name for name in names}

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
        return self.render(template, code, visit=visit, backlog=await self._tasks.backlog(), **values)

    async def problem(self, visit: Visit, code: int, problem: str) -> Response:
        return await self.show(visit, "problem", code, problem=problem)

    def redirect(self, path: str = "", **query: object) -> Response:
        return RedirectResponse(self.url(path, **query), status.HTTP_303_SEE_OTHER, SAFE_HEADERS)

    async def record(self, visit: Visit, action: str, subject: str = "", call_id: str | None = None) -> None:
        await self._audit.record(visit.staff, action, subject, call_id)

    def _age(self, timestamp: float) -> str:
        minutes = int(self._runtime.clock().timestamp() - timestamp) // 60
        if minutes < 60:
            return f"{minutes} min" if minutes > 0 else "under a minute"
        return (
            f"{minutes // 60} h {minutes % 60} min" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"
        )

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


def _sentence(advice: str) -> str:
    return advice[:1].upper() + advice[1:] + ("" if advice.endswith((".", "?")) else ".")
