"""What kind of answer each question expects, which is all that the interpreter is told of it."""

from ivr.dialogue.replies import HOLD
from ivr.flows.line import READ_BACKS
from speech.labels import Asked

LANGUAGE_QUESTION = "language"
"""Here a language is the answer, and is about the doctor."""

_KEYS = {
    Asked.OPEN: ("intent", "topic", "field"),
    Asked.MORE: ("anything_else", "message"),
    Asked.SEEN: ("existing_patient",),
    Asked.NAME: ("name", "first_name", "last_name"),
    Asked.SPELL: ("spell_first_name", "spell_last_name"),
    Asked.BORN: ("dob", "age"),
    Asked.DIGITS: ("phone", "zip", "code"),
    Asked.EMAIL: ("email",),
    Asked.REASON: ("reason", "need"),
    Asked.PROVIDER: ("provider",),
    Asked.PLACE: ("location", "address", "city", "state", "country"),
    Asked.WHEN: ("when",),
    Asked.OFFER: ("slot",),
    Asked.VISIT: ("appointment",),
    # What is said during a wait is mostly a correction, as it is at a read-back.
    Asked.READBACK: (*READ_BACKS, HOLD),
}
_KINDS = {key: kind for kind, keys in _KEYS.items() for key in keys}


def kind_of(key: str | None) -> Asked:
    return _KINDS.get(key or HOLD, Asked.YESNO)
