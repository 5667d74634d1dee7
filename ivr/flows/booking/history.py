"""What a patient's earlier visits say of the next one."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from ivr.dialogue import Failed
from ivr.flows.line import IS_NEW, Call
from ivr.services.rsi.models import Ability, Appointment, Directory, Entry, Patient, Provider
from ivr.services.rsi.operations import PastVisits


@dataclass(frozen=True)
class History:
    past: Sequence[Appointment] = ()
    """The latest first."""

    @property
    def kept(self) -> list[Appointment]:
        return [visit for visit in self.past if visit.was_kept]

    def has_lapsed(self, call: Call) -> bool:
        """Whether they have been away for so long that they are booked as new."""
        lapse = call.setting.practice.new_patient_after
        return bool(lapse and self.kept and self.kept[0].start.date() + lapse < call.setting.today)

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
    if directory.allows(Ability.READ_APPOINTMENTS) and not call.recall(IS_NEW):
        # Without it a rule could be broken. Otherwise it only saves the caller a question.
        with nullcontext() if call.setting.practice.new_patient_after else suppress(Failed):
            return History(call.fetch(PastVisits(patient_id=patient.id)))
    return History()


def _is(entry: Entry, listed_id: str | None, listed_name: str | None) -> bool:
    return entry.id == listed_id if listed_id else entry.name == listed_name
