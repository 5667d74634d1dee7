from enum import StrEnum, auto

from ivr.dialogue import Operation


class Concern(StrEnum):
    EMERGENCY = auto()
    SELF_HARM = auto()
    MESSAGE = auto()
    CALL_BACK = auto()
    UNKNOWN_OUTCOME = auto()
    OUTCOME_FOUND = auto()
    HALF_MOVED = auto()
    LIKELY_DUPLICATE = auto()
    CONTACT_CHANGED = auto()
    TEXT_RECEIVED = auto()
    UNDELIVERED_LINK = auto()
    FAILED_REFUND = auto()
    REFUND_WANTED = auto()
    JOB_GAVE_UP = auto()

    @property
    def urgent(self) -> bool:
        return self in (Concern.EMERGENCY, Concern.SELF_HARM)


class TellStaff(Operation[None]):
    kind = "staff.tell"

    concern: Concern
    details: str = ""
    phone: str | None = None
    patient: str | None = None
    """The patient's name and birth date, if they were verified."""
    trace_id: str | None = None
    name: str | None = None
    """The name that the caller gave, which nothing has checked."""
    language: str | None = None
    topic: str | None = None
    first_words: str = ""
    cut_off: bool = False
    not_done: str = ""
    """A change that the caller agreed to, and that the line could not make."""

    @property
    def whose(self) -> str | None:
        """The name alone."""
        return self.patient.rpartition(", ")[0] if self.patient else self.name


class LeaveMessage(TellStaff):
    """A fuller version of a message replaces one that was cut off."""

    kind = "staff.message"

    number: int
    """Which of its call's messages it is."""


class AlertAgain(Operation[None]):
    """Unless the task has been claimed or closed."""

    kind = "staff.alert_again"

    task_id: str
