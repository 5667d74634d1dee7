"""Calendar arithmetic by dateparser, which is only ever given phrases that we built."""

from datetime import date, datetime, time
from functools import lru_cache

import dateparser

from speech.values.when.terms import Impossible


def calendar_date(year: int, month: int, day: int) -> date | None:
    """The date, if the calendar has one."""
    return _parse(f"{year:04}-{month:02}-{day:02}", date(2000, 1, 1)) if day and month <= 12 else None


def offset(base: date, count: int, unit: str) -> date:
    """So many days, weeks or months after a date. The 31st plus a month is that month's last day."""
    day = _parse(f"in {count} {unit}", base)
    if day is None or day.year > base.year + 2:
        raise Impossible
    return day


@lru_cache(maxsize=4096)
def _parse(phrase: str, base: date) -> date | None:
    # The phrases are in dateparser's own notation, whatever language the caller spoke.
    moment: datetime | None = dateparser.parse(
        phrase,
        date_formats=["%Y-%m-%d"],
        languages=["en"],
        settings={
            "RELATIVE_BASE": datetime.combine(base, time.min),
            "PARSERS": ["custom-formats", "relative-time"],
        },
    )
    return moment.date() if moment else None
