"""Who the call is about. A different patient starts with nothing of the last."""

from collections.abc import Sequence
from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Note, Question, Value, YesNo
from ivr.flows.booking.wishes import wished_times
from ivr.flows.line import FOR_WHOM, OPENINGS, READ_BACKS, VERIFIED, Call, is_for_another
from speech.interpretation import Act, Field, Name
from speech.matching.name_matching import same_letters, sounds_like

SAID_WHO = Note("the patient of this task is settled", bool)
SELF = "self"
SOMEONE = "someone"
IDENTIFYING = ("name", "first_name", "last_name")


class PatientMention(Value):
    who: str
    switched: bool
    """Whether the words themselves say that this is a different person from before."""
    is_sure: bool = True


@dataclass(frozen=True, kw_only=True)
class WhoFor(Question[PatientMention]):
    """Never asked: callers say so when it is not themselves."""

    answer_type = PatientMention

    verified: Name | None

    def read(self, heard: Heard, attempt: Attempt) -> None:
        return None

    def overhear(self, heard: Heard, current: PatientMention | None) -> PatientMention | None:
        meant, who = heard.meant, heard.meant.given.patient
        if self._is_named_otherwise(heard):
            return PatientMention(who=who or SOMEONE, switched=True)
        # "It's for my son, Leo Park" tells whose name that is, and changes nobody.
        switched = meant.does(Act.CHANGE_PATIENT) and not (heard.answered and heard.asked in IDENTIFYING)
        if who is None:
            return (
                PatientMention(who=SOMEONE, switched=True) if switched and not self._is_named(heard) else None
            )
        # In mid-task, a relative may only be the one who drives, or who noticed the mole.
        is_sure = bool(switched or meant.requests or not self.verified or heard.asked in OPENINGS)
        if not is_sure and heard.answered and heard.asked not in (*READ_BACKS, "reason"):
            return None
        return PatientMention(who=who, switched=switched or meant.does(Act.ALSO), is_sure=is_sure)

    def _is_named(self, heard: Heard) -> bool:
        firsts = heard.meant.pieces(Field.FIRST)
        return bool(self.verified and firsts and same_letters(firsts[-1], self.verified.first))

    def _is_named_otherwise(self, heard: Heard) -> bool:
        """By a whole name, or by a first name as in "one for Leo too"."""
        meant = heard.meant
        if self.verified and meant.given.name:
            return not sounds_like(meant.given.name, self.verified, heard.locale)
        is_another = meant.does(Act.CHANGE_PATIENT, Act.ALSO) and meant.pieces(Field.FIRST)
        return bool(self.verified and is_another and not self._is_named(heard))


def follow_patient(call: Call) -> None:
    verified = call.recall(VERIFIED)
    question = WhoFor(key="patient", verified=verified.name if verified else None)
    mention = call.known(question)
    if mention is None:
        return
    who, before = "" if mention.who == SELF else mention.who, call.recall(FOR_WHOM)
    if before is None and verified:
        before = ""
    is_same = False
    if verified and not mention.is_sure and who != before and not call.has_written:
        still = YesNo(
            key="confirm_same_patient", wording="confirm_patient", values={"name": verified.first_name}
        )
        is_same = call.ask(still)
        call.forget(still)
    call.forget(question)
    if is_same:
        return
    if mention.switched or before not in (None, who):
        call.forget_patient()
    call.keep(FOR_WHOM, who)
    call.keep(SAID_WHO, True)


def check_same_patient(call: Call) -> None:
    """A parent's next booking may be for another child, though they have not said so."""
    patient = call.recall(VERIFIED)
    if call.recall(SAID_WHO):
        return
    if patient and is_for_another(call, patient):
        same = call.ask(YesNo(key="confirm_same_patient", values={"name": patient.first_name}))
        if not same:
            call.forget_patient()
            call.keep(FOR_WHOM, SOMEONE)
    call.keep(SAID_WHO, True)


def mentions_details(heard: Heard, names: Sequence[str]) -> bool:
    """Whether the words name a provider, place, reason or time."""
    is_timed = wished_times(heard) or heard.meant.does(Act.SOONEST)
    return bool(is_timed or heard.named(names) or any(each.traits for each in heard.meant.mentions))
