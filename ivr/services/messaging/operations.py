from datetime import datetime
from enum import IntEnum, StrEnum

from ivr.dialogue import Operation, Repeat, Value
from speech.locale import Locale
from speech.values.emails import written_email

LONGEST_VALIDITY_SECONDS = 36_000


class Delivery(IntEnum):
    """How far a message has got. The values are stored, and a later state has a higher one."""

    PENDING = 0
    UNKNOWN = 1
    SENT = 2
    FAILED = 3
    LANDLINE = 4
    OPTED_OUT = 5
    NOT_ALLOWED = 6
    DELIVERED = 7

    @property
    def failed(self) -> bool:
        return Delivery.FAILED <= self < Delivery.DELIVERED


class Purpose(StrEnum):
    """Each has its own limits. The values are stored."""

    NOTICE = ""
    REPLY = "reply"
    OPENER = "opener"
    """The first of a conversation that a caller asked for, on a phone that may not be theirs."""
    OUTREACH = "outreach"
    """A reminder or an offer."""
    CALL = "call"
    """A reminder call, which is placed at most once just as a text is sent."""

    @property
    def is_in_conversation(self) -> bool:
        return self in (Purpose.REPLY, Purpose.OPENER)


class Text(Value):
    to: str
    body: str
    whatsapp_link: str | None = None
    """Try WhatsApp first, with this link and nothing else, since WhatsApp may not carry health data."""
    valid_seconds: int = LONGEST_VALIDITY_SECONDS
    """After this long it is better not delivered."""
    purpose: Purpose = Purpose.NOTICE


class SendText(Operation[Delivery]):
    kind = "messaging.send"
    repeat = Repeat.NEVER
    seconds = 8

    text: Text
    name: str | None = None
    """For asking after its delivery."""


class FallBack(Operation[Delivery]):
    """Send by SMS what WhatsApp could not deliver."""

    kind = "messaging.fall_back"
    repeat = Repeat.NEVER

    text: Text
    message_id: str


class CheckNumber(Operation[Delivery]):
    """What is already known against texting a number. PENDING when nothing is."""

    kind = "messaging.check_number"

    number: str
    purpose: Purpose = Purpose.NOTICE


class RecordConsent(Operation[None]):
    kind = "messaging.consent"

    number: str
    patient: str
    """RSI's id, or the name that a video visit was booked under."""


class AskByText(Operation[Delivery]):
    """Send a text, and hold the number's next message for this call instead of passing it to staff."""

    kind = "messaging.ask"
    repeat = Repeat.NEVER
    seconds = 8

    text: Text


class TextReply(Value):
    request: Delivery
    body: str

    @property
    def email(self) -> str | None:
        return written_email(self.body)


class ReadReply(Operation[TextReply]):
    kind = "messaging.read_reply"
    replaces_earlier = True

    number: str


class SetOptOut(Operation[None]):
    kind = "messaging.set_opt_out"

    number: str
    opted_out: bool
    in_own_words: bool = False
    """Twilio's "yes" undoes its STOP, but only START undoes a wish that was put in other words."""


class PassOn(Operation[None]):
    """Give staff a text that has come in."""

    kind = "messaging.pass_on"

    number: str
    body: str


class HasConsented(Operation[bool]):
    kind = "messaging.has_consented"

    number: str
    patient: str


class StopCalls(Operation[None]):
    kind = "messaging.stop_calls"

    number: str


class TakeText(Operation[None]):
    """A turn of a conversation."""

    kind = "messaging.take_text"

    sid: str
    number: str
    body: str
    locale: Locale
    received_at: datetime
    is_plain_reply: bool


class CarryOnByText(Operation[None]):
    kind = "messaging.carry_on"

    number: str
