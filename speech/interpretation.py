"""What one utterance was taken to mean. It is stored, so a new model cannot change a call's past."""

from dataclasses import dataclass, replace
from typing import Self

from speech.guards.danger import Alarm
from speech.labels import Act, Field, Role
from speech.locale import Locale
from speech.matching.intents import Intent
from speech.text.words import plain
from speech.values.names import Name
from speech.values.positions import Pick
from speech.values.when.said import TimeSaid

__all__ = ["Act", "Field", "Interpretation", "Mention", "Role"]


@dataclass(frozen=True)
class Mention:
    field: Field
    role: Role
    words: str


@dataclass(frozen=True)
class Interpretation:
    acts: tuple[Act, ...] = ()
    requests: tuple[Intent, ...] = ()
    """Two when it could be either."""
    alarm: Alarm | None = None
    language: Locale | None = None
    """The one to change to."""
    times: tuple[TimeSaid, ...] = ()
    picks: tuple[Pick, ...] = ()
    mentions: tuple[Mention, ...] = ()
    """All else that was named, in spoken order."""
    unexplained: tuple[str, ...] = ()
    """Words that name a time, but none that the line knows."""
    name: Name | None = None
    spelling: str | None = None
    email: str | None = None
    """These three are read only in answer to their own questions."""

    def does(self, *acts: Act) -> bool:
        return any(act in self.acts for act in acts)

    def pieces(self, field: Field) -> list[str]:
        """The words for a field, without those that were taken back or said in passing."""
        return [each.words for each in self.mentions if (each.field, each.role) == (field, Role.WANTED)]

    def given(self, field: Field) -> str:
        return " ".join(self.pieces(field))

    def within(self, words: str) -> Self:
        """Without what was named outside this part of the utterance, or the request that the whole made."""
        kept = set(plain(words).split())

        def is_inside(named: str) -> bool:
            return kept.issuperset(plain(named).split())

        return replace(
            self,
            requests=(),
            times=tuple(said for said in self.times if is_inside(said.words)),
            picks=tuple(pick for pick in self.picks if is_inside(pick.words)),
            mentions=tuple(each for each in self.mentions if is_inside(each.words)),
            unexplained=tuple(filter(is_inside, self.unexplained)),
        )
