"""What to say, as a key into the wording and the values that fill it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from speech.locale import Locale


@dataclass(frozen=True)
class Phrase:
    key: str
    values: Mapping[str, object] = field(default_factory=dict)
    variant: int = 0
    """Which of the key's wordings to use, where it has several. Past the last is the last."""

    @classmethod
    def of(cls, key: str, /, **values: object) -> Self:
        return cls(key, values)


Render = Callable[[Phrase, Locale], str]
