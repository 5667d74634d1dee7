"""A caller who cannot have the care that they asked for is offered another route to it."""

from typing import NoReturn

from ivr.dialogue import Failed, Note, YesNo
from ivr.flows.line import Call, emergency_number
from ivr.flows.questions.request import switch_to
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.rsi.models import BOOKING
from ivr.services.rsi.operations import LoadDirectory
from speech.interpretation import Intent

PRACTICE_IS_FULL = Note("the practice has nothing", bool)
VIDEO_IS_OUT = Note("no video visit", bool)


def nothing_open(call: Call) -> NoReturn:
    if call.setting.has_video and not call.recall(VIDEO_IS_OUT):
        call.keep(PRACTICE_IS_FULL, True)
        switch_to(call, Intent.TELEHEALTH)
    to_desk(call, cause=Cause.NOTHING_OPEN)


def no_video_visit(call: Call) -> NoReturn:
    call.keep(VIDEO_IS_OUT, True)
    call.say("if_it_worsens", number=emergency_number(call))
    if _can_book(call) and call.ask(YesNo(key="confirm_appointment")):
        call.reopen()
        switch_to(call, Intent.BOOK)
    if call.ask(YesNo(key="confirm_transfer")):
        to_desk(call, cause=Cause.VIDEO)
    call.finish_task()


def _can_book(call: Call) -> bool:
    if not call.setting.has_scheduling or call.recall(PRACTICE_IS_FULL):
        return False
    try:
        return call.fetch(LoadDirectory()).allows(*BOOKING)
    except Failed:
        return False
