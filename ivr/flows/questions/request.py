"""What the caller wants."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from ivr.dialogue import Attempt, Heard, Listening, Manner, Partly, Phrase, Question, YesNo
from ivr.flows.booking.wishes import wished_times
from ivr.flows.line import JUST_BOOKED, LAST_CHANGE, NEXT_REQUEST, OPENINGS, Call
from ivr.flows.patients.patient import mentions_details
from ivr.services.rsi.operations import LoadDirectory
from speech.guards.danger import cannot_wait
from speech.interpretation import Act
from speech.matching.choices import read_position
from speech.matching.cues import (
    changes_mind,
    is_addition,
    is_for_another,
    means_one_more,
    wants_refund,
    was_cut_off,
)
from speech.matching.intents import Intent, spot_intent, spot_intent_about_it
from speech.matching.patients import spot_patient
from speech.text.afterthoughts import clauses

MENU = {
    "1": Intent.BOOK,
    "2": Intent.LOOKUP,
    "3": Intent.CONFIRM,
    "4": Intent.CANCEL,
    "5": Intent.RESCHEDULE,
    "6": Intent.TELEHEALTH,
}
BEFORE_THE_OFFERS = ("existing_patient", "name", "dob", "reason", "location", "provider")
EARLY_ON = ("existing_patient", "name")
ASKS_FOR_A_TASK = (Act.BOOK, Act.CANCEL, Act.MOVE, Act.CONFIRM, Act.LOOKUP, Act.UPDATE, Act.VIDEO, Act.STAFF)
ABOUT_ONE_APPOINTMENT = {
    Intent.CONFIRM: ("appointment", "confirm_attendance"),
    Intent.CANCEL: ("appointment", "confirm_cancel"),
    Intent.RESCHEDULE: ("appointment",),
}


@dataclass(frozen=True, kw_only=True)
class Request(Question[Intent]):
    answer_type = Intent
    opens_a_task = True

    just_booked: bool
    just_done: Intent | None
    offered: Sequence[Intent]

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
        if either and (position := read_position(heard.text, len(either), heard.locale)) is not None:
            return either[position]
        meant = self.meant(heard)
        return _settled([intent for intent in meant if intent in either] or meant)

    def overhear(self, heard: Heard, current: Intent | None) -> Intent | Partly | None:
        text, locale = heard.text, heard.locale
        plainly = spot_intent(text, locale)
        if current is None:
            is_request = heard.asked in OPENINGS or plainly or has_second_thoughts(heard)
            return _settled(self.meant(heard)) if is_request else None
        if is_addition(text, locale):
            return None
        if heard.asked in ABOUT_ONE_APPOINTMENT.get(current, ()):
            plainly = spot_intent_about_it(text, locale)
        if plainly is None and heard.asked in EARLY_ON and not heard.answered:
            # The line has set off on the wrong task, and the caller is putting it another way.
            plainly = next(iter(heard.meant.requests), None)
        # "Book me in for Tuesday" is a fair answer while moving a visit, and no new request.
        keeps_on = plainly is Intent.INFO or (
            plainly is Intent.BOOK and (heard.answered or current is Intent.RESCHEDULE)
        )
        return None if keeps_on else plainly

    def leftover(self, heard: Heard, answer: Intent | Partly) -> str:
        return _two_requests(heard)[0]

    def meant(self, heard: Heard) -> Sequence[Intent]:
        """Someone who opens with only a provider, a reason or a day wants to book."""
        text, locale = _two_requests(heard)[0], heard.locale
        plainly = spot_intent(text, locale)
        if self.just_booked and has_second_thoughts(heard):
            return [Intent.RESCHEDULE]
        if plainly:
            return (text == heard.text and heard.meant.requests) or [plainly]
        if wants_refund(text, locale):
            return [Intent.STAFF]
        if self.just_done and means_one_more(text, locale):
            return [spot_intent_about_it(text, locale) or self.just_done]
        if was_cut_off(text, locale) or (is_for_another(text, locale) and not heard.meant.does(Act.STAFF)):
            return [Intent.BOOK]
        books = cannot_wait(text, locale) or mentions_details(heard, self.listening.hints)
        return heard.meant.requests or ([Intent.BOOK] if books else [])


@dataclass(frozen=True, kw_only=True)
class AnythingElse(YesNo):
    request: Request

    def read_words(self, heard: Heard) -> bool | None:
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
        another = spot_intent(_two_requests(heard)[0], heard.locale) or spot_patient(heard.text, heard.locale)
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


def switch_to(call: Call, intent: Intent) -> NoReturn:
    call.revise(_request(call), intent)


def gave_details(call: Call) -> bool:
    """Whether the caller has already named a provider, place, reason or time in this task."""
    names = call.fetch(LoadDirectory()).names()
    return any(mentions_details(remark, names) for remark in call.remarks)


def notice_next_request(call: Call, heard: Heard) -> bool:
    """A second request waits its turn, rather than being lost or taking over."""
    if heard.asked in OPENINGS:
        later = _two_requests(heard)[1]
    else:
        adds = is_addition(heard.text, heard.locale) and spot_intent(heard.text, heard.locale)
        later = heard.text if adds and not call.has_written else ""
    if later:
        call.save_for_next_task(heard.only(later).model_copy(update={"asked": "anything_else"}))
        call.respond("one_at_a_time" if heard.asked in OPENINGS else "will_come_back_to_it")
    return bool(later)


def notice_details(call: Call, heard: Heard) -> bool:
    """A detail given before its question comes up is no misunderstanding."""
    names = call.setting.directory.names() if call.setting.directory else []
    if heard.answered or heard.asked not in BEFORE_THE_OFFERS or not mentions_details(heard, names):
        return False
    call.respond("noted")
    return True


def has_second_thoughts(heard: Heard) -> bool:
    """Whether the words are of the kind "no wait, Thursday"."""
    text, locale = heard.text, heard.locale
    other_time = changes_mind(text, locale) and wished_times(heard)
    return bool(other_time) and not spot_intent(text, locale)


def _request(call: Call, offered: Sequence[Intent] = ()) -> Request:
    line = call.setting
    return Request(
        key="intent",
        listening=Listening(hints=tuple(line.directory.names()) if line.directory else ()),
        just_booked=bool(call.recall(JUST_BOOKED)),
        just_done=call.recall(LAST_CHANGE, about=call.tasks_done - 1),
        offered=offered,
    )


def _two_requests(heard: Heard) -> tuple[str, str]:
    """The first request and the second, where there are plainly two; or else all the words and nothing."""
    if not spot_intent(heard.text, heard.locale):
        for first, second in clauses(heard.text, heard.locale):
            intents = {spot_intent(first, heard.locale), spot_intent(second, heard.locale)}
            if len(intents - {None}) == 2 and intents != {Intent.CANCEL, Intent.BOOK}:
                return first, second
    return heard.text, ""


def _settled(intents: Sequence[Intent]) -> Intent | Partly | None:
    return Partly(intents) if len(intents) > 1 else next(iter(intents), None)


def _menu(by_key: dict[str, Intent]) -> tuple[list[Phrase], list[Phrase]]:
    tasks = {key: Phrase.of(f"task.{intent}") for key, intent in by_key.items()}
    return list(tasks.values()), [
        Phrase.of("list.task_item", task=task, key=key) for key, task in tasks.items()
    ]
