"""Which settings the console can change, and what it calls them.

Phone numbers are not among them, so that a stolen login cannot send callers elsewhere.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ivr.config.changes import Path, same_path
from ivr.console.settings.fields import Choice, Field, Lines, Moment, Spoken
from ivr.flows.asides.info import Topic
from ivr.services.rsi.models import Directory

ONE_A_LINE = "One on each line."
DAYS = f'{ONE_A_LINE} Give the year, such as "Jan 1, 2027" or "Dec 24-26, 2027".'
HOURS = f'{ONE_A_LINE} Such as "Mon-Fri 8am-12pm, 1pm-5pm".'
AGES = 'Such as "18+" or "0-17". Empty is any age.'


@dataclass(frozen=True)
class Form:
    title: str
    about: str
    fields: Callable[[str], Sequence[Field]]
    """For the entry of that name, if the form is for a table."""
    entries: Callable[[Directory], Iterable[str]] | None = None
    new_entry: str = ""
    """What to ask for, where the manager names the entries."""
    goes_with_first: bool = False
    """Emptying the first field takes out the rest."""


def _notice(_: str) -> Sequence[Field]:
    return (
        Spoken(("notice", "say"), "Notice", "Empty it to take the notice down."),
        Moment(("notice", "until"), "Until", "Empty is the end of today."),
        Choice(
            ("notice", "closed"),
            "Closed until then",
            options={
                "": "No, the notice is only said",
                "true": "Yes: do not ring the desk, and book nothing earlier",
            },
        ),
    )


def _hours(_: str) -> Sequence[Field]:
    return (
        Lines(("hours",), "Desk hours", f"{HOURS} Empty is always open."),
        Lines(("holidays",), "Holidays", f"The desk is not rung, and nothing is booked. {DAYS}"),
        Lines(("closed",), "Days with no bookings", f"The desk still answers. {DAYS}"),
    )


def _rules(_: str) -> Sequence[Field]:
    return (
        Field(("minimum_notice",), "Least notice for a booking", 'Such as "2 hours". Empty is 45 minutes.'),
        Field(
            ("new_patient_after",),
            "Book as a new patient after",
            'Time since the last visit, such as "3 years".',
        ),
        Field(("late_cancellation", "within"), "A cancellation is late within", 'Such as "24 hours".'),
        Spoken(("late_cancellation", "say"), "What to say of a late cancellation"),
        Spoken(("bring",), "What to bring to any visit"),
        Lines(("desk_only_reasons",), "Reasons that only staff book", f"By RSI's names. {ONE_A_LINE}"),
        Lines(("staff_only_ages",), "Ages that go to the desk", f'{ONE_A_LINE} Such as "13-17".'),
    )


def _answer(topic: str) -> Sequence[Field]:
    return (
        Spoken(("answers", topic), "Answer", "Empty it to remove the answer."),
        Lines(("aliases", topic), "Other ways of asking", ONE_A_LINE),
    )


def _names(table: str, name: str) -> Sequence[Field]:
    return (
        Spoken((table, name, "say"), "What the line calls it", "Empty is RSI's name."),
        Lines((table, name, "also"), "What callers also call it", ONE_A_LINE),
    )


def _reason(name: str) -> Sequence[Field]:
    at = ("reasons", name)
    booked_by = {"": "The line", "desk": "Only the desk", "hidden": "Nobody: it is never matched or spoken"}
    return (
        *_names(*at),
        Choice((*at, "book"), "Who books it", options=booked_by),
        Lines((*at, "providers"), "Who does it", f"Groups or RSI's names. {ONE_A_LINE} Empty is everyone."),
        Lines((*at, "prefer"), "Who is offered first", f"Groups or RSI's names. {ONE_A_LINE}"),
        Field((*at, "ages"), "Ages", AGES),
        Choice(
            (*at, "follow_up"),
            "Follow-up",
            options={"": "No", "true": "Yes: offer the last provider and place"},
        ),
        Spoken((*at, "prepare"), "How to prepare", "Said after booking."),
        Spoken((*at, "bring"), "What to bring"),
        Field((*at, "length"), "How long it takes", 'Such as "30 minutes".'),
        Spoken((*at, "price"), "What it costs"),
    )


def _provider(name: str) -> Sequence[Field]:
    at = ("providers", name)
    genders = {"": "Not given", "female": "Female", "male": "Male", "other": "Other"}
    return (
        *_names(*at),
        Lines((*at, "groups"), "Groups", f'Your own words, such as "skin". {ONE_A_LINE}'),
        Field((*at, "ages"), "Ages", AGES),
        Choice((*at, "new_patients"), "Takes new patients", options={"": "Yes", "false": "No"}),
        Choice((*at, "gender"), "Gender", "For callers who ask for a woman or a man.", genders),
    )


def _location(name: str) -> Sequence[Field]:
    at = ("locations", name)
    return (
        *_names(*at),
        Field((*at, "address"), "Address", "Empty is what RSI has."),
        Lines((*at, "hours"), "Opening hours that callers are told", f"{HOURS} Empty is what RSI has."),
        Lines((*at, "desk_hours"), "Desk hours", f"{HOURS} Empty is the practice's."),
    )


FORMS = {
    "notice": Form(
        "Notice of the day", "Said to every caller after the greeting.", _notice, goes_with_first=True
    ),
    "hours": Form("Hours and closed days", "When the desk is rung, and when nothing is booked.", _hours),
    "answers": Form(
        "Answers",
        "What the line says when a caller asks about something.",
        _answer,
        lambda _: list(Topic),
        new_entry="A word or two that a caller would use",
        goes_with_first=True,
    ),
    "insurers": Form(
        "Insurers",
        "What the line says of each plan.",
        lambda name: [Spoken(("insurers", name), "Answer", "Empty it to remove the insurer.")],
        lambda _: (),
        new_entry="The insurer's name",
    ),
    "reasons": Form(
        "Reasons",
        "What visits are for, and who may book them.",
        _reason,
        lambda rsi: (e.name for e in rsi.reasons),
    ),
    "providers": Form(
        "Providers", "Whom each one sees.", _provider, lambda rsi: (e.name for e in rsi.providers)
    ),
    "locations": Form(
        "Locations", "Names, addresses and hours.", _location, lambda rsi: (e.name for e in rsi.locations)
    ),
    "rules": Form("Booking rules", "Notice, new patients and late cancellations.", _rules),
}


def field_at(path: Path) -> tuple[str, str, Field] | None:
    """With the name of its form, and of its entry."""
    for name, form in FORMS.items():
        entry = path[1] if form.entries and len(path) > 1 else ""
        for field in form.fields(entry):
            if same_path(field.path, path):
                return name, entry, field
    return None
