"""What the line does next, in finished sentences."""

from typing import Annotated, Literal

from pydantic import Field

from ivr.dialogue.questions import Listening
from ivr.dialogue.values import Value
from speech.locale import Locale

HOLD = "hold"


class _Reply(Value):
    turn: int
    locale: Locale
    slow: bool
    foreign: dict[str, Locale] = Field(default_factory=dict)
    statements: tuple[str, ...]
    """Spoken first. No yes counts until they have been heard."""


class Ask(_Reply):
    kind: Literal["ask"] = "ask"
    key: str
    prompt: tuple[str, ...]
    listening: Listening
    is_firm: bool = False
    """Whether the statements hold an announcement, and not only what the question is about."""


class Dial(_Reply):
    kind: Literal["dial"] = "dial"
    number: str
    briefing: tuple[str, ...] = ()
    """What staff hear, and the caller does not, before they accept the call."""


class HangUp(_Reply):
    kind: Literal["hang_up"] = "hang_up"


Reply = Annotated[Ask | Dial | HangUp, Field(discriminator="kind")]
