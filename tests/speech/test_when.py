"""Each case is what a caller says at 9 on Tuesday, 3 March 2026."""

from datetime import date, datetime, time, timedelta

import pytest
from pydantic import TypeAdapter

from ivr.flows.booking.wishes import When
from speech.locale import Locale
from speech.values.when import Wish
from tests.listening import answer, heard

NOW = datetime(2026, 3, 3, 9)
US = Locale.parse("en-US")


def read(first, *later, locale=US, around=None, asked=True):
    """The first words answer "when?", or else open the call. Later ones come at the offers."""
    when = When(offered=around and datetime.combine(around, time(10)))
    wish = answer(when, first, locale) if asked else when.overhear(heard(first, "intent", locale), None)
    for text in later:
        wish = when.overhear(heard(text, "slot", locale), wish)
    return wish


def march(day, hour=0, minute=0):
    return datetime(2026, 3, day, hour, minute)


def days(first, last=None):
    """Counted from the start of March, so 32 is the 1st of April."""
    return [date(2026, 2, 28) + timedelta(days=day) for day in range(first, (last or first) + 1)]


def hours(wish, day):
    return [f"{start:%H:%M}-{end:%H:%M}" for start, end in wish.windows if start.date() == march(day).date()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tomorrow, if I can.", days(4)),
        ("Friday's fine", days(6)),
        ("Tuesday", days(10)),
        ("next Thursday", days(12)),
        ("Thursday week", days(12)),
        ("the Friday after next", days(20)),
        ("a week from Friday", days(13)),
        ("Friday in two weeks", days(20)),
        ("in six weeks", days(45)),
        ("in a couple of days", days(5, 6)),
        ("the twenty-third", days(23)),
        ("the 2nd", days(33)),
        ("the week after", days(16, 22)),
        ("this week or the week after", days(3, 15)),
        ("March 16-18", days(16, 18)),
        ("the last day of April", days(61)),
        ("next month but not the first week", days(37, 61)),
        ("before I leave on the 12th", days(3, 11)),
        ("I have nothing on Friday", days(6)),
        ("I have a ride on Friday", days(6)),
        ("tomorrow if possible I have a trip coming up", days(4)),
        ("I have surgery on the 12th and need to be seen before", days(3, 11)),
        ("in 48 hours", days(5)),
        ("April 7th or 9th", days(38) + days(40)),
        ("the 7th to the 9th of April", days(38, 40)),
        ("the last Friday of the month", days(27)),
        ("the last week of March", days(23, 31)),
        ("week beginning the 23rd", days(23, 29)),
        ("early next month", days(32, 41)),
        ("the first half of April", days(32, 46)),
        ("later this week", days(4, 8)),
        ("this week or next", days(3, 15)),
        ("on or after the 12th", days(12, 39)),
        ("tomorrow is too soon, next week", days(9, 15)),
        ("this week, but I see my daughter on Friday", days(3, 5) + days(7, 8)),
        ("by Thursday", days(3, 5)),
        ("before the end of the month", days(3, 31)),
        ("after next week", days(16, 43)),
        ("not until after the 15th", days(16, 43)),
        ("I can't come until next week", days(9, 36)),
        ("I'm away this month", days(32, 59)),
        ("next Tuesday through Thursday", days(10, 12)),
        ("Monday or the day after", days(9, 10)),
        ("next week, Monday or Friday", days(9) + days(13)),
        ("not this Friday but the one after", days(13)),
        ("I can't wait until Friday", days(3, 5)),
        ("Wednesday. No wait, Thursday", days(5)),
        ("no, Thursday", days(5)),
        ("not Wednesday, Thursday", days(5)),
        ("not wednesday thursday", days(5)),
        ("I can't make it on Thursday, Friday's fine", days(6)),
        ("Friday doesn't work how about Monday", days(9)),
        ("next week but not Monday, Tuesday or Wednesday", days(12, 15)),
    ],
)
def test_days(text, expected):
    assert read(text).days == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("after work", ["17:00-00:00"]),
        ("2 to 4", ["14:00-16:00"]),
        ("between seven and eight p.m.", ["19:00-20:00"]),
        ("mornings after 9", ["09:00-12:00"]),
        ("before 9 or after 4", ["00:00-09:00", "16:00-00:00"]),
        ("one o'clock or later on Thursday", ["13:00-00:00"]),
        ("no earlier than 10 and no later than 2", ["10:00-14:00"]),
        ("no later than two", ["00:00-14:00"]),
        ("nothing earlier than 11", ["11:00-00:00"]),
        ("later than 3", ["15:00-00:00"]),
        ("I'm no good in the mornings", ["12:00-00:00"]),
        ("in the a.m.", ["00:00-12:00"]),
        ("I work until 3", ["15:00-00:00"]),
        ("I'm tied up until noon", ["12:00-00:00"]),
        ("I work nine to five", ["00:00-09:00", "17:00-00:00"]),
        ("I pick up the kids at 3, so before that", ["00:00-15:00"]),
        ("Thursday at 10 or 2", ["10:00-10:30", "14:00-14:30"]),
        ("Thursday or Friday afternoon", ["12:00-17:00"]),
        ("Thursday morning or Monday afternoon", ["00:00-12:00"]),
    ],
)
def test_hours(text, expected):
    assert hours(read(text), 5) == expected


@pytest.mark.parametrize(
    ("text", "expected", "exact"),
    [
        ("230", time(14, 30), True),
        ("2 30", time(14, 30), True),
        ("2:30 p.m.", time(14, 30), True),
        ("nine oh five", time(9, 5), True),
        ("half two", time(14, 30), True),
        ("quarter of three", time(14, 45), True),
        ("tuesday at 3", time(15), True),
        ("seven tonight", time(19), True),
        ("Friday evening at 7", time(19), True),
        ("I'd like one at 11", time(11), True),
        ("Thursday at 3, no, 4", time(16), True),
        ("around 10:30", time(10, 30), False),
        ("10ish", time(10), False),
    ],
)
def test_a_clock_time_leaves_the_days_whole(text, expected, exact):
    wish = read(text)
    assert (wish.time, wish.exact) == (expected, exact)
    assert {end - start for start, end in wish.windows} == {timedelta(days=1)}


@pytest.mark.parametrize(
    "text",
    [
        "first available",
        "As soon as possible.",
        "any time",
        "whatever you have",
        "I don't know",
        "the first one",
    ],
)
def test_no_preference_is_the_next_28_days(text):
    assert read(text) == Wish.any_time(NOW)
    assert read(text).days == days(3, 30)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "may I see a doctor, give me a second",
        "yesterday",
        "last Friday",
        "today at 8",
        "March 1st",
        "February 30th",
        "Friday the 12th",
        "Monday this week",
        "in 900 months",
    ],
)
def test_nothing_possible_is_no_wish(text):
    assert read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "I have the dentist at 9 on Monday",
        "Monday I'm at my sister's",
        "Monday, I'm at my sister's.",
        "I'll be at a wedding on Monday",
        "I play golf on Mondays",
        "I'm in Florida all next week",
    ],
)
def test_a_commitment_is_ruled_out(text):
    assert read(text).rules_out(march(9, 9))
    assert read(text).admits(march(5, 14))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("after the new year", date(2027, 1, 2)),
        ("early in the new year", date(2027, 1, 1)),
        ("after Christmas", date(2026, 12, 26)),
        ("after Thanksgiving", date(2026, 11, 27)),
    ],
)
def test_holidays_are_dates(text, first):
    assert read(text).days[0] == first


def test_numeric_dates_follow_the_country():
    assert read("4/5").days == [date(2026, 4, 5)]
    assert read("4/5", locale=Locale.parse("en-GB")).days == [date(2026, 5, 4)]


@pytest.mark.parametrize(
    ("turns", "same_as"),
    [
        (["next week", "in the afternoon"], "next week in the afternoon"),
        (["next week after 3", "Thursday"], "March 12th after 3"),
        (["next week", "not Monday"], "next week except Monday"),
        (["Friday at 3", "no, Thursday"], "Thursday at 3"),
        (["mornings", "not before 10"], "from 10 to 12"),
        (["in April", "the 14th"], "April 14th"),
        (["Monday morning or Friday afternoon", "Friday"], "Friday afternoon"),
        (["not Fridays", "Friday"], "Friday"),
        (["Friday", "not Friday"], "not Friday"),
        (["next week, no mornings", "first available"], "any time"),
    ],
)
def test_new_words_refine_the_earlier_wish(turns, same_as):
    assert (read(*turns).windows, read(*turns).time) == (read(same_as).windows, read(same_as).time)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Monday", days(9)),
        ("Friday", days(13)),
        ("the same day", days(12)),
        ("the day after", days(13)),
        ("the following week", days(16, 22)),
        ("Thursday the week after", days(19)),
        ("tomorrow", days(4)),
    ],
)
def test_days_count_from_the_one_on_offer(text, expected):
    assert read(text, around=date(2026, 3, 12)).days == expected


def test_a_weekday_gone_from_the_week_on_offer_is_the_next_one():
    assert read("Monday", around=date(2026, 3, 5)).days == days(9)
    assert read("Monday the week after", around=date(2026, 3, 5)).days == days(9)


@pytest.mark.parametrize(
    "text",
    [
        "3",
        "good morning",
        "morning love, I'd like to be seen",
        "hello, afternoon, can I book",
        "morning I've a mole to be looked at",
        "one moment",
        "right now",
        "the second",
        "born March 4th 1958",
        "May 5 62",
        "eleven four fifty-eight",
        "202-555-0143",
        "he's about 4 years old",
        "since Tuesday",
        "for two weeks",
        "two weeks",
        "it started this morning",
        "I woke up today with a rash",
        "on Monday I fell",
        "it itches at night",
        "morning sickness",
        "headaches every day",
        "early signs of hearing loss",
        "April Jones",
        "Dr. May",
        "any",
        "whatever",
    ],
)
def test_overheard_words_that_are_no_wish(text):
    assert read(text, asked=False) is None


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ("I've had a rash since Monday, anything tomorrow?", "tomorrow"),
        ("my ear started hurting this morning can i come in on friday", "Friday"),
        ("I have a rash and need to be seen today", "today"),
        ("a skin check with Dr. June, next week after 3", "next week after 3"),
        ("I was hoping for early April", "April 1st to 10th"),
        ("first available", "any time"),
        ("move it from Wednesday to Friday", "Friday"),
    ],
)
def test_overheard_wishes(text, same_as):
    assert read(text, asked=False).windows == read(same_as).windows


def test_a_preference_can_be_widened_but_a_refusal_cannot():
    wish = read("next week in the afternoon, but not Fridays and not after 4")
    assert wish.admits(march(9, 13))
    assert not wish.admits(march(16, 13))
    assert wish.admits_hour(march(16, 13))
    assert not wish.admits_hour(march(16, 10))
    assert not wish.admits_hour(march(16, 16, 30))
    assert not wish.rules_out(march(16, 10))
    assert wish.rules_out(march(20, 13))
    assert wish.rules_out(march(16, 16, 30))


def test_a_first_day_rules_out_those_before():
    assert read("from the 20th").rules_out(march(19, 10))
    assert not read("on the 20th").rules_out(march(19, 10))


def test_only_limits_on_days_name_days():
    assert read("Thursdays").names_days
    assert not read("mornings").names_days


def test_a_stored_wish_is_small_and_unchanged():
    wish, adapter = read("Tuesdays and Thursdays around 10, but I'm away next week"), TypeAdapter(Wish)
    assert adapter.validate_json(adapter.dump_json(wish)) == wish
    assert len(adapter.dump_json(wish)) < 500


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("new year's eve", "12-31", "12-31"),
        ("new year's day", "01-01", "01-01"),
        ("the day after new year's", "01-02", "01-02"),
        ("between christmas and new year", "12-26", "12-31"),
        ("first week of the new year", "01-04", "01-10"),
    ],
)
def test_days_named_by_the_turn_of_the_year(text, first, last):
    days = list(answer(When(), text, now=datetime(2026, 12, 21, 9)).days)
    assert (f"{days[0]:%m-%d}", f"{days[-1]:%m-%d}") == (first, last)


@pytest.mark.parametrize("text", ["yes, morning, please", "oh, mornings, I think"])
def test_a_part_of_the_day_after_an_answer_is_no_greeting(text):
    assert read(text, asked=False) == read("in the morning")
