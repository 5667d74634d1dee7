"""Saying where a video visit stands, and cancelling it."""

from ivr.dialogue import Note, Phrase, ReadBack
from ivr.flows.line import Call, Outcome
from ivr.services.doctorsa.operations import CancelVideoVisit, Progress, Refund


def say_stage(call: Call, progress: Progress) -> None:
    call.announce(f"stage_{progress.stage}", **progress.doctor_and_time)


def cancel_video_visit(call: Call, visit_id: str, progress: Progress) -> bool:
    """The refund's terms come first, and are read again if they change before the yes is acted on."""
    changed = Note("video visit as last seen", Progress)
    while not (progress := call.recall(changed) or progress).stage.is_over:
        terms = Phrase.of(f"read_back.cancel_video_{progress.stage}")
        cancel = CancelVideoVisit(visit_id=visit_id, stage=progress.stage)
        outcome = call.commit(cancel, ReadBack(key="confirm_cancel", details=terms))
        if outcome is None:
            call.say("video_kept")
            return False
        if isinstance(outcome, Refund):
            call.mark(Outcome.VIDEO_CANCELLED)
            call.announce(f"refund_{outcome}")
            return True
        call.say("video_changed")
        call.keep(changed, outcome)
        call.reopen()
        call.seal()
    say_stage(call, progress)
    return True
