"""The API's surface: each path with its operation name, scope and handler."""

from collections.abc import Callable
from dataclasses import dataclass

from ivr.sandbox.rsi import directory, patients, scheduling
from ivr.sandbox.rsi.practice import Practice
from ivr.sandbox.rsi.protocol import Call, Json, Write


@dataclass(frozen=True)
class Endpoint:
    operation: str
    route: str
    scope: str | None
    handler: Callable[[Practice, Call], Json | Write]

    @property
    def is_two_phase(self) -> bool:
        return self.operation in ("create_patient", "update_patient", "book", "cancel")

    @property
    def success_status(self) -> int:
        return 201 if self.operation in ("create_patient", "book") else 200


_DIRECTORY = {
    "locations": directory.locations,
    "locations/{id}": directory.location,
    "providers": directory.providers,
    "providers/{id}": directory.provider,
    "providers/{id}/business-hours": directory.business_hours,
    "visit-types": directory.visit_types,
    "visit-types/{id}/procedures": directory.visit_type_procedures,
    "procedures": directory.procedures,
    "procedures/{id}": directory.procedure,
}
SCOPED_ENDPOINTS = (
    Endpoint("match", "POST /api/patients/match", "patients:read", patients.match),
    Endpoint("search_patients", "GET /api/patients", "patients:read", patients.search),
    Endpoint("get_patient", "GET /api/patients/{id}", "patients:read", patients.get),
    Endpoint("create_patient", "POST /api/patients", "patients:write", patients.create),
    Endpoint("update_patient", "PUT /api/patients/{id}", "patients:write", patients.update),
    Endpoint("list_appointments", "GET /api/appointments", "appointments:read", scheduling.list_appointments),
    Endpoint(
        "get_appointment", "GET /api/appointments/{id}", "appointments:read", scheduling.get_appointment
    ),
    Endpoint("book", "POST /api/appointments", "appointments:book", scheduling.book),
    Endpoint("cancel", "POST /api/appointments/{id}/cancel", "appointments:cancel", scheduling.cancel),
    Endpoint("confirm", "POST /api/appointments/{id}/confirm", "appointments:confirm", scheduling.confirm),
    Endpoint("search_slots", "GET /api/slots", "slots:read", scheduling.search_slots),
    Endpoint("get_slot", "GET /api/slots/{id}", "slots:read", scheduling.get_slot),
    *(Endpoint("directory", f"GET /api/{path}", "practices:read", read) for path, read in _DIRECTORY.items()),
)
