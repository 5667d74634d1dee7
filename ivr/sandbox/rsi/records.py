"""What the practice's scheduling system holds."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta

VISIT_LENGTH = timedelta(minutes=30)


def opaque_id(kind: str, *key: object) -> str:
    """The same key always gives the same id, from which nothing can be read."""
    return f"{kind}_{hashlib.sha256(repr((kind, key)).encode()).hexdigest()[:22]}"


@dataclass(frozen=True)
class Address:
    line1: str
    city: str
    state: str
    zip: str
    line2: str | None = None
    country: str | None = None

    def __str__(self) -> str:
        parts = (self.line1, self.line2, self.city, f"{self.state} {self.zip}", self.country)
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Location:
    id: str
    name: str
    address: Address
    fax: str


@dataclass(frozen=True)
class Procedure:
    id: str
    name: str
    category: str | None = None
    requires_insurance: bool = False


@dataclass(frozen=True)
class VisitType:
    id: str
    name: str
    procedures: tuple[Procedure, ...]


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    locations: Mapping[int, Location]  # By weekday; Monday is 0.
    procedures: tuple[Procedure, ...]
    npi: str | None = None
    credentials: str | None = None


@dataclass(frozen=True)
class Slot:
    provider: Provider
    location: Location
    visit_type: VisitType
    procedure: Procedure
    start: datetime

    @property
    def id(self) -> str:
        return opaque_id("slt", self.provider.id, self.visit_type.id, self.procedure.id, str(self.start))


@dataclass
class Patient:
    id: str
    first_name: str
    last_name: str
    date_of_birth: date | None
    phone: str
    email: str | None
    address: Address | None
    last_updated: datetime


@dataclass
class Appointment:
    id: str
    patient: Patient
    provider: Provider
    location: Location
    visit_type: VisitType
    procedure: Procedure
    start: datetime
    status: str | None

    @property
    def is_live(self) -> bool:
        return self.status not in ("cancelled", "rescheduled")
