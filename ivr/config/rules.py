"""Whether the practice allows a booking. Every part of the line that offers or checks one asks `judge`."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum, auto

from ivr.config.catalogue import Booked
from ivr.config.practice import Practice
from speech.text.words import plain
from speech.values.when import age_on

FARTHEST_VISIT = timedelta(weeks=12)
"""Until a day is chosen, a birthday this near may still bring the patient of age."""


class Ground(StrEnum):
    """Why not."""

    HIDDEN = auto()
    DESK_ONLY = auto()
    REASON_AGES = auto()
    NOT_THEIR_REASON = auto()
    PROVIDER_AGES = auto()
    CLOSED_PANEL = auto()
    CLOSED = auto()
    TOO_SOON = auto()


@dataclass(frozen=True)
class Proposal:
    """A booking, by RSI's names. What is not known yet is held against nobody."""

    now: datetime
    reason: str
    born: date | None = None
    is_new: bool = False
    provider: str | None = None
    start: datetime | None = None


def judge(practice: Practice, proposal: Proposal) -> Ground | None:
    """The first ground against it."""
    reason, start = practice.reason(proposal.reason), proposal.start
    provider = practice.provider(proposal.provider or "")
    grounds = {
        Ground.HIDDEN: reason.book is Booked.HIDDEN,
        Ground.DESK_ONLY: reason.book is Booked.DESK or plain(proposal.reason) in practice.desk_only_reasons,
        Ground.REASON_AGES: not _is_of_age(reason.ages, proposal),
        Ground.NOT_THEIR_REASON: proposal.provider is not None
        and reason.providers is not None
        and not practice.is_among(proposal.provider, reason.providers),
        Ground.PROVIDER_AGES: not _is_of_age(provider.ages, proposal),
        Ground.CLOSED_PANEL: proposal.is_new and not provider.new_patients,
        Ground.CLOSED: start is not None and practice.is_closed_at(start),
        Ground.TOO_SOON: start is not None and start <= proposal.now + practice.minimum_notice,
    }
    return next((ground for ground, holds in grounds.items() if holds), None)


def _is_of_age(ages: tuple[int, int] | None, proposal: Proposal) -> bool:
    if ages is None or proposal.born is None:
        return True
    days = [proposal.start] if proposal.start else [proposal.now, proposal.now + FARTHEST_VISIT]
    return any(ages[0] <= age_on(day.date(), proposal.born) <= ages[1] for day in days)
