"""A call as it is stored: the engine's record, the last reply, and the transcript."""

import re
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from ivr.dialogue import Ask, Heard, Record, Reply, Value
from speech.describing import describe
from speech.values.numbers import dictated_words

CODE_QUESTION = "code"
CODE_LEFT_OUT = "(code)"
LONGEST_SPEECH = timedelta(seconds=58)
WORDS_A_SLOW_MINUTE = 100


class Said(Value):
    by: Literal["line", "caller", "keys"]
    text: str
    meant: tuple[str, ...] = ()
    """What the line took it to mean, in words for staff."""


class SavedCall(BaseModel):
    caller: str | None
    forwarded_from: str | None = None
    called: str | None = None
    is_over_the_limit: bool = False
    began: datetime
    record: Record
    reply: Reply | None = None
    replied_at: datetime | None = None
    transcript: list[Said] = []
    code_was_asked: bool = False

    def may_have_cut(self, heard: Heard, now: datetime) -> bool:
        """Twilio stops listening after a minute, and does not say that it did."""
        took_a_minute = self.replied_at is not None and now - self.replied_at >= LONGEST_SPEECH
        return bool(heard.text) and (took_a_minute or len(heard.text.split()) >= WORDS_A_SLOW_MINUTE)

    def note_heard(self, heard: Heard) -> None:
        """Once a code is about, it may be said at any question, so no run of digits is kept."""
        words = heard.keys or heard.text
        digits = sum(
            character.isdigit() for word in dictated_words(words, heard.locale) for character in word
        )
        is_part_of_code = isinstance(self.reply, Ask) and self.reply.key == CODE_QUESTION and heard.keys
        if (self.code_was_asked and digits > 1) or is_part_of_code:
            words = CODE_LEFT_OUT
        if words:
            meant = () if words == CODE_LEFT_OUT else tuple(describe(heard.meant))
            self.transcript.append(Said(by="keys" if heard.keys else "caller", text=words, meant=meant))

    def note_reply(self, reply: Reply) -> None:
        text = " ".join((*reply.statements, *(reply.prompt if isinstance(reply, Ask) else ())))
        if isinstance(reply, Ask) and reply.key == CODE_QUESTION:
            self.code_was_asked = True
            text = re.sub(r"\b\d(?: \d)+\b", CODE_LEFT_OUT, text)
        if text:
            self.transcript.append(Said(by="line", text=text))
