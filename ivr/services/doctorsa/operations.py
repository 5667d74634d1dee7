"""What flows may ask of Doctorsa."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum, auto
from typing import Literal

from ivr.dialogue import Operation, Phrase, Repeat, Value
from ivr.services.messaging.operations import Delivery
from speech.guards.danger import Danger, spot_danger
from speech.locale import Locale, languages
from speech.values.codes import Channel
from speech.values.names import Name

Price = tuple[Decimal, str]
CODE_DIGITS = {Channel.WHATSAPP: 6, Channel.EMAIL: 5}


class Reason(StrEnum):
    NO_DOCTORS_ONLINE = auto()
    TTA_TOO_HIGH = auto()
    NO_DATA = auto()
    COUNTRY_NOT_SUPPORTED = auto()
    OUT_OF_HOURS = auto()
    LANGUAGE_NOT_SUPPORTED = auto()
    URGENT_CARE_ONLY = auto()
    NOT_ELIGIBLE = auto()
    NOT_ALLOWED = auto()
    INSUFFICIENT_INFORMATION = auto()


class Rejection(Value):
    reason: Reason
    doctors_back: datetime | None = None


class ListChannels(Operation[tuple[Channel, ...]]):
    kind = "doctorsa.channels"


class StartSession(Operation[str | Rejection]):
    kind = "doctorsa.start"
    replaces_earlier = True

    country: str


class Quote(Value):
    price: Price
    minutes: tuple[int, ...]
    timezone: str | None


class GetQuote(Operation[Quote | Rejection]):
    kind = "doctorsa.quote"
    replaces_earlier = True

    session: str
    city: str
    age: int
    language: str


class FindZone(Operation[str | None]):
    """Doctorsa gives one zone for a whole country."""

    kind = "doctorsa.zone"

    city: str
    country: str


class SelectSlot(Operation[None]):
    kind = "doctorsa.slot"
    replaces_earlier = True

    session: str
    minutes: int


class FollowUpQuestion(Value):
    question: str

    @property
    def danger(self) -> Danger | None:
        """What a yes to it would be a sign of."""
        signs = (spot_danger(self.question, Locale(language, "")) for language in languages())
        return next(filter(None, signs), None)


class SubmitNeed(Operation[FollowUpQuestion | Rejection | None]):
    """None means that the need is allowed."""

    kind = "doctorsa.need"
    replaces_earlier = True

    session: str
    need: str


class Contact(Value):
    channel: Channel
    address: str
    """An email address, or a phone number."""


class SetContact(Operation[bool]):
    """False when the session is locked to an earlier contact, and a new one is needed."""

    kind = "doctorsa.contact"
    replaces_earlier = True

    session: str
    contact: Contact
    replacing: bool


class SetPatient(Operation[None]):
    kind = "doctorsa.patient"
    replaces_earlier = True

    session: str
    name: Name
    gender: str


class CodeSending(Value):
    outcome: Literal["sent", "maybe_sent", "too_soon", "refused", "too_many"]
    wait_seconds: int = 0
    next_at: datetime | None = None


class SendCode(Operation[CodeSending]):
    kind = "doctorsa.send_code"
    repeat = Repeat.NEVER
    replaces_earlier = True

    session: str
    contact: Contact
    caller: str | None
    not_before: datetime | None


class VideoVisit(Value):
    """A booking as the line must remember it after the call."""

    session: str
    name: Name
    caller: str | None
    phone: str
    """The number that the caller confirmed. No link goes anywhere else."""
    by_whatsapp: bool
    locale: Locale
    timezone: str
    emergency_number: str
    checkout_url: str = ""
    links_sent: int = 0
    cancelled_by_caller: bool = False


class CodeCheck(Value):
    outcome: Literal["accepted", "wrong", "no_link"]
    visit_id: str = ""


class CheckCode(Operation[CodeCheck]):
    """A right code also sends the link and begins the follow-up, since the caller may hang up at once."""

    kind = "doctorsa.check_code"
    repeat = Repeat.BY_TOKEN

    visit: VideoVisit
    channel: Channel
    code: str


class Stage(StrEnum):
    UNPAID = auto()
    PAID = auto()
    ASSIGNED = auto()
    EXPIRED = auto()
    PAYMENT_FAILED = auto()
    NO_DOCTOR = auto()
    CANCELLED = auto()

    @property
    def is_over(self) -> bool:
        return self not in (Stage.UNPAID, Stage.PAID, Stage.ASSIGNED)


class Progress(Value):
    stage: Stage
    doctor: str | None = None
    start: datetime | None = None
    timezone: str = "UTC"
    minutes_away: int = 0
    details_url: str | None = None
    link: Delivery = Delivery.PENDING

    @property
    def doctor_and_time(self) -> dict[str, object]:
        """For the wording. Doctorsa may give neither."""
        when = (
            Phrase.of("video.at", start=self.start, zone=self.timezone)
            if self.start
            else Phrase.of("video.soon")
        )
        if self.minutes_away > 1:
            when = Phrase.of("video.in_minutes", when=when, minutes=self.minutes_away)
        return {"doctor": self.doctor or Phrase.of("video.a_doctor"), "when": when}


class GetProgress(Operation[Progress]):
    kind = "doctorsa.progress"
    replaces_earlier = True

    visit_id: str


class SendLinkAgain(Operation[Delivery | None]):
    """None when it has been sent too often."""

    kind = "doctorsa.send_link"
    repeat = Repeat.NEVER
    seconds = 8

    visit_id: str
    new_phone: str | None = None


class HasVideoVisit(Operation[bool]):
    kind = "doctorsa.has_visit"

    caller: str
    however_old: bool = False


class FindVideoVisit(Operation[str | None]):
    kind = "doctorsa.find_visit"

    caller: str
    name: Name
    however_old: bool = False


class Refund(StrEnum):
    NONE_DUE = auto()
    MADE = auto()
    FORFEITED = auto()
    FAILED = auto()
    UNKNOWN = auto()


class CancelVideoVisit(Operation[Refund | Progress]):
    """Cancels nothing and gives the new progress, if the terms that the caller accepted no longer hold."""

    kind = "doctorsa.cancel"
    repeat = Repeat.BY_TOKEN

    visit_id: str
    stage: Stage

    @property
    def summary(self) -> str:
        return "cancel the video visit"


class FollowUp(Operation[None]):
    kind = "doctorsa.follow_up"

    visit_id: str


class CheckNews(Operation[None]):
    """Tell staff if a text about a visit has bounced."""

    kind = "doctorsa.check_news"

    visit: VideoVisit
    name: str
    body: str
