"""What the engine is given to run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from ivr.dialogue.call import Call
from ivr.dialogue.events import Heard
from speech.interpretation import Interpretation
from speech.locale import Locale

S = TypeVar("S")

PERSON = "person"
STUCK = "stuck"
GOODBYE = "goodbye"


@dataclass(frozen=True)
class SideQuestion:
    aside: str
    rest: Interpretation | None = None
    """What else was meant, which may still answer what the line asked."""


@dataclass(frozen=True)
class Script(Generic[S]):
    main: Callable[[Call[S]], None]
    asides: Mapping[str, Callable[[Call[S]], None]]
    """Flows that interrupt the main one, which resumes if they return.

    The engine itself begins PERSON and GOODBYE when the caller asks, and STUCK when repair has failed.
    """
    language: Callable[[Call[S], Heard], Locale | None]
    """Names the language to change to, if the words or keys call for that."""
    screen: Callable[[Call[S], Heard], str | None]
    """Sees every utterance before any question does, and may name an aside that takes it."""
    side_question: Callable[[Call[S], Heard], SideQuestion | None]
    notice: Callable[[Call[S], Heard], bool]
    """Sees it again after the question has, and returns whether it acted on it."""
