"""A caller who rings to say that they want no more texts, or no more reminder calls."""

from ivr.dialogue import Heard, SideQuestion
from ivr.flows.line import OPENINGS, Call, Outcome
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.messaging.operations import SetOptOut, StopCalls
from speech.interpretation import Act

ASIDE, CALLS_ASIDE = "stop texts", "stop calls"
STOP_CALLS_KEY = "9"
OF_A_REMINDER_CALL = ("confirm_talk", "name", "confirm_attendance")


def side_question(_call: Call, heard: Heard) -> SideQuestion | None:
    if heard.meant.stops_calls:
        return SideQuestion(CALLS_ASIDE)
    wants_it = heard.asked in OPENINGS and heard.meant.stops_texts
    return SideQuestion(ASIDE) if wants_it and not heard.meant.does(Act.BOOK, Act.MOVE, Act.LOOKUP) else None


def stop_texts(call: Call) -> None:
    """Only to the phone that is calling. Staff can do it for any other."""
    number = call.setting.caller or to_desk(call, cause=Cause.CANNOT_DO)
    call.post(SetOptOut(number=number, opted_out=True, in_own_words=True))
    call.announce("texts_stopped")
    call.mark(Outcome.UPDATED)
    call.finish_task()


def notice_key(call: Call, heard: Heard) -> bool:
    is_ours = call.setting.reminders and not call.by_text and heard.asked in OF_A_REMINDER_CALL
    if wants_it := bool(is_ours and heard.keys == STOP_CALLS_KEY):
        call.step_aside(CALLS_ASIDE, heard)
    return wants_it


def stop_calls(call: Call) -> None:
    """Whoever has the phone may ask, verified or not."""
    call.post(StopCalls(number=call.setting.caller or to_desk(call, cause=Cause.CANNOT_DO)))
    call.announce("calls_stopped")
    call.mark(Outcome.UPDATED)
    if call.setting.reminders and not call.by_text:
        call.say("goodbye")
        call.hang_up()
    call.finish_task()
