"""A caller who rings to say that they want no more texts."""

from ivr.dialogue import Heard, SideQuestion
from ivr.flows.line import OPENINGS, Call, Outcome
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.messaging.operations import SetOptOut
from speech.interpretation import Act

ASIDE = "stop texts"


def side_question(_call: Call, heard: Heard) -> SideQuestion | None:
    wants_it = heard.asked in OPENINGS and heard.meant.stops_texts
    return SideQuestion(ASIDE) if wants_it and not heard.meant.does(Act.BOOK, Act.MOVE, Act.LOOKUP) else None


def stop_texts(call: Call) -> None:
    """Only to the phone that is calling. Staff can do it for any other."""
    number = call.setting.caller or to_desk(call, cause=Cause.CANNOT_DO)
    call.post(SetOptOut(number=number, opted_out=True, in_own_words=True))
    call.announce("texts_stopped")
    call.mark(Outcome.UPDATED)
    call.finish_task()
