"""A caller who rings back about a video visit: the same number and the name show that it is theirs."""

from dataclasses import dataclass

from ivr.dialogue import Heard, Note, Scope, YesNo
from ivr.flows.desk import to_desk
from ivr.flows.identify import SPELL_LAST, ask_name
from ivr.flows.line import OPENINGS, Call, Outcome
from ivr.flows.other_care import no_video_visit
from ivr.flows.video.cancel import cancel_video_visit, say_stage
from ivr.flows.video.waiting import send_link_again
from ivr.services.doctorsa.operations import FindVideoVisit, GetProgress, HasVideoVisit, Stage
from speech.cues import mentions_earlier_booking, mentions_video, wants_to_cancel
from speech.intents import Intent
from speech.names import Name

MOST_NAMES = 4
MIGHT_BE_ABOUT_IT = (Intent.TELEHEALTH, Intent.CANCEL, Intent.LOOKUP, Intent.CONFIRM)
NAMES_TRIED = Note("names tried for a video visit", list[Name], Scope.CALL)


@dataclass(frozen=True, kw_only=True)
class AboutVideo(YesNo):
    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        text, locale = heard.text, heard.locale
        said_so = mentions_video(text, locale) and (
            mentions_earlier_booking(text, locale) or wants_to_cancel(text, locale)
        )
        return True if heard.asked in OPENINGS and said_so else None


ABOUT_VIDEO = AboutVideo(key="confirm_about_video")


def calls_about_video_visit(call: Call, intent: Intent) -> bool:
    """Deal with it if so. Nothing is said of a visit until the name fits."""
    if not call.setting.has_video or intent not in MIGHT_BE_ABOUT_IT:
        return False
    said_so = call.known(ABOUT_VIDEO)
    visit_id = _find(call, try_harder=bool(said_so))
    if visit_id is None:
        if said_so:
            call.say("no_video_visit")
            to_desk(call)
        return False
    progress = call.fetch(GetProgress(visit_id=visit_id))
    if not said_so and (progress.stage.is_over or not call.ask(ABOUT_VIDEO)):
        return False
    call.mark(Outcome.VIDEO_STATUS)
    if intent is Intent.CANCEL:
        cancel_video_visit(call, visit_id, progress)
        return True
    say_stage(call, progress)
    if progress.stage.is_over:
        no_video_visit(call)
    if progress.stage is not Stage.PAID and call.ask(
        YesNo(key="confirm_resend", doing="text", otherwise=False)
    ):
        send_link_again(call, visit_id)
    return True


def _find(call: Call, *, try_harder: bool) -> str | None:
    caller = call.setting.caller
    if not caller or not call.fetch(HasVideoVisit(caller=caller)):
        return None
    name = ask_name(call)
    found = _look_up(call, caller, name)
    if found is None and try_harder:
        return _look_up(call, caller, Name(name.first, call.ask(SPELL_LAST, about=name)))
    return found


def _look_up(call: Call, caller: str, name: Name) -> str | None:
    tried = call.recall(NAMES_TRIED) or []
    if name not in tried:
        if len(tried) == MOST_NAMES:
            return None
        call.keep(NAMES_TRIED, [*tried, name])
    return call.fetch(FindVideoVisit(caller=caller, name=name))
