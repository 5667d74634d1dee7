"""One line of what `ivr check` prints."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "FAIL"]
    words: str
    key: tuple[str, ...] = ()
    """Where in practice.toml the cause is."""
