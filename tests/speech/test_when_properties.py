from datetime import datetime, time, timedelta
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from speech.labels import Role
from speech.locale import Locale
from speech.values.when import TimeSaid, make_wish
from speech.values.when.scanning import scan

US, GB = Locale.parse("en-US"), Locale.parse("en-GB")
PIECES = (
    "not|no|but|or|and|,|.|to|from|between|before|after|until|after that|or later|early|end of|I work|"
    "is no good|any time|any day|first available|today|tomorrow|Friday|next Monday|Tuesdays|weekdays|"
    "this week|next month|the weekend|May|the 31st|February 29th|0/0|the day before|the week after|"
    "in 2 weeks|in 99 hours|2099|morning|evening|at 3|0:00|23:59|12|quarter to|pm|around|the last|week of"
)
nows = st.datetimes(datetime(2024, 1, 1), datetime(2040, 1, 1))
words = st.text(max_size=50) | st.lists(st.sampled_from(PIECES.split("|")), max_size=5).map(" ".join)


def said(text, role=Role.WANTED, locale=US):
    return TimeSaid(text, tuple(scan(text, locale)), role)


utterances = st.lists(st.builds(said, words, st.sampled_from(Role)), max_size=3)


@settings(deadline=None, max_examples=300)
@given(utterances, utterances, nows)
def test_any_words_in_any_roles_give_no_wish_or_one_that_can_be_met(first, second, now):
    wish = make_wish(second, US, now, earlier=make_wish(first, US, now))
    if wish is not None:
        assert wish.windows[-1][1] > now
        assert wish.days[0] >= now.date()
        assert all(start < end and wish.admits(start) for start, end in wish.windows)
        assert all(one[1] <= following[0] for one, following in pairwise(wish.windows))
        assert wish.time is not None or not any(wish.rules_out(start) for start, _ in wish.windows)


def ordinal(day):
    suffixes = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
    return f"{day.day}{suffixes.get(day.day, 'th')}"


@settings(deadline=None)
@given(nows, st.integers(1, 330), st.integers(7, 18), st.integers(0, 59), st.sampled_from([US, GB]))
def test_a_spoken_date_and_time_is_read_back_as_itself(now, days_ahead, hour, minute, locale):
    day, clock = now.date() + timedelta(days=days_ahead), time(hour, minute)
    dial = hour % 12 or 12
    for text in (
        f"{day:%A}, {day:%B} {ordinal(day)} at {dial}:{minute:02} {clock:%p}",
        f"the {ordinal(day)} of {day:%B} at {dial} {minute:02}",
        f"{dial}{minute:02} on {day:%B} {day.day}",
    ):
        wish = make_wish([said(text, locale=locale)], locale, now)
        assert (wish.days, wish.time) == ([day], clock), text
