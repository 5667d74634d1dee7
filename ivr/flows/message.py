"""Taking a message, as text. Whatever has been said so far reaches staff even if the caller hangs up."""

from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Listening, Question, YesNo
from ivr.flows.desk import Handover, staff_task
from ivr.flows.fields import NamePart, PhoneNumber
from ivr.flows.line import VERIFIED, Call, Outcome
from ivr.services.staff.operations import Concern, LeaveMessage
from speech.choices import match_names
from speech.cues import staff_topic
from speech.intents import Intent
from speech.names import Name

GENERAL = "general"
APPOINTMENTS = "appointments"
ABOUT_APPOINTMENTS = (
    Intent.BOOK,
    Intent.CANCEL,
    Intent.RESCHEDULE,
    Intent.CONFIRM,
    Intent.LOOKUP,
    Intent.REGISTER,
)


@dataclass(frozen=True, kw_only=True)
class Message(Question[str]):
    answer_type = str
    shares_answer = False
    takes_questions = True
    takes_dictation = True

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return heard.text or None


MESSAGE = Message(key="message", listening=Listening(wait=7, pause=4), tries=2, otherwise="")
CALLER_NAME = NamePart(key="name", wording="message_name", tries=2, otherwise=Name())
THIS_NUMBER = YesNo(key="confirm_caller_id", wording="confirm_call_back_here", tries=2, otherwise=True)
OTHER_NUMBER = PhoneNumber(key="phone", wording="call_back_number", otherwise="", may_decline=True)


def topic_of(call: Call, words: str) -> str:
    own = list(call.setting.practice.routes)
    named = [own[at] for at in match_names(words, own, call.locale, asked=False)]
    return next(iter(named), None) or staff_topic(words, call.locale) or GENERAL


def take_message(call: Call, handover: Handover, name: Name | None, wanted: Intent | None) -> None:
    """The caller's words come first, since they are what a hang-up would most sorely lose."""
    caller, verified = call.setting.caller, call.recall(VERIFIED)
    words, phone = "", caller

    def so_far(*, complete: bool = False) -> LeaveMessage:
        topic = topic_of(call, f"{words} {handover.words}")
        task = staff_task(call, Concern.MESSAGE, words, phone).model_dump() | {
            "name": str(name) if name and not name.first.isdigit() else None,
            "topic": APPOINTMENTS if topic == GENERAL and wanted in ABOUT_APPOINTMENTS else topic,
            "first_words": handover.words,
            "trace_id": handover.trace_id,
            "cut_off": not complete,
        }
        return LeaveMessage.model_validate({**task, "number": call.task_id})

    call.pledge(so_far())
    call.mark(Outcome.MESSAGE)
    words = call.ask(MESSAGE)
    call.pledge(so_far())
    if not verified and not (name and name.first and name.last):
        name = call.ask(CALLER_NAME)
        call.pledge(so_far())
    if not (caller and call.ask(THIS_NUMBER)):
        phone = call.ask(OTHER_NUMBER) or caller
    call.post(message := so_far(complete=True))
    call.withdraw(LeaveMessage)
    if message.phone is None:
        call.announce("message_no_number")
    elif handover.desk_is_open or not (handover.desk_opens and call.setting.practice.hours):
        call.announce("message_taken" if handover.desk_is_open else "message_taken_closed")
    else:
        call.announce("message_taken_until", opens=handover.desk_opens)
