"""What a call did outside the line: its changes to the schedule and its texts."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from ivr.console.labels import label
from ivr.runtime.worker import Outcome
from ivr.services.calls import took_effect
from ivr.services.doctorsa.operations import CancelVideoVisit, FollowUp
from ivr.services.messaging.operations import Delivery, Purpose, Text
from ivr.services.rsi import operations as rsi
from ivr.storage.history import PastText, PastWork

CHANGES = {
    kind.kind for kind in (rsi.Book, rsi.Cancel, rsi.ConfirmAttendance, rsi.CreatePatient, rsi.UpdatePatient)
}
VIDEO = {
    FollowUp.kind: "Booked a video visit with Doctorsa",
    CancelVideoVisit.kind: "Asked to cancel a video visit",
}

_changes: TypeAdapter[rsi.Change] = TypeAdapter(rsi.Change)


@dataclass(frozen=True)
class Doing:
    at: float
    what: str
    state: str = ""
    went_wrong: bool = False
    phone: str = ""


def doings(work: list[PastWork], texts: list[PastText]) -> list[Doing]:
    found = [
        *(_change(job) for job in work if job.kind in CHANGES),
        *(Doing(job.at, VIDEO[job.kind]) for job in work if job.kind in VIDEO),
        # A reply is in the transcript, so it is listed only if it did not arrive.
        *(doing for sent in texts if (doing := _text(sent)).went_wrong or not _is_reply(sent)),
    ]
    return sorted(found, key=lambda doing: doing.at)


def _change(job: PastWork) -> Doing:
    change = _changes.validate_json(job.operation)
    what = f"{change.patient.name}: {change.summary}"
    if job.outcome is None:
        return Doing(job.at, what, "under way")
    outcome = Outcome.model_validate_json(job.outcome)
    if took_effect(change, outcome.result, outcome.failure):
        return Doing(job.at, what, "done")
    state = "outcome unknown" if outcome.failure and outcome.failure.trouble.leaves_doubt else "not done"
    trace = f" (RSI trace {outcome.failure.trace_id})" if outcome.failure and outcome.failure.trace_id else ""
    return Doing(job.at, what + trace, state, went_wrong=True)


def _text(sent: PastText) -> Doing:
    """Without its words, which may hold a link that opens the patient's visit."""
    text, delivery = Text.model_validate_json(sent.details), Delivery(sent.delivery)
    what = "WhatsApp message to" if text.whatsapp_link else "Text to"
    what = "Reminder call to" if text.purpose is Purpose.CALL else what
    return Doing(sent.at, what, label(delivery.name.lower(), "delivery"), delivery.failed, text.to)


def _is_reply(sent: PastText) -> bool:
    return Text.model_validate_json(sent.details).purpose.is_in_conversation
