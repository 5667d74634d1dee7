"""One turn of a call: take in what happened, and run the flow.

All repair lives here, so that it works alike at every question.
"""

from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from pydantic import JsonValue

from ivr.dialogue.call import Call
from ivr.dialogue.choices import ReadBack
from ivr.dialogue.effects import Effects, Notice
from ivr.dialogue.events import DialEnded, Event, Heard, Missed
from ivr.dialogue.keys import with_earlier_keys
from ivr.dialogue.operations import Failure, Operation, Repeat, Trouble
from ivr.dialogue.phrases import Phrase, Render
from ivr.dialogue.questions import Partly
from ivr.dialogue.record import Fact, Record, Scope, Work
from ivr.dialogue.replies import HOLD, Reply
from ivr.dialogue.script import GOODBYE, STUCK, Script, SideQuestion
from ivr.dialogue.speaker import Repair, Speaker, attempt_at
from ivr.dialogue.steering import SMALL_TALK, Steering, command_in, gentle_command_in
from ivr.dialogue.stops import Ends, NeedsAnswer, NeedsResult, RunAgain, Stop
from ivr.dialogue.values import encode
from speech.interpretation import Interpretation

S = TypeVar("S")

MOST_ANSWERS = 150
LAST_ANSWERS = 20
"""Allowed after those, for leaving a message."""
LIMITS = {MOST_ANSWERS: STUCK, MOST_ANSWERS + LAST_ANSWERS: GOODBYE}
LONGEST_COMMAND_WORDS = 7
MOST_RUNS = 20


class Turn(Generic[S]):
    def __init__(self, script: Script[S], record: Record, setting: S, now: datetime, render: Render) -> None:
        self.record = record
        self.effects = Effects()
        self._script = script
        self._setting = setting
        self._now = now
        self._render = render
        self._stop: Stop = Ends()
        self._repair = Repair()
        self._already_said = dict(record.noticed)
        self._early: Heard | None = None
        """An answer that waits for a read which a new version of the flow makes before its question."""
        self._was_reading_back = record.proposed is not None
        self._steering = Steering(record, self._repair, self.effects.notices)

    @property
    def awaited(self) -> tuple[Work, Operation[Any]] | None:
        """The operation that the flow cannot go on without."""
        if isinstance(self._stop, NeedsResult):
            return self.record.work[self._stop.key], self._stop.operation
        return None

    @property
    def at_rest(self) -> bool:
        """Whether a caller who hung up now would leave nothing half done."""
        if isinstance(self._stop, NeedsAnswer):
            return self._stop.question.is_optional
        return not isinstance(self._stop, NeedsResult)

    def take(self, event: Event | None) -> None:
        """Begin the turn with an event, or with none for a new call."""
        record = self.record
        record.turn += 1
        if isinstance(event, DialEnded) and record.dialing:
            scope = Scope.ASIDE if record.aside else Scope.TASK
            record.facts[record.dialing] = Fact(value=event.connected, about="", scope=scope, turn=0)
            self._last_reply_was_heard()
        elif isinstance(event, Heard):
            asked = record.open_question or HOLD
            if not event.silent and not self._repair.repeat:
                self._last_reply_was_heard()
            was_in_aside = record.aside is not None
            alarmed = self._hear(
                event.model_copy(update={"turn": record.turn, "locale": record.locale, "asked": asked})
            )
            if asked != HOLD or not event.silent:
                is_busy = alarmed or was_in_aside or bool(record.put_off) or asked == HOLD
                self._count_answer(may_interrupt=not is_busy)
        self.go_on()

    def last_reply_was_lost(self) -> None:
        """The caller never heard it, so say it again, and take nothing as its answer."""
        self.record.asking = None
        self._repair.repeat = True

    def _last_reply_was_heard(self) -> None:
        if self.record.unheard and self.record.unheard.announced:
            self.record.unheard = None

    def wind_down(self) -> None:
        """The call has gone on too long, so the next answer leads to a person."""
        self.record.answers = max(self.record.answers, MOST_ANSWERS - 1)

    def learn(self, work_id: str, result: JsonValue, failure: JsonValue) -> None:
        for work in self.record.work.values():
            if work.id == work_id:
                work.done, work.result, work.failure = True, result, failure

    def go_on(self) -> None:
        """Run the flow as far as the record takes it."""
        if self._early:
            self.record.noticed = dict(self._already_said)
            if asked := self._question_asked():
                early, self._early = self._early, None
                self._answer(early, asked)
            elif not self.awaited:
                self._early = None
                self._tell_if_read_back_has_gone()
        self._run()
        if awaited := self.awaited:
            work, operation = awaited
            if self._now - work.since > timedelta(seconds=operation.seconds):
                trouble = Trouble.UNAVAILABLE if operation.repeat is Repeat.FREELY else Trouble.LATE
                self.learn(work.id, None, encode(Failure(trouble=trouble)))
                self.go_on()
        elif self.record.put_off and isinstance(self._stop, NeedsAnswer) and not self.record.aside:
            put_off, self.record.put_off = self.record.put_off, []
            for heard in put_off:
                self._catch_up(heard, self._stop)
            self.go_on()

    # Running

    def _call(self) -> Call[S]:
        return Call(self.record, self._setting, self._now, self._render, self.effects)

    def _run(self) -> None:
        record = self.record
        for _ in range(MOST_RUNS):
            flow = self._script.asides[record.aside.name] if record.aside else self._script.main
            call = self._call()
            try:
                call.run(flow)
                if not record.aside:
                    call.finish_task()
                record.end_aside()
            except RunAgain:
                continue
            except Stop as stop:
                self._stop = stop
                return
        raise RuntimeError("The flows keep sending each other back to the top")

    # Hearing

    def _count_answer(self, *, may_interrupt: bool) -> None:
        """A limit waits for an alarm or a write to be dealt with."""
        limit = LIMITS.get(self.record.answers + 1)
        if limit is None:
            self.record.answers += 1
        elif may_interrupt:
            self.record.answers += 1
            self.record.begin_aside(limit)

    def _hear(self, heard: Heard) -> bool:
        """Whether the words set off the script's screen."""
        record = self.record
        switched = not heard.silent and self._change_language(heard)
        heard = heard.model_copy(update={"locale": record.locale})
        if heard.length and (aside := self._script.screen(self._call(), heard)):
            record.begin_aside(aside, heard)
            return True
        if switched:
            self._tell_in_new_language(heard)
        elif record.holding and record.holding.for_write:
            if not heard.silent and command_in(heard) not in SMALL_TALK:
                record.put_off.append(heard)
        elif record.holding:
            if not heard.silent:
                self._understand(heard, None)
        elif asked := self._question_asked():
            self._answer(heard, asked)
        elif self.awaited and record.asking:
            self._early = heard
        elif not heard.silent:
            self._tell_if_read_back_has_gone()
            self._understand(heard, None)
        return False

    def _tell_if_read_back_has_gone(self) -> None:
        """A caller who has said yes would otherwise take the next question for a sign that it is done."""
        if self._was_reading_back and self.record.asking:
            self.effects.notices.insert(0, Notice(Phrase.of("repair.not_done_yet"), firm=True))

    def _change_language(self, heard: Heard) -> bool:
        locale = self._script.language(self._call(), heard)
        if locale:
            self.record.locale = locale
        return locale is not None

    def _tell_in_new_language(self, heard: Heard) -> None:
        """The caller keeps their place. An aside is said again, since it may be about an emergency."""
        self.effects.notices.append(Notice(Phrase.of("say.language_switched")))
        self.record.noticed.pop(Scope.ASIDE, None)
        if heard.length > 2 and (asked := self._question_asked()) and asked.question.opens_a_task:
            self._take_answer(heard, asked)

    def _catch_up(self, heard: Heard, stop: NeedsAnswer) -> None:
        """Take words that had to wait. They may answer their own question, but never give consent."""
        if heard.answered:
            self._pass_on(heard, None)
        else:
            still_open = stop.question.key == heard.asked and not isinstance(stop.question, ReadBack)
            self._understand(heard, stop if still_open else None)

    def _question_asked(self) -> NeedsAnswer | None:
        """The question that the caller heard, unless a new version of the flow no longer asks it."""
        self._run()
        stop, asking = self._stop, self.record.asking
        if (
            isinstance(stop, NeedsAnswer)
            and asking
            and (asking.name, asking.about) == (stop.name, stop.about)
        ):
            return stop
        return None

    def _answer(self, heard: Heard, asked: NeedsAnswer) -> None:
        asking = self.record.ask(asked.question.key, asked.name, asked.about)
        if (
            whole := with_earlier_keys(heard, asked.question, attempt_at(asked, self.record), asking)
        ) is None:
            self._repair.mid_keys = True
            return
        heard = whole
        if heard.silent and asking.pauses < asked.question.patience:
            asking.pauses += 1
            self._repair.pause = Phrase.of("repair.still_waiting")
            return
        if heard.silent and not asked.question.takes_silence:
            asking.silences += 1
            self._repair.apology = Phrase.of("repair.silence")
        elif self._understand(heard, asked):
            return
        else:
            self._run()
            if self.effects.corrected or self._is_steered(heard, asked):
                return
            asking.misses += 1
            self.effects.stumbled_at = asking.key
            self._repair.apology = asked.question.apology(heard)
        question = asked.question
        if max(asking.misses, asking.silences) >= question.tries:
            self._repair.apology = None
            if (answer := question.after_last_try(silent=not asking.misses)) is None:
                self.record.begin_aside(STUCK)
            else:
                self._call().settle(question, asked.name, asked.about, answer, turn=heard.turn)

    def _is_steered(self, heard: Heard, asked: NeedsAnswer) -> bool:
        command = gentle_command_in(heard)
        return command is not None and self._steering.obey(command, heard, asked)

    def _understand(self, heard: Heard, asked: NeedsAnswer | None) -> bool:
        """Whether the words were a command, an answer, or something that the script acts on."""
        may_digress = (
            heard.length and not self.record.aside and not (asked and asked.question.takes_questions)
        )
        if may_digress and (side := self._script.side_question(self._call(), heard)):
            return self._digress(heard, side, asked)
        dictated = asked and asked.question.takes_dictation and heard.length > LONGEST_COMMAND_WORDS
        if not dictated and (command := command_in(heard)):
            return self._steering.obey(command, heard, asked)
        return self._take_answer(heard, asked)

    def _digress(self, heard: Heard, side: SideQuestion, asked: NeedsAnswer | None) -> bool:
        spoiled = asked and asked.question.is_spoiled_by_question(heard)
        answered = bool(side.rest and self._take_answer(heard.meaning(side.rest), None if spoiled else asked))
        if self.record.put_off:
            # It came with a yes, and the write goes first.
            self.record.put_off.append(heard.meaning(heard.meant.as_question()))
        else:
            self.record.begin_aside(side.aside, heard.model_copy(update={"answered": answered}))
        return True

    def _take_answer(self, heard: Heard, asked: NeedsAnswer | None) -> bool:
        answer = self._read(heard, asked) if asked else None
        if asked is None or answer is None:
            return self._pass_on(heard, heard.meant)
        heard = heard.model_copy(update={"answered": True})
        if self.record.facts[asked.name].consent:
            self.record.next_requests.extend(filter(None, [heard.addition]))
            self.record.put_off.append(heard.without_addition())
        elif self.record.aside:
            self.record.aside.last_answer = heard
            self._pass_on(heard, None)
        else:
            self._pass_on(heard, asked.question.leftover(heard, answer))
        return True

    def _read(self, heard: Heard, asked: NeedsAnswer) -> object:
        """Settle the question if the words take it forward, and return their reading."""
        record, question = self.record, asked.question
        attempt = attempt_at(asked, record)
        answer = question.read(heard, attempt)
        if heard.missed and answer is True:
            answer = Partly(heard.turn)
            self._finish_saying(heard.missed)
        if heard.length or question.listening.key_count == 1:
            # Keying a date or a number says nothing about whether the caller would rather speak.
            record.by_keys = bool(heard.keys)
        if answer is None or (isinstance(answer, Partly) and encode(answer.so_far) == attempt.part):
            return None
        self._call().settle(question, asked.name, asked.about, answer, turn=heard.turn).asked = True
        record.overheard[asked.name] = heard.turn
        if not isinstance(answer, Partly):
            record.asking = None
        return answer

    def _finish_saying(self, missed: Missed) -> None:
        """A yes to what was not heard is no answer, and no miss either."""
        if missed is Missed.STATEMENT:
            self._repair.repeat = True
        else:
            self._repair.question_alone = True

    def _pass_on(self, heard: Heard, leftover: Interpretation | None) -> bool:
        """Show the words to the script, and leave what nothing has taken for other questions to overhear."""
        aside = self.record.aside
        acted = not heard.silent and self._script.notice(self._call(), heard)
        if leftover and heard.length and self.record.aside is aside:
            self.record.remarks.append(heard.meaning(leftover).without_addition())
        return acted

    def reply(self) -> Reply:
        return Speaker(self.record, self._render, self.effects.notices, self._repair).reply(
            self._stop, self._now
        )
