"""What the interpreter is told of each question."""

from dataclasses import replace
from datetime import date

from ivr.dialogue import Record
from ivr.dialogue.replies import HOLD
from ivr.flows.line import READ_BACKS, REMINDER
from ivr.flows.questions.fields import UnsureDate
from ivr.services.rsi.models import Directory
from speech.context import Asked, Context, Wanted
from speech.interpretation import Field
from speech.locale import Locale

FOLLOW_UP = "follow_up"
"""The name of Doctorsa's own questions, which have the key `need`."""

_EXPECTED: dict[str | None, tuple[Asked, Wanted | None]] = {
    "intent": (Asked.OPEN, None),
    "topic": (Asked.OPEN, Wanted.TOPIC),
    "field": (Asked.DETAIL, Wanted.DETAIL),
    **dict.fromkeys(("anything_else", "message", HOLD), (Asked.MORE, None)),
    "existing_patient": (Asked.SEEN, None),
    **dict.fromkeys(("name", "first_name", "last_name"), (Asked.NAME, Wanted.NAME)),
    **dict.fromkeys(("spell_first_name", "spell_last_name"), (Asked.SPELL, Wanted.SPELLING)),
    "dob": (Asked.BORN, Wanted.BIRTH_DATE),
    "age": (Asked.AGE, Wanted.AGE),
    "phone": (Asked.DIGITS, Wanted.PHONE),
    "zip": (Asked.DIGITS, Wanted.ZIP),
    "code": (Asked.DIGITS, Wanted.CODE),
    "email": (Asked.EMAIL, Wanted.EMAIL),
    **dict.fromkeys(("reason", "need"), (Asked.REASON, None)),
    "provider": (Asked.PROVIDER, None),
    "location": (Asked.PLACE, None),
    "address": (Asked.PLACE, Wanted.ADDRESS),
    "city": (Asked.WHERE, Wanted.CITY),
    "state": (Asked.WHERE, Wanted.STATE),
    "country": (Asked.WHERE, Wanted.COUNTRY),
    "when": (Asked.WHEN, None),
    "slot": (Asked.OFFER, None),
    "appointment": (Asked.VISIT, None),
    "channel": (Asked.CHANNEL, Wanted.CHANNEL),
    "gender": (Asked.GENDER, Wanted.GENDER),
    "language": (Asked.LANGUAGE, Wanted.LANGUAGE),
    "emergency_check": (Asked.YESNO, Wanted.EMERGENCY),
    REMINDER: (Asked.OPEN, Wanted.ATTENDANCE),
    FOLLOW_UP: (Asked.YESNO, Wanted.SYMPTOM),
    # What is said while the line works is mostly a correction, as it is at a read-back.
    **dict.fromkeys((*READ_BACKS, None), (Asked.READBACK, None)),
}
_TEXTING = ("text", "number", "caller_id", "email_by_text", "resend", "waitlist", "reminder_call")
_DOING: dict[str | None, str] = {
    "confirm_cancel": "cancel",
    "confirm_attendance": "confirm",
    "confirm_register": "register",
    "confirm_update": "update",
    "confirm_keep_both": "confirm",
    **{f"confirm_{what}": "text" for what in _TEXTING},
}


def context_at(key: str | None, locale: Locale, today: date) -> Context:
    """For a first answer to the question with this key."""
    asked, wanted = _EXPECTED.get(key, (Asked.YESNO, None))
    return Context(asked, locale, today, wanted, _DOING.get(key, ""))


def context_of(record: Record, today: date, directory: Directory | None) -> Context:
    """For the caller's next words."""
    return replace(
        _of_open_question(record, today),
        catalogue=_catalogue(directory or Directory()),
        is_written=record.is_written,
    )


def _catalogue(directory: Directory) -> dict[Field, list[str]]:
    reasons = [each for kind in directory.visit_types for each in kind.procedures]
    entries = {Field.PROVIDER: directory.providers, Field.PLACE: directory.locations, Field.REASON: reasons}
    return {
        field: [name for each in some for name in (each.name, *each.aliases)]
        for field, some in entries.items()
    }


def _of_open_question(record: Record, today: date) -> Context:
    key, asking = record.open_question, record.asking
    if key is None or asking is None:
        return context_at(None, record.locale, today)
    fact = record.facts.get(asking.name)
    part = fact.value if fact and fact.about == asking.about and not fact.whole else None
    # The narrow question about a time is a yes-or-no one.
    kind = (
        asking.name
        if asking.name in (FOLLOW_UP, REMINDER)
        else "confirm_when"
        if part and key == "when"
        else key
    )
    return replace(
        context_at(kind, record.locale, today),
        stated=asking.stated,
        digits_so_far=part if isinstance(part, str) else "",
        date_so_far=UnsureDate.model_validate(part).parts if part and key == "dob" else None,
    )
