"""What a patient who rings straight back can pick up. It belongs to their record, and never to their name."""

from pydantic import TypeAdapter

from ivr.dialogue import Record
from ivr.flows import verified_in
from ivr.runtime.saved import SavedCall
from ivr.runtime.worker import Worker
from ivr.services.calls import DroppedCall, FindDroppedCall, UnheardChange
from ivr.services.jobs import Handlers, Job
from ivr.services.rsi.models import Patient, Person
from ivr.services.rsi.operations import Change, CreatePatient, WatchMove
from ivr.storage.calls import CallStore

RESUMABLE_SECONDS = 15 * 60

_changes: TypeAdapter[Change] = TypeAdapter(Change)


class DroppedCalls:
    def __init__(self, calls: CallStore, worker: Worker) -> None:
        self._calls = calls
        self._worker = worker

    @property
    def handlers(self) -> Handlers:
        return {FindDroppedCall: self._find}

    async def _find(self, find: FindDroppedCall, job: Job) -> DroppedCall:
        for call_id in await self._calls.recent_about(
            find.person, besides=job.call_id, within=RESUMABLE_SECONDS
        ):
            row = await self._calls.load(call_id)
            if row and (
                left := await self._left_by(call_id, SavedCall.model_validate_json(row.state).record, find)
            ):
                return left
        return DroppedCall()

    async def _left_by(self, call_id: str, record: Record, find: FindDroppedCall) -> DroppedCall | None:
        """A call may have dealt with several patients, so each part must be this one's."""
        patient, unheard = verified_in(record), await self._unheard(call_id, record, find)
        if not (unheard or (patient and _is_sought(patient, find))):
            return None
        moves = [WatchMove.model_validate(p.fields) for p in record.pledged if p.kind == WatchMove.kind]
        return DroppedCall(
            unheard=unheard,
            half_move=next((move for move in reversed(moves) if _is_sought(move.new.patient, find)), None),
            answers=record.unfinished_answers() if patient and _is_sought(patient, find) else {},
        )

    async def _unheard(self, call_id: str, record: Record, find: FindDroppedCall) -> UnheardChange | None:
        if record.unheard is None or not record.unheard.kind.startswith("rsi."):
            return None
        stored_id = self._worker.job_id(call_id, record.unheard.work_id)
        change = _changes.validate_json(await self._worker.store.operation(stored_id))
        if not _is_sought(change.patient, find):
            return None
        outcome = await self._worker.outcome(stored_id)
        is_registered = isinstance(change, CreatePatient) and outcome.failure is None
        if is_registered and not _is_sought(Patient.model_validate(outcome.result), find):
            return None
        return UnheardChange(
            change=change, result=outcome.result, failure=outcome.failure, announced=record.unheard.announced
        )


def _is_sought(person: Person, find: FindDroppedCall) -> bool:
    """By RSI's id. Until a registration has one, by all that `match` would compare."""
    if isinstance(person, Patient) and find.patient_id:
        return person.id == find.patient_id
    return (person.search_key, person.phone) == (find.person, find.phone)
