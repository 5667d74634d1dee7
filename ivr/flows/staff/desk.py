"""How any flow gives a caller or a task to staff. What happens next is in `handover.py`."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum, auto
from typing import NoReturn

from ivr.dialogue import Failed, Heard, Note, Trouble, Value, WriteFailed
from ivr.flows.line import OPENINGS, WHY_STAFF, Call, is_note, patient_concerned
from ivr.services.staff.operations import Concern, TellStaff
from speech.interpretation import Act

GENERAL, REFILLS, RUNNING_LATE = "general", "refills", "running late"
TOPICS = {
    Act.REFILL: REFILLS,
    Act.RESULTS: "results",
    Act.BILLING: "billing",
    Act.REFUND: "billing",
    Act.RECORDS: "records",
    Act.REFERRAL: "referrals",
    Act.NURSE: "nurse",
}
"""The names of [routes] in practice.toml."""


class Cause(StrEnum):
    """Why a caller was handed over, where they did not ask to be. Each is stored as a label of counts."""

    NOT_UNDERSTOOD = auto()
    NOT_VERIFIED = auto()
    NO_ANSWER = auto()
    NOT_LISTED = auto()
    PRACTICE_RULE = auto()
    NOTHING_OPEN = auto()
    REGISTRATION = auto()
    CANNOT_WAIT = auto()
    VIDEO = auto()
    FAULT = auto()
    CANNOT_DO = auto()
    DIRECT_CALLER = auto()
    CALLS_TOO_OFTEN = auto()


CAUSES = {
    "stuck": Cause.NOT_UNDERSTOOD,
    "not_verified": Cause.NOT_VERIFIED,
    "no_answer_to_that": Cause.NO_ANSWER,
    "desk_registers": Cause.REGISTRATION,
    "desk_registers_without_email": Cause.REGISTRATION,
    "cannot_do": Cause.CANNOT_DO,
    "nobody_for_that": Cause.PRACTICE_RULE,
    "no_video_visit": Cause.VIDEO,
    "video_stage_unknown": Cause.VIDEO,
}
"""By what the caller is told."""


class Handover(Value):
    """The state of things when the caller was handed over, so that it holds until they have been."""

    desk_is_open: bool
    desk_opens: datetime | None
    words: str
    """What the caller said that they wanted."""
    topic: str = GENERAL
    wants_to_leave_message: bool = False
    is_whole_message: bool = False
    """The words are a text that says it all, so there is no need to ask for a message."""
    last_resort: bool = False
    """The line cannot or will not serve them, so it offers nothing more afterwards."""
    trace_id: str | None = None
    not_done: str = ""
    """A change that the caller agreed to, and that the line could not make."""


HANDOVER = Note("handover", Handover)


def to_desk(
    call: Call,
    why: str | None = None,
    *,
    cause: Cause | None = None,
    trace_id: str | None = None,
    last_resort: bool = False,
    not_done: str = "",
) -> NoReturn:
    if why:
        call.say(why)
    if call.recall(HANDOVER) is None:
        openings = [heard for heard in call.remarks if heard.asked in OPENINGS or not heard.answered]
        said = [*openings[:1], *([call.prompted_by] if call.prompted_by else [])]
        handover = Handover(
            desk_is_open=call.setting.desk_is_open,
            desk_opens=call.setting.desk_opens,
            words=" ".join(heard.text for heard in said).strip(),
            topic=topic_of(call, said),
            wants_to_leave_message=any(heard.meant.does(Act.MESSAGE) for heard in said),
            is_whole_message=call.by_text and bool(not_done or any(map(is_note, said))),
            last_resort=last_resort,
            trace_id=trace_id,
            not_done=not_done,
        )
        call.keep(HANDOVER, handover)
        call.keep(
            WHY_STAFF, [*(call.recall(WHY_STAFF) or []), cause or CAUSES.get(why or "", handover.topic)]
        )
    call.back_to_the_top()


def topic_of(call: Call, said: Sequence[Heard]) -> str:
    """What a request for staff is about. The practice's own routes come first."""
    own = (topic for heard in said for topic in heard.meant.topics if topic in call.setting.practice.routes)
    usual = (topic for heard in said for act, topic in TOPICS.items() if heard.meant.does(act))
    is_late = any(heard.meant.does(Act.LATE) and not heard.meant.does(Act.PERSON) for heard in said)
    return RUNNING_LATE if is_late else next(own, None) or next(usual, GENERAL)


def give_up(call: Call, failed: Failed) -> NoReturn:
    """Tell the truth about an operation that failed, and hand over."""
    if failed.trouble is Trouble.LATE:
        # A job that ends without knowing its outcome tells staff itself. This one has not ended.
        details = f"Still under way when the caller was handed over: {failed.summary}."
        tell_staff(call, Concern.UNKNOWN_OUTCOME, details)
    call.announce("trouble_unknown" if failed.trouble.leaves_doubt else f"trouble_{failed.trouble}")
    is_not_done = isinstance(failed, WriteFailed) and not failed.trouble.leaves_doubt
    to_desk(call, cause=Cause.FAULT, trace_id=failed.trace_id, not_done=failed.summary if is_not_done else "")


def tell_staff(
    call: Call, concern: Concern, details: str = "", *, phone: str | None = None, trace_id: str | None = None
) -> None:
    call.post(staff_task(call, concern, details, phone).model_copy(update={"trace_id": trace_id}))


def pass_on(call: Call, said: Sequence[Heard]) -> None:
    tell_staff(call, Concern.TEXT_RECEIVED, "\n".join(heard.text for heard in said))
    call.say("passed_on")


def staff_task(call: Call, concern: Concern, details: str, phone: str | None = None) -> TellStaff:
    patient = patient_concerned(call)
    return TellStaff(
        concern=concern,
        details=details,
        language=call.locale.language,
        phone=phone or call.setting.caller or (patient.phone if patient else None),
        patient=str(patient) if patient else None,
    )
