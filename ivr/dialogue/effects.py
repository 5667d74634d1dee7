"""What a flow hands to the turn that ran it."""

from dataclasses import dataclass, field
from typing import Any

from ivr.dialogue.operations import Operation
from ivr.dialogue.phrases import Phrase
from speech.locale import Locale


@dataclass(frozen=True)
class Notice:
    phrase: Phrase
    firm: bool = False
    locale: Locale | None = None
    """Where it is not in the language of the call."""


@dataclass
class Effects:
    """What the runs of one turn have produced, besides changes to the record."""

    notices: list[Notice] = field(default_factory=list)
    operations: dict[str, Operation[Any]] = field(default_factory=dict)
    """Newly asked for, by work id."""
    posted: set[str] = field(default_factory=set)
    """The ids of those whose result nobody waits for."""
    results: dict[str, Any] = field(default_factory=dict)
    """Decoded, by work id, so that a turn's runs do not each decode the directory."""
    corrected: bool = False
    stumbled_at: str | None = None
    """The question at which the caller was not understood."""
