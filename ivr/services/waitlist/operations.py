from datetime import date, datetime, timedelta

from ivr.dialogue import Operation, Phrase, Repeat, Value
from ivr.services.rsi.models import Appointment, Calendar, Patient
from ivr.services.rsi.operations import Book
from speech.locale import Locale
from speech.values.when import Wish

LONGEST_WAIT = timedelta(weeks=12)

Kind = tuple[str, str]
"""The ids of a visit type and a reason, without which RSI will not search."""


class Opening(Value):
    calendar: Calendar
    start: datetime

    @property
    def wall_time(self) -> datetime:
        return self.start.replace(tzinfo=None)


class Waiting(Value):
    """One patient's wish for one visit."""

    patient: Patient
    number: str
    locale: Locale
    calendars: tuple[Calendar, ...]
    kind: Kind
    wish: Wish
    is_new: bool = False
    later: Appointment | None = None
    """The visit that an opening would replace."""
    passed: tuple[datetime, ...] = ()
    """Times that they have already turned down."""
    besides: tuple[str, ...] = ()
    """The ids of the visits that they already had, none of which is the one that they are waiting for."""

    def days(self, today: date) -> list[date]:
        last = min(today + LONGEST_WAIT, self.later.start.date() if self.later else date.max)
        return [day for day in self.wish.days if today <= day <= last]

    def wants(self, opening: Opening) -> bool:
        moment = opening.wall_time
        return (
            opening.calendar in self.calendars
            and (self.later is None or opening.start < self.later.start)
            and moment not in self.passed
            and self.wish.admits(moment)
            and self.wish.admits_hour(moment)
        )


class Offer(Value):
    id: str
    entry_id: str
    number: str
    locale: Locale
    booking: Book
    later: Appointment | None
    until: datetime

    @property
    def opening(self) -> Opening:
        slot = self.booking.slot
        return Opening(calendar=(slot.provider_id, slot.location_id), start=slot.start)

    @property
    def key(self) -> str:
        """Of its wording."""
        return "text.offer_sooner" if self.later else "text.offer"

    @property
    def wording(self) -> dict[str, str | Phrase | datetime]:
        visit = self.booking.as_appointment("").described()
        return {"name": self.booking.patient.first_name, "visit": visit, "until": self.until}


class JoinWaitlist(Operation[None]):
    kind = "waitlist.join"

    waiting: Waiting


class LeaveWaitlist(Operation[None]):
    """By whichever of these is given."""

    kind = "waitlist.leave"

    entry_id: str = ""
    number: str = ""
    patient_id: str = ""


class WatchCalendars(Operation[None]):
    """A day's looks for openings."""

    kind = "waitlist.watch"

    day: date


class MakeOffer(Operation[None]):
    """Send it, and pass the opening on if no answer comes in time."""

    kind = "waitlist.offer"
    repeat = Repeat.NEVER

    offer: Offer


class RenewOffer(Operation[bool]):
    """Whether an offer that has lapsed is the patient's again."""

    kind = "waitlist.renew"
    repeat = Repeat.NEVER

    offer: Offer


class PassOffer(Operation[None]):
    """The patient has not taken it, and goes on waiting."""

    kind = "waitlist.pass"

    offer: Offer
