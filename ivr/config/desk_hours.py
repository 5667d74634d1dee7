"""When there is someone at the front desk."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from speech.values.opening_hours import Opening

DAYS_TO_LOOK_AHEAD = 60


def next_open(now: datetime, hours: Sequence[Opening], holidays: Collection[date]) -> datetime | None:
    """Now, if the desk is open. With no hours at all it is open whenever it is no holiday."""
    for day in (now.date() + timedelta(days=ahead) for ahead in range(DAYS_TO_LOOK_AHEAD)):
        if day in holidays:
            continue
        if not hours:
            return max(now, datetime.combine(day, datetime.min.time()))
        for opening in sorted(hours, key=lambda opening: opening.opens):
            if opening.weekday == day.weekday() and now < datetime.combine(day, opening.closes):
                return max(now, datetime.combine(day, opening.opens))
    return None
