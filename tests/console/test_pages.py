import html
import re

import pytest

from ivr.sandbox.rsi import Fault
from tests.desk import Desk, add_account, leave_message, words_of
from tests.harness import KATHERINE, MOLE_CHECK
from tests.video import code, with_link


async def book(line, caller="anonymous"):
    call = await line.call(caller)
    await call.answer(intent=f"{MOLE_CHECK} on Friday at 10", **KATHERINE)
    await call.answer(phone="512 555 0143", confirm_booking="yes")
    await line.settle()
    return call


def listed(page):
    return re.findall(r'href="/console/calls/(\w+)"', page.text)


async def test_of_two_who_claim_a_task_the_second_is_told_and_keeps_their_note(line, desk):
    await add_account(line, "joe")
    other = Desk(line)
    await leave_message(line, "About my bill")
    [task] = re.findall(r'action="/console(/tasks/\w+)"', (await other.log_in("joe")).text)
    await desk.submit(task, action="claim")
    page = words_of(await other.submit(task, action="claim", note="I know her"))
    assert [words in page for words in ("Someone else claimed", "Claimed by maria", "I know her")] == [
        True
    ] * 3
    await desk.submit(task, action="close")
    assert "About my bill" in words_of(await other.submit(task, action="reopen"))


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


async def test_calls_are_found_by_number_outcome_and_day_with_no_number_in_a_url(line, desk):
    booked = await book(line)
    await booked.answer(confirm_text="no", anything_else="no")
    line.clock.advance(days=1)
    message = await leave_message(line, "About my bill")
    await desk.log_in()
    for search, expected in (
        ({}, [message, booked]),
        ({"number": "(512) 555-0177"}, [message]),
        ({"number": "512.555.0143"}, [booked]),
        ({"outcome": "booked"}, [booked]),
        ({"day": "2026-03-04"}, [message]),
        ({"day": "2026-03-04", "outcome": "booked"}, []),
    ):
        page = await desk.submit("/calls", **search)
        assert listed(page) == [call.phone.sid for call in expected], search
        assert not re.search("555.?01", str(page.url))


@pytest.mark.parametrize(
    ("search", "problem"), [({"number": "555"}, "area code"), ({"day": "Tuesday"}, "year-month-day")]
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
        "/?late=x",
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


async def test_the_overview_counts_each_call_once_and_outlasts_the_calls(line, desk):
    await (await book(line)).answer(confirm_text="no", anything_else="no")
    await leave_message(line, "About my bill")
    for _ in range(2):
        call = await line.call()
        await call.answer(intent="book an appointment", name="Ann Lee", dob="purple")
        line.clock.advance(seconds=130)
        await call.hang_up()
    line.practice["keep_days"] = 1
    await line.restart()
    await line.wait(2 * 24 * 3600)
    for _ in range(2):
        await line.runtime.tidy()
    await desk.log_in()
    page = await desk.read("/overview")
    assert "Calls 4 Resolved without staff 25% Hung up 50% Average length 1:05" in page
    assert "0 to 1 2 1 to 2 0 2 to 3 2" in page
    assert "not understood Birth date 2 Where callers hung up Birth date 2" in page
    assert "No calls" in await desk.read("/calls")
    assert "No call has ended" in await desk.read("/overview?days=1")
