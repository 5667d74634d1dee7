"""Emergencies and self-harm. These interrupt any question, and run before the caller is verified."""

from dataclasses import dataclass, replace

from ivr.dialogue import Heard, Note, YesNo
from ivr.flows.briefing import ring
from ivr.flows.desk import staff_task, tell_staff, to_desk
from ivr.flows.line import Call, Outcome, emergency_number
from ivr.services.staff.operations import Concern, TellStaff
from speech.danger import Danger, cannot_wait, denies_emergency
from speech.yesno import read_yes_no


@dataclass(frozen=True, kw_only=True)
class EmergencyCheck(YesNo):
    def read_words(self, heard: Heard) -> bool | None:
        denied = denies_emergency(heard.text, heard.locale) or read_yes_no(heard.text, heard.locale) is False
        return not denied or heard.doubtful


# Only a clear no lets the call go on: silence may be someone who has collapsed.
IS_EMERGENCY = EmergencyCheck(key="emergency_check", tries=1, otherwise=True)
PERSON_TO_RING = Note("number to ring about self-harm", str)
IS_SELF_HARM = replace(IS_EMERGENCY, wording="self_harm_check")
MAY_BE_EMERGENCY = replace(IS_EMERGENCY, wording="doubtful_emergency_check")


@dataclass(frozen=True, kw_only=True)
class CannotWait(YesNo):
    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        return cannot_wait(heard.text, heard.locale) or None


def screen(call: Call, heard: Heard) -> str | None:
    alarm = call.setting.meaning.alarm(heard.text, heard.locale)
    # The check itself takes any unclear answer as a yes, so a doubt about its answer adds nothing.
    if alarm is None or (not alarm.sure and heard.asked == IS_EMERGENCY.key):
        return None
    return alarm.danger if alarm.sure else f"doubtful {alarm.danger}"


def offer_sooner_help(call: Call) -> None:
    """A routine slot is no answer to something that cannot wait."""
    if call.known(CannotWait(key="cannot wait")) and not call.ask(
        YesNo(key="confirm_routine", otherwise=False)
    ):
        to_desk(call)


def doubtful_emergency(call: Call) -> None:
    if _checks_out(call, MAY_BE_EMERGENCY, Concern.EMERGENCY):
        _alert(call, Concern.EMERGENCY)
        call.announce("emergency", number=emergency_number(call))
        call.announce("emergency_again", number=emergency_number(call))
        call.hang_up()


def doubtful_self_harm(call: Call) -> None:
    if _checks_out(call, IS_SELF_HARM, Concern.SELF_HARM):
        self_harm(call)


def _checks_out(call: Call, check: EmergencyCheck, concern: Concern) -> bool:
    """Staff hear of it if the caller hangs up instead of answering."""
    call.pledge(staff_task(call, concern, _words(call)))
    confirmed = call.ask(check)
    call.withdraw(TellStaff)
    if not confirmed:
        call.hand_back()
    return confirmed


def emergency(call: Call) -> None:
    # Never bridge to the emergency number: Twilio would give the practice's address as the caller's.
    number = emergency_number(call)
    _alert(call, Concern.EMERGENCY)
    call.announce("emergency", number=number)
    if call.ask(IS_EMERGENCY):
        call.announce("emergency_again", number=number)
        call.hang_up()
    call.unmark(Outcome.EMERGENCY)
    call.say("not_emergency", number=number)
    call.hand_back()


def self_harm(call: Call) -> None:
    practice = call.setting.practice
    lines = {"number": emergency_number(call), "crisis_line": practice.crisis_line}
    help_line = "crisis_line" if practice.crisis_line else "no_crisis_line"
    _alert(call, Concern.SELF_HARM)
    call.announce("self_harm")
    call.announce(help_line, **lines)
    if (number := call.recall(PERSON_TO_RING, about=_words(call))) is None:
        number = (practice.transfer_number if call.setting.desk_is_open else practice.on_call_number) or ""
        call.keep(PERSON_TO_RING, number, about=_words(call))
    if number:
        call.announce("stay_with_me")
    if not (number and ring(call, number, _words(call), urgent=True)):
        call.announce("self_harm_unanswered")
        call.announce(f"{help_line}_again", **lines)
    call.hang_up()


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
