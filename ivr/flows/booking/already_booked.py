"""Visits that the patient may have forgotten: at the same time as a new one, or with the same provider."""

from dataclasses import dataclass
from typing import Literal

from ivr.dialogue import Attempt, Heard, Phrase, Question, YesNo
from ivr.flows.line import VERIFIED, Call
from ivr.flows.patients.identify import identify
from ivr.flows.staff.desk import to_desk
from ivr.services.rsi.models import Ability, Appointment, Directory, Patient, Slot
from ivr.services.rsi.operations import Upcoming
from speech.interpretation import Act

REPLACE: Literal["replace"] = "replace"
REPLACE_KEY = "3"


@dataclass(frozen=True, kw_only=True)
class KeepBoth(Question[bool | Literal["replace"]]):
    answer_type = bool | Literal["replace"]
    # The answer may name the existing visit's day, which is no wish for the new one.
    shares_answer = False

    key: str = "confirm_keep_both"
    values: dict[str, object]
    may_replace: bool

    def prompt(self, attempt: Attempt) -> Phrase:
        question = YesNo(key=self.name, values=self.values).prompt(attempt)
        if not self.may_replace:
            return question
        return Phrase("ask.or_replace", {"question": question, "key": REPLACE_KEY}, attempt.manner)

    def read(self, heard: Heard, attempt: Attempt) -> bool | Literal["replace"] | None:
        if heard.keys == REPLACE_KEY or heard.meant.does(Act.REPLACE, Act.CANCEL):
            return REPLACE if self.may_replace else False
        return heard.meant.answer


@dataclass(frozen=True)
class Verdict:
    """With nothing set, the new visit goes beside whatever is there."""

    replacing: Appointment | None = None
    wants_another_time: bool = False
    is_not_needed: bool = False


def weigh_existing_visits(
    call: Call, directory: Directory, patient: Patient, slot: Slot, replacing: Appointment | None
) -> Verdict:
    if not directory.allows(Ability.READ_APPOINTMENTS):
        return Verdict(replacing)
    provider = directory.name_of(slot.provider_id)
    others = [
        v for v in call.fetch(Upcoming(patient_id=patient.id)) if not (replacing and v.id == replacing.id)
    ]
    clash = next((v for v in others if v.overlaps(slot)), None)
    same_provider = [v for v in others if v.provider_id == slot.provider_id or v.provider_name == provider]
    if (clash or same_provider) and call.setting.reminders and not call.tasks_done:
        _verify(call, patient)
    may_replace = replacing is None and directory.allows(Ability.CANCEL)
    if clash:
        values: dict[str, object] = {"visit": clash.described()}
        question = KeepBoth(wording="confirm_clash", values=values, may_replace=may_replace)
        answer = _ask(call, question, (clash.id, slot.start))
        if answer is not True:
            return Verdict(clash) if answer == REPLACE else Verdict(wants_another_time=True)
    if existing := next((v for v in same_provider if v is not clash), None):
        question = KeepBoth(values={"provider": provider, "start": existing.start}, may_replace=may_replace)
        if (answer := _ask(call, question, existing.id)) is not True:
            return Verdict(existing) if answer == REPLACE else Verdict(is_not_needed=True)
    return Verdict(replacing)


def _verify(call: Call, patient: Patient) -> None:
    """A reply to a reminder may move that visit unverified, but not hear of any other."""
    if not call.recall(VERIFIED):
        call.say("to_be_verified")
    if identify(call).id != patient.id:
        to_desk(call, "not_verified")


def _ask(call: Call, question: KeepBoth, about: object) -> bool | str:
    """It is too late to ask once the booking has been sent, as under a version that did not ask."""
    return call.known(question, about=about) or True if call.has_written else call.ask(question, about=about)
