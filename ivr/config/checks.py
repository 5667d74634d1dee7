"""What `ivr check` looks at. Nothing here writes or sends anything, and each failure says what to do."""

import os
import re
from collections.abc import AsyncIterator, Iterator
from typing import Literal

import httpx
from sqlalchemy.exc import SQLAlchemyError
from twilio.request_validator import RequestValidator
from websockets import WebSocketException, connect

from ivr.clock import system_clock
from ivr.config.catalogue_checks import check_catalogue
from ivr.config.changes import value_at
from ivr.config.findings import Finding
from ivr.config.practice import Practice
from ivr.config.settings import Settings
from ivr.config.versions import Version
from ivr.dialogue import Failed
from ivr.services.doctorsa.client import DoctorsaClient
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.connection import Connection, Credentials
from ivr.services.rsi.directory import read_directory
from ivr.services.rsi.errors import Code, RsiError
from ivr.services.rsi.models import BOOKING, Ability, Directory
from ivr.services.twilio_number import NumberError, TwilioNumber
from ivr.storage.database import WrongKey
from speech.matching.meaning import Meaning, ModelUnavailable

RSI_ADVICE = {
    Code.UNAUTHORIZED: "It refused the credentials. Check RSI_CLIENT_ID and RSI_CLIENT_SECRET.",
    Code.FORBIDDEN_TENANT: "RSI cannot tell which practice this client belongs to. Ask RSI support.",
}
RSI_UNREACHABLE = (
    "RSI gave no usable answer. Check RSI_API_BASE_URL and RSI_OAUTH_TOKEN_URL, or try again later."
)
STREAMING_NEEDS = (
    "The Twilio account must have accepted the Predictive and Generative AI/ML Features Addendum, under "
    "Voice > Settings > General, and for HIPAA be designated for it. Nothing here can test that. "
    "Without the addendum, calls go on by <Gather>."
)

Findings = AsyncIterator[Finding]


def check_version(version: Version, file: Practice) -> Iterator[Finding]:
    """Someone who edits the file should learn that the console has the last word on a setting."""
    for change in version.changes:
        if value_at(file.as_written, change.path) not in (None, change.value):
            setting = ".".join(change.path)
            yield Finding("note", f"Its value for {setting} wins over the file's. See its Settings page.")
    for cause in version.over(file)[1]:
        why = f"{'.'.join(cause.key)} {cause.words}".strip()
        advice = "Mend the file, or change them on the console's Settings page."
        yield Finding("FAIL", f"Some of its settings no longer fit the file ({why}). {advice}")


class Checks:
    def __init__(self, settings: Settings, practice: Practice, http: httpx.AsyncClient) -> None:
        self._settings = settings
        self._practice = practice
        self._http = http

    def all(self) -> dict[str, Findings]:
        return {
            "Database": self._database(),
            "Language model": self._model(),
            "RSI": self._rsi(),
            "Doctorsa": self._doctorsa(),
            "Twilio number": self._twilio(),
            "Public URL": self._public_url(),
            "Streaming": self._streaming(),
        }

    async def _database(self) -> Findings:
        database = self._settings.database(system_clock)
        try:
            if await database.exists():
                await database.check_key()
                yield Finding("ok", "It can be reached and read.")
            elif database.file and not os.access(database.file.absolute().parent, os.W_OK):
                yield Finding(
                    "FAIL", f"{database.file} cannot be created. Make its folder, or change DATABASE_URL."
                )
            else:
                yield Finding("ok", "It is empty, and `ivr serve` will set it up.")
        except SQLAlchemyError:
            yield Finding("FAIL", "It cannot be opened. Check the host, name and password in DATABASE_URL.")
        except WrongKey as error:
            yield Finding("FAIL", str(error))
        finally:
            database.close()

    async def _model(self) -> Findings:
        try:
            Meaning.load(self._settings.ivr_model_dir, self._practice.examples, self._practice.languages)
        except (ModelUnavailable, ValueError) as error:
            yield Finding("FAIL", str(error))
        else:
            yield Finding("ok", "It loads.")

    async def _rsi(self) -> Findings:
        credentials = Credentials.from_settings(self._settings)
        if credentials is None:
            yield Finding("note", "Not set, so the line offers no practice appointments.")
            return
        client = RsiClient(Connection(self._http, credentials, system_clock), self._practice.timezone)
        try:
            directory = await read_directory(client)
        except RsiError as error:
            trace = f" Trace id: {error.trace_id}." if error.trace_id else ""
            yield Finding("FAIL", RSI_ADVICE.get(error.code, RSI_UNREACHABLE) + trace)
            return
        if missing := [ability for ability in Ability if not directory.allows(ability)]:
            status: Literal["note", "FAIL"] = "note" if directory.allows(*BOOKING) else "FAIL"
            yield Finding(
                status,
                f"The token lacks {', '.join(missing)}, so some tasks go to the desk. Ask RSI to grant them.",
            )
        else:
            yield Finding("ok", "The token works, and has every scope.")
        if directory.allows(Ability.READ_DIRECTORY):
            for finding in self._directory(directory):
                yield finding

    def _directory(self, directory: Directory) -> Iterator[Finding]:
        practice = self._practice
        if not directory.providers:
            yield Finding("FAIL", "It lists no provider at any location. Add them in RSI.")
        for who, new_patient in (("new", True), ("existing", False)):
            kinds = [
                kind.name for kind in directory.visit_types_for(practice, new_patient) if kind.procedures
            ]
            if kinds:
                yield Finding("ok", f"{who.title()} patients are booked as {' or '.join(kinds)}.")
            else:
                choices = ", ".join(kind.name for kind in directory.visit_types) or "none"
                advice = (
                    f"Set visit_types.{who} in practice.toml to one that has procedures. RSI has: {choices}."
                )
                yield Finding("FAIL", f"There is no visit type for {who} patients. {advice}")
        yield from check_catalogue(practice, directory, system_clock())

    async def _doctorsa(self) -> Findings:
        if not self._settings.doctorsa_base_url:
            yield Finding("note", "Not set, so the line offers no video visits.")
            return
        try:
            channels = await DoctorsaClient(self._http, self._settings.doctorsa_base_url).channels()
        except Failed:
            yield Finding("FAIL", "It gave no usable answer. Check DOCTORSA_BASE_URL, or try again later.")
            return
        if channels:
            yield Finding("ok", f"It sends codes by {' or '.join(channels)}.")
        else:
            yield Finding("FAIL", "It has no way to send a code. Ask Doctorsa, or unset DOCTORSA_BASE_URL.")

    async def _twilio(self) -> Findings:
        try:
            survey = await TwilioNumber(self._http, self._settings, self._practice.site_numbers).survey()
        except NumberError as error:
            yield Finding("FAIL", str(error))
            return
        for resource in survey.astray:
            fields = ", ".join(change.field for change in resource.changes)
            yield Finding(
                "FAIL", f"On {resource.name}, these do not point here: {fields}. Run `ivr connect`."
            )
        if not survey.astray:
            yield Finding("ok", "Its webhooks point here.")
        for advice in survey.unchecked:
            yield Finding("note", advice)
        if not survey.can_text:
            yield Finding("FAIL", "It cannot send texts. Use a number with SMS.")
        if not self._settings.twilio_fallback_url:
            yield Finding("note", "Calls will fail while this server is down. See `ivr fallback --help`.")
        if not self._settings.twilio_sms_fallback_url:
            yield Finding(
                "note", "Texts will go unanswered while this server is down. See `ivr fallback --help`."
            )

    async def _streaming(self) -> Findings:
        if not self._practice.streaming:
            yield Finding("ok", "It is off, so calls use <Gather>.")
            return
        yield Finding("note", STREAMING_NEEDS)
        url = re.sub("^http", "ws", f"{self._settings.ivr_public_url}/voice/relay")
        signature = RequestValidator(self._settings.twilio_auth_token.get_secret_value()).compute_signature(
            url, {}
        )
        try:
            async with connect(url, additional_headers={"X-Twilio-Signature": signature}):
                pass
        except (OSError, WebSocketException):
            yield Finding("FAIL", f"No socket opens at {url}. Any proxy or tunnel must pass WebSockets.")
        else:
            yield Finding("ok", "A signed socket opens.")

    async def _public_url(self) -> Findings:
        base = self._settings.ivr_public_url
        # A status report that names no status changes nothing, and shows whether signatures will be accepted.
        url, validator = (
            f"{base}/voice/status",
            RequestValidator(self._settings.twilio_auth_token.get_secret_value()),
        )
        try:
            ready = await self._http.get(f"{base}/readyz")
            signed = await self._http.post(
                url, headers={"X-Twilio-Signature": validator.compute_signature(url, {})}
            )
        except httpx.RequestError:
            yield Finding(
                "FAIL",
                f"Nothing answers at {base}. Start `ivr serve` and any tunnel, or correct IVR_PUBLIC_URL.",
            )
            return
        if not ready.is_success:
            yield Finding(
                "FAIL",
                f"{base}/readyz answers {ready.status_code}. Start `ivr serve` there, or read its log.",
            )
        elif signed.status_code == httpx.codes.FORBIDDEN:
            yield Finding(
                "FAIL",
                "It refuses signed requests. Restart it with this IVR_PUBLIC_URL and TWILIO_AUTH_TOKEN.",
            )
        else:
            yield Finding("ok", "The line answers there.")
