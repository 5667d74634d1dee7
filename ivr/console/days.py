"""The days that a search is held to."""

import math
from datetime import date, datetime, time, timedelta, tzinfo

NOT_A_DAY = "Write the day as year-month-day, such as 2026-03-09."


def period(first: str, last: str, zone: tzinfo) -> tuple[float, float]:
    """Either end may be empty. Raises ValueError with what to mend."""

    def midnight(day: str, later: int) -> float:
        return datetime.combine(date.fromisoformat(day) + timedelta(days=later), time.min, zone).timestamp()

    try:
        since, before = midnight(first, 0) if first else 0, midnight(last, 1) if last else math.inf
    except (ValueError, OverflowError):
        raise ValueError(NOT_A_DAY) from None
    if before <= since:
        raise ValueError("The last day is before the first.")
    return since, before
