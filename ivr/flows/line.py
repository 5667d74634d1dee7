"""What every flow knows without asking, and the ways in which a call can turn out."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum, auto

from ivr import dialogue
from ivr.config.practice import Practice, emergency_number_in
from ivr.dialogue import Heard, Note, Record, Scope
from ivr.dialogue.events import ADDED
from ivr.dialogue.values import decode
from ivr.services.reminders.operations import Reminder
from ivr.services.rsi.models import Ability, Directory, Patient, Person
from ivr.services.waitlist.operations import Offer
from speech.interpretation import Act, Intent
from speech.matching.meaning import Meaning
from speech.values.when import age_on

ADULT_AGE = 18
SHORTEST_NOTE_WORDS = 5


@dataclass(frozen=True)
class Line:
    practice: Practice
    caller: str | None
    """The caller ID, unless it is withheld or one of the practice's own numbers."""
    has_called_too_often: bool
    forwarded_from: str | None
    site: str
    """The plain name of the location whose own number was dialled, if one was."""
    desk_number: str
    desk_has_hours: bool
    desk_is_open: bool
    desk_opens: datetime | None
    """These two change with the clock, so a flow that acts on them must remember that it did."""
    began: datetime
    has_scheduling: bool
    has_video: bool
    meaning: Meaning
    directory: Directory | None
    """As last seen by this worker: good for hints and menus, but no flow's path may depend on it."""
    own_number: str = ""
    reminders: tuple[Reminder, ...] = ()
    """Those that the first text answers, or the one that the line has rung about."""
    offer: Offer | None = None
    offer_has_lapsed: bool = False

    @property
    def today(self) -> date:
        """The day on which the call began."""
        return self.began.date()

    def site_of(self, record: Record) -> str:
        """The one that was dialled, or else the one being talked about."""
        locations = self.directory.locations if self.directory else ()
        return self.site or next((at.plain_name for at in locations if at.id == place_of(record)), "")

    def may(self, *abilities: Ability) -> bool:
        """Whether to mention a task, going by what is known of RSI so far."""
        return self.has_scheduling and (self.directory is None or self.directory.allows(*abilities))


Call = dialogue.Call[Line]

VERIFIED = Note("verified", Patient, Scope.PATIENT)
FOR_WHOM = Note("for whom", str, Scope.PATIENT)
"""How the patient is related to the caller, when the caller has said that it is someone else."""


REGISTERED = Note("registered", Patient, Scope.PATIENT)
SUBJECT = Note("subject", Person, Scope.PATIENT)
"""Who is verified or being registered, so that their next call can find this one."""
IS_NEW = Note("has never been seen", bool, Scope.PATIENT)
JUST_BOOKED = Note("booked on this call", bool, Scope.PATIENT)
LAST_CHANGE = Note("last asked of an appointment", Intent, Scope.PATIENT)
"""Kept about its task's number, so that "and the other one" straight afterwards asks for the same."""
NEW_PHONE = Note("phone changed to", str, Scope.PATIENT)
PLACE = Note("id of the location being talked about", str, Scope.PATIENT)
REASON = Note("name of the reason that the caller gave", str, Scope.PATIENT)
ONLY_VISIT = Note("id of the visit that a dropped move left", str)
"""Or that a reminder call is about. The task concerns no other."""
NEXT_REQUEST = Note("request to take next", Intent, Scope.CALL)
WHY_STAFF = Note("why handed over", list[str], Scope.CALL)
"""Each time: a `Cause`, or the topic that the caller asked for."""
WHERE = Note("country the caller is in", str, Scope.CALL)

OPENINGS = ("intent", "anything_else", ADDED)
"""Where a request is made."""
REMINDER = "reminder_reply"
"""The name of the question that a reminder asks."""
READ_BACKS = ("confirm_booking", "confirm_cancel", "confirm_attendance", "confirm_register", "confirm_update")


class Outcome(StrEnum):
    ABANDONED = auto()
    BOOKED = auto()
    MOVED = auto()
    CANCELLED = auto()
    CONFIRMED = auto()
    LOOKED_UP = auto()
    REGISTERED = auto()
    UPDATED = auto()
    INFORMED = auto()
    VIDEO_VISIT = auto()
    VIDEO_STATUS = auto()
    VIDEO_CANCELLED = auto()
    WAITLISTED = auto()
    OFFER_DECLINED = auto()
    REFILLED = auto()
    REMINDER_ANSWERED = auto()
    WENT_ON_BY_TEXT = auto()
    TRANSFERRED = auto()
    MESSAGE = auto()
    EMERGENCY = auto()


FOR_STAFF = (Outcome.TRANSFERRED, Outcome.MESSAGE, Outcome.EMERGENCY)


def is_for_another(call: Call, patient: Person) -> bool:
    """A child does not ring for themselves, whatever the caller has said."""
    return bool(call.recall(FOR_WHOM)) or age_on(call.setting.today, patient.born) < ADULT_AGE


def is_note(heard: Heard) -> bool:
    """People text whole messages without being asked for one."""
    is_long = heard.length >= SHORTEST_NOTE_WORDS or bool(heard.meant.given.email)
    return is_long and not heard.meant.does(Act.DONE, Act.NO, Act.YES, Act.MESSAGE, Act.PERSON)


def patient_concerned(call: Call) -> Patient | None:
    """Who is verified, or else whose reminder or offer is being answered."""
    line = call.setting
    sent_to = [line.offer.booking.patient] if line.offer else [each.patient for each in line.reminders]
    is_answering = call.by_text and not call.tasks_done and len(sent_to) == 1
    return call.recall(VERIFIED) or (sent_to[0] if is_answering else None)


def texting_number(call: Call, patient: Patient) -> str:
    return (call.setting.caller if call.by_text else None) or patient.phone


def emergency_number(call: Call) -> str:
    practice, country = call.setting.practice, call.recall(WHERE)
    return (
        emergency_number_in(country) if country and country != practice.country else practice.emergency_number
    )


def outcome_of(record: Record, *, at_rest: bool) -> str:
    """How the call counts if it ends now."""
    if Outcome.EMERGENCY in record.outcomes:
        return Outcome.EMERGENCY
    if record.outcomes[-1:] == [Outcome.MESSAGE] and (record.pledges or record.is_written):
        return Outcome.MESSAGE
    return record.outcomes[-1] if record.outcomes and at_rest else Outcome.ABANDONED


def things_done(record: Record) -> Counter[str]:
    """A move is marked as its booking first."""
    done = Counter(record.outcomes) - Counter({Outcome.BOOKED.value: record.outcomes.count(Outcome.MOVED)})
    return Counter(
        {what: count for what, count in done.items() if what not in (Outcome.ABANDONED, *FOR_STAFF)}
    )


def why_staff(record: Record) -> set[str]:
    """Nothing for a caller who was offered staff and declined."""
    fact, went = record.facts.get(WHY_STAFF.name), set(FOR_STAFF) & set(record.outcomes)
    causes = set(decode(WHY_STAFF.kind, fact.value)) if fact and went else set()
    return causes | (went & {Outcome.EMERGENCY})


def place_of(record: Record) -> str | None:
    fact = record.facts.get(PLACE.name)
    return str(fact.value) if fact else None


def subject_of(record: Record) -> Person | None:
    fact = record.facts.get(SUBJECT.name)
    return Person.model_validate(fact.value) if fact else None


def verified_in(record: Record) -> Patient | None:
    fact = record.facts.get(VERIFIED.name)
    return Patient.model_validate(fact.value) if fact else None
