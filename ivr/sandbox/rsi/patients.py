"""The patient endpoints."""

from datetime import date

from ivr.sandbox.rsi.practice import Practice
from ivr.sandbox.rsi.protocol import Call, Fields, Json, Problem, Write, digits, find, page
from ivr.sandbox.rsi.records import Address, Patient

_SEARCH_FIELDS = ("firstName", "lastName", "dob", "phone", "_lastUpdated")


def match(practice: Practice, call: Call) -> Json:
    """Case, accents and the phone's format must all be as stored."""
    body = call.body
    wanted = (body.text("firstName"), body.text("lastName"), body.day("dob"), body.phone("phone"))
    for patient in practice.patients:
        if (patient.first_name, patient.last_name, patient.date_of_birth, patient.phone) == wanted:
            return _summary(patient)
    raise Problem("not_found")


def search(practice: Practice, call: Call) -> Json:
    """Names must be as stored. A phone may be as short as four digits, so it is the number's end."""
    query = call.query
    if not any(name in query for name in _SEARCH_FIELDS):
        raise query.invalid("query", "at_least_one")
    first = query.text("firstName") if "firstName" in query else None
    last = query.text("lastName") if "lastName" in query else None
    born = query.day("dob") if "dob" in query else None
    ending = digits(query.phone("phone")) if "phone" in query else ""
    since = query.day("_lastUpdated") if "_lastUpdated" in query else date.min
    found = (
        _summary(patient)
        for patient in practice.patients
        if first in (None, patient.first_name)
        and last in (None, patient.last_name)
        and born in (None, patient.date_of_birth)
        and digits(patient.phone).endswith(ending)
        and patient.last_updated.date() >= since
    )
    return page(found, query)


def get(practice: Practice, call: Call) -> Json:
    patient = find(practice.patients, call.id)
    detail = _summary(patient) | {"mobilePhone": patient.phone, "mrn": f"MRN{patient.id[-6:].upper()}"}
    if address := patient.address:
        detail |= {"addressLine1": address.line1, "addressLine2": address.line2}
        detail |= {"zip": address.zip, "country": address.country}
    return detail


def create(practice: Practice, call: Call) -> Write:
    """Nothing here stops a duplicate."""
    body = call.body
    first, last, born = body.text("firstName"), body.text("lastName"), body.day("dateOfBirth")
    phone, email, address = _contact(body)
    if "providerId" in body:
        find(practice.providers, body.text("providerId"))

    def execute() -> Json:
        return {"patientId": practice.add_patient(first, last, born, phone, email, address).id}

    return Write(body.values, execute)


def update(practice: Practice, call: Call) -> Write:
    """Replaces the whole record: whatever is left out is blanked."""
    body = call.body
    first, last, contact = body.text("firstName"), body.text("lastName"), _contact(body)
    born = body.day("dateOfBirth") if "dateOfBirth" in body else None
    patient = find(practice.patients, call.id)

    def execute() -> Json:
        patient.first_name, patient.last_name, patient.date_of_birth = first, last, born
        patient.phone, patient.email, patient.address = contact
        patient.last_updated = practice.now
        return {"patientId": patient.id}

    return Write(body.values | {"patientId": patient.id}, execute)


def _contact(body: Fields) -> tuple[str, str, Address]:
    fields = body.nested("address")
    address = Address(
        line1=fields.text("line1"),
        line2=fields.optional_text("line2"),
        city=fields.text("city"),
        state=fields.text("state"),
        zip=fields.text("zip"),
        country=fields.optional_text("country"),
    )
    return body.phone("phone"), body.email("email"), address


def _summary(patient: Patient) -> Json:
    return {
        "id": patient.id,
        "firstName": patient.first_name,
        "lastName": patient.last_name,
        "dateOfBirth": patient.date_of_birth,
        "phone": patient.phone,
        "email": patient.email,
        "city": patient.address and patient.address.city,
        "state": patient.address and patient.address.state,
        "lastUpdated": patient.last_updated,
    }
