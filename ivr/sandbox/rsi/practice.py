"""The practice's patients, appointments and calendar, apart from any HTTP."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from enum import Enum, auto
from itertools import count

from ivr.clock import Clock
from ivr.sandbox.rsi import seed
from ivr.sandbox.rsi.records import (
    Address,
    Appointment,
    Location,
    Patient,
    Procedure,
    Provider,
    Slot,
    VisitType,
    opaque_id,
)

HORIZON = timedelta(days=120)


class SlotLabels(Enum):
    """What a slot's detail gives as its visit type and reason."""

    AS_SEARCHED = auto()
    ABSENT = auto()
    DIFFERENT = auto()


class Practice:
    """A naive datetime given to any method is the practice's wall time."""

    def __init__(self, clock: Clock) -> None:
        self.locations: Sequence[Location] = seed.LOCATIONS
        self.providers: Sequence[Provider] = seed.PROVIDERS
        self.visit_types: Sequence[VisitType] = seed.VISIT_TYPES
        self.patients: list[Patient] = []
        self.appointments: list[Appointment] = []
        self.slot_labels = SlotLabels.AS_SEARCHED
        self.offered_slots: dict[str, Slot] = {}
        self._clock = clock
        self._serials = count()
        self._taken: set[tuple[str, datetime]] = set()
        self._closures: list[tuple[date, date, Provider | None]] = []
        self._seed()

    @property
    def now(self) -> datetime:
        return self._clock().astimezone(seed.ZONE)

    @property
    def procedures(self) -> list[Procedure]:
        return list(dict.fromkeys(each for kind in self.visit_types for each in kind.procedures))

    def patient(self, first: str, last: str) -> Patient:
        for patient in self.patients:
            if (patient.first_name, patient.last_name) == (first, last):
                return patient
        raise LookupError(f"No patient is called {first} {last}")

    def add_patient(
        self,
        first: str,
        last: str,
        date_of_birth: date | None,
        phone: str,
        email: str | None = None,
        address: Address | None = None,
    ) -> Patient:
        patient_id = opaque_id("pat", next(self._serials))
        self.patients.append(Patient(patient_id, first, last, date_of_birth, phone, email, address, self.now))
        return self.patients[-1]

    def add_appointment(
        self,
        patient: Patient,
        provider_name: str,
        start: datetime,
        status: str | None = "booked",
        *,
        procedure_name: str | None = None,
        visit_type_name: str = "Established Patient",
    ) -> Appointment:
        provider, start = self._provider(provider_name), _local(start)
        procedures = {procedure.name: procedure for procedure in self.procedures}
        visit_types = {visit_type.name: visit_type for visit_type in self.visit_types}
        appointment = Appointment(
            id=opaque_id("apt", next(self._serials)),
            patient=patient,
            provider=provider,
            location=provider.locations.get(start.weekday(), provider.locations[0]),
            visit_type=visit_types[visit_type_name],
            procedure=procedures[procedure_name] if procedure_name else provider.procedures[0],
            start=start,
            status=status,
        )
        self.appointments.append(appointment)
        return appointment

    def appointments_of(self, patient: Patient) -> list[Appointment]:
        """Of every status, oldest record first."""
        return [appointment for appointment in self.appointments if appointment.patient is patient]

    def take_slot(self, provider_name: str, start: datetime) -> None:
        """Someone else books it."""
        self._taken.add((self._provider(provider_name).id, _local(start)))

    def close_calendar(self, first_day: date, last_day: date, provider_name: str | None = None) -> None:
        self._closures.append((first_day, last_day, self._provider(provider_name) if provider_name else None))

    def is_open(self, slot: Slot) -> bool:
        provider, start, now = slot.provider, slot.start, self.now
        return (
            now < start
            and start.date() <= now.date() + HORIZON
            and not seed.is_always_busy(provider, start.weekday(), start.time())
            and (provider.id, start) not in self._taken
            and not any(
                first <= start.date() <= last and whose in (None, provider)
                for first, last, whose in self._closures
            )
            and not any(a.is_live and a.provider is provider and a.start == start for a in self.appointments)
        )

    def offer_slots(
        self, provider: Provider, location: Location, visit_type: VisitType, procedure: Procedure, day: date
    ) -> list[Slot]:
        """The day's open slots, remembered so that their opaque ids can be looked up later."""
        offered = procedure in provider.procedures and procedure in visit_type.procedures
        if not offered or provider.locations.get(day.weekday()) is not location:
            return []
        starts = (datetime.combine(day, at, seed.ZONE) for at in seed.SLOT_TIMES)
        slots = (Slot(provider, location, visit_type, procedure, start) for start in starts)
        open_slots = {slot.id: slot for slot in slots if self.is_open(slot)}
        self.offered_slots |= open_slots
        return list(open_slots.values())

    def _provider(self, name: str) -> Provider:
        return next(provider for provider in self.providers if provider.name == name)

    def _seed(self) -> None:
        today = self.now.date()
        for number, (first, last, born, phone, address) in enumerate(seed.PATIENTS, start=1):
            patient = self.add_patient(first, last, born, phone, f"patient{number}@example.com", address)
            self._seed_past_visit(patient, today - timedelta(weeks=52))
        robert = self.patient("Robert", "O'Neill")
        next_days = days(today + timedelta(days=1), today + timedelta(days=10))
        working_days = [day for day in next_days if day.weekday() in seed.WEEKDAYS]
        for provider_name, procedure_name, days_ahead, at, status in seed.ONEILL_VISITS:
            start = datetime.combine(working_days[days_ahead - 1], at)
            self.add_appointment(robert, provider_name, start, status, procedure_name=procedure_name)
        fourth_monday = today + timedelta(weeks=4, days=-today.weekday())
        self.close_calendar(fourth_monday, fourth_monday + timedelta(days=6))

    def _seed_past_visit(self, patient: Patient, day: date) -> None:
        kind, start = seed.VISIT_TYPES[0], datetime.combine(day, seed.OPENS, seed.ZONE)
        what = (seed.FORMER_PROVIDER, seed.MUELLER, kind, kind.procedures[0])
        self.appointments.append(
            Appointment(opaque_id("apt", patient.id), patient, *what, start, "fulfilled")
        )


def days(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(days=offset) for offset in range((last - first).days + 1))


def _local(moment: datetime) -> datetime:
    return moment.astimezone(seed.ZONE) if moment.tzinfo else moment.replace(tzinfo=seed.ZONE)
