"""The record, as one run of a flow looks things up in it.

Facts and results are found by the fingerprint of what they were about. A write is not: it gets its id at the
yes, and a task has one of each kind. On its way back to a write that has been sent, a run follows the trail
that led there, even where a newer version of the flow would ask or search afresh. So a deploy in mid-call
can neither repeat the write nor report it as some other. Nor does a field that it adds to any other operation
make that a new one, which would send a code or a text twice.
"""

from datetime import datetime
from typing import Any

from ivr.dialogue.operations import Operation, Repeat
from ivr.dialogue.record import WRITE, Fact, Record, Scope, Work

ABOUT = "about it"


class Memory:
    def __init__(self, record: Record, now: datetime, begun: dict[str, Operation[Any]]) -> None:
        """`begun` is given each operation that is newly asked for, by work id."""
        self._record = record
        self._now = now
        self._begun = begun
        self._in_aside = record.aside is not None
        self._writes_ahead = set() if self._in_aside else record.writes
        self._trail: list[str] = []

    def scope(self, scope: Scope) -> Scope:
        return Scope.ASIDE if self._in_aside and scope is Scope.TASK else scope

    def fact(self, name: str, about: str) -> Fact | None:
        fact = self._record.facts.get(name)
        if fact and (fact.about == about or name in self._to_retrace):
            self._trail.append(name)
            return fact
        return None

    def work(self, operation: Operation[Any], about: object) -> str:
        """Its key in the record, where it is added if it is new."""
        record = self._record
        key = record.fingerprint(operation.kind, operation, about)
        if key not in record.work:
            fields = {name: getattr(operation, name) for name in type(operation).model_fields}
            parts = {name: record.fingerprint(value) for name, value in {**fields, ABOUT: about}.items()}
            if earlier := self._under_other_version(operation, parts):
                key = earlier
            else:
                if operation.replaces_earlier:
                    record.work = {k: work for k, work in record.work.items() if work.kind != operation.kind}
                self._begin(key, operation)
                record.work[key].parts = parts
        self._trail.append(key)
        return key

    def sent(self, write: Operation[Any]) -> str | None:
        """The key of this task's write of that kind."""
        key = WRITE + write.kind
        self._writes_ahead.discard(key)
        return key if key in self._record.work else None

    def send(self, write: Operation[Any]) -> str:
        self._begin(key := WRITE + write.kind, write)
        self._record.trail = list(dict.fromkeys(self._trail))
        return key

    def forget_writes(self) -> None:
        for key in self._record.writes:
            del self._record.work[key]
        self._record.trail, self._writes_ahead = [], set()

    def _under_other_version(self, operation: Operation[Any], parts: dict[str, str]) -> str | None:
        """The key of the same work, where it was asked for with other fields or on the way to a write."""
        kin = {key: work.parts for key, work in self._record.work.items() if work.kind == operation.kind}
        for key, old in kin.items():
            if old and all(old[name] == parts[name] for name in old.keys() & parts.keys()):
                return key
        retraced = reversed(self._to_retrace) if operation.repeat is Repeat.FREELY else ()
        return next((key for key in retraced if key in kin), None)

    @property
    def _to_retrace(self) -> list[str]:
        return self._record.trail if self._writes_ahead else []

    def _begin(self, key: str, operation: Operation[Any]) -> None:
        work_id, scope = f"{self._record.turn}.{key}", self.scope(operation.scope)
        self._record.work[key] = Work(id=work_id, kind=operation.kind, scope=scope, since=self._now)
        self._begun[work_id] = operation
