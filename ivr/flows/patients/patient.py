"""Who the call is about. A different patient starts with nothing of the last."""

from collections.abc import Sequence
from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Note, Question, YesNo
from ivr.flows.booking.wishes import wished_times
from ivr.flows.line import FOR_WHOM, OPENINGS, VERIFIED, Call
from speech.interpretation import Act
from speech.matching.choices import match_names
from speech.matching.cues import what_was_meant
from speech.matching.name_matching import same_letters, sounds_like
from speech.matching.patients import PatientMention, spot_patient
from speech.values.names import Name, read_name, spot_name
from speech.values.people import age_on

ADULT_AGE = 18
SAID_WHO = Note("the patient of this task is settled", bool)
SELF = "self"
SOMEONE = "someone"


@dataclass(frozen=True, kw_only=True)
class WhoFor(Question[PatientMention]):
    """Never asked: callers say so when it is not themselves."""

    answer_type = PatientMention

    verified: Name | None
    names: Sequence[str]

    def read(self, heard: Heard, attempt: Attempt) -> None:
        return None

    def overhear(self, heard: Heard, current: PatientMention | None) -> PatientMention | None:
        name = spot_name(heard.text, heard.locale)
        if self.verified and name and not sounds_like(name, self.verified, heard.locale):
            return PatientMention(SOMEONE, switched=True)
        return spot_patient(heard.text, heard.locale) or self._other_name(heard)

    def _other_name(self, heard: Heard) -> PatientMention | None:
        """A correction that is no day, doctor or place is taken to be a name: "sorry, I meant Leo"."""
        meant = what_was_meant(heard.text, heard.locale)
        if not (self.verified and meant) or heard.asked not in (
            "slot",
            "confirm_booking",
            "confirm_cancel",
            *OPENINGS,
        ):
            return None
        name = read_name(meant, heard.locale)
        explained = heard.meant.times or match_names(meant, self.names, heard.locale)
        if name is None or explained or same_letters(name.first, self.verified.first):
            return None
        return PatientMention(SOMEONE, switched=True)


def follow_patient(call: Call) -> None:
    verified, directory = call.recall(VERIFIED), call.setting.directory
    question = WhoFor(
        key="patient",
        verified=verified.name if verified else None,
        names=directory.names() if directory else (),
    )
    mention = call.known(question)
    if mention is None:
        return
    call.forget(question)
    who, before = "" if mention.who == SELF else mention.who, call.recall(FOR_WHOM)
    if before is None and verified:
        before = ""
    if mention.switched or before not in (None, who):
        call.forget_patient()
    call.keep(FOR_WHOM, who)
    call.keep(SAID_WHO, True)


def check_same_patient(call: Call) -> None:
    """A parent's next booking may be for another child, though they have not said so."""
    patient = call.recall(VERIFIED)
    if call.recall(SAID_WHO):
        return
    if patient and (call.recall(FOR_WHOM) or age_on(call.setting.today, patient.born) < ADULT_AGE):
        same = call.ask(YesNo(key="confirm_same_patient", values={"name": patient.first_name}))
        if not same:
            call.forget_patient()
            call.keep(FOR_WHOM, SOMEONE)
    call.keep(SAID_WHO, True)


def mentions_details(heard: Heard, names: Sequence[str]) -> bool:
    """Whether the words name a provider, place, reason or time."""
    is_timed = wished_times(heard) or heard.meant.does(Act.SOONEST)
    return bool(is_timed or match_names(heard.text, names, heard.locale, asked=False))
