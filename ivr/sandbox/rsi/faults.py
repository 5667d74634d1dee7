"""What can go wrong at RSI. BEFORE and AFTER say whether the write had been made."""

from enum import Enum, auto


class Fault(Enum):
    REPLY_LOST_BEFORE = auto()
    REPLY_LOST_AFTER = auto()
    TOKEN_EXPIRED = auto()  # The confirmation token; for the access token, see UNAUTHORIZED.
    TOKEN_FORGOTTEN = auto()
    LOST_AFTER_THEN_FORGOTTEN = auto()
    INTERNAL_BEFORE = auto()
    INTERNAL_AFTER = auto()
    INCOMPLETE_BEFORE = auto()
    INCOMPLETE_AFTER = auto()
    MISMATCH = auto()
    CONFLICT = auto()
    SLOT_TAKEN = auto()  # On `book` or `get_slot`; the slot stays taken.
    UNAUTHORIZED = auto()
    FORBIDDEN_SCOPE = auto()
    FORBIDDEN_TENANT = auto()
    NOT_FOUND = auto()
    DECLINED = auto()
    UPSTREAM_UNAVAILABLE = auto()
    NOT_SUPPORTED = auto()
    HTML_PAGE_BEFORE = auto()
    HTML_PAGE_AFTER = auto()
    BAD_CURSOR = auto()


# Faults that answer with a problem's code in place of doing the work, and after doing it.
CODES_BEFORE = {
    Fault.INTERNAL_BEFORE: "internal",
    Fault.INCOMPLETE_BEFORE: "confirmation_incomplete",
    Fault.MISMATCH: "confirmation_mismatch",
    Fault.CONFLICT: "conflict",
    Fault.UNAUTHORIZED: "unauthorized",
    Fault.FORBIDDEN_SCOPE: "forbidden_scope",
    Fault.FORBIDDEN_TENANT: "forbidden_tenant",
    Fault.NOT_FOUND: "not_found",
    Fault.DECLINED: "validation",
    Fault.UPSTREAM_UNAVAILABLE: "upstream_unavailable",
    Fault.NOT_SUPPORTED: "capability_not_supported",
}
CODES_AFTER = {Fault.INTERNAL_AFTER: "internal", Fault.INCOMPLETE_AFTER: "confirmation_incomplete"}

# These concern the token or the write itself, so they let the challenge pass unless told otherwise.
USUAL_PHASES = dict.fromkeys(
    (
        Fault.REPLY_LOST_AFTER,
        Fault.TOKEN_EXPIRED,
        Fault.TOKEN_FORGOTTEN,
        Fault.LOST_AFTER_THEN_FORGOTTEN,
        Fault.INTERNAL_AFTER,
        Fault.INCOMPLETE_BEFORE,
        Fault.INCOMPLETE_AFTER,
        Fault.MISMATCH,
        Fault.CONFLICT,
        Fault.SLOT_TAKEN,
        Fault.DECLINED,
        Fault.HTML_PAGE_AFTER,
    ),
    2,
)
