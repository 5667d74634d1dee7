"""All that is known about one call. It holds facts, and no position in the code."""

from collections.abc import Callable
from datetime import datetime
from enum import IntEnum
from typing import Literal, Self

from pydantic import BaseModel, JsonValue, model_validator

from ivr.dialogue import format_1
from ivr.dialogue.events import Heard
from ivr.dialogue.values import fingerprint
from speech.locale import Locale

WRITE = "write "
_OF_NOTHING = fingerprint(None)
"""What most facts are about."""


class Scope(IntEnum):
    """How long something is remembered."""

    ASIDE = 0
    TASK = 1
    PATIENT = 2
    CALL = 3


class Fact(BaseModel):
    value: JsonValue
    about: str
    """The fingerprint of what it depended on. When that changes, the fact counts as missing."""
    scope: Scope
    turn: int
    whole: bool = True
    """False while `value` is only part of an answer."""
    asked: bool = False
    """Whether the caller gave it in answer to its own question, and so can go back to it."""
    consent: bool = False


class Work(BaseModel):
    """An operation that has been asked for."""

    id: str
    kind: str
    scope: Scope
    since: datetime
    done: bool = False
    result: JsonValue = None
    failure: JsonValue = None
    parts: dict[str, str] = {}
    """The fingerprint of each of its fields, by which a version with other fields still knows it."""


class Asking(BaseModel):
    """The question that the caller is answering, and how that has gone so far."""

    key: str
    name: str
    about: str
    misses: int = 0
    silences: int = 0
    pauses: int = 0
    stated: str = ""
    """The statement that went with it."""
    guided: bool = False
    """The caller asked for help."""
    keyed: str = ""
    """The start of an answer, from a caller who paused between keys."""

    @property
    def failures(self) -> int:
        return self.misses + self.silences


class Holding(BaseModel):
    for_write: bool
    since: int
    times_spoken: int = 0
    spoken_at: datetime | None = None


class Stored(BaseModel):
    """An operation that has not been asked for yet."""

    kind: str
    fields: JsonValue


class Unheard(BaseModel):
    """A write whose outcome the caller is not yet known to have heard."""

    work_id: str
    kind: str
    announced: bool = False
    left_to_staff: bool = False


Answers = dict[str, Fact]


class Aside(BaseModel):
    name: str
    heard: Heard | None = None
    last_answer: Heard | None = None


class Record(BaseModel):
    format: Literal[1, 2] = 2
    began_in_format: int = 2
    locale: Locale
    turn: int = 0
    answers: int = 0
    """The turns so far, leaving out silent waits."""
    tasks_done: int = 0
    task_began: int = 0
    outcomes: list[str] = []

    facts: dict[str, Fact] = {}
    work: dict[str, Work] = {}
    """By fingerprint, except that a write is under WRITE and its kind."""
    remarks: list[Heard] = []
    """What was said during this task, for questions that it may answer or correct."""
    overheard: dict[str, int] = {}
    """The last turn whose remark each question has looked at."""
    wrote_at: int | None = None
    """The turn of this task's last write."""
    sealed: list[str] = []
    """The questions that it rests on, whose answers can no longer be corrected."""
    trail: list[str] = []
    """The facts and the work by which the flow came to it."""
    proposed: Stored | None = None
    """The write that is being read back."""
    unheard: Unheard | None = None
    pledges: dict[str, JsonValue] = {}
    """Operations that are to run when the call ends, by `pledge_key`."""
    next_requests: list[Heard] = []
    """What the caller wants once this task is done."""
    put_off: list[Heard] = []
    """What was said along with a yes to a write, or during it. It waits for the outcome."""

    aside: Aside | None = None
    asking: Asking | None = None
    holding: Holding | None = None
    dialing: str | None = None
    noticed: dict[Scope, list[str]] = {}
    """The notices that the last run of each flow came across, and so has spoken."""
    last_notices: list[str] = []
    foreign: dict[str, Locale] = {}
    """Sentences that need the voice of another language."""
    by_keys: bool = False
    slow: bool = False
    is_written: bool = False
    """The replies are read, so lists are numbered and nothing is keyed."""

    @model_validator(mode="after")
    def _in_present_format(self) -> Self:
        if self.format == 1:
            self.format, self.began_in_format = 2, 1
            self.pledges = {self.pledge_key(kind): fields for kind, fields in self.pledges.items()}
            for key, work in list(self.work.items()):
                if work.kind in format_1.WRITES and self.wrote_at is not None:
                    self.work[WRITE + work.kind] = self.work.pop(key)
            self.trail = [*self.sealed, *self.work] if self.writes else []
        return self

    @property
    def writes(self) -> set[str]:
        """The keys of this task's writes."""
        return {key for key in self.work if key.startswith(WRITE)}

    @property
    def open_question(self) -> str | None:
        """The key of the question that the caller's next words will answer."""
        return self.asking.key if self.asking and not self.holding else None

    @property
    def all_heard(self) -> list[Heard]:
        in_aside = (self.aside.heard, self.aside.last_answer) if self.aside else ()
        return [*self.remarks, *self.next_requests, *self.put_off, *filter(None, in_aside)]

    def revise_heard(self, revise: Callable[[Heard], Heard]) -> None:
        for kept in (self.remarks, self.next_requests, self.put_off):
            kept[:] = map(revise, kept)
        if aside := self.aside:
            aside.heard = aside.heard and revise(aside.heard)
            aside.last_answer = aside.last_answer and revise(aside.last_answer)

    @property
    def pledged(self) -> list[Stored]:
        return [Stored(kind=key.split()[0], fields=fields) for key, fields in self.pledges.items()]

    def pledge_key(self, kind: str) -> str:
        """Each task and each aside has its own pledge of a kind."""
        if self.aside and self.aside.heard:
            return f"{kind} aside {self.aside.heard.turn}"
        return f"{kind} task {self.task_began}"

    def fingerprint(self, *values: object) -> str:
        if len(values) == 1 and values[0] is None:
            return _OF_NOTHING
        return fingerprint(*values, always=format_1.FIELDS_WITH_DEFAULTS if self.began_in_format == 1 else ())

    def ask(self, key: str, name: str, about: str) -> Asking:
        """Make this the open question, keeping its failures if it already is."""
        if self.asking is None or (self.asking.name, self.asking.about) != (name, about):
            self.asking = Asking(key=key, name=name, about=about)
        return self.asking

    def unfinished_answers(self) -> Answers:
        """What another call could carry on from. Nothing, once a write rests on it."""
        if self.wrote_at is not None:
            return {}
        return {name: fact for name, fact in self.facts.items() if fact.whole and not fact.consent}

    def carried_on(self) -> Self:
        """For another conversation to go on from. What this one is owed, and has done, stays with it."""
        record = self.model_copy(deep=True)
        record.end_aside()
        record.work = {key: work for key, work in record.work.items() if work.done}
        record.asking = record.holding = record.unheard = None
        record.outcomes, record.pledges, record.put_off = [], {}, []
        return record

    def forget(self, *scopes: Scope) -> None:
        self.facts = {name: fact for name, fact in self.facts.items() if fact.scope not in scopes}
        self.work = {key: work for key, work in self.work.items() if work.scope not in scopes}
        self.noticed = {scope: keys for scope, keys in self.noticed.items() if scope not in scopes}

    def begin_aside(self, name: str, heard: Heard | None = None) -> None:
        self.end_aside()
        self.aside = Aside(name=name, heard=heard)

    def end_aside(self) -> None:
        self.forget(Scope.ASIDE)
        self.aside = None

    def begin_task(self, remarks: list[Heard]) -> None:
        self.end_aside()
        self.forget(Scope.TASK)
        self.remarks, self.overheard, self.wrote_at, self.asking = remarks, {}, None, None
        self.task_began = self.turn + 1
        self.sealed, self.trail = [], []
