"""What a flow may ask about earlier calls."""

from typing import Any

from pydantic import Field, JsonValue

from ivr.dialogue import Answers, Failure, Operation, Scope, Value
from ivr.dialogue.values import encode
from ivr.services.doctorsa.operations import CancelVideoVisit, Refund
from ivr.services.rsi.operations import Booking, Change, WatchMove


def took_effect(write: Operation[Any], result: JsonValue, failure: Failure | None) -> bool:
    if isinstance(write, CancelVideoVisit):
        return result in list(Refund)
    return failure is None and result not in (False, encode(Booking(appointment_id=None)))


class UnheardChange(Value):
    change: Change
    result: JsonValue
    failure: Failure | None
    announced: bool
    """The outcome was spoken, though the caller said nothing after it."""

    @property
    def was_done(self) -> bool:
        return took_effect(self.change, self.result, self.failure)


class DroppedCall(Value):
    unheard: UnheardChange | None = None
    half_move: WatchMove | None = None
    answers: Answers = Field(default_factory=dict)


class FindDroppedCall(Operation[DroppedCall]):
    """What is left of this patient's last call, if that was a few minutes ago. Never a namesake's."""

    kind = "calls.find_dropped"
    scope = Scope.PATIENT

    person: str
    """Their name and birth date, which only narrows the search."""
    patient_id: str | None = None
    """None for someone who is not verified, and who may be finishing a registration."""
    phone: str | None = None


class WrapUp(Operation[None]):
    kind = "calls.wrap_up"

    broke_off: bool = False
    """The line lost the caller, who therefore may not have heard its last reply."""


class ReportBreak(Operation[None]):
    """Tell staff what became of any write that a failed turn cut across."""

    kind = "calls.report_break"
