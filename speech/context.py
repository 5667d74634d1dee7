"""What the line has just asked, which is all that the interpreter knows of a call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto

from speech.labels import Asked, Field
from speech.locale import Locale
from speech.values.date_layouts import DateParts

__all__ = ["Asked", "Context", "Wanted"]


class Wanted(Enum):
    """A value that is read only when it is asked for, or is then read from more of the words."""

    NAME = auto()
    SPELLING = auto()
    BIRTH_DATE = auto()
    PHONE = auto()
    CODE = auto()
    EMAIL = auto()
    ADDRESS = auto()
    ZIP = auto()
    CITY = auto()
    STATE = auto()
    COUNTRY = auto()
    AGE = auto()
    GENDER = auto()
    LANGUAGE = auto()
    CHANNEL = auto()
    DETAIL = auto()
    TOPIC = auto()
    EMERGENCY = auto()
    """Whether this is one."""
    ATTENDANCE = auto()
    """Whether they are coming, in a reply to a reminder that may also ask for anything else."""
    SYMPTOM = auto()
    """Whether the patient has the one that was asked about."""


@dataclass(frozen=True)
class Context:
    asked: Asked
    locale: Locale
    today: date
    wanted: Wanted | None = None
    doing: str = ""
    """The verb that a caller may echo for a yes, as in "cancel it"."""
    stated: str = ""
    """What was read back, which a yes may repeat."""
    catalogue: Mapping[Field, Sequence[str]] = field(default_factory=dict)
    """What the practice calls its providers, places and reasons."""
    digits_so_far: str = ""
    date_so_far: DateParts | None = None
    is_written: bool = False
