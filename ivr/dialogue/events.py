"""What can happen on a call."""

from datetime import datetime
from typing import Self

from ivr.dialogue.values import Value
from speech.interpretation import Interpretation
from speech.locale import Locale

LEAST_SURE = 0.5
NOTHING_MEANT = Interpretation()


class Heard(Value):
    """Words or keys from the caller; neither is silence."""

    text: str = ""
    keys: str = ""
    pound: bool | None = None
    """Whether the pound key ended the keys, where the channel says."""
    was_cut: bool = False
    """The caller may have been still speaking when the channel stopped listening."""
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
        return self.interpretation or NOTHING_MEANT

    def only(self, words: str) -> Self:
        """As if no more than this part of it had been said."""
        if words == self.text:
            return self
        return self.model_copy(update={"text": words, "interpretation": self.meant.within(words)})

    @property
    def silent(self) -> bool:
        return not self.text and not self.keys

    @property
    def doubtful(self) -> bool:
        # A confidence of 0 means that the recogniser did not say.
        return self.confidence is not None and 0 < self.confidence < LEAST_SURE


class DialEnded(Value):
    connected: bool


Event = Heard | DialEnded
