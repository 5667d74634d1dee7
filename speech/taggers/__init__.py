"""A tagger marks what the words name and what the utterance does. It computes no values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from speech.labels import Act, Asked, Field, Role


@dataclass(frozen=True)
class Marked:
    """Words that name one thing, with the chance of each way in which they may be meant."""

    field: Field
    roles: Mapping[Role, float]
    pieces: Sequence[range]
    """Where they are in the text. Other words may come between the pieces."""

    @property
    def role(self) -> Role:
        return max(self.roles, key=self.roles.__getitem__)

    def words(self, text: str) -> str:
        return " ".join(text[piece.start : piece.stop] for piece in self.pieces)


@dataclass(frozen=True)
class Tagging:
    acts: Mapping[Act, float]
    marks: Sequence[Marked]


class Tagger(Protocol):
    def tag(self, text: str, asked: Asked) -> Tagging: ...
