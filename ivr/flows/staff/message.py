"""Taking a message, as text. Whatever has been said so far reaches staff even if the caller hangs up."""

from collections.abc import Iterator
from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Listening, Manner, Note, Phrase, Question, Value, YesNo
from ivr.flows.line import VERIFIED, Call, Outcome, patient_concerned
from ivr.flows.questions.fields import NamePart, PhoneNumber
from ivr.flows.staff.desk import GENERAL, HANDOVER, REFILLS, RUNNING_LATE, Handover, staff_task, topic_of
from ivr.services.staff.operations import Concern, LeaveMessage
from speech.interpretation import Act, Field, Intent, Name
from speech.keypad import keyed_extension, with_extension

OFFER = "confirm_message"
LONGEST_YES_OR_NO_WORDS = 8
MOST_PARTS = 5
WORDS_SAID_BACK = 6
APPOINTMENTS = "appointments"
ABOUT_APPOINTMENTS = (
    Intent.BOOK,
    Intent.CANCEL,
    Intent.RESCHEDULE,
    Intent.CONFIRM,
    Intent.LOOKUP,
    Intent.REGISTER,
)


class Part(Value):
    words: str


@dataclass(frozen=True, kw_only=True)
class Message(Question[Part | str]):
    """Just its words, unless the caller was still speaking when the line stopped listening."""

    answer_type = Part | str
    shares_answer = False
    takes_questions = True
    takes_dictation = True

    def read(self, heard: Heard, attempt: Attempt) -> Part | str | None:
        return Part(words=heard.text) if heard.was_cut else heard.text or None

    def overhear(self, heard: Heard, current: Part | str | None) -> Part | str | None:
        """Some callers begin the message as soon as they are offered one."""
        return self.read(heard, Attempt(Manner.PLAIN)) if heard.asked == OFFER and is_message(heard) else None


@dataclass(frozen=True, kw_only=True)
class MoreOfMessage(Message):
    last_words: str

    def overhear(self, heard: Heard, current: Part | str | None) -> None:
        return None

    def prompt(self, attempt: Attempt) -> Phrase:
        return Phrase.of("ask.message_more", last_words=self.last_words)

    def read(self, heard: Heard, attempt: Attempt) -> Part | str | None:
        return (
            ""
            if heard.meant.does(Act.DONE, Act.NO) and not is_message(heard)
            else super().read(heard, attempt)
        )


@dataclass(frozen=True, kw_only=True)
class RefillDetail(Question[str]):
    answer_type = str
    shares_answer = False

    field: Field

    def read(self, heard: Heard, attempt: Attempt) -> str:
        return self.overhear(heard, None) or heard.text

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return None if current else " ".join(heard.meant.pieces(self.field)) or None


DICTATION = Listening(wait=7, pause=4)
MESSAGE = Message(key="message", listening=DICTATION, tries=2, otherwise="")
EXTENSION = Note("extension", str)
CALLER_NAME = NamePart(key="name", wording="message_name", tries=2, otherwise=Name())
THIS_NUMBER = YesNo(key="confirm_caller_id", wording="confirm_call_back_here", tries=2, otherwise=True)
OTHER_NUMBER = PhoneNumber(key="phone", wording="call_back_number", otherwise="", may_decline=True)


def is_message(heard: Heard) -> bool:
    """A sentence that is no mere yes, no or goodbye."""
    declines = heard.meant.does(Act.NO, Act.DONE, Act.WITHDRAW) and not heard.meant.does(Act.STAFF)
    return heard.length > LONGEST_YES_OR_NO_WORDS and not declines


def take_message(call: Call, handover: Handover, name: Name | None, wanted: Intent | None) -> None:
    """The caller's words come first, since they are what a hang-up would most sorely lose."""
    caller, verified = call.setting.caller, patient_concerned(call)
    words, phone = "", caller
    if handover.is_whole_message:
        call.assume(MESSAGE, words := handover.words)

    def so_far(*, complete: bool = False) -> LeaveMessage:
        dictated = [heard for heard in call.remarks if heard.asked in (OFFER, MESSAGE.key)]
        topic = topic_of(call, dictated) if handover.topic == GENERAL else handover.topic
        task = staff_task(call, Concern.MESSAGE, words, phone).model_dump() | {
            "name": str(name) if name and not name.first.isdigit() else None,
            "topic": APPOINTMENTS if topic == GENERAL and wanted in ABOUT_APPOINTMENTS else topic,
            "first_words": handover.words,
            "not_done": handover.not_done,
            "trace_id": handover.trace_id,
            "cut_off": not (complete or call.by_text),
        }
        return LeaveMessage.model_validate({**task, "number": call.task_id})

    call.assure(so_far())
    call.mark(Outcome.MESSAGE)
    for words in _dictated(call):  # noqa: B007 (so_far reads it)
        call.assure(so_far())
    if call.by_text and (so_far().topic == REFILLS or not (verified or (name and name.first and name.last))):
        call.say("passed_on")
    if so_far().topic == REFILLS:
        for field in (Field.MEDICINE, Field.PHARMACY):
            question = RefillDetail(key=MESSAGE.key, wording=field, field=field, tries=1, otherwise="")
            if not set((detail := call.ask(question)).split()) <= set(words.split()):
                words = f"{words}\n{field.title()}: {detail}".strip()
                call.assure(so_far())
    if not verified and not (name and name.first and name.last):
        name = call.ask(CALLER_NAME)
        call.assure(so_far())
    if not (caller and (call.by_text or call.ask(THIS_NUMBER))):
        phone = call.ask(OTHER_NUMBER) or caller
    phone = phone and with_extension(phone, call.recall(EXTENSION) or "")
    call.post(message := so_far(complete=True))
    call.withdraw(LeaveMessage)
    if message.phone is None:
        call.announce("message_no_number")
    elif handover.desk_is_open or not (handover.desk_opens and call.setting.desk_has_hours):
        call.announce("message_taken" if handover.desk_is_open else "message_taken_closed")
    else:
        call.announce("message_taken_until", opens=handover.desk_opens)


def note_lateness(call: Call, handover: Handover, name: Name | None) -> None:
    """Someone on their way has no time for a queue, and needs no call back."""

    def note() -> LeaveMessage:
        task = staff_task(call, Concern.MESSAGE, handover.words).model_dump()
        known = {"name": str(name) if name and not name.first.isdigit() else None, "topic": RUNNING_LATE}
        return LeaveMessage.model_validate({**task, **known, "number": call.task_id})

    call.assure(note())
    call.mark(Outcome.MESSAGE)
    if not call.recall(VERIFIED) and not (name and name.first and name.last):
        name = call.ask(CALLER_NAME)
    call.post(note())
    call.withdraw(LeaveMessage)
    call.announce("late_noted")


def notice_extension(call: Call, heard: Heard) -> bool:
    """Staff can dial one when they ring back. RSI's records and texts have no place for it."""
    extension = keyed_extension(heard.keys, heard.locale) or heard.meant.given.extension
    if extension and heard.asked in (OTHER_NUMBER.key, THIS_NUMBER.key):
        call.keep(EXTENSION, extension) if call.recall(HANDOVER) else call.respond("extension_left_out")
    return False


def _dictated(call: Call) -> Iterator[str]:
    """The message so far, after each part of it."""
    part, words = call.ask(MESSAGE), ""
    for number in range(1, MOST_PARTS + 1):
        words = f"{words} {part.words if isinstance(part, Part) else part}".strip()
        yield words
        if not isinstance(part, Part):
            return
        if number < MOST_PARTS:
            last_words = " ".join(words.split()[-WORDS_SAID_BACK:]).rstrip(".,")
            more = MoreOfMessage(
                key="message",
                wording=f"message_{number}",
                listening=DICTATION,
                tries=1,
                otherwise="",
                last_words=last_words,
            )
            part = call.ask(more)
    call.say("message_is_full")
