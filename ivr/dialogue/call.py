"""A call, as a flow sees it.

A flow is a plain function that reads like the call. It never waits. On every event it runs again
from the top against the `Record`, and each `ask` or `fetch` either returns a known fact or stops
the run. So no position in the code is stored, and any worker or later version can take the next turn.

Three rules do the work that correction code would otherwise do in every flow:

1. A fact is stored with what it was `about`, and is missing once that changes.
2. Each question overhears everything said at other questions. That one mechanism takes facts
   volunteered early and corrections made late.
3. A write needs a yes to its own read-back, with no question in between. Once it is sent, the facts
   that led to it are sealed, so every later run arrives at the same write and reports its outcome.

Flows must be pure: the same record must always lead them the same way.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, NoReturn, Self, TypeVar

from ivr.dialogue.choices import Choice, ReadBack
from ivr.dialogue.effects import Effects, Notice
from ivr.dialogue.events import Heard
from ivr.dialogue.memory import Memory
from ivr.dialogue.operations import Failed, Failure, Operation, Repeat, Trouble, WriteFailed
from ivr.dialogue.phrases import Phrase, Render
from ivr.dialogue.questions import Partly, Question
from ivr.dialogue.record import Answers, Fact, Record, Scope, Stored, Unheard
from ivr.dialogue.stops import Ends, NeedsAnswer, NeedsDial, NeedsResult, RunAgain
from ivr.dialogue.values import decode, encode
from speech.locale import Locale

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Note(Generic[T]):
    """A fact that a flow works out for itself."""

    name: str
    kind: type[T]
    scope: Scope = Scope.TASK


class Call(Generic[S]):
    def __init__(self, record: Record, setting: S, now: datetime, render: Render, effects: Effects) -> None:
        self.setting = setting
        self._record = record
        self._now = now
        self._render = render
        self._effects = effects
        self._memory = Memory(record, now, effects.operations)
        self._flow = self._memory.scope(Scope.TASK)
        self._spoken = record.noticed.get(self._flow, [])
        self._noticed: list[str] = []
        self._relied_on: list[str] = []

    def run(self, flow: Callable[[Self], None]) -> None:
        self._record.noticed[self._flow] = self._noticed
        self._record.proposed = None
        flow(self)

    @property
    def locale(self) -> Locale:
        return self._record.locale

    @property
    def by_text(self) -> bool:
        return self._record.is_written

    @property
    def tasks_done(self) -> int:
        return self._record.tasks_done

    @property
    def task_id(self) -> int:
        """Unlike the count of tasks done, it changes when the caller starts over."""
        return self._record.task_began

    @property
    def has_written(self) -> bool:
        return self._record.wrote_at is not None

    @property
    def prompted_by(self) -> Heard | None:
        """In an aside, the words that began it."""
        return self._record.aside.heard if self._record.aside else None

    @property
    def just_said(self) -> Heard | None:
        """This turn's words. A flow may act on them only in a way that it then remembers."""
        record = self._record
        last = record.aside.last_answer if record.aside else next(reversed(record.remarks), None)
        return last if last and last.turn == record.turn else None

    @property
    def remarks(self) -> Sequence[Heard]:
        return self._record.remarks

    @property
    def all_heard(self) -> Sequence[Heard]:
        """The remarks, and words that are waiting their turn."""
        return self._record.all_heard

    @property
    def has_next_request(self) -> bool:
        return bool(self._record.next_requests)

    @property
    def outcomes(self) -> Sequence[str]:
        return self._record.outcomes

    # Asking

    def ask(self, question: Question[T], *, about: object = None) -> T:
        answer = self.known(question, about=about)
        if answer is None:
            raise NeedsAnswer(question, self._name(question), self._record.fingerprint(about))
        return answer

    def choose(self, choice: Choice[T], *, about: object = None) -> T:
        """Like `ask`, but a list of one needs no question."""
        if len(choice.options) == 1:
            return self.known(choice, about=about) or choice.options[0].value
        return self.ask(choice, about=about)

    def known(self, question: Question[T], *, about: object = None) -> T | None:
        """The answer, if the caller has given or volunteered it."""
        name, subject = self._name(question), self._record.fingerprint(about)
        self._relied_on.append(name)
        fact = self._memory.fact(name, subject)
        answer = question.load(fact.value) if fact and fact.whole else None
        for remark in self._new_remarks(name):
            found = None if name in self._record.sealed else question.overhear(remark, answer)
            if found is not None and found != answer:
                self.settle(question, name, subject, found, turn=remark.turn)
                self._effects.corrected = True
                answer = None if isinstance(found, Partly) else found
        return answer

    def is_half_answered(self, question: Question[Any]) -> bool:
        self.known(question)
        fact = self._record.facts.get(self._name(question))
        return fact is not None and not fact.whole and fact.value is not None

    def is_reopened(self, question: Question[Any]) -> bool:
        """Whether the caller has given half an answer, or has said that theirs was wrong."""
        self.known(question)
        fact = self._record.facts.get(self._name(question))
        return fact is not None and not fact.whole

    def assume(self, question: Question[T], answer: T | Partly, *, about: object = None) -> None:
        """Answer a question for the caller, unless they have answered it themselves."""
        name, subject = self._name(question), self._record.fingerprint(about)
        if self._memory.fact(name, subject) is None:
            self.settle(question, name, subject, answer, turn=0)

    def revise(self, question: Question[T], answer: T | Partly) -> NoReturn:
        """Change or reopen an earlier answer, and take the call from the top with it."""
        self.settle(
            question, self._name(question), self._record.fingerprint(None), answer, turn=self._record.turn
        )
        raise RunAgain

    def forget(self, *questions: Question[Any] | Note[Any]) -> None:
        for question in questions:
            self._record.facts.pop(self._name(question), None)

    def said_after(self, later: Question[Any], earlier: Question[Any]) -> bool:
        facts = [self._record.facts.get(self._name(question)) for question in (later, earlier)]
        later_turn, earlier_turn = (fact.turn if fact else 0 for fact in facts)
        return later_turn > earlier_turn

    def settle(self, question: Question[T], name: str, about: str, found: T | Partly, *, turn: int) -> Fact:
        value = encode(found.so_far) if isinstance(found, Partly) else question.dump(found)
        self._record.facts[name] = fact = Fact(
            value=value,
            about=about,
            scope=self._memory.scope(question.scope),
            turn=turn,
            whole=not isinstance(found, Partly),
            consent=isinstance(question, ReadBack) and found is True,
        )
        return fact

    # Remembering

    def recall(self, note: Note[T], *, about: object = None) -> T | None:
        fact = self._memory.fact(self._name(note), self._record.fingerprint(about))
        return decode(note.kind, fact.value) if fact else None

    def keep(self, note: Note[T], value: T, *, about: object = None) -> None:
        fact = Fact(value=encode(value), about=self._record.fingerprint(about), scope=note.scope, turn=0)
        self._record.facts[self._name(note)] = fact

    def mark(self, outcome: str) -> None:
        """Record something that the call has achieved."""
        if self._is_new(self._record.fingerprint("outcome", outcome)):
            self._record.outcomes.append(outcome)

    def unmark(self, outcome: str) -> None:
        self._record.outcomes = [other for other in self._record.outcomes if other != outcome]

    def did_not_follow(self, key: str) -> None:
        """Count the last words as not understood at a question, though they cost the caller no try."""
        self._effects.stumbled_at = key

    # Speaking

    def say(self, key: str, /, **values: object) -> None:
        """Speak a notice, once however many runs pass this way."""
        self._notice(Notice(Phrase(f"say.{key}", values)))

    def respond(self, key: str, /, **values: object) -> None:
        """From a script's `notice`: a word in reply, before the question is put again."""
        self._effects.notices.append(Notice(Phrase(f"say.{key}", values)))

    def say_once(self, scope: Scope, key: str, /, *, firm: bool = False, **values: object) -> None:
        """Like `say`, or `announce` if it is firm, for what later tasks need not hear again."""
        said = Note(f"said {key}", bool, scope)
        if not self.recall(said, about=values):
            self.keep(said, True, about=values)
            self._notice(Notice(Phrase(f"say.{key}", values), firm=firm))

    def say_in(self, locale: Locale, key: str, /, **values: object) -> None:
        self._notice(Notice(Phrase(f"say.{key}", values), locale=locale))

    def announce(self, key: str, /, **values: object) -> None:
        """Like `say`, for what the caller must not miss by talking over it."""
        self._notice(Notice(Phrase(f"say.{key}", values), firm=True))

    def word(self, key: str, /, **values: object) -> str:
        """A sentence to be sent rather than spoken."""
        return self._render(Phrase(key, values), self.locale)

    # Doing

    def fetch(self, operation: Operation[T], *, about: object = None) -> T:
        """The operation's result, or `Failed`. It runs once for each `about`."""
        return self._result(operation, self._memory.work(operation, about))

    def prepare(self, operation: Operation[Any]) -> None:
        """Start on something that will be fetched later, while the caller is speaking."""
        self._memory.work(operation, None)

    def post(self, operation: Operation[None], *, about: object = None) -> None:
        """Have something done, once, without waiting for it."""
        key = self._memory.work(operation, about)
        self._record.work[key].done = True
        self._effects.posted.add(self._record.work[key].id)

    def commit(
        self, write: Operation[T], read_back: ReadBack, *, pledge: Operation[None] | None = None
    ) -> T | None:
        """Read a write back and perform it on a yes. None is a no. A pledge is made along with it.

        A task makes one write of each kind, unless it calls `reopen`.
        """
        record = self._record
        if (key := self._memory.sent(write)) is None:
            record.proposed = Stored(kind=write.kind, fields=encode(write))
            agreed, record.proposed = self._consents(write, read_back), None
            if not agreed:
                return None
            self.seal()
            key = self._memory.send(write)
            record.unheard = Unheard(work_id=record.work[key].id, kind=write.kind)
            if pledge:
                self.pledge(pledge)
        work = record.work[key]
        if (unheard := record.unheard) and unheard.work_id == work.id:
            unheard.announced = work.done and work.failure != encode(Failure(trouble=Trouble.LATE))
        return self._result(write, key)

    def leave_write_to_staff(self) -> None:
        """Staff have a task about the write that failed, so need no other if the caller hangs up now."""
        if self._record.unheard:
            self._record.unheard.left_to_staff = True

    def pledge(self, operation: Operation[None]) -> None:
        """Have this done when the call ends, unless this task has withdrawn it by then."""
        self._record.pledges[self._record.pledge_key(operation.kind)] = encode(operation)

    def assure(self, operation: Operation[None]) -> None:
        """A pledge that cannot wait long. By text there is no hang-up, so it is done at once."""
        self.post(operation) if self.by_text else self.pledge(operation)

    def withdraw(self, pledge: type[Operation[None]]) -> None:
        self._record.pledges.pop(self._record.pledge_key(pledge.kind), None)

    def seal(self) -> None:
        """Something has been done on the answers so far, so they can no longer be corrected."""
        if not set(self._relied_on) <= set(self._record.sealed):
            self._record.wrote_at, self._record.sealed = self._record.turn, list(self._relied_on)

    def reopen(self) -> None:
        """Allow corrections and another write, after one that changed nothing or is done with."""
        self._record.wrote_at, self._record.sealed = None, []
        self._memory.forget_writes()

    def dial(self, number: str, briefing: Sequence[Phrase], spoken_in: Locale) -> bool:
        """Put the caller through, and return whether anyone answered."""
        if self.by_text:
            return False
        name = f"dial {number}"
        if fact := self._memory.fact(name, ""):
            return bool(fact.value)
        raise NeedsDial(number, name, [self._render(phrase, spoken_in) for phrase in briefing])

    # Moving on

    def hang_up(self) -> NoReturn:
        raise Ends

    def back_to_the_top(self) -> NoReturn:
        """Leave any aside, and run the main flow again."""
        self._record.end_aside()
        raise RunAgain

    def finish_task(self) -> NoReturn:
        """Begin the next task. Whatever was said after this one's write is a new request."""
        record = self._record
        since = record.wrote_at or record.turn + 1
        record.tasks_done += 1
        later = [remark for remark in record.remarks if remark.turn >= since]
        waiting, record.next_requests = record.next_requests[:1], record.next_requests[1:]
        record.begin_task([*waiting, *later])
        raise RunAgain

    def save_for_next_task(self, heard: Heard) -> None:
        self._record.next_requests.append(heard)

    def adopt(self, answers: Answers) -> NoReturn:
        """Carry on with the task that another call left unfinished."""
        for name, fact in answers.items():
            if fact.scope is Scope.TASK:
                self._record.facts[name] = fact.model_copy(update={"turn": 0, "asked": False})
        raise RunAgain

    def forget_patient(self) -> None:
        self._record.forget(Scope.PATIENT)

    def hand_back(self, later: Heard | None = None) -> None:
        """Let the interrupted question have the words that began this aside, or these later ones."""
        if heard := self.prompted_by:
            self._record.put_off.append(
                later.model_copy(update={"asked": heard.asked, "answered": False}) if later else heard
            )

    def step_aside(self, name: str, heard: Heard) -> None:
        self._record.begin_aside(name, heard)

    def interrupt(self, aside: str, words: str) -> NoReturn:
        """Begin an aside from within a flow, over words that have already been taken as an answer."""
        self.step_aside(aside, Heard(text=words, at=self._now, locale=self.locale, answered=True))
        raise RunAgain

    def _result(self, operation: Operation[T], key: str) -> T:
        work = self._record.work[key]
        if not work.done:
            raise NeedsResult(operation, key)
        if work.failure is not None:
            failure = Failure.model_validate(work.failure)
            error = WriteFailed if operation.repeat is Repeat.BY_TOKEN else Failed
            raise error(failure.trouble, failure.trace_id, operation.summary)
        if work.id not in self._effects.results:
            self._effects.results[work.id] = decode(operation.result_type(), work.result)
        result: T = self._effects.results[work.id]
        return result

    def _consents(self, write: Operation[Any], read_back: ReadBack) -> bool:
        about = (write, read_back.details)
        others = [self._record.facts.get(name) for name in self._relied_on]
        agreed = self.ask(read_back, about=about)
        name = self._name(read_back)
        answer = self._record.facts[name]
        corrected = any(fact and fact.turn >= answer.turn for fact in others)
        if agreed or corrected or not read_back.no_is_final:
            del self._record.facts[name]
        # A no that came with a correction, which has led back to the same write, was no refusal of it.
        return self.ask(read_back, about=about) if corrected and not agreed else agreed

    def _notice(self, notice: Notice) -> None:
        if self._is_new(self._record.fingerprint(notice.phrase)):
            self._effects.notices.append(notice)

    def _is_new(self, mark: str) -> bool:
        new = mark not in self._spoken and mark not in self._noticed
        self._noticed.append(mark)
        return new

    def _new_remarks(self, name: str) -> list[Heard]:
        record = self._record
        remarks = [record.aside.heard] if record.aside else record.remarks
        fresh = [remark for remark in remarks if remark and remark.turn > record.overheard.get(name, 0)]
        if fresh:
            record.overheard[name] = fresh[-1].turn
        return fresh

    def _name(self, subject: Question[Any] | Note[Any]) -> str:
        in_aside = isinstance(subject, Question) and self._flow is Scope.ASIDE
        return f"aside {subject.name}" if in_aside else subject.name
