"""What the tasks that go through RSI have in common."""

from ivr.dialogue import Phrase
from ivr.flows.line import Call, is_for_another
from ivr.flows.staff.desk import to_desk
from ivr.services.rsi.models import Ability, Directory, Patient
from ivr.services.rsi.operations import LoadDirectory


def open_directory(call: Call, *needs: Ability) -> Directory:
    """The directory, once it is known that RSI will allow the whole task."""
    directory = call.fetch(LoadDirectory()) if call.setting.has_scheduling else Directory()
    if not directory.allows(*needs):
        to_desk(call, "cannot_do")
    return directory


def owner(call: Call, patient: Patient) -> Phrase:
    """Whose visit it is: your, or Leo's."""
    return Phrase.of("who.their" if _needs_naming(call, patient) else "who.your", name=patient.first_name)


def subject(call: Call, patient: Patient) -> Phrase:
    """Who is booked: you're, or Leo is."""
    return Phrase.of(
        "who.they_are" if _needs_naming(call, patient) else "who.you_are", name=patient.first_name
    )


def has(call: Call, patient: Patient) -> Phrase:
    return Phrase.of(
        "who.they_have" if _needs_naming(call, patient) else "who.you_have", name=patient.first_name
    )


def _needs_naming(call: Call, patient: Patient) -> bool:
    # After one task, the caller may have moved on to someone else without saying so.
    return bool(call.tasks_done) or is_for_another(call, patient)
