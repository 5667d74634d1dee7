"""Creating and updating patient records."""

import phonenumbers

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed, Trouble
from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import SendText, Text
from ivr.services.rsi.client import RsiClient, path
from ivr.services.rsi.connection import Json
from ivr.services.rsi.models import Patient, PatientSummary, Person
from ivr.services.rsi.operations import (
    Change,
    CreatePatient,
    IsLikelyDuplicate,
    MissingDetails,
    UpdatePatient,
)
from ivr.services.rsi.two_phase import Write
from ivr.services.rsi.writes import Procedure
from ivr.services.staff.operations import Concern, TellStaff
from ivr.wording import in_words
from speech.matching.name_matching import confusable, sounds_like
from speech.text.words import plain
from speech.values.addresses import ContactField
from speech.values.phones import national_digits, to_e164


class Patients:
    def __init__(self, client: RsiClient, practice: Practice, clock: Clock) -> None:
        self._client = client
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {IsLikelyDuplicate: self._is_likely_duplicate, MissingDetails: self._missing_details}

    @property
    def procedures(self) -> dict[type[Change], Procedure]:
        return {
            CreatePatient: Procedure(self._creation, self._was_created, self._created),
            UpdatePatient: Procedure(self._update, self._was_updated, self._updated),
        }

    async def _is_likely_duplicate(self, check: IsLikelyDuplicate, _job: Job) -> bool:
        return await self._has_lookalike(check.person)

    async def _has_lookalike(self, person: Person) -> bool:
        locale = self._practice.locale
        names = [record.name for record in await self._client.patients(person.born)]
        return any(
            sounds_like(person.name, name, locale) or confusable(person.name, name, locale) for name in names
        )

    async def _creation(self, create: CreatePatient, _job: Job) -> Write:
        person = create.patient
        # Checked once more, since the desk or another call may have got there during the questions.
        if await self._has_lookalike(person):
            raise Failed(Trouble.REFUSED)
        body = {
            "firstName": person.first_name,
            "lastName": person.last_name,
            "dateOfBirth": person.born.isoformat(),
            "phone": self._as_stored(person.phone),
            "email": create.email,
            "address": create.address.model_dump(exclude_none=True),
        }
        return Write(method="POST", path="/api/patients", body=body)

    async def _was_created(self, create: CreatePatient) -> Json | None:
        person = create.patient
        found = await self._client.match(
            person.first_name, person.last_name, person.born, self._as_stored(person.phone)
        )
        if found is None:
            # RSI may have stored the phone in another format, which `match` would then miss.
            same_day = await self._client.patients(person.born)
            found = next((record for record in same_day if self._is_record_of(person, record)), None)
        return {"patientId": found.id} if found and found.id else None

    def _is_record_of(self, person: Person, record: PatientSummary) -> bool:
        same_name = plain(str(record.name)) == plain(str(person.name))
        return same_name and to_e164(record.phone or "", self._practice.country) == person.phone

    async def _created(self, create: CreatePatient, reply: Json, _job: Job) -> Patient:
        return Patient(id=str(reply["patientId"]), **create.patient.model_dump())

    async def _missing_details(self, check: MissingDetails, _job: Job) -> list[ContactField]:
        record = await self._client.patient(check.patient_id)
        held = {
            ContactField.PHONE: record.phone,
            ContactField.EMAIL: record.email,
            ContactField.ADDRESS: record.address,
        }
        return [field for field, value in held.items() if not value]

    async def _update(self, update: UpdatePatient, _job: Job) -> Write:
        """A PUT may replace the whole record, so everything that can be written is sent."""
        record = await self._client.patient(update.patient.id)
        address = record.address
        if update.address:
            address = update.address.model_copy(update={"country": record.country})
        body = {
            "firstName": record.first_name,
            "lastName": record.last_name,
            "dateOfBirth": (record.date_of_birth or update.patient.born).isoformat(),
            "phone": self._as_stored(update.phone) if update.phone else record.phone,
            "email": update.email or record.email,
            "address": address and address.model_dump(exclude_none=True),
        }
        return Write(method="PUT", path=path("patients", update.patient.id), body=body)

    async def _was_updated(self, update: UpdatePatient) -> Json | None:
        record = await self._client.patient(update.patient.id)
        holds = (
            update.phone in (None, to_e164(record.phone or "", self._practice.country))
            and update.email in (None, (record.email or "").lower())
            and (update.address is None or plain(str(update.address)) == plain(str(record.address)))
        )
        return {"patientId": update.patient.id} if holds else None

    async def _updated(self, update: UpdatePatient, _reply: Json, job: Job) -> bool:
        """Whoever knows a patient's details may not be the patient, so the number on file is told."""
        practice, patient = self._practice, update.patient
        body = in_words(
            practice, update.locale, self._clock(), "text.details_changed", name=patient.first_name
        )
        await job.post(SendText(text=Text(to=patient.phone, body=body)), f"notice {job.id}")
        if update.caller != patient.phone:
            source = update.caller or "a withheld number"
            details = f"Asked for from {source}, which is not on file: {update.summary}."
            task = TellStaff(
                concern=Concern.CONTACT_CHANGED, details=details, phone=patient.phone, patient=str(patient)
            )
            await job.post(task, f"changed {job.id}")
        return True

    def _as_stored(self, number: str) -> str:
        at_home = phonenumbers.parse(number).country_code == phonenumbers.country_code_for_region(
            self._practice.country
        )
        return national_digits(number) if at_home else number
