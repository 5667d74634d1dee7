"""The ways in which a run of a flow ends. They are not `Exception`s, so no flow can swallow one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ivr.dialogue.operations import Operation
from ivr.dialogue.questions import Question


class Stop(BaseException):
    pass


@dataclass
class NeedsAnswer(Stop):
    question: Question[Any]
    name: str
    about: str


@dataclass
class NeedsResult(Stop):
    operation: Operation[Any]
    key: str


@dataclass
class NeedsDial(Stop):
    number: str
    name: str
    briefing: Sequence[str]


class Ends(Stop):
    pass


class RunAgain(Stop):
    pass
