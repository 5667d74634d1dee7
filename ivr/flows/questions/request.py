"""What the caller wants."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from ivr.dialogue import Attempt, Heard, Listening, Manner, Partly, Phrase, Question, YesNo
from ivr.flows.booking.wishes import wished_times
from ivr.flows.line import JUST_BOOKED, LAST_CHANGE, NEXT_REQUEST, OPENINGS, Call, is_note
from ivr.flows.patients.patient import mentions_details
from ivr.services.rsi.operations import LoadDirectory
from speech.interpretation import QUESTIONS, Act, Intent, Place
from speech.values.positions import at_place, picked

MENU = {
    "1": Intent.BOOK,
    "2": Intent.LOOKUP,
    "3": Intent.CONFIRM,
    "4": Intent.CANCEL,
    "5": Intent.RESCHEDULE,
    "6": Intent.TELEHEALTH,
}
BEFORE_THE_OFFERS = ("existing_patient", "name", "dob", "reason", "location", "provider")
OWN_WORDS = ("reason", "need", "field", "topic", "message")
"""An answer to these may sound like a request."""
ABOUT_A_NEW_TIME = ("when", "slot", "confirm_booking")
ABOUT_A_VISIT = (Intent.CANCEL, Intent.RESCHEDULE, Intent.CONFIRM, Intent.LOOKUP)
ASKS_FOR_A_TASK = (Act.BOOK, Act.CANCEL, Act.MOVE, Act.CONFIRM, Act.LOOKUP, Act.UPDATE, Act.VIDEO, Act.STAFF)


@dataclass(frozen=True, kw_only=True)
class Request(Question[Intent]):
    answer_type = Intent
    opens_a_task = True

    just_booked: bool
    just_done: Intent | None
    offered: Sequence[Intent]
    by_text: bool = False

    def prompt(self, attempt: Attempt) -> Phrase:
        if either := attempt.so_far(list[Intent]):
            tasks, keys = _menu({str(key): intent for key, intent in enumerate(either, 1)})
            return Phrase("ask.intent_which", {"tasks": tasks, "keys": keys}, attempt.manner is Manner.KEYPAD)
        tasks, keys = _menu({key: intent for key, intent in MENU.items() if intent in self.offered})
        return self.phrase(attempt, tasks=[*tasks[:2], Phrase.of("task.staff")], keys=keys)

    def read(self, heard: Heard, attempt: Attempt) -> Intent | Partly | None:
        either = attempt.so_far(list[Intent]) or []
        if heard.keys:
            return (dict(zip("12", either, strict=True)) if either else MENU).get(heard.keys)
        chosen = picked(heard.meant.picks, either, either) if heard.meant.picks else []
        if intent := at_place(heard.meant.position, either) or (chosen[0] if len(chosen) == 1 else None):
            return intent
        meant = self.meant(heard)
        return _settled([intent for intent in meant if intent in either] or meant)

    def overhear(self, heard: Heard, current: Intent | None) -> Intent | Partly | None:
        if current is None:
            is_request = (
                heard.asked in OPENINGS
                or heard.meant.requests
                or heard.meant.waitlist is not None
                or has_second_thoughts(heard)
            )
            return _settled(self.meant(heard)) if is_request else None
        wanted = next(iter(heard.meant.requests), None) if heard.meant.waitlist is None else None
        return None if wanted is None or _is_part_of_task(heard, wanted, current) else wanted

    def meant(self, heard: Heard) -> Sequence[Intent]:
        """Someone who opens with only a provider, a reason or a day wants to book."""
        meant = heard.meant
        if meant.waitlist is not None:
            return [Intent.BOOK]
        if self.just_booked and has_second_thoughts(heard):
            return [Intent.RESCHEDULE]
        if meant.does(Act.REFUND):
            return [Intent.STAFF]
        one_more = (meant.does(Act.ALSO) and meant.times) or meant.points_to(Place.OTHER)
        if self.just_done and one_more and not meant.does(*ASKS_FOR_A_TASK):
            return [self.just_done]
        books = meant.cannot_wait or meant.given.patient or mentions_details(heard, self.listening.hints)
        return meant.requests or (
            [Intent.BOOK] if books else [Intent.STAFF] if self.by_text and is_note(heard) else []
        )


@dataclass(frozen=True, kw_only=True)
class AnythingElse(YesNo):
    request: Request

    def read(self, heard: Heard, attempt: Attempt) -> bool | None:
        meant = heard.meant
        if meant.does(Act.DONE) and not meant.does(*ASKS_FOR_A_TASK):
            return False
        if self.overhear(heard, None) or meant.does(Act.YES, *ASKS_FOR_A_TASK):
            return True
        return False if meant.does(Act.NO, Act.GOODBYE) else True if self.request.meant(heard) else None

    def after_last_try(self, *, silent: bool) -> bool | None:
        """A no ends the call, so it never stands in for words that were not understood."""
        return False if silent else None

    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        another = (
            heard.meant.does(*ASKS_FOR_A_TASK)
            or heard.meant.given.patient
            or heard.meant.waitlist is not None
        )
        rethinks = self.request.just_booked and has_second_thoughts(heard)
        return True if current is None and (another or rethinks) else None


def ask_request(call: Call, offered: Sequence[Intent]) -> Intent | None:
    """None when the caller is done."""
    request = _request(call, offered)
    more = AnythingElse(
        key="anything_else", request=request, listening=request.listening, tries=2, otherwise=False
    )
    if chosen := call.recall(NEXT_REQUEST):
        call.forget(NEXT_REQUEST)
        call.assume(more, True)
        call.assume(request, chosen)
    return None if call.tasks_done and not call.ask(more) else call.ask(request)


def current_request(call: Call) -> Intent | None:
    return call.known(_request(call))


def assume_request(call: Call, intent: Intent) -> Intent | None:
    """Unless the caller makes another."""
    call.assume(_request(call), intent)
    return current_request(call)


def switch_to(call: Call, intent: Intent | Partly) -> NoReturn:
    call.revise(_request(call), intent)


def gave_details(call: Call) -> bool:
    """Whether the caller has already named a provider, place, reason or time in this task."""
    names = call.fetch(LoadDirectory()).names()
    return any(mentions_details(remark, names) for remark in call.remarks)


def notice_next_request(call: Call, heard: Heard) -> bool:
    """A second request waits its turn, rather than being lost or taking over."""
    is_all_added = heard.asked not in OPENINGS and heard.meant.does(Act.ALSO) and heard.meant.requests
    later = heard.addition or (heard.as_request() if is_all_added and not call.has_written else None)
    if later:
        call.save_for_next_task(later)
        call.respond("one_at_a_time" if heard.asked in OPENINGS else "will_come_back_to_it")
    return later is not None


def notice_details(call: Call, heard: Heard) -> bool:
    """A detail given before its question comes up is no misunderstanding."""
    names = call.setting.directory.names() if call.setting.directory else []
    if heard.answered or heard.asked not in BEFORE_THE_OFFERS or not mentions_details(heard, names):
        return False
    call.respond("noted")
    return True


def has_second_thoughts(heard: Heard) -> bool:
    """Whether the words are of the kind "no wait, Thursday"."""
    is_other_talk = heard.meant.does(Act.YES, Act.DONE, Act.ALSO, *ASKS_FOR_A_TASK)
    return bool(wished_times(heard)) and (heard.meant.does(Act.MOVE) or not is_other_talk)


def _is_part_of_task(heard: Heard, wanted: Intent, current: Intent) -> bool:
    """The tagger does not know the task under way, so "move it to 4" sounds to it like a new one."""
    meant = heard.meant
    if wanted is Intent.INFO or meant.does(Act.ALSO) or (heard.answered and heard.asked in OWN_WORDS):
        return True
    if wanted is Intent.STAFF:
        return meant.does(*QUESTIONS) or heard.answered
    if wanted in (Intent.BOOK, Intent.REGISTER):
        return heard.answered or current in (Intent.RESCHEDULE, Intent.BOOK)
    is_about_offer = heard.answered or wished_times(heard) or heard.asked == "confirm_booking"
    return wanted in ABOUT_A_VISIT and heard.asked in ABOUT_A_NEW_TIME and bool(is_about_offer)


def _request(call: Call, offered: Sequence[Intent] = ()) -> Request:
    line = call.setting
    return Request(
        key="intent",
        listening=Listening(hints=tuple(line.directory.names()) if line.directory else ()),
        just_booked=bool(call.recall(JUST_BOOKED)),
        just_done=call.recall(LAST_CHANGE, about=call.tasks_done - 1),
        offered=offered,
        by_text=call.by_text,
    )


def _settled(intents: Sequence[Intent]) -> Intent | Partly | None:
    return Partly(intents) if len(intents) > 1 else next(iter(intents), None)


def _menu(by_key: dict[str, Intent]) -> tuple[list[Phrase], list[Phrase]]:
    tasks = {key: Phrase.of(f"task.{intent}") for key, intent in by_key.items()}
    return list(tasks.values()), [
        Phrase.of("list.task_item", task=task, key=key) for key, task in tasks.items()
    ]
