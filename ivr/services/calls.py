"""What a flow may ask about earlier calls."""

from pydantic import Field, JsonValue

from ivr.dialogue import Answers, Failure, Operation, Scope, Value
from ivr.dialogue.values import encode
from ivr.services.rsi.operations import Booking, Change, WatchMove


class UnheardChange(Value):
    change: Change
    result: JsonValue
    failure: Failure | None
    announced: bool
    """The outcome was spoken, though the caller said nothing after it."""

    @property
    def was_done(self) -> bool:
        return self.failure is None and self.result != encode(Booking(appointment_id=None))


class DroppedCall(Value):
    unheard: UnheardChange | None = None
    half_move: WatchMove | None = None
    answers: Answers = Field(default_factory=dict)


class FindDroppedCall(Operation[DroppedCall]):
    """What is left of this person's last call, if that was a few minutes ago."""

    kind = "calls.find_dropped"
    scope = Scope.PATIENT

    person: str


class WrapUp(Operation[None]):
    kind = "calls.wrap_up"
