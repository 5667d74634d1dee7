"""Keeping a caller company from the payment link to the doctor. Hanging up at any point changes nothing."""

from datetime import timedelta

from ivr.dialogue import Failed, Note
from ivr.flows.line import Call, Outcome
from ivr.flows.questions.pause import Pause
from ivr.flows.questions.texts import ask_mobile, explain
from ivr.flows.staff.desk import Cause, to_desk
from ivr.flows.video.cancel import cancel_video_visit, say_stage
from ivr.services.doctorsa.operations import GetProgress, Progress, SendLinkAgain, Stage
from ivr.services.messaging.operations import Delivery
from speech.interpretation import Act, CodeTrouble

LONGEST_WAIT = timedelta(minutes=10)
TOLD = Note("stage last told", Stage)


def wait_for_doctor(call: Call, visit_id: str) -> Stage:
    """Returns how far the visit had got."""
    call.seal()
    call.mark(Outcome.VIDEO_VISIT)
    pause = Pause(call, visit_id, LONGEST_WAIT, optional=True)
    while True:
        progress = _look(call, visit_id, pause)
        if progress.stage is Stage.UNPAID and progress.link.failed:
            _send_elsewhere(call, visit_id, progress.link, pause)
            continue
        _tell_news(call, progress)
        if progress.stage is Stage.ASSIGNED or progress.stage.is_over:
            return progress.stage
        heard = pause.listen()
        backs_out = heard.meant.does(Act.CANCEL, Act.REFUND, Act.WITHDRAW)
        if backs_out and cancel_video_visit(call, visit_id, progress):
            call.finish_task()
        if heard.meant.given.code_trouble is CodeTrouble.NOT_RECEIVED:
            send_link_again(call, visit_id, pause.count)
        elif heard.length and not backs_out:
            call.say(f"still_{progress.stage}")
        if not pause.tick(heard):
            call.say("will_text_progress")
            return progress.stage


def send_link_again(call: Call, visit_id: str, occasion: object = None) -> None:
    delivery = _resend(call, SendLinkAgain(visit_id=visit_id), occasion)
    if delivery in (Delivery.SENT, Delivery.DELIVERED):
        call.say("link_sent_again")
    elif delivery is None:
        call.say("link_limit")
    else:
        explain(call, delivery)


def _resend(call: Call, again: SendLinkAgain, occasion: object) -> Delivery | None:
    try:
        return call.fetch(again, about=occasion)
    except Failed:
        return Delivery.UNKNOWN


def _look(call: Call, visit_id: str, pause: Pause) -> Progress:
    try:
        return call.fetch(GetProgress(visit_id=visit_id), about=pause.count)
    except Failed:
        return Progress(stage=call.recall(TOLD) or Stage.UNPAID)


def _tell_news(call: Call, progress: Progress) -> None:
    if progress.stage is call.recall(TOLD):
        return
    call.keep(TOLD, progress.stage)
    if progress.stage is Stage.UNPAID:
        call.announce("link_sent" if progress.link >= Delivery.SENT else "link_on_its_way")
        call.say("hang_up_or_stay")
    else:
        say_stage(call, progress)


def _send_elsewhere(call: Call, visit_id: str, failure: Delivery, pause: Pause) -> None:
    explain(call, failure)
    number = ask_mobile(call, ("link", pause.count))
    if not number or _resend(call, SendLinkAgain(visit_id=visit_id, new_phone=number), pause.count) is None:
        to_desk(call, cause=Cause.VIDEO)
    call.forget(TOLD)
    pause.tick()
