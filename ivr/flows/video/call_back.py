"""A caller who rings back about a video visit: the same number and the name show that it is theirs."""

from dataclasses import dataclass

from ivr.dialogue import Failed, Heard, Note, Scope, YesNo
from ivr.flows.booking.other_care import no_video_visit
from ivr.flows.line import OPENINGS, Call, Outcome
from ivr.flows.patients.identify import SPELL_LAST, ask_name
from ivr.flows.staff.desk import staff_task, to_desk
from ivr.flows.video.cancel import cancel_video_visit, say_stage
from ivr.flows.video.waiting import send_link_again
from ivr.services.doctorsa.operations import FindVideoVisit, GetProgress, HasVideoVisit, Progress, Stage
from ivr.services.staff.operations import Concern
from speech.interpretation import Act, Intent, Name

MOST_NAMES = 4
MIGHT_BE_ABOUT_IT = (Intent.TELEHEALTH, Intent.CANCEL, Intent.LOOKUP, Intent.CONFIRM)
NAMES_TRIED = Note("names tried for a video visit", list[Name], Scope.CALL)


@dataclass(frozen=True, kw_only=True)
class AboutVideo(YesNo):
    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        return True if heard.asked in OPENINGS and heard.meant.does(Act.MY_VIDEO) else None


@dataclass(frozen=True, kw_only=True)
class AboutRefund(YesNo):
    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        return True if heard.asked in OPENINGS and heard.meant.does(Act.REFUND) else None


ABOUT_VIDEO = AboutVideo(key="confirm_about_video")
ABOUT_REFUND = AboutRefund(key="about a refund")


def calls_about_video_visit(call: Call, intent: Intent) -> bool:
    """Deal with it if so. Nothing is said of a visit until the name fits."""
    for_refund = call.known(ABOUT_REFUND)
    if not call.setting.has_video or not (for_refund or intent in MIGHT_BE_ABOUT_IT):
        return False
    said_so = call.known(ABOUT_VIDEO)
    if (visit_id := _find(call, try_harder=bool(said_so or for_refund))) is None:
        return to_desk(call, "no_video_visit") if said_so else False
    progress = _progress(call, visit_id)
    if not said_so and not (
        (for_refund or (progress and not progress.stage.is_over)) and call.ask(ABOUT_VIDEO)
    ):
        return False
    call.mark(Outcome.VIDEO_STATUS)
    if for_refund:
        _refund(call, visit_id, progress)
    elif progress is None:
        to_desk(call, "video_stage_unknown")
    elif intent is Intent.CANCEL:
        cancel_video_visit(call, visit_id, progress)
    else:
        _give_status(call, visit_id, progress)
    return True


def _give_status(call: Call, visit_id: str, progress: Progress) -> None:
    say_stage(call, progress)
    if progress.stage.is_over:
        no_video_visit(call)
    resend = YesNo(key="confirm_resend", otherwise=False)
    if progress.stage is not Stage.PAID and call.ask(resend):
        send_link_again(call, visit_id)


def _refund(call: Call, visit_id: str, progress: Progress | None) -> None:
    """Doctorsa's only way to one is to cancel before a doctor is assigned. Any other case needs a person."""
    if progress and progress.stage is Stage.PAID:
        cancel_video_visit(call, visit_id, progress)
        return
    if progress is None:
        call.say("video_stage_unknown")
    else:
        say_stage(call, progress)
    stage = progress.stage.replace("_", " ") if progress else "unknown"
    words = next((said.text for said in call.remarks if said.meant.does(Act.REFUND)), "")
    task = staff_task(
        call, Concern.REFUND_WANTED, f"{words}\n(Doctorsa's state for the video visit: {stage}.)"
    )
    call.post(task.model_copy(update={"name": str(ask_name(call))}))
    call.announce("refund_passed_on")
    if progress and progress.stage is Stage.ASSIGNED and progress.minutes_away > 0:
        cancel_video_visit(call, visit_id, progress)


def _progress(call: Call, visit_id: str) -> Progress | None:
    try:
        return call.fetch(GetProgress(visit_id=visit_id))
    except Failed:
        return None


def _find(call: Call, *, try_harder: bool) -> str | None:
    caller = call.setting.caller
    if not caller or not call.fetch(HasVideoVisit(caller=caller, however_old=try_harder)):
        return None
    name = ask_name(call)
    found = _look_up(call, caller, name, try_harder)
    if found is None and try_harder:
        return _look_up(call, caller, Name(name.first, call.ask(SPELL_LAST, about=name)), try_harder)
    return found


def _look_up(call: Call, caller: str, name: Name, however_old: bool) -> str | None:
    tried = call.recall(NAMES_TRIED) or []
    if name not in tried:
        if len(tried) == MOST_NAMES:
            return None
        call.keep(NAMES_TRIED, [*tried, name])
    return call.fetch(FindVideoVisit(caller=caller, name=name, however_old=however_old))
