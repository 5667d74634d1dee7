"""How much of a reply the caller has heard.

Twilio says where it was interrupted. It may also say when it is speaking, in frames that its documentation
does not describe. Failing both, there is the clock.
"""

import math
import re
from dataclasses import dataclass
from itertools import accumulate, takewhile

from ivr.dialogue import Ask, Missed
from speech.text.words import plain

WORDS_A_SECOND = 160 / 60
SLOWED = 0.8
LONGEST_OVERRUN = 2
"""Times the estimate. After that, a report that the voice has stopped is taken for lost."""
BARELY_BEGUN_WORDS = 3

_SENTENCE_END = re.compile(r"(?<=[.?!])\s")


@dataclass(frozen=True)
class Position:
    words: float
    is_estimate: bool = False


class Playback:
    def __init__(self, reply: Ask, now: float, *, is_reported: bool, first: int = 0) -> None:
        """From the sentence numbered `first`. `is_reported` is whether Twilio says when it is speaking."""
        self.reply = reply
        sentences = [*reply.statements, *reply.prompt]
        self.sentences = sentences[first:]
        self._ends = [0, *accumulate(len(_words(each)) for each in sentences)]
        self._words = _words(" ".join(self.sentences))
        self._skipped, self._total = self._ends[first], self._ends[-1]
        self._began = now
        self._rate = WORDS_A_SECOND * (SLOWED if reply.slow else 1)
        self._is_reported = is_reported
        self._finished_at = None if self._words else now
        self._stopped_after: int | None = None

        self._stated = self._ends[len(reply.statements)]
        question = _words(_SENTENCE_END.split(reply.prompt[-1])[0]) if reply.prompt else []
        # People answer over a question's last word, and over any instructions after it.
        self._asked = self._ends[-2] + len(question) - 1 if question else self._stated

    @property
    def is_stopped(self) -> bool:
        return self._stopped_after is not None

    @property
    def ends_at(self) -> float:
        if self._finished_at is not None:
            return self._finished_at
        return self._began + len(self._words) / self._rate * (LONGEST_OVERRUN if self._is_reported else 1)

    @property
    def first_unheard(self) -> int:
        """The sentence at which it was stopped."""
        return sum(end <= (self._stopped_after or 0) for end in self._ends[1:])

    def report(self, now: float, *, is_speaking: bool) -> None:
        self._is_reported = True
        if self._words and is_speaking:
            self._finished_at = self._stopped_after = None
        elif self._finished_at is None:
            self._finished_at = now

    def words_in_common(self, played: str) -> int:
        pairs = zip(_words(played), self._words, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def stop(self, played: str, now: float) -> None:
        self._stopped_after, self._finished_at = self._skipped + self.words_in_common(played), now

    def position(self, now: float) -> Position:
        if self._finished_at is not None or now >= self.ends_at:
            return self.corrected(Position(math.inf))
        by_the_clock = self._skipped + (now - self._began) * self._rate
        if self._is_reported:
            return Position(min(by_the_clock, max(0, self._total - 2)))
        return Position(by_the_clock, is_estimate=True)

    def corrected(self, position: Position) -> Position:
        """Word of an interruption may come after the words that caused it."""
        is_before_it_began = position == Position(0)
        return (
            position if self._stopped_after is None or is_before_it_began else Position(self._stopped_after)
        )

    def missed(self, position: Position, *, by_key: bool = False) -> Missed | None:
        """A key is pressed on purpose, so it may cut the question short."""
        if position.words < self._stated:
            return Missed.STATEMENT
        return Missed.QUESTION if position.words < self._asked and not by_key else None

    def has_barely_begun(self, position: Position) -> bool:
        return position.words < min(BARELY_BEGUN_WORDS, self._asked)


def _words(text: str) -> list[str]:
    return plain(re.sub(r"<[^>]*>", " ", text)).split()
