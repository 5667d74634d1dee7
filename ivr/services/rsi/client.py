"""RSI's reads, typed."""

from collections.abc import AsyncGenerator
from datetime import date, datetime, timedelta, tzinfo
from typing import TypeVar
from urllib.parse import quote

from ivr.services.rsi.connection import Connection, Json
from ivr.services.rsi.errors import Code, RsiError
from ivr.services.rsi.models import (
    Appointment,
    Entry,
    PatientDetail,
    PatientSummary,
    Resource,
    Slot,
    SlotDetail,
)

T = TypeVar("T", bound=Resource)

ONE_DAY = timedelta(days=1)


class RsiClient:
    def __init__(self, connection: Connection, zone: tzinfo) -> None:
        self.connection = connection
        self._zone = zone

    async def capabilities(self) -> list[str]:
        return list((await self._get("/api/capabilities"))["capabilities"])

    async def locations(self) -> list[Entry]:
        return _entries(await self.connection.pages("/api/locations"))

    async def providers(self, location_id: str) -> list[Entry]:
        return _entries(await self.connection.pages("/api/providers", {"locationId": location_id}))

    async def visit_types(self) -> list[Entry]:
        return _entries(await self.connection.pages("/api/visit-types"))

    async def procedures(self, visit_type_id: str) -> list[Entry]:
        return _entries((await self._get(path("visit-types", visit_type_id, "procedures"))).get("items", []))

    async def match(self, first_name: str, last_name: str, born: date, phone: str) -> PatientSummary | None:
        body = {"firstName": first_name, "lastName": last_name, "dob": born.isoformat(), "phone": phone}
        found = await self._if_found("POST", "/api/patients/match", body)
        return PatientSummary.model_validate(found) if found else None

    async def patients(self, born: date, phone: str | None = None) -> list[PatientSummary]:
        query = {"dob": born.isoformat()} | ({"phone": phone} if phone else {})
        return [
            PatientSummary.model_validate(item)
            for item in await self.connection.pages("/api/patients", query)
        ]

    async def patient(self, patient_id: str) -> PatientDetail:
        return PatientDetail.model_validate(await self.resource("patients", patient_id))

    async def appointment(self, appointment_id: str) -> Appointment:
        return self._timed(Appointment, await self.resource("appointments", appointment_id))

    async def resource(self, *parts: str) -> Json:
        return await self._get(path(*parts))

    async def slots(
        self,
        provider_id: str,
        location_id: str,
        visit_type_id: str,
        procedure_id: str,
        first: date,
        last: date,
    ) -> AsyncGenerator[tuple[list[Slot], bool], None]:
        """Each page, and whether there are more."""
        where = {"providerId": provider_id, "locationId": location_id}
        query = {**where, "visitTypeId": visit_type_id, "procedureId": procedure_id, **_between(first, last)}
        async for page, has_more in self.connection.page_by_page("/api/slots", query):
            yield [self._timed(Slot, where | item) for item in page], has_more

    async def slot(self, slot_id: str) -> SlotDetail | None:
        found = await self._if_found("GET", path("slots", slot_id))
        return self._timed(SlotDetail, found) if found else None

    async def appointments(self, patient_id: str, on: date | None = None) -> list[Appointment]:
        """The appointments that still stand, in order: upcoming ones, or those around one day."""
        # A day either side, since the contract does not say in which zone a day begins.
        days = _between(on - ONE_DAY, on + ONE_DAY) if on else {}
        return [visit for visit in await self._appointments(patient_id, days) if visit.stands]

    async def appointments_between(self, patient_id: str, first: date, last: date) -> list[Appointment]:
        """Of every status, in order."""
        return await self._appointments(patient_id, _between(first, last))

    async def _appointments(self, patient_id: str, days: Json) -> list[Appointment]:
        items = await self.connection.pages("/api/appointments", {"patientId": patient_id, **days})
        return sorted((self._timed(Appointment, item) for item in items), key=lambda visit: visit.start)

    def _timed(self, kind: type[T], item: Json) -> T:
        resource = kind.model_validate(item)
        times = {name: self._local(value) for name, value in resource if isinstance(value, datetime)}
        return resource.model_copy(update=times)

    def _local(self, moment: datetime) -> datetime:
        """Any other offset is kept, since an office may be in another zone. In ISO 8601, none means local."""
        if moment.tzinfo is None:
            return moment.replace(tzinfo=self._zone)
        return moment if moment.utcoffset() else moment.astimezone(self._zone)

    async def _get(self, address: str) -> Json:
        return await self.connection.retrying("GET", address)

    async def _if_found(self, method: str, address: str, body: Json | None = None) -> Json | None:
        try:
            return await self.connection.retrying(method, address, body=body)
        except RsiError as error:
            if error.code is Code.NOT_FOUND:
                return None
            raise


def path(*parts: str) -> str:
    return "/api/" + "/".join(quote(part, safe="") for part in parts)


def _entries(items: list[Json]) -> list[Entry]:
    return sorted(
        (Entry(id=item["id"], name=item["name"]) for item in items if item.get("name")), key=lambda e: e.name
    )


def _between(first: date, last: date) -> Json:
    return {"from": first.isoformat(), "to": last.isoformat()}
