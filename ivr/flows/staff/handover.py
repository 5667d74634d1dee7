"""A caller who needs staff gets a person if there is one, and otherwise leaves a message."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NoReturn

from ivr.dialogue import Attempt, Heard, Phrase, Question, Scope
from ivr.flows.line import NEXT_REQUEST, Call, Outcome, emergency_number
from ivr.flows.patients.identify import NAME
from ivr.flows.questions.request import current_request
from ivr.flows.staff.briefing import may_ring, ring
from ivr.flows.staff.desk import RUNNING_LATE, TOPICS, Handover
from ivr.flows.staff.message import OFFER, is_message, note_lateness, take_message
from speech.interpretation import Act, Intent, Name


class Option(StrEnum):
    MESSAGE = auto()
    ON_CALL = auto()
    NOTHING = auto()


OPTION_KEYS: dict[str, Option | Intent] = {
    "1": Option.MESSAGE,
    "2": Option.NOTHING,
    "3": Option.ON_CALL,
    "6": Intent.TELEHEALTH,
}


@dataclass(frozen=True, kw_only=True)
class AfterHours(Question[Option | Intent]):
    """A yes or no to leaving a message, or a request for one of the other things on offer."""

    answer_type = Option | Intent

    on_call: bool
    video: bool

    def prompt(self, attempt: Attempt) -> Phrase:
        offers = {"on_call": self.on_call, "video": self.video}
        sooner = [
            Phrase(f"closed.{name}", variant=attempt.manner) for name, offered in offers.items() if offered
        ]
        question = (
            Phrase.of("closed.sooner_or_message", sooner=sooner) if sooner else Phrase.of("closed.message")
        )
        return Phrase("list.yes_or_no", {"question": question}, attempt.manner)

    def read(self, heard: Heard, attempt: Attempt) -> Option | Intent | None:
        answer = OPTION_KEYS.get(heard.keys) if heard.keys else self._read_words(heard)
        return None if answer is Option.ON_CALL and not self.on_call else answer

    def _read_words(self, heard: Heard) -> Option | Intent | None:
        meant = heard.meant
        if meant.does(Act.ON_CALL) or (self.on_call and meant.cannot_wait):
            return Option.ON_CALL
        if meant.requests and Intent.STAFF not in meant.requests:
            return meant.requests[0]
        if is_message(heard) or meant.does(Act.MESSAGE):
            return Option.MESSAGE
        agrees = meant.answer
        return None if agrees is None else Option.MESSAGE if agrees else Option.NOTHING


def hand_over(call: Call, handover: Handover) -> NoReturn:
    practice = call.setting.practice
    # Read once and sealed, so that nothing said in a message is taken for a correction.
    name, wanted = call.known(NAME), current_request(call)
    call.seal()
    if handover.topic == RUNNING_LATE and handover.desk_is_open:
        note_lateness(call, handover, name)
        _move_on(call, handover)
    if call.by_text:
        call.say("cannot_wait_by_text")
    elif handover.desk_is_open:
        if not handover.wants_to_leave_message:
            number = practice.routes.get(handover.topic, call.setting.desk_number)
            _put_through(call, number, _announcement(call, handover.topic), handover, name, wanted)
    else:
        _after_hours(call, handover, name, wanted)
    take_message(call, handover, name, wanted)
    _move_on(call, handover)


def _announcement(call: Call, topic: str) -> Phrase:
    if topic not in call.setting.practice.routes:
        return Phrase.of("say.transferring")
    route = Phrase.of(f"route.{topic}") if topic in TOPICS.values() else Phrase.of("route.other", topic=topic)
    return Phrase.of("say.transferring_to", route=route)


def _move_on(call: Call, handover: Handover) -> NoReturn:
    if handover.last_resort and (call.setting.has_called_too_often or not call.recall(NEXT_REQUEST)):
        call.say("goodbye")
        call.hang_up()
    call.reopen()  # Or the request that led here would be carried into the next task.
    call.finish_task()


def _after_hours(call: Call, handover: Handover, name: Name | None, wanted: Intent | None) -> None:
    """Returns when the caller is to leave a message."""
    line, on_call = call.setting, call.setting.practice.on_call_number
    opens = handover.desk_opens
    call.say("closed_until", opens=opens) if opens and line.desk_has_hours else call.say("closed")
    question = AfterHours(
        key=OFFER,
        on_call=on_call is not None,
        video=line.has_video and not line.has_called_too_often,
        tries=2,
        otherwise=Option.MESSAGE,
    )
    choice = call.ask(question)
    if isinstance(choice, Intent):
        call.keep(NEXT_REQUEST, choice)
        _move_on(call, handover)
    if choice is Option.NOTHING:
        if line.has_scheduling:
            call.say("self_service")
        _move_on(call, handover)
    if choice is Option.ON_CALL and on_call:
        _put_through(call, on_call, Phrase.of("say.transferring_on_call"), handover, name, wanted)


def _put_through(
    call: Call, number: str, words: Phrase, handover: Handover, name: Name | None, wanted: Intent | None
) -> None:
    """Returns when nobody has taken the call."""
    if may_ring(call, number):
        call.say("in_turn", sentences=[words])
        call.mark(Outcome.TRANSFERRED)
        if ring(call, number, handover.words, name=name, wanted=wanted):
            call.hang_up()
        call.unmark(Outcome.TRANSFERRED)
    call.say_once(
        Scope.TASK,
        "nobody_free" if handover.desk_is_open else "on_call_not_free",
        number=emergency_number(call),
    )
