"""A time as the caller said it, in no language and not yet placed on the calendar. This is what is stored."""

from dataclasses import dataclass, field
from typing import Any

from speech.labels import Role


@dataclass(frozen=True)
class Found:
    """One match of a named rule of `when.toml`."""

    rule: str
    groups: dict[str, Any] = field(default_factory=dict)

    def __contains__(self, group: str) -> bool:
        return group in self.groups

    def number(self, group: str, default: int = 0) -> int:
        return int(self.groups.get(group, default))


@dataclass(frozen=True)
class TimeSaid:
    words: str
    """For saying it back, and for staff to read."""
    parts: tuple[Found, ...]
    role: Role = Role.WANTED
    is_alternative: bool = False
    """An "or" came before it."""
    rival: Role | None = None
    """How else it may well have been meant. The caller must be asked."""
