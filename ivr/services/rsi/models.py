"""RSI's resources, with only the fields that the line uses. Ids are opaque; absent fields are normal."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum

from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from ivr.config.practice import Practice
from ivr.dialogue import Phrase, Value
from speech.text.words import any_of, plain
from speech.values.names import Name
from speech.values.opening_hours import Opening

CALLED_OFF = ("cancelled", "rescheduled", "noshow", "fulfilled")
USUAL_LENGTH = timedelta(minutes=30)
"""Assumed where RSI gives no end."""

# How practices name their visit types, in English and Spanish.
_FOR_NEW = any_of(
    [
        "new(?! (?:problem|issue|concern|complaint))|initial|first (?:visit|time)|np",
        "nuev[oa]s?|primera (?:vez|consulta|visita)|inicial",
    ]
)
_FOR_RETURNING = any_of(
    [
        "established|est|existing|return(?:ing)?|current|follow ?up",
        "establecid[oa]s?|existente|subsecuente|seguimiento",
    ]
)


class Resource(Value):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, coerce_numbers_to_str=True)


class Ability(StrEnum):
    READ_PATIENTS = "patients:read"
    WRITE_PATIENTS = "patients:write"
    READ_DIRECTORY = "practices:read"
    READ_SLOTS = "slots:read"
    READ_APPOINTMENTS = "appointments:read"
    BOOK = "appointments:book"
    CANCEL = "appointments:cancel"
    CONFIRM = "appointments:confirm"


BOOKING = (Ability.READ_PATIENTS, Ability.READ_DIRECTORY, Ability.READ_SLOTS, Ability.BOOK)
LOOKING_UP = (Ability.READ_PATIENTS, Ability.READ_APPOINTMENTS)
CONFIRMING = (*LOOKING_UP, Ability.CONFIRM)
CANCELLING = (*LOOKING_UP, Ability.CANCEL)
MOVING = (*BOOKING, *CANCELLING)
UPDATING = (Ability.READ_PATIENTS, Ability.WRITE_PATIENTS)


class Entry(Resource):
    """A location, provider, visit type or procedure."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    """What callers also call it, from practice.toml."""

    @property
    def plain_name(self) -> str:
        return plain(self.name)


class Provider(Entry):
    location_ids: tuple[str, ...] = ()


class VisitType(Entry):
    procedures: tuple[Entry, ...] = ()

    @property
    def is_for_new_patients(self) -> bool:
        return _FOR_NEW.search(self.plain_name) is not None

    @property
    def is_for_returning_patients(self) -> bool:
        return _FOR_RETURNING.search(self.plain_name) is not None and not self.is_for_new_patients


Calendar = tuple[str, str]
"""A provider's id and a location's."""


class Directory(Value):
    scopes: tuple[str, ...] = ()
    locations: tuple[Entry, ...] = ()
    providers: tuple[Provider, ...] = ()
    visit_types: tuple[VisitType, ...] = ()

    def allows(self, *abilities: Ability) -> bool:
        return all(ability in self.scopes for ability in abilities)

    @property
    def reasons(self) -> list[Entry]:
        return self.reasons_in(self.visit_types)

    @staticmethod
    def reasons_in(visit_types: Sequence[VisitType]) -> list[Entry]:
        return list({each.id: each for kind in visit_types for each in kind.procedures}.values())

    def visit_types_for(self, practice: Practice, new_patient: bool) -> list[VisitType]:
        everything = self.visit_types
        if mapped := practice.visit_types.new if new_patient else practice.visit_types.existing:
            return [kind for kind in everything if kind.plain_name in mapped]
        for_new = [kind for kind in everything if kind.is_for_new_patients]
        for_returning = [kind for kind in everything if kind.is_for_returning_patients]
        for_either = [kind for kind in everything if kind not in (*for_new, *for_returning)]
        return (for_new if new_patient else for_returning) or for_either

    def entry(self, entry_id: str) -> Entry:
        return next(entry for entry in (*self.providers, *self.locations) if entry.id == entry_id)

    def name_of(self, entry_id: str) -> str:
        return self.entry(entry_id).name

    def names(self) -> list[str]:
        entries = (*self.locations, *self.providers, *self.reasons)
        return list(dict.fromkeys(name for entry in entries for name in (entry.name, *entry.aliases)))


class PatientSummary(Resource):
    id: str | None = None
    first_name: str = ""
    last_name: str = ""
    date_of_birth: date | None = None
    phone: str | None = None

    @property
    def name(self) -> Name:
        return Name.on_record(self.first_name, self.last_name)


class Address(Value):
    line1: str
    line2: str | None = None
    city: str
    state: str
    zip: str
    country: str | None = None

    def __str__(self) -> str:
        return ", ".join(part for part in (self.line1, self.line2, self.city, self.state, self.zip) if part)


class PatientDetail(PatientSummary):
    email: str | None = None
    address_line1: str | None = None
    address_line2: str | None = None
    city: str | None = None
    state: str | None = None
    zip: str | None = None
    country: str | None = None
    mobile_phone: str | None = None
    home_phone: str | None = None
    work_phone: str | None = None
    other_phone: str | None = None

    @property
    def phones(self) -> list[str]:
        return [
            p
            for p in (self.phone, self.mobile_phone, self.home_phone, self.work_phone, self.other_phone)
            if p
        ]

    @property
    def address(self) -> Address | None:
        """In the shape that writes take."""
        if not (self.address_line1 and self.city and self.state and self.zip):
            return None
        lines = {"line1": self.address_line1, "line2": self.address_line2}
        return Address.model_validate(lines | self.model_dump(include={"city", "state", "zip", "country"}))


class Person(Value):
    first_name: str
    last_name: str
    born: date
    phone: str

    @property
    def name(self) -> Name:
        return Name(self.first_name, self.last_name)

    @property
    def search_key(self) -> str:
        """The same before and after they have a record. Namesakes share it, so it identifies nobody."""
        return plain(str(self))

    def __str__(self) -> str:
        return f"{self.name}, born {self.born}"


class Patient(Person):
    """Someone whom `match` has verified, or whom this call has registered."""

    id: str


class Place(Value):
    name: str
    address: str | None = None
    hours: tuple[Opening, ...] = ()
    fax: str | None = None


class Slot(Resource):
    id: str
    start: datetime
    provider_id: str
    location_id: str
    end: datetime | None = None

    @property
    def wall_time(self) -> datetime:
        return self.start.replace(tzinfo=None)


class SlotDetail(Resource):
    start: datetime
    available: bool
    provider_name: str | None = None
    location_name: str | None = None


class Appointment(Resource):
    id: str
    start: datetime
    status: str | None = None
    provider_id: str | None = None
    provider_name: str | None = None
    location_id: str | None = None
    location_name: str | None = None
    visit_type_id: str | None = None
    reason: str | None = None
    end: datetime | None = None

    @property
    def stands(self) -> bool:
        """A missing or unfamiliar status counts as standing: better mentioned than hidden."""
        return (self.status or "").lower() not in CALLED_OFF

    @property
    def was_kept(self) -> bool:
        """Of one in the past. Few practices mark every visit as fulfilled."""
        return self.stands or (self.status or "").lower() == "fulfilled"

    @property
    def was_missed(self) -> bool:
        return (self.status or "").lower() == "noshow"

    @property
    def ends(self) -> datetime:
        return self.end or self.start + USUAL_LENGTH

    def overlaps(self, slot: Slot) -> bool:
        ends = (self.ends, slot.end or slot.start + USUAL_LENGTH)
        return self.start == slot.start or max(self.start, slot.start) < min(ends)

    def described(self, *, briefly: bool = False) -> Phrase:
        """Never with its reason."""
        phrase = Phrase.of("visit.brief" if briefly else "visit.full", start=self.start)
        if self.provider_name:
            phrase = Phrase.of("visit.with", visit=phrase, provider=self.provider_name)
        if self.location_name and not briefly:
            phrase = Phrase.of("visit.at", visit=phrase, location=self.location_name)
        return phrase
