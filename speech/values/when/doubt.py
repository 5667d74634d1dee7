"""Whether the tagger's doubt about a time matters, and what one yes-or-no question would settle it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from speech.labels import Role
from speech.values.when.said import TimeSaid
from speech.values.when.wish import Wish

ASKED_ABOUT = (Role.BEFORE, Role.AFTER, Role.FROM, Role.WANTED, Role.REFUSED)
"""Of two roles, the earlier here makes the plainer question."""
_STEP = timedelta(minutes=30)


@dataclass(frozen=True)
class Doubt:
    times: tuple[TimeSaid, ...]
    at: int

    @property
    def words(self) -> str:
        return self.times[self.at].words

    @property
    def role(self) -> Role:
        """What a yes will mean."""
        said = self.times[self.at]
        return next(role for role in ASKED_ABOUT if role in (said.role, said.rival))

    def settled(self, agrees: bool) -> tuple[TimeSaid, ...]:
        said = self.times[self.at]
        other = said.rival if said.role is self.role and said.rival else said.role
        return _with_role(self.times, self.at, self.role if agrees else other)


def find_doubt(
    times: Sequence[TimeSaid], wish_of: Callable[[Sequence[TimeSaid]], Wish | None]
) -> Doubt | None:
    """A doubt is harmless if all that would be offered suits the caller on the other reading too."""
    likeliest = wish_of(times) if any(said.rival for said in times) else None
    for at, said in enumerate(times):
        rival = said.rival and wish_of(_with_role(times, at, said.rival))
        if rival and not (likeliest and _is_within(likeliest, rival)):
            return Doubt(tuple(times), at)
    return None


def _with_role(times: Sequence[TimeSaid], at: int, role: Role) -> tuple[TimeSaid, ...]:
    return (*times[:at], replace(times[at], role=role, rival=None), *times[at + 1 :])


def _is_within(wish: Wish, other: Wish) -> bool:
    if wish.time:
        moments = [datetime.combine(day, wish.time) for day in wish.days]
    else:
        moments = [
            start + step * _STEP for start, end in wish.windows for step in range((end - start) // _STEP)
        ]
    return all(map(other.suits, moments))
