"""When the caller would like to come: the question, a narrow one after a doubt, and saying it back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import partial

from ivr.dialogue import Attempt, Heard, Manner, Partly, Phrase, Question, Value
from speech.interpretation import Act, Place, Role
from speech.values.when import TimeSaid, Wish, make_wish
from speech.values.when.clauses import UNWISHED
from speech.values.when.doubt import Doubt, find_doubt
from speech.values.when.wish import DAY, MIDNIGHT, Stretch

WEEKS_AHEAD_BY_KEY = {"1": 0, "2": 1, "3": 2}
MOST_SAID_BACK = 2


class Unsettled(Value):
    doubt: Doubt
    earlier: Wish | None = None


@dataclass(frozen=True, kw_only=True)
class When(Question[Wish]):
    answer_type = Wish

    key: str = "when"
    offered: datetime | None = None
    """What the line last offered, from which "Thursday", "the week after" and "the same time" count."""
    moving: bool = False

    def prompt(self, attempt: Attempt) -> Phrase:
        unsettled = attempt.so_far(Unsettled)
        if unsettled is None or attempt.manner is Manner.KEYPAD:
            return self.phrase(attempt)
        return Phrase.of(f"ask.when_doubt.{unsettled.doubt.role}", words=unsettled.doubt.words)

    def read(self, heard: Heard, attempt: Attempt) -> Wish | Partly | None:
        meant, unsettled = heard.meant, attempt.so_far(Unsettled)
        agrees = None if attempt.manner is Manner.KEYPAD or wished_times(heard) else meant.answer
        if unsettled and agrees is not None:
            return self._wish(heard, unsettled.doubt.settled(agrees), unsettled.earlier) or Partly()
        if heard.keys:
            weeks = WEEKS_AHEAD_BY_KEY.get(heard.keys)
            monday = heard.at - timedelta(days=heard.at.weekday())
            return None if weeks is None else Wish.any_time(max(heard.at, monday + timedelta(weeks=weeks)))
        if meant.unexplained:
            return None
        if meant.position is Place.FIRST and not meant.times:
            return Wish.any_time(heard.at)
        if times := meant.times if wished_times(heard) or self.moving else _about_this_visit(meant.times):
            return self._wish(heard, times, unsettled.earlier if unsettled else None)
        return Wish.any_time(heard.at) if meant.does(Act.ANY, Act.SOONEST, Act.UNSURE) else None

    def overhear(self, heard: Heard, current: Wish | None) -> Wish | Partly | None:
        if current and heard.meant.does(Act.RECAP, Act.REPEAT, Act.ASK_OTHER) and not heard.answered:
            return None
        if current and self._agrees_to_offer(heard):
            return None
        if heard.meant.unexplained:
            return Partly()
        if wished_times(heard):
            return self._wish(heard, heard.meant.times, current)
        if heard.meant.does(Act.SOONEST):
            return Wish.any_time(heard.at)
        return Partly() if heard.meant.does(Act.CHANGE_TIME) else None

    def _agrees_to_offer(self, heard: Heard) -> bool:
        """A yes that repeats the time, as in "yes, 3:30 is good", is no new wish for any day at 3:30."""
        is_yes = heard.asked == "confirm_booking" and heard.meant.assent and not heard.answered
        return bool(is_yes and self.offered and points_at(heard, self.offered))

    def _wish(self, heard: Heard, times: Sequence[TimeSaid], earlier: Wish | None) -> Wish | Partly | None:
        wish_of = partial(make_wish, locale=heard.locale, now=heard.at, earlier=earlier, offered=self.offered)
        doubt = find_doubt(times, wish_of)
        return Partly(Unsettled(doubt=doubt, earlier=earlier)) if doubt else wish_of(times)


def wished_times(heard: Heard) -> list[TimeSaid]:
    """Those that the caller wants, rules out, or sets as a limit."""
    return [said for said in heard.meant.times if said.role not in UNWISHED]


def as_wanted(times: Sequence[TimeSaid], *roles: Role) -> list[TimeSaid]:
    return [replace(said, role=Role.WANTED, rival=None) for said in times if said.role in roles]


def points_at(heard: Heard, start: datetime, times: Sequence[TimeSaid] | None = None) -> bool:
    """Whether the times that were said, or these among them, describe a visit that starts then."""
    moment = start.replace(tzinfo=None)
    wish = make_wish(heard.meant.times if times is None else times, heard.locale, heard.at, offered=moment)
    return wish is not None and wish.suits(moment) and (not wish.exact or wish.time in (None, moment.time()))


def names_other_time(heard: Heard, start: datetime) -> bool:
    named = as_wanted(heard.meant.times, Role.WANTED, Role.HELD)
    return bool(named) and not points_at(heard, start, named)


def said_back(wish: Wish, today: date) -> list[Phrase]:
    """What is being left out. The offers show the rest of the wish, but nothing else would show this."""
    return [phrase for gap in wish.refused if gap.last >= today for phrase in _left_out(gap)][
        -MOST_SAID_BACK:
    ]


def _about_this_visit(times: Sequence[TimeSaid]) -> list[TimeSaid]:
    """With no visit being moved, "my appointment is on Friday" can only mean the one being booked."""
    return as_wanted(times, Role.HELD)


def _left_out(gap: Stretch) -> Iterator[Phrase]:
    limits = [*_days(gap), *_hours(gap)]
    if limits:
        yield Phrase.of("wish.not", limits=limits)


def _days(gap: Stretch) -> Iterator[Phrase]:
    if gap.first == gap.last:
        yield Phrase.of("wish.on_day", day=gap.first)
        return
    if gap.weekdays != Stretch().weekdays:
        yield Phrase.of(
            "wish.on_weekdays", days=[Phrase.of("wish.weekday", day=d) for d in sorted(gap.weekdays)]
        )
    if gap.first != date.min and gap.last != date.max:
        yield Phrase.of("wish.from_day_to_day", first=gap.first, last=gap.last)
    elif gap.first != date.min:
        yield Phrase.of("wish.after_day", day=gap.first - DAY)
    elif gap.last != date.max:
        yield Phrase.of("wish.before_day", day=gap.last + DAY)


def _hours(gap: Stretch) -> Iterator[Phrase]:
    opens, closes = (time(*divmod(minute % MIDNIGHT, 60)) for minute in (gap.opens, gap.closes))
    if gap.opens and gap.closes < MIDNIGHT:
        yield Phrase.of("wish.between_hours", opens=opens, closes=closes)
    elif gap.opens:
        yield Phrase.of("wish.after_hour", hour=opens)
    elif gap.closes < MIDNIGHT:
        yield Phrase.of("wish.before_hour", hour=closes)
