"""What a patient's earlier visits say of the next one. Nothing of them is spoken."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from ivr.dialogue import Failed
from ivr.flows.line import IS_NEW, Call
from ivr.services.rsi.models import Ability, Appointment, Directory, Entry, Patient, Provider
from ivr.services.rsi.operations import KeptVisits


@dataclass(frozen=True)
class History:
    is_new: bool
    """Never seen, or not for so long that they are booked as new."""
    kept: Sequence[Appointment] = ()
    """The latest first."""

    def usual(
        self, among: Sequence[Provider], places: Sequence[Entry]
    ) -> tuple[Provider | None, Entry | None]:
        """Who they last saw of these, and where."""
        for visit in self.kept:
            for provider in (each for each in among if _is(each, visit.provider_id, visit.provider_name)):
                theirs = (place for place in places if place.id in provider.location_ids)
                return provider, next(
                    (at for at in theirs if _is(at, visit.location_id, visit.location_name)), None
                )
        return None, None


def history_of(call: Call, directory: Directory, patient: Patient) -> History:
    if call.recall(IS_NEW):
        return History(is_new=True)
    kept: Sequence[Appointment] = ()
    lapse = call.setting.practice.new_patient_after
    if directory.allows(Ability.READ_APPOINTMENTS):
        # Without it a rule could be broken. Otherwise it only saves the caller a choice.
        with nullcontext() if lapse else suppress(Failed):
            kept = call.fetch(KeptVisits(patient_id=patient.id))
    return History(bool(lapse and kept and kept[0].start.date() + lapse < call.setting.today), kept)


def _is(entry: Entry, listed_id: str | None, listed_name: str | None) -> bool:
    return entry.id == listed_id if listed_id else entry.name == listed_name
