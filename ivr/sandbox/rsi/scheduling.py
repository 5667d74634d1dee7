"""The slot and appointment endpoints."""

from datetime import date, timedelta

from ivr.sandbox.rsi.practice import Practice, SlotLabels, days
from ivr.sandbox.rsi.protocol import Call, Json, Problem, Write, find, page
from ivr.sandbox.rsi.records import VISIT_LENGTH, Appointment, Slot

MAX_WINDOW = timedelta(days=14)
_SELECTORS = ("providerId", "locationId", "visitTypeId", "procedureId")


def search_slots(practice: Practice, call: Call) -> Json:
    query = call.query
    ids = {name: query.text(name) for name in _SELECTORS}
    first, last = query.day("from"), query.day("to")
    if not timedelta() <= last - first <= MAX_WINDOW:
        raise query.invalid("to", "window")
    wanted = (
        find(practice.providers, ids["providerId"]),
        find(practice.locations, ids["locationId"]),
        find(practice.visit_types, ids["visitTypeId"]),
        find(practice.procedures, ids["procedureId"]),
    )
    slots = (slot for day in days(first, last) for slot in practice.offer_slots(*wanted, day))
    return page((_times(slot) | ids for slot in slots), query)


def get_slot(practice: Practice, call: Call) -> Json:
    slot = _slot(practice, call.id)
    if not practice.is_open(slot):
        return _times(slot) | {"available": False}
    detail = _described(slot) | {"available": True, "locationAddress": str(slot.location.address)}
    match practice.slot_labels:
        case SlotLabels.ABSENT:
            detail |= {"visitTypeId": None, "visitType": None, "reason": None}
        case SlotLabels.DIFFERENT:
            other = next(kind for kind in practice.visit_types if kind is not slot.visit_type)
            detail |= {"visitTypeId": other.id, "visitType": other.name, "reason": "General Consult"}
    return detail


def list_appointments(practice: Practice, call: Call) -> Json:
    query = call.query
    first = query.day("from") if "from" in query else None
    last = query.day("to") if "to" in query else date.max
    patient = find(practice.patients, query.text("patientId"))

    def is_wanted(row: Appointment) -> bool:
        ids = (row.provider.id, row.location.id, row.visit_type.id, row.procedure.id)
        selected = all(query.values.get(name, own) == own for name, own in zip(_SELECTORS, ids, strict=True))
        late_enough = row.start.date() >= first if first else row.start >= practice.now
        return selected and late_enough and row.start.date() <= last

    return page((_summary(row) for row in practice.appointments_of(patient) if is_wanted(row)), query)


def get_appointment(practice: Practice, call: Call) -> Json:
    appointment = find(practice.appointments, call.id)
    return _summary(appointment) | {"locationAddress": str(appointment.location.address)}


def book(practice: Practice, call: Call) -> Write:
    patient_id, slot_id = call.body.text("patientId"), call.body.text("slotId")
    patient, slot = find(practice.patients, patient_id), _slot(practice, slot_id)

    def execute() -> Json:
        if not practice.is_open(slot):
            raise Problem("slot_unavailable")
        appointment = practice.add_appointment(
            patient,
            slot.provider.name,
            slot.start,
            procedure_name=slot.procedure.name,
            visit_type_name=slot.visit_type.name,
        )
        appointment.start, appointment.location = slot.start, slot.location
        return {"appointmentId": appointment.id}

    return Write(call.body.values, execute)


def cancel(practice: Practice, call: Call) -> Write:
    return _change_status(find(practice.appointments, call.id), "cancelled")


def confirm(practice: Practice, call: Call) -> Write:
    """Leaves a status that the contract's own list lacks."""
    return _change_status(find(practice.appointments, call.id), "confirmed")


def _change_status(appointment: Appointment, status: str) -> Write:
    def execute() -> Json:
        if not appointment.is_live:
            raise Problem("conflict")
        appointment.status = status
        return {"appointmentId": appointment.id, "status": status}

    return Write({"appointmentId": appointment.id}, execute)


def _slot(practice: Practice, slot_id: str) -> Slot:
    if slot_id not in practice.offered_slots:
        raise Problem("not_found")
    return practice.offered_slots[slot_id]


def _times(visit: Slot | Appointment) -> Json:
    return {"id": visit.id, "start": visit.start, "end": visit.start + VISIT_LENGTH}


def _described(visit: Slot | Appointment) -> Json:
    return _times(visit) | {
        "providerId": visit.provider.id,
        "providerName": visit.provider.name,
        "locationId": visit.location.id,
        "locationName": visit.location.name,
        "visitTypeId": visit.visit_type.id,
        "visitType": visit.visit_type.name,
        "reason": visit.procedure.name,
    }


def _summary(appointment: Appointment) -> Json:
    undocumented = {"source": {"system": "sandbox"}}  # Clients must put up with fields they don't know.
    known = {"patientId": appointment.patient.id, "status": appointment.status}
    return _described(appointment) | known | undocumented
