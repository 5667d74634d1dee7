"""What flows may ask of RSI."""

from datetime import date, datetime
from enum import StrEnum, auto
from typing import Literal

from ivr.dialogue import Operation, Repeat, Scope, Value
from ivr.services.rsi.models import (
    Address,
    Appointment,
    Calendar,
    Directory,
    Patient,
    Person,
    Place,
    Slot,
    SlotDetail,
)
from speech.locale import Locale
from speech.values.addresses import ContactField
from speech.values.names import Name
from speech.values.when import Wish

WRITE_SECONDS = 45


class LoadDirectory(Operation[Directory]):
    kind = "rsi.directory"


class Unverified(StrEnum):
    NO_MATCH = auto()
    SIMILAR_NAMES = auto()
    TOO_MANY_TRIES = auto()


class Identify(Operation[Patient | Unverified]):
    kind = "rsi.identify"
    scope = Scope.PATIENT

    name: Name
    spelled: bool
    born: date
    phones: tuple[str, ...]
    caller: str | None


class Browsing(Value):
    """How the caller has steered away from earlier offers."""

    passed: tuple[datetime, ...] = ()
    passed_days: tuple[date, ...] = ()
    after: datetime | None = None
    before: datetime | None = None
    spread: bool = False
    """Offer times well apart, since times close together have been turned down."""
    gone: tuple[str, ...] = ()
    """Ids of slots that turned out to be taken."""
    looked_at: int = 0
    """How far a search had got with nothing found, when the caller asked it to go on."""


class Offers(Value):
    slots: tuple[Slot, ...]
    widened: bool = False
    cut_short: bool = False
    """Some calendars were not seen, so there may be sooner slots."""
    looked_at: int = 0


class FindSlots(Operation[Offers]):
    kind = "rsi.find_slots"

    calendars: tuple[Calendar, ...]
    visit_type_id: str
    procedure_id: str
    wish: Wish
    browsing: Browsing = Browsing()
    preferred: tuple[Calendar, ...] = ()
    born: date | None = None
    """Only where a rule goes by age, since a birthday may fall within the search."""


class CheckSlot(Operation[SlotDetail | None]):
    kind = "rsi.check_slot"

    slot_id: str


class Upcoming(Operation[tuple[Appointment, ...]]):
    kind = "rsi.upcoming"

    patient_id: str


class PastVisits(Operation[tuple[Appointment, ...]]):
    """Those that were kept or missed, the latest first."""

    kind = "rsi.past_visits"

    patient_id: str


class Booking(Value):
    appointment_id: str | None
    """None when the slot was taken meanwhile."""


class Book(Operation[Booking]):
    kind = "rsi.book"
    repeat = Repeat.BY_TOKEN
    seconds = WRITE_SECONDS

    action: Literal["book"] = "book"
    patient: Patient
    slot: Slot
    provider_name: str
    location_name: str

    def as_appointment(self, appointment_id: str) -> Appointment:
        names = {"provider_name": self.provider_name, "location_name": self.location_name}
        return Appointment.model_validate({**self.slot.model_dump(), **names, "id": appointment_id})

    @property
    def summary(self) -> str:
        return f"book {self.slot.start:%Y-%m-%d %H:%M} with {self.provider_name} at {self.location_name}"


class _AppointmentChange(Operation[bool]):
    repeat = Repeat.BY_TOKEN
    seconds = WRITE_SECONDS

    action: str
    patient: Patient
    appointment: Appointment
    if_unchanged: bool = False
    """For a yes to what was read out long ago. If the visit has changed since, the result is False."""

    @property
    def summary(self) -> str:
        return f"{self.action} the appointment on {self.appointment.start:%Y-%m-%d %H:%M}"


class Cancel(_AppointmentChange):
    kind = "rsi.cancel"

    action: Literal["cancel"] = "cancel"


class ConfirmAttendance(_AppointmentChange):
    kind = "rsi.confirm"

    action: Literal["confirm"] = "confirm"


class CreatePatient(Operation[Patient]):
    kind = "rsi.create_patient"
    repeat = Repeat.BY_TOKEN
    seconds = WRITE_SECONDS

    action: Literal["create"] = "create"
    patient: Person
    email: str
    address: Address

    @property
    def summary(self) -> str:
        return f"register with {self.email} and {self.address}"


class UpdatePatient(Operation[bool]):
    kind = "rsi.update_patient"
    repeat = Repeat.BY_TOKEN
    seconds = WRITE_SECONDS

    action: Literal["update"] = "update"
    patient: Patient
    caller: str | None
    locale: Locale
    phone: str | None = None
    email: str | None = None
    address: Address | None = None

    @property
    def summary(self) -> str:
        new = {"phone": self.phone, "email": self.email, "address": self.address}
        return "change the " + " and ".join(f"{field} to {value}" for field, value in new.items() if value)


Change = Book | Cancel | ConfirmAttendance | CreatePatient | UpdatePatient


class Reconcile(Operation[None]):
    kind = "rsi.reconcile"

    change: Change


class WatchMove(Operation[None]):
    """Tell the patient and staff if a move has left both appointments standing."""

    kind = "rsi.watch_move"

    old: Appointment
    new: Book
    locale: Locale


class OfferFreed(Operation[None]):
    """A cancellation has made an opening."""

    kind = "rsi.offer_freed"

    provider: str | None
    """By id, or else by name."""
    location_id: str | None
    start: datetime


class IsLikelyDuplicate(Operation[bool]):
    kind = "rsi.is_duplicate"

    person: Person


class MissingDetails(Operation[list[ContactField]]):
    kind = "rsi.missing_details"

    patient_id: str


class DescribeLocations(Operation[list[Place]]):
    kind = "rsi.locations"

    ids: tuple[str, ...]


class ProviderHours(Operation[list[Place]]):
    kind = "rsi.provider_hours"

    provider_id: str


class NeedsInsurance(Operation[bool]):
    kind = "rsi.needs_insurance"

    procedure_id: str
