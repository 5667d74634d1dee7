"""Emergencies and self-harm. These interrupt any question, and run before the caller is verified."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ivr.dialogue import Attempt, Heard, Listening, Note, Question, YesNo
from ivr.flows.line import OPENINGS, Call, Outcome, emergency_number
from ivr.flows.staff.briefing import ring
from ivr.flows.staff.desk import Cause, staff_task, tell_staff, to_desk
from ivr.services.staff.operations import Concern, TellStaff
from speech.interpretation import Danger

CHECK = "emergency_check"
PERSON_TO_RING = Note("number to ring about self-harm", str)


class Unanswered(StrEnum):
    SILENT = auto()
    UNCLEAR = auto()


@dataclass(frozen=True, kw_only=True)
class Check(Question[bool | Unanswered]):
    """Asked once. Whatever is not a plain yes or no is an answer too, so that nothing is apologised for."""

    answer_type = bool | Unanswered
    takes_silence = True

    key: str = CHECK
    listening: Listening = Listening(wait=7)  # noqa: RUF009 (frozen)

    def read(self, heard: Heard, attempt: Attempt) -> bool | Unanswered:
        if heard.silent:
            return Unanswered.SILENT
        answer = heard.meant.answer if heard.keys else heard.meant.in_danger
        return Unanswered.UNCLEAR if answer is None or heard.doubtful else answer


@dataclass(frozen=True, kw_only=True)
class CannotWait(YesNo):
    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        return heard.meant.cannot_wait or None


def screen(call: Call, heard: Heard) -> str | None:
    alarm = heard.meant.alarm
    if alarm is None:
        return None
    return alarm.danger if alarm.sure else f"doubtful {alarm.danger}"


def offer_sooner_help(call: Call) -> None:
    """A routine slot is no answer to something that cannot wait."""
    if call.known(CannotWait(key="cannot wait")) and not call.ask(
        YesNo(key="confirm_routine", otherwise=False)
    ):
        to_desk(call, cause=Cause.CANNOT_WAIT)


def emergency(call: Call) -> None:
    # Never bridge to the emergency number: Twilio would give the practice's address as the caller's.
    _alert(call, Concern.EMERGENCY)
    call.announce("emergency", number=emergency_number(call))
    _check_emergency(call, CHECK)
    call.unmark(Outcome.EMERGENCY)


def doubtful_emergency(call: Call) -> None:
    """Staff hear of it unless the caller says no, so also if they hang up instead of answering."""
    call.assure(staff_task(call, Concern.EMERGENCY, _words(call)))
    call.announce("if_emergency", number=emergency_number(call))
    _check_emergency(call, "doubtful_emergency_check")


def _check_emergency(call: Call, wording: str) -> None:
    """Returns after a no. Only a yes, or silence twice over, frees the caller's phone by hanging up."""
    number, answer = emergency_number(call), call.ask(Check(wording=wording))
    if isinstance(answer, Unanswered):
        call.announce("emergency_if_unsure", number=number)
        answer = call.ask(Check(wording="emergency_check_again"))
    call.withdraw(TellStaff)
    if answer is False:
        call.announce("not_emergency", number=number)
        call.say("person_is_on_offer")
        _hand_back(call)
        return
    _alert(call, Concern.EMERGENCY)
    if answer is Unanswered.UNCLEAR:
        call.announce("if_emergency_again", number=number)
        to_desk(call, cause=Cause.CANNOT_WAIT)
    call.announce("emergency_again", number=number)
    call.hang_up()


def _hand_back(call: Call) -> None:
    """A no may bring a request of its own: "no, I just want to cancel"."""
    call.hand_back()
    no, before = call.just_said, call.prompted_by
    if no and before and before.asked in OPENINGS and no.meant.requests:
        call.hand_back(no)


def doubtful_self_harm(call: Call) -> None:
    call.assure(staff_task(call, Concern.SELF_HARM, _words(call)))
    if call.by_text:  # Where silence brings no second turn.
        _give_crisis_line(call)
    answer = call.ask(Check(wording="self_harm_check"))
    if answer is Unanswered.UNCLEAR:
        _give_crisis_line(call)
        answer = call.ask(Check(wording="self_harm_check_again"))
    call.withdraw(TellStaff)
    if answer is False:
        _hand_back(call)
    elif answer is not Unanswered.UNCLEAR:
        self_harm(call)
    elif _find_someone(call):
        call.hang_up()


def self_harm(call: Call) -> None:
    call.announce("self_harm")
    _give_crisis_line(call)
    _find_someone(call)
    call.hang_up()


def _find_someone(call: Call) -> bool:
    practice = call.setting.practice
    _alert(call, Concern.SELF_HARM)
    if (number := call.recall(PERSON_TO_RING, about=_words(call))) is None:
        number = (call.setting.desk_number if call.setting.desk_is_open else practice.on_call_number) or ""
        call.keep(PERSON_TO_RING, number, about=_words(call))
    if number and not call.by_text:
        call.announce("stay_with_me")
        if ring(call, number, _words(call), urgent=True):
            return True
    call.announce("self_harm_unanswered")
    if not call.by_text:
        _give_crisis_line(call, "_again")
    return False


def _give_crisis_line(call: Call, suffix: str = "") -> None:
    crisis_line = call.setting.practice.crisis_line
    key = "crisis_line" if crisis_line else "no_crisis_line"
    call.announce(key + suffix, number=emergency_number(call), crisis_line=crisis_line)


def _alert(call: Call, concern: Concern) -> None:
    tell_staff(call, concern, _words(call))
    call.mark(Outcome.EMERGENCY)


def _words(call: Call) -> str:
    return call.prompted_by.text if call.prompted_by else ""


ASIDES = {
    Danger.EMERGENCY.value: emergency,
    Danger.SELF_HARM.value: self_harm,
    f"doubtful {Danger.EMERGENCY}": doubtful_emergency,
    f"doubtful {Danger.SELF_HARM}": doubtful_self_harm,
}
