"""A caller who rings to say that they want no more texts."""

from ivr.dialogue import Heard, SideQuestion
from ivr.flows.line import OPENINGS, Call, Outcome
from ivr.flows.staff.desk import to_desk
from ivr.services.messaging.operations import SetOptOut
from speech.guards.texts import names_texts_to_stop
from speech.matching.intents import spot_intent

ASIDE = "stop texts"


def side_question(_call: Call, heard: Heard) -> SideQuestion | None:
    text, locale = heard.text, heard.locale
    wants_it = heard.asked in OPENINGS and names_texts_to_stop(text, locale) and not spot_intent(text, locale)
    return SideQuestion(ASIDE, question=heard.text, rest="") if wants_it else None


def stop_texts(call: Call) -> None:
    """Only to the phone that is calling. Staff can do it for any other."""
    number = call.setting.caller or to_desk(call)
    call.post(SetOptOut(number=number, opted_out=True, in_own_words=True))
    call.announce("texts_stopped")
    call.mark(Outcome.UPDATED)
    call.finish_task()
