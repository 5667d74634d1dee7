"""What else a text wants, where it was to answer a reminder or an offer."""

from dataclasses import dataclass
from typing import NoReturn

from ivr.dialogue import Attempt, Heard, Question
from ivr.flows.line import NEXT_REQUEST, Call, is_note
from ivr.flows.staff.desk import pass_on
from speech.interpretation import Act, Intent

LONGEST_MERE_ANSWER_WORDS = 14
ABOUT_THE_VISIT = (Intent.CONFIRM, Intent.CANCEL, Intent.RESCHEDULE, Intent.BOOK, Intent.LOOKUP, Intent.INFO)


@dataclass(frozen=True, kw_only=True)
class OtherBusiness(Question[Intent]):
    """Never asked."""

    answer_type = Intent

    def read(self, heard: Heard, attempt: Attempt) -> None:
        return None

    def overhear(self, heard: Heard, current: Intent | None) -> Intent | None:
        if heard.meant.waitlist is not None:
            return Intent.BOOK
        is_for_staff = is_note(heard) and not heard.meant.is_question
        return next(iter(heard.meant.requests), Intent.STAFF if is_for_staff else None)


def take_up(call: Call, intent: Intent) -> NoReturn:
    """Begin it as a task of its own, with the words that asked for it."""
    call.keep(NEXT_REQUEST, intent)
    call.save_for_next_task(call.remarks[-1].as_request())
    call.finish_task()


def finish_reply(call: Call) -> NoReturn:
    """Whatever came along with the answer is taken up next, or else goes to staff."""
    if call.has_next_request:
        call.finish_task()
    if more := [heard for heard in call.all_heard if _says_more(heard)]:
        pass_on(call, more)
    call.hang_up()


def _says_more(heard: Heard) -> bool:
    asks_for_more = any(intent not in ABOUT_THE_VISIT for intent in heard.meant.requests)
    return asks_for_more or heard.meant.does(Act.STAFF) or heard.length > LONGEST_MERE_ANSWER_WORDS
