"""A hold that waits for the caller to do something on their phone."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from ivr.dialogue import Attempt, Heard, Listening, Note, Phrase, Question, Value
from ivr.dialogue.replies import HOLD
from ivr.flows.line import Call

TICKS_BETWEEN_WORDS = 6


@dataclass(frozen=True, kw_only=True)
class Tick(Question[Heard]):
    """A few seconds of listening, in which silence is the usual answer."""

    answer_type = Heard
    shares_answer = False
    takes_silence = True

    speak: bool
    optional: bool

    @property
    def is_optional(self) -> bool:
        return self.optional

    def prompt(self, attempt: Attempt) -> Phrase:
        return Phrase("ask.waiting", variant=self.speak)

    def read(self, heard: Heard, attempt: Attempt) -> Heard:
        return heard


class Ticks(Value):
    count: int = 0
    since: datetime | None = None


class Pause:
    """`listen`, act on what was heard, then `tick`. A fetch `about=pause.count` is made once a tick."""

    def __init__(self, call: Call, name: str, longest: timedelta, *, optional: bool = False) -> None:
        self._call = call
        self._note = Note(f"pause for {name}", Ticks)
        self._longest = longest
        self._optional = optional

    @property
    def count(self) -> int:
        return self._ticks.count

    def listen(self) -> Heard:
        speak = self.count > 0 and self.count % TICKS_BETWEEN_WORDS == 0
        tick = Tick(
            key=HOLD, wording="waiting", speak=speak, optional=self._optional, listening=Listening(wait=5)
        )
        return self._call.ask(tick, about=(self._note.name, self.count))

    def tick(self, heard: Heard | None = None) -> bool:
        """False once the wait has gone on long enough."""
        since = self._ticks.since or (heard.at if heard else None)
        if heard and since and heard.at - since > self._longest:
            return False
        self._call.keep(self._note, Ticks(count=self.count + 1, since=since))
        return True

    @property
    def _ticks(self) -> Ticks:
        return self._call.recall(self._note) or Ticks()
