"""What one utterance was taken to mean, and the types that it is made of. Flows know speech only by these.

It is stored with the call, so a new model cannot change a call's past.
"""

from dataclasses import dataclass, replace
from datetime import date
from enum import IntEnum
from typing import Any, Self

from speech.guards.danger import Alarm, Danger
from speech.labels import STEERING, Act, Field, Intent, Role
from speech.locale import Locale
from speech.values.addresses import AddressParts, ContactField
from speech.values.codes import Channel, CodeTrouble
from speech.values.date_layouts import DateParts
from speech.values.names import Name
from speech.values.phones import PhoneReading
from speech.values.positions import Pick, Place
from speech.values.traits import Trait
from speech.values.when.said import TimeSaid

__all__ = [
    "QUESTIONS",
    "STEERING",
    "Act",
    "AddressParts",
    "Assent",
    "Channel",
    "CodeTrouble",
    "ContactField",
    "Danger",
    "DateParts",
    "Field",
    "Given",
    "Intent",
    "Interpretation",
    "Mention",
    "Name",
    "PhoneReading",
    "Place",
    "Role",
    "Trait",
]

QUESTIONS = tuple(act for act in Act if act.startswith("ask_"))
OF_AN_ANSWER = (Act.ANY, Act.SOONEST, Act.CHANGE_TIME, Act.CHANGE_NAME, Act.CHANGE_BORN)
OFTEN_IN_PASSING = (Field.AGE, Field.CITY, Field.COUNTRY, Field.LANGUAGE)
"""As in "slow down, I'm 88", which is still a command."""


class Assent(IntEnum):
    NONE = 0
    LIKELY = 1
    """The tagger hears a yes."""
    PLAIN = 2
    """It also opens with one, and sets no condition."""
    CONSENT = 3
    """The guard accounts for every word as a yes. Only this allows a write."""


@dataclass(frozen=True)
class Mention:
    field: Field
    role: Role
    words: str
    traits: tuple[Trait, ...] = ()
    """Of a provider."""


@dataclass(frozen=True)
class Given:
    """The values in the words, whether they were asked for or volunteered."""

    patient: str | None = None
    """Who the visit is for, by one word in every language: "son", "mother", "self", "someone"."""
    name: Name | None = None
    has_one_name: bool = False
    spelling: str | None = None
    born: tuple[date, ...] | DateParts | None = None
    """One date, two to choose between, or the parts so far."""
    phone: PhoneReading | None = None
    extension: str = ""
    digits: str = ""
    """Where nothing else was said."""
    email: str | None = None
    contact_fields: tuple[ContactField, ...] = ()
    address: AddressParts | None = None
    zip: str | None = None
    city: str | None = None
    state: str | None = None
    country: str | None = None
    is_abroad: bool = False
    language: str | None = None
    """For a video visit's doctor."""
    age: int | None = None
    gender: str | None = None
    minutes: int | None = None
    channel: Channel | None = None
    has_no_channel: bool = False
    code: str = ""
    code_trouble: CodeTrouble | None = None


@dataclass(frozen=True)
class Interpretation:
    acts: tuple[Act, ...] = ()
    assent: Assent = Assent.NONE
    requests: tuple[Intent, ...] = ()
    """Two when it could be either."""
    times: tuple[TimeSaid, ...] = ()
    unexplained: tuple[str, ...] = ()
    """Words that name a time, but none that the line knows."""
    picks: tuple[Pick, ...] = ()
    position: Place | None = None
    """Where that is all that was said. "Three" may also be a time."""
    mentions: tuple[Mention, ...] = ()
    """All else that was named, in spoken order."""
    given: Given = Given()
    topics: tuple[str, ...] = ()
    """The practice's own subjects that the words name."""
    taught_topic: str = ""
    """The one whose answer the practice has said that these words ask for."""
    is_question: bool = False
    addition: "Addition | None" = None

    # What the guards found.
    alarm: Alarm | None = None
    in_danger: bool | None = None
    """The answer to a question about an emergency or a symptom."""
    cannot_wait: bool = False
    stops_texts: bool = False
    stops_calls: bool = False
    language: Locale | None = None
    """The one to change to."""

    def does(self, *acts: Act) -> bool:
        return any(act in self.acts for act in acts)

    @property
    def answer(self) -> bool | None:
        """As a yes or a no, where nothing much hangs on it."""
        if self.assent:
            return True
        return False if self.does(Act.NO) and not self.does(Act.YES, Act.HEDGE) else None

    @property
    def waitlist(self) -> bool | None:
        """True to join it, and False to leave."""
        return False if self.does(Act.OFF_WAITLIST) else self.does(Act.WAITLIST) or None

    @property
    def names_anything(self) -> bool:
        roles = [
            *(t.role for t in self.times),
            *(p.role for p in self.picks),
            *(m.role for m in self.mentions if m.field not in OFTEN_IN_PASSING),
        ]
        return bool(self.unexplained) or any(role is not Role.ASIDE for role in roles)

    def pieces(self, field: Field, *roles: Role) -> list[str]:
        """The words for a field: those that are wanted, unless other roles are named."""
        return [m.words for m in self.mentions if m.field is field and m.role in (roles or (Role.WANTED,))]

    def traits(self, role: Role) -> tuple[Trait, ...]:
        return tuple(trait for each in self.mentions if each.role is role for trait in each.traits)

    def points_to(self, place: Place) -> bool:
        return any((pick.place, pick.role) == (place, Role.WANTED) for pick in self.picks)

    def giving(self, **values: Any) -> Self:
        return replace(self, given=replace(self.given, **values))

    def as_question(self) -> "Interpretation":
        return Interpretation(
            acts=tuple(act for act in self.acts if act in QUESTIONS),
            times=tuple(said for said in self.times if said.role is Role.ASIDE),
            mentions=tuple(m for m in self.mentions if m.role is Role.ASIDE or m.field is Field.INSURER),
            topics=self.topics,
            taught_topic=self.taught_topic,
            is_question=True,
        )

    def less_question(self) -> Self:
        acts = tuple(act for act in self.acts if act not in QUESTIONS)
        mentions = tuple(each for each in self.mentions if each.field is not Field.INSURER)
        return replace(
            self,
            mentions=mentions,
            acts=acts,
            requests=tuple(r for r in self.requests if r is not Intent.INFO),
            topics=(),
            taught_topic="",
        )

    def in_passing(self) -> "Interpretation":
        """What is left for other questions, once one has taken all that the words named as its answer."""
        return Interpretation(
            acts=tuple(act for act in self.acts if act not in OF_AN_ANSWER),
            mentions=tuple(m for m in self.mentions if m.field in (Field.MEDICINE, Field.PHARMACY)),
            given=Given(patient=self.given.patient),
            topics=self.topics,
            in_danger=self.in_danger,
        )


@dataclass(frozen=True)
class Addition:
    """A second request in the same breath."""

    words: str
    meant: Interpretation
