"""A question knows how to word itself and how to read an answer. Repair is the engine's job."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import JsonValue

from ivr.dialogue.events import Heard
from ivr.dialogue.phrases import Phrase
from ivr.dialogue.record import Scope
from ivr.dialogue.values import Value, decode, encode
from speech.interpretation import Interpretation

T = TypeVar("T")
P = TypeVar("P")


class Listening(Value):
    wait: int = 5
    """Seconds for the caller to begin, and between keys."""
    pause: int = 2
    """Seconds of quiet that end a spoken answer."""
    key_count: int | None = 1
    """None takes keys until the pound key."""
    hints: tuple[str, ...] = ()
    dictated: Literal["letters", "digits"] | None = None
    for_consent: bool = False


class Manner(IntEnum):
    """How a question is put. Each failure moves one down, and picks that variant of its wording."""

    PLAIN = 0
    GUIDED = 1
    KEYPAD = 2


@dataclass(frozen=True)
class Attempt:
    manner: Manner
    part: JsonValue = None
    stated: str = ""
    is_written: bool = False

    def so_far(self, kind: type[P]) -> P | None:
        """What the question last gave as `Partly`."""
        return None if self.part is None else decode(kind, self.part)


@dataclass(frozen=True)
class Partly:
    """Progress short of an answer. With nothing in it, it reopens an answered question."""

    so_far: object = None


@dataclass(frozen=True, kw_only=True)
class Question(ABC, Generic[T]):
    key: str
    """The public name, which goes into the action URL."""
    wording: str = ""
    """Its entry in the wording and its name in the record, where the key will not do."""
    scope: Scope = Scope.TASK
    listening: Listening = Listening()  # noqa: RUF009 (frozen)
    tries: int = 3
    patience: int = 0
    """How many silences are to be expected, while the caller goes to look something up."""
    otherwise: T | None = None

    answer_type: ClassVar[Any]
    shares_answer: ClassVar[bool] = True
    """False where the answer would mislead other questions, as a birth date would "when?"."""
    takes_silence: ClassVar[bool] = False
    opens_a_task: ClassVar[bool] = False
    """True where words that change the language may also be the answer."""
    takes_dictation: ClassVar[bool] = False
    """True where a sentence is the answer even if it holds a command, as "ask a nurse to call me" does."""
    takes_questions: ClassVar[bool] = False
    """True where a question from the caller is the answer, and no digression."""

    @property
    def is_optional(self) -> bool:
        """Whether a caller who hangs up at it has left nothing half done."""
        return self.otherwise is False

    @property
    def name(self) -> str:
        return self.wording or self.key

    def statement(self, attempt: Attempt) -> Phrase | None:
        """What must be heard in full before the prompt."""
        return None

    def prompt(self, attempt: Attempt) -> Phrase:
        return self.phrase(attempt)

    def phrase(self, attempt: Attempt, suffix: str = "", /, **values: object) -> Phrase:
        return Phrase(f"ask.{self.name}{suffix}", values, attempt.manner)

    @abstractmethod
    def read(self, heard: Heard, attempt: Attempt) -> T | Partly | None:
        """Read a direct answer. None is a miss."""

    def apology(self, heard: Heard) -> Phrase | None:
        """What is said before the question is put again, after a miss."""
        return Phrase("repair.miss", variant=bool(heard.keys))

    def is_spoiled_by_question(self, heard: Heard) -> bool:
        """Whether an answer that came with a side question must wait until the caller has heard the reply."""
        return False

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        """Whether these keys, which the pound key did not end, are only the start of an answer."""
        return False

    def after_last_try(self, *, silent: bool) -> T | None:
        """The answer once the tries are used up. With none, the caller gets a person."""
        return self.otherwise

    def overhear(self, heard: Heard, current: T | None) -> T | Partly | None:
        """Find an answer or a correction in words that were said at some other question."""
        return None

    def leftover(self, heard: Heard, answer: T | Partly) -> Interpretation:
        """What other questions may overhear of an answer."""
        return heard.meant if self.shares_answer else heard.meant.in_passing()

    def dump(self, answer: T) -> JsonValue:
        return encode(answer)

    def load(self, stored: JsonValue) -> T | None:
        """None when the stored answer is no longer a possible one."""
        answer: T = decode(self.answer_type, stored)
        return answer
