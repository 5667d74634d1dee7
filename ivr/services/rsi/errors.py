"""RSI's failures, told apart by `code`: one HTTP status can have four meanings."""

from enum import StrEnum, auto

from ivr.dialogue import Failed, Trouble


class Code(StrEnum):
    UNAUTHORIZED = auto()
    FORBIDDEN_SCOPE = auto()
    FORBIDDEN_TENANT = auto()
    NOT_FOUND = auto()
    VALIDATION = auto()
    CONFIRMATION_REQUIRED = auto()
    CONFIRMATION_MISMATCH = auto()
    CONFIRMATION_INCOMPLETE = auto()
    SLOT_UNAVAILABLE = auto()
    CONFLICT = auto()
    UPSTREAM_UNAVAILABLE = auto()
    CAPABILITY_NOT_SUPPORTED = auto()
    INTERNAL = auto()

    NO_REPLY = auto()
    UNREADABLE = auto()
    """A reply with no code that we know, such as a proxy's error page."""


PASSING = (Code.UPSTREAM_UNAVAILABLE, Code.INTERNAL, Code.NO_REPLY, Code.UNREADABLE, Code.CONFLICT)


class RsiError(Failed):
    def __init__(self, code: Code, trace_id: str | None = None) -> None:
        super().__init__(Trouble.UNAVAILABLE if code in PASSING else Trouble.REFUSED, trace_id)
        self.code = code


class ConfirmationRequired(RsiError):
    """The 428 that begins every write. It is a step of the protocol, and not the patient's consent."""

    def __init__(self, token: str, trace_id: str | None) -> None:
        super().__init__(Code.CONFIRMATION_REQUIRED, trace_id)
        self.token = token
