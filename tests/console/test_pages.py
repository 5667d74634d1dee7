import html
import re

import pytest

from ivr.sandbox.rsi import Fault
from tests.desk import leave_message, listed, logged_in, words_of
from tests.harness import KATHERINE, MOLE_CHECK
from tests.video import code, with_link


async def book(line, caller="anonymous"):
    call = await line.call(caller)
    await call.answer(intent=f"{MOLE_CHECK} on Friday at 10", **KATHERINE)
    await call.answer(phone="512 555 0143", confirm_booking="yes")
    await line.settle()
    return call


async def test_an_unknown_outcome_shows_its_trace_id_and_spanish_is_flagged(line, desk):
    call = await line.at_read_back()
    line.rsi.faults.add("book", Fault.INCOMPLETE_BEFORE)
    line.rsi.faults.add("list_appointments", Fault.UPSTREAM_UNAVAILABLE, times=None)
    await call.answer(confirm_booking="yes")
    await (await line.call()).say("no puedo respirar")
    [_, unknown] = await line.tasks()
    inbox = await desk.read("/")
    assert inbox.index("Speaks Spanish") < inbox.index(f"RSI trace id {unknown.trace_id}")
    assert "outcome unknown" in (await desk.read(f"/calls/{call.phone.sid}")).partition("What it did")[2]


async def test_calls_are_found_by_name_number_outcome_and_day_with_neither_in_a_url(line, desk):
    booked = await book(line)
    await booked.answer(confirm_text="no", anything_else="no")
    line.clock.advance(days=1)
    message = await leave_message(line, "About my bill")
    await desk.log_in()
    for search, expected in (
        ({}, [message, booked]),
        ({"number": "(512) 555-0177"}, [message]),
        ({"number": "512.555.0143"}, [booked]),
        ({"number": "0177"}, [message]),
        ({"number": "555-0143"}, [booked]),
        ({"number": "whitfield"}, [booked]),
        ({"number": "Mrs. WHITFIELD, Katherine"}, [booked]),
        ({"number": "Dána Reyes 0177"}, [message]),
        ({"number": "Dana Whitfield"}, []),
        ({"outcome": "booked"}, [booked]),
        ({"day": "2026-03-04"}, [message]),
        ({"day": "2026-03-04", "outcome": "booked"}, []),
    ):
        page = await desk.submit("/calls", **search)
        assert listed(page) == [call.phone.sid for call in expected], search
        assert not re.search("(?i)555.?01|0177|whitfield|reyes", str(page.url))


@pytest.mark.parametrize(
    ("search", "problem"), [({"number": "555"}, "last 4 digits"), ({"day": "Tuesday"}, "year-month-day")]
)
async def test_a_bad_search_says_why(desk, search, problem):
    assert problem in words_of(await desk.submit("/calls", **search))


@pytest.mark.parametrize(
    "path",
    [
        "/calls?who=%00&outcome=%00&before=nan",
        "/calls/%00",
        "/audit?before=x",
        "/overview?days=9",
        "/?late=x&first=1-nan&owner=%00&kind=%00",
        "/live?ids=%00,x&tasks=1",
        "/closed?before=1e999",
        "/audit?person=%00&call=%00&day=0001-01-01&before=999999999999",
        "/calls?figure=%00:%00&site=%00&day=9999-12-31",
        "/settings/%00",
        "/settings/reasons?name=%00",
        "/settings/versions?newest=999999999999",
        "/missed?before=x",
    ],
)
async def test_a_mangled_address_breaks_nothing(desk, path):
    assert (await desk.get(path)).status_code in (200, 404)


async def test_older_calls_are_on_the_next_page(line, desk):
    calls = [(await line.call()).phone.sid for _ in range(52)]
    first = await desk.get("/calls")
    older = html.unescape(re.search(r'href="/console([^"]+)">Older', first.text)[1])
    assert listed(first) + listed(await desk.get(older)) == calls[::-1]


async def test_a_call_shows_its_transcript_and_what_it_did_and_the_audit_shows_who_looked(line, desk):
    call = await book(line)
    await call.answer(confirm_text="yes")
    await line.settle()
    page = await desk.read(f"/calls/{call.phone.sid}")
    assert "book 2026-03-06 10:00 with Priya Raman at Mueller Office done" in page
    assert "Text to (512) 555-0143 delivered" in page
    assert "Line And the date of birth? Caller November 4th 1958 Taken as: birth date" in page
    audit = await desk.get("/audit")
    assert ("maria opened a call" in words_of(audit), listed(audit)) == (True, [call.phone.sid])


async def test_neither_a_code_nor_a_link_is_shown(line, desk):
    call = await with_link(line)
    page = await desk.read(f"/calls/{call.phone.sid}")
    assert "Booked a video visit" in page
    assert "(code)" in page
    assert not re.search(f"{' ?'.join(code(line))}|https:", page)


async def test_a_call_is_found_by_the_number_that_was_left_for_ringing_back(line, desk):
    call = await line.call()
    await call.say("0")
    await call.desk("no-answer")
    await call.answer(message="About my bill", name="Dana Reyes", confirm_caller_id="no", phone="5125550188")
    await line.settle()
    for typed in ("512 555 0188", "0188", "0143"):
        assert listed(await desk.submit("/calls", number=typed)) == [call.phone.sid]


async def test_the_audit_is_filtered_by_person_call_and_day(line, desk):
    first, second = [(await line.call()).phone.sid for _ in range(2)]
    await desk.get(f"/calls/{first}")
    line.clock.advance(days=1)
    joe = await logged_in(line, "joe")
    for sid in (first, second):
        await joe.get(f"/calls/{sid}")
    for query, expected in (
        ("person=Maria", [first]),
        (f"call={first}", [first, first]),
        ("day=2026-03-04", [second, first]),
        (f"person=maria&call={second}", []),
    ):
        assert listed(await joe.get(f"/audit?{query}")) == expected, query
