"""What Twilio sends down the socket, and how much of it is taken."""

from typing import Annotated, Any

from pydantic import BaseModel, Discriminator, Field, Tag, TypeAdapter, ValidationError

LARGEST_FRAME = 16 * 1024
FRAMES_A_SECOND, FRAMES_AT_ONCE = 50, 200


class BadFrame(Exception):
    """Ends its socket, and no other."""


class Setup(BaseModel):
    call_id: str = Field(alias="callSid", pattern=r"^[\w-]{1,64}$")
    parameters: dict[str, str] = Field(alias="customParameters")


class Prompt(BaseModel):
    words: str = Field(alias="voicePrompt")
    last: bool = True


class Key(BaseModel):
    digit: str = Field(pattern=r"^[0-9*#A-Da-d]$")


class Interrupt(BaseModel):
    played: str | None = Field(None, alias="utteranceUntilInterrupt")


class Info(BaseModel):
    name: object = None
    value: object = None


class Fault(BaseModel):
    """Its description is left unread, since it may quote what we said."""


class Unknown(BaseModel):
    """Twilio adds kinds without notice."""

    type: str


Frame = Setup | Prompt | Key | Interrupt | Info | Fault | Unknown


def _kind(frame: Any) -> str:
    kind = frame.get("type") if isinstance(frame, dict) else None
    return str(kind) if kind in ("setup", "prompt", "dtmf", "interrupt", "info", "error") else "unknown"


_frames: TypeAdapter[Frame] = TypeAdapter(
    Annotated[
        Annotated[Setup, Tag("setup")]
        | Annotated[Prompt, Tag("prompt")]
        | Annotated[Key, Tag("dtmf")]
        | Annotated[Interrupt, Tag("interrupt")]
        | Annotated[Info, Tag("info")]
        | Annotated[Fault, Tag("error")]
        | Annotated[Unknown, Tag("unknown")],
        Discriminator(_kind),
    ]
)


class Frames:
    """One socket's."""

    def __init__(self, now: float) -> None:
        self._allowance, self._counted_at = float(FRAMES_AT_ONCE), now

    def read(self, text: str | None, now: float) -> Frame:
        earned = (now - self._counted_at) * FRAMES_A_SECOND
        self._allowance, self._counted_at = min(FRAMES_AT_ONCE, self._allowance + earned) - 1, now
        if self._allowance < 0:
            raise BadFrame("too many frames")
        if text is None or len(text) > LARGEST_FRAME:
            raise BadFrame("not text, or too long")
        try:
            return _frames.validate_json(text)
        except ValidationError:
            raise BadFrame("malformed") from None
