"""A call as it is stored: the engine's record, the last reply, and the transcript."""

import re
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ivr.dialogue import Ask, Heard, Record, Reply, Value
from speech.numbers import dictated_words

CODE_QUESTION = "code"
CODE_LEFT_OUT = "(code)"


class Said(Value):
    by: Literal["line", "caller", "keys"]
    text: str


class SavedCall(BaseModel):
    caller: str | None
    forwarded_from: str | None = None
    is_over_the_limit: bool = False
    began: datetime
    record: Record
    reply: Reply | None = None
    transcript: list[Said] = []
    code_was_asked: bool = False

    def note_heard(self, heard: Heard) -> None:
        """Once a code is about, it may be said at any question, so no run of digits is kept."""
        words = heard.keys or heard.text
        digits = sum(
            character.isdigit() for word in dictated_words(words, heard.locale) for character in word
        )
        if self.code_was_asked and digits > 1:
            words = CODE_LEFT_OUT
        if words:
            self.transcript.append(Said(by="keys" if heard.keys else "caller", text=words))

    def note_reply(self, reply: Reply) -> None:
        text = " ".join((*reply.statements, *(reply.prompt if isinstance(reply, Ask) else ())))
        if isinstance(reply, Ask) and reply.key == CODE_QUESTION:
            self.code_was_asked = True
            text = re.sub(r"\b\d(?: \d)+\b", CODE_LEFT_OUT, text)
        if text:
            self.transcript.append(Said(by="line", text=text))
