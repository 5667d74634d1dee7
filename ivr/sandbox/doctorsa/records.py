"""What Doctorsa remembers."""

from dataclasses import dataclass, field
from datetime import datetime
from uuid import uuid4

UNPAID = ("draft", "phone_pending", "verified")


@dataclass(frozen=True)
class SentCode:
    channel: str
    to: str
    code: str


@dataclass
class Session:
    country: str
    expires_at: datetime
    id: str = field(default_factory=lambda: str(uuid4()))
    status: str = "draft"
    city: str | None = None
    age: int | None = None
    language: str | None = None
    slot_offset: int | None = None
    needs: list[str] = field(default_factory=list)
    need_allowed: bool = False
    channel: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    gender: str | None = None

    email: str | None = None
    email_locked: bool = False
    email_verified_at: datetime | None = None
    phone: str | None = None
    phone_verified: bool = False
    awaited_code: SentCode | None = None
    next_code_at: dict[str, datetime] = field(default_factory=dict)  # By channel.

    checkout_id: str | None = None
    checkout_url: str | None = None
    paid_at: datetime | None = None
    doctor_name: str | None = None
    appointment_time: datetime | None = None
    request_details_url: str | None = None

    cancel_reason: str | None = None
    rejection_type: str | None = None
    rejection_reason: str | None = None

    @property
    def currency(self) -> str:
        return "USD" if self.country == "US" else "EUR"

    @property
    def missing_context(self) -> list[str]:
        return [name for name in ("city", "age", "language") if getattr(self, name) is None]

    @property
    def missing_profile(self) -> list[str]:
        return [name for name in ("first_name", "last_name", "gender") if getattr(self, name) is None]
