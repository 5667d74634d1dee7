"""The call-state machine: events in, replies out. No I/O and nothing medical. Start with `call.py`."""

from ivr.dialogue.call import Call, Note
from ivr.dialogue.choices import Browse, Choice, Option, Permission, ReadBack, YesNo
from ivr.dialogue.events import DialEnded, Event, Heard, Missed, WorkDone
from ivr.dialogue.operations import Failed, Failure, Operation, Repeat, Trouble, WriteFailed
from ivr.dialogue.phrases import Phrase
from ivr.dialogue.questions import Attempt, Listening, Manner, Partly, Question
from ivr.dialogue.record import Answers, Record, Scope
from ivr.dialogue.replies import Ask, Dial, HangUp, Reply
from ivr.dialogue.script import Script, SideQuestion
from ivr.dialogue.turn import Turn
from ivr.dialogue.values import Value

__all__ = [
    "Answers",
    "Ask",
    "Attempt",
    "Browse",
    "Call",
    "Choice",
    "Dial",
    "DialEnded",
    "Event",
    "Failed",
    "Failure",
    "HangUp",
    "Heard",
    "Listening",
    "Manner",
    "Missed",
    "Note",
    "Operation",
    "Option",
    "Partly",
    "Permission",
    "Phrase",
    "Question",
    "ReadBack",
    "Record",
    "Repeat",
    "Reply",
    "Scope",
    "Script",
    "SideQuestion",
    "Trouble",
    "Turn",
    "Value",
    "WorkDone",
    "WriteFailed",
    "YesNo",
]
