"""When a reminder goes out. Pure."""

from datetime import UTC, datetime, timedelta

from ivr.config.practice import Practice

DAY = timedelta(days=1)
LAST_USEFUL = timedelta(hours=1)
BEFORE_QUIET = timedelta(minutes=30)


def due_times(practice: Practice, start: datetime) -> list[datetime]:
    return sorted(
        {_outside_quiet_hours(practice, _before(practice, start, lead), start) for lead in practice.reminders}
    )


def quiet_until(practice: Practice, moment: datetime) -> datetime | None:
    """The end of the quiet hours that this moment is in, if it is in any."""
    begins, ends = practice.quiet_hours
    local = moment.astimezone(practice.timezone)
    for day in (local.date() - DAY, local.date()):
        first = datetime.combine(day, begins, practice.timezone)
        last = datetime.combine(day + DAY * (ends < begins), ends, practice.timezone)
        if first <= local < last:
            return last.astimezone(UTC)
    return None


def _before(practice: Practice, start: datetime, lead: timedelta) -> datetime:
    """Whole days keep the time on the wall when the clocks change. Hours are real hours."""
    zone = UTC if lead % DAY else practice.timezone
    return (start.astimezone(zone) - lead).astimezone(UTC)


def _outside_quiet_hours(practice: Practice, due: datetime, start: datetime) -> datetime:
    morning = quiet_until(practice, due)
    if morning is None or start - morning >= LAST_USEFUL:
        return morning or due
    while quiet_until(practice, due + BEFORE_QUIET / 2):
        due -= BEFORE_QUIET
    return due
