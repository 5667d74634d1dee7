"""Words the reply for the place where a flow stopped, and notes what the caller will be answering."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ivr.dialogue.effects import Notice
from ivr.dialogue.operations import Repeat
from ivr.dialogue.phrases import Phrase, Render
from ivr.dialogue.questions import Attempt, Listening, Manner
from ivr.dialogue.record import Holding, Record
from ivr.dialogue.replies import HOLD, Ask, Dial, HangUp, Reply
from ivr.dialogue.stops import NeedsAnswer, NeedsDial, NeedsResult, Stop

PAUSE_SECONDS = 25
SECONDS_BETWEEN_SLOW_KEYS = 10
EXTRA_SECONDS_A_FAILURE = 3
SECONDS_BETWEEN_HOLD_WORDS = 8
WHILE_HOLDING = Listening(wait=1, pause=1)


@dataclass
class Repair:
    """How this turn's reply differs from a plain one."""

    apology: Phrase | None = None
    repeat: bool = False
    pause: Phrase | None = None
    """Said in place of the question, to a caller who needs time."""
    mid_keys: bool = False
    question_alone: bool = False
    """The caller has just heard its statement."""


def attempt_at(stop: NeedsAnswer, record: Record) -> Attempt:
    asking, fact = record.ask(stop.question.key, stop.name, stop.about), record.facts.get(stop.name)
    is_keying = record.by_keys and not record.is_written
    level = Manner.KEYPAD if is_keying else min(asking.failures + asking.guided, Manner.KEYPAD)
    part = fact.value if fact and fact.about == stop.about and not fact.whole else None
    return Attempt(Manner(level), part, asking.stated, record.is_written)


class Speaker:
    def __init__(self, record: Record, render: Render, notices: Sequence[Notice], repair: Repair) -> None:
        self._record = record
        self._render = render
        self._repair = repair
        repeated = record.last_notices if repair.repeat else []
        worded = [(render(n.phrase, n.locale or record.locale), n.locale) for n in notices]
        self._sentences = [*repeated, *(sentence for sentence, _ in worded)]
        record.foreign |= {sentence: locale for sentence, locale in worded if locale}
        self._firm = max((at for at, n in enumerate(notices, len(repeated) + 1) if n.firm), default=0)

    def reply(self, stop: Stop, now: datetime) -> Reply:
        record, repair = self._record, self._repair
        is_in_passing = repair.pause or repair.apology or repair.mid_keys or repair.question_alone
        if self._sentences or not (record.holding or is_in_passing):
            record.last_notices = self._sentences
        record.dialing = stop.name if isinstance(stop, NeedsDial) else None
        if isinstance(stop, NeedsResult):
            return self._hold(stop, now)
        record.holding = None
        if isinstance(stop, NeedsAnswer):
            return self._question(stop)
        if isinstance(stop, NeedsDial):
            return Dial(
                number=stop.number,
                briefing=tuple(stop.briefing),
                **self._opening(self._sentences),
            )
        return HangUp(**self._opening(self._sentences))

    def _hold(self, stop: NeedsResult, now: datetime) -> Ask:
        record = self._record
        record.holding = holding = record.holding or Holding(for_write=False, since=record.turn)
        holding.for_write = stop.operation.repeat is not Repeat.FREELY
        statements, prompt = self._sentences[: self._firm], self._sentences[self._firm :]
        if not holding.spoken_at or (now - holding.spoken_at).total_seconds() >= SECONDS_BETWEEN_HOLD_WORDS:
            holding.spoken_at, holding.times_spoken = now, holding.times_spoken + 1
        # A turn's reply may be worded twice, of which only the second is spoken.
        if holding.spoken_at == now:
            prompt.append(self._word(Phrase("repair.hold", variant=holding.times_spoken - 1)))
        return self._ask(HOLD, statements, prompt, WHILE_HOLDING)

    def _question(self, stop: NeedsAnswer) -> Ask:
        record, question = self._record, stop.question
        # A yes that has not led straight to its write is void.
        record.facts = {name: fact for name, fact in record.facts.items() if not fact.consent}
        attempt, asking = attempt_at(stop, record), record.ask(stop.question.key, stop.name, stop.about)
        statements, prompt = self._sentences[: self._firm], self._sentences[self._firm :]
        if self._repair.mid_keys:
            prompt.append(self._word(Phrase.of("repair.keep_keying")))
            wait = SECONDS_BETWEEN_SLOW_KEYS
        elif self._repair.pause:
            prompt.append(self._word(self._repair.pause))
            asking.stated = ""
            wait = max(PAUSE_SECONDS, question.listening.wait)
        else:
            if self._repair.apology:
                prompt.append(self._word(self._repair.apology))
            is_stated = self._repair.question_alone and asking.stated
            if (statement := question.statement(attempt)) and not is_stated:
                asking.stated = self._word(statement)
                statements, prompt = [*statements, *prompt, asking.stated], []
            if words := self._word(question.prompt(attempt)):
                prompt.append(words)
            wait = question.listening.wait + EXTRA_SECONDS_A_FAILURE * (asking.failures + record.slow)
        listening = question.listening.model_copy(update={"wait": wait})
        return self._ask(question.key, statements, prompt, listening)

    def _ask(self, key: str, statements: list[str], prompt: list[str], listening: Listening) -> Ask:
        opening = self._opening(statements)
        return Ask(key=key, prompt=tuple(prompt), listening=listening, is_firm=bool(self._firm), **opening)

    def _opening(self, statements: list[str]) -> dict[str, Any]:
        record = self._record
        return {
            "turn": record.turn,
            "locale": record.locale,
            "slow": record.slow,
            "statements": statements,
            "foreign": record.foreign,
        }

    def _word(self, phrase: Phrase) -> str:
        return self._render(phrase, self._record.locale)
