"""What can happen on a call."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum, auto
from typing import Self

from ivr.dialogue.values import Value
from speech.interpretation import Field, Interpretation, Role
from speech.keypad import KEYS
from speech.locale import Locale
from speech.matching.choices import match_names

LEAST_SURE = 0.5
NOTHING_MEANT = Interpretation()
ADDED = "added"
"""In place of a question's key, for a request that came along with the answer to one."""
NAMES = (Field.PROVIDER, Field.PLACE, Field.REASON, Field.FIRST, Field.LAST)


class Missed(StrEnum):
    """What of the last reply the caller had not heard when they spoke."""

    STATEMENT = auto()
    QUESTION = auto()


class Heard(Value):
    """Words or keys from the caller; neither is silence."""

    text: str = ""
    """Only for writing down, as a message is. All else goes by what was `meant`."""
    keys: str = ""
    pound: bool | None = None
    """Whether the pound key ended the keys, where the channel says."""
    was_cut: bool = False
    """The caller may have been still speaking when the channel stopped listening."""
    missed: Missed | None = None
    confidence: float | None = None
    at: datetime
    """The wall clock when it was said, so that "tomorrow" keeps its meaning past midnight."""
    locale: Locale
    turn: int = 0
    asked: str | None = None
    """The key of the question at which it was said."""
    answered: bool = False
    """Whether that question took it as its answer."""
    interpretation: Interpretation | None = None
    """None for keys and silence."""

    @property
    def meant(self) -> Interpretation:
        return self.interpretation or KEYS.get(self.keys, NOTHING_MEANT)

    def meaning(self, meant: Interpretation) -> Self:
        return self.model_copy(update={"interpretation": meant})

    @property
    def addition(self) -> Self | None:
        """A second request in it, as if that had been said by itself."""
        if (added := self.meant.addition) is None:
            return None
        return self.as_request().model_copy(update={"text": added.words}).meaning(added.meant)

    def as_request(self) -> Self:
        return self.model_copy(update={"asked": ADDED, "answered": False})

    def without_addition(self) -> Self:
        return self.meaning(replace(self.meant, addition=None))

    def named(self, names: Sequence[str], field: Field | None = None, *roles: Role) -> list[int]:
        """The indexes of the names that fit best. One that was taken for another field must be exact."""
        for fields in ([field] if field else [], NAMES[:3] if self.meant.given.name else NAMES):
            words = " ".join(piece for each in fields for piece in self.meant.pieces(each, *roles))
            if words and (found := match_names(words, names, self.locale, asked=fields == [field])):
                return found
        return []

    @property
    def length(self) -> int:
        """In words."""
        return len(self.text.split())

    @property
    def silent(self) -> bool:
        return not self.text and not self.keys

    @property
    def doubtful(self) -> bool:
        # A confidence of 0 means that the recogniser did not say.
        return self.confidence is not None and 0 < self.confidence < LEAST_SURE


class DialEnded(Value):
    connected: bool


class WorkDone(Value):
    """From a channel that need not wait for the caller before it speaks."""


Event = Heard | DialEnded | WorkDone
