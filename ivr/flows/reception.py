"""The whole call: a greeting, then one task after another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from ivr.dialogue import Failed, Heard, Note, Scope, Script, SideQuestion
from ivr.dialogue.script import GOODBYE, PERSON, STUCK
from ivr.flows.appointments import existing as appointments
from ivr.flows.appointments import move
from ivr.flows.appointments.reminder_call import open_reminder_call
from ivr.flows.appointments.reminder_replies import answer_reminder
from ivr.flows.asides import by_text, info, opt_out, recap, safety, visit_facts
from ivr.flows.asides.language import language_wanted, offer_other_language
from ivr.flows.booking import book
from ivr.flows.line import OPENINGS, Call, Line, Outcome
from ivr.flows.patients import update
from ivr.flows.patients.patient import follow_patient
from ivr.flows.questions.request import ask_request, notice_details, notice_next_request
from ivr.flows.staff.desk import HANDOVER, Cause, give_up, to_desk
from ivr.flows.staff.handover import hand_over
from ivr.flows.staff.message import notice_extension
from ivr.flows.video.book import notice_price_question, video_visit
from ivr.flows.video.call_back import calls_about_video_visit
from ivr.flows.waitlist.offers import answer_offer
from ivr.flows.waitlist.requests import asks_about_waitlist, notice_waitlist
from ivr.services.rsi.models import BOOKING, CANCELLING, CONFIRMING, LOOKING_UP, MOVING, UPDATING
from ivr.services.rsi.operations import LoadDirectory
from speech.interpretation import Act, Intent

NEVER_MIND = "never mind"
GREETED = Note("greeted", bool, Scope.CALL)


@dataclass(frozen=True)
class Task:
    flow: Callable[[Call], None]
    is_offered: Callable[[Line], bool]


TASKS = {
    Intent.BOOK: Task(book.book, lambda line: line.may(*BOOKING)),
    Intent.REGISTER: Task(book.join, lambda line: line.may(*BOOKING, *UPDATING)),
    Intent.LOOKUP: Task(appointments.look_up, lambda line: line.may(*LOOKING_UP)),
    Intent.CONFIRM: Task(appointments.confirm, lambda line: line.may(*CONFIRMING)),
    Intent.CANCEL: Task(appointments.cancel, lambda line: line.may(*CANCELLING)),
    Intent.RESCHEDULE: Task(move.move, lambda line: line.may(*MOVING)),
    Intent.UPDATE: Task(update.update, lambda line: line.may(*UPDATING)),
    Intent.INFO: Task(info.info, lambda line: True),
    Intent.TELEHEALTH: Task(video_visit, lambda line: line.has_video),
}


def reception(call: Call) -> None:
    line = call.setting
    if handover := call.recall(HANDOVER):
        hand_over(call, handover)
    try:
        if call.tasks_done or not (line.offer or line.reminders):
            _greet(call)
        elif line.offer:
            answer_offer(call, line.offer)
        elif call.by_text:
            return answer_reminder(call, line.reminders)
        else:
            open_reminder_call(call, line.reminders[0])
        _serve(call)
    except Failed as failed:
        give_up(call, failed)


def _greet(call: Call) -> None:
    line = call.setting
    if line.caller in line.practice.direct_callers and not call.tasks_done:
        to_desk(call, cause=Cause.DIRECT_CALLER)
    if line.reminders or line.offer:
        return  # We began it, and have said who we are.
    call.say_once(Scope.CALL, "greeting", practice=line.practice.name)
    # Again in a language that is chosen at the start, since the caller did not follow the first one.
    if not call.tasks_done and not call.remarks:
        number = line.practice.emergency_number
        call.say_once(Scope.CALL, "emergency_notice", firm=True, number=number, locale=call.locale)
        if notice := line.practice.notice_at(line.began):
            words = line.practice.must_say(notice.say, call.locale)
            call.say_once(Scope.CALL, "in_our_words", firm=True, words=words)
    if line.has_called_too_often:
        to_desk(call, cause=Cause.CALLS_TOO_OFTEN, last_resort=True)
    if not call.recall(GREETED):
        call.keep(GREETED, True)
        offer_other_language(call)


def _serve(call: Call) -> None:
    line = call.setting
    if line.has_scheduling:
        call.prepare(LoadDirectory())
    follow_patient(call)
    intent = ask_request(call, [intent for intent, task in TASKS.items() if task.is_offered(line)])
    if intent is None:
        goodbye(call)
    if not (calls_about_video_visit(call, intent) or asks_about_waitlist(call, intent)):
        (TASKS[intent].flow if intent in TASKS else to_desk)(call)


def goodbye(call: Call) -> NoReturn:
    part_way = call.prompted_by and call.prompted_by.asked not in OPENINGS
    if part_way and not call.has_written:
        call.mark(Outcome.ABANDONED)
        call.say("nothing_changed")
    call.say("goodbye")
    call.hang_up()


def never_mind(call: Call) -> None:
    call.say("dropped_it")
    call.finish_task()


def side_question(call: Call, heard: Heard) -> SideQuestion | None:
    finders = (opt_out.side_question, by_text.side_question, recap.side_question, info.side_question)
    return next((side for find in finders if (side := find(call, heard))), None)


def notice(call: Call, heard: Heard) -> bool:
    if opt_out.notice_key(call, heard):
        return True
    if heard.meant.waitlist is not None:
        return notice_waitlist(call, heard)
    if call.by_text and heard.asked == "intent" and not heard.answered and _is_mere_courtesy(heard):
        if not heard.meant.does(Act.YES):
            call.step_aside(GOODBYE, heard)
        return True
    gives_up = heard.meant.does(Act.WITHDRAW) or (heard.asked == "slot" and heard.meant.acts == (Act.DONE,))
    if gives_up and not heard.answered and heard.asked not in OPENINGS:
        call.step_aside(NEVER_MIND, heard)
        return True
    replies = (notice_price_question, visit_facts.notice_visit_question, visit_facts.notice_insurer)
    has_replied = any(reply(call, heard) for reply in replies)
    noted = any(note(call, heard) for note in (notice_extension, notice_next_request))
    return has_replied or noted or notice_details(call, heard) or info.notice_unknown_question(call, heard)


def _is_mere_courtesy(heard: Heard) -> bool:
    """Such as the "thanks" that follows a conversation, and so begins another."""
    return bool(heard.meant.acts) and set(heard.meant.acts) <= {Act.DONE, Act.YES, Act.NO, Act.GOODBYE}


SCRIPT = Script(
    main=reception,
    asides={
        PERSON: to_desk,
        STUCK: lambda call: to_desk(call, "stuck", last_resort=True),
        GOODBYE: goodbye,
        NEVER_MIND: never_mind,
        info.ASIDE: info.answer_in_passing,
        recap.ASIDE: recap.say_again,
        opt_out.ASIDE: opt_out.stop_texts,
        opt_out.CALLS_ASIDE: opt_out.stop_calls,
        by_text.ASIDE: by_text.go_on_by_text,
        **safety.ASIDES,
    },
    language=language_wanted,
    screen=safety.screen,
    side_question=side_question,
    notice=notice,
)
