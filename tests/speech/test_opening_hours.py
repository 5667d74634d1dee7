import pytest

from speech.locale import Locale
from speech.values.opening_hours import read_opening

US = Locale("en", "US")


@pytest.mark.parametrize(
    ("entry", "days", "spans"),
    [
        ("Mon-Fri 9am-5pm", range(5), ["09:00-17:00"]),
        ("tue, thu 8:30 - 12", [1, 3], ["08:30-12:00"]),
        ("Monday to Friday 8-12, 1-5", range(5), ["08:00-12:00", "13:00-17:00"]),
        ("Wed: 8 a.m. to noon", [2], ["08:00-12:00"]),
        ("Mon 8-8", [0], ["08:00-20:00"]),
        ("Sat closed", [], []),
        ({"DayOfWeek": 0, "open_time": "08:00:00", "closeTime": "5:30 PM"}, [6], ["08:00-17:30"]),
        ({"days": ["Mon", 3], "from": "8am", "to": "17:00"}, [0, 2], ["08:00-17:00"]),
        ({"day": "sunday", "isClosed": True}, [], []),
    ],
)
def test_reads_hours(entry, days, spans):
    read = [(each.weekday, f"{each.opens:%H:%M}-{each.closes:%H:%M}") for each in read_opening(entry, US)]
    assert read == [(day, span) for day in days for span in spans]


@pytest.mark.parametrize(
    "entry", [None, "", "9-5", "Mon", "Mon 5pm-9am", "Mon 9-5 except holidays", {"day": 9}]
)
def test_says_how_to_write_what_it_cannot_read(entry):
    with pytest.raises(ValueError, match="Write them like"):
        read_opening(entry, US)
