import re
from html import unescape

from tests.desk import leave_message, listed
from tests.harness import KATHERINE, MOLE_CHECK

DOWNTOWN = "+15125550101"


async def book(line, day=12):
    call = await line.verified(f"{MOLE_CHECK} on March {day}th at 3:30")
    return await call.answer(confirm_booking="yes", confirm_text="no")


async def test_the_overview_counts_each_call_once_and_outlasts_the_calls(line, desk):
    await (await book(line)).answer(anything_else="no")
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
    assert "Calls 4 Resolved without staff 25% Went to staff 25% Hung up 50% Average length 1:05" in page
    assert "0 to 1 2 1 to 2 0 2 to 3 2" in page
    assert "not understood Birth date 2 Where callers hung up Birth date 2" in page
    assert "No calls" in await desk.read("/calls")
    assert "No call has ended" in await desk.read("/overview?days=1")


async def test_a_call_that_books_and_cancels_counts_for_both_and_each_figure_leads_to_its_calls(line, desk):
    line.practice["locations"] = {"Downtown Clinic": {"number": DOWNTOWN}}
    await line.restart()
    both = await book(line)
    await both.answer(anything_else="cancel my appointment", confirm_cancel="yes")
    await both.hang_up()
    await leave_message(line, "About my bill", called=DOWNTOWN)
    unknown = await line.call()
    await unknown.answer(intent="cancel my appointment", name=KATHERINE["name"])
    while not unknown.dialing:
        await unknown.say("purple")
    await unknown.desk("completed")
    await unknown.hang_up()
    await line.wait(5)
    page = await desk.get("/overview")
    words = await desk.read("/overview")
    assert "Calls 3 " in words
    assert ("Visits booked 1" in words, "Visits cancelled 1" in words) == (True, True)
    assert "Downtown Clinic 1 0 1 0" in words
    bars = re.findall(r'"row"><a href="/console([^"]+)">.*?"number">(\d+)', page.text, re.DOTALL)
    cells = re.findall(r'"number"><a href="/console([^"]+)">(\d+)', page.text)
    assert (len(bars) > 8, len(cells)) == (True, 12)
    for link, figure in bars + cells:
        found = listed(await desk.get(unescape(link)))
        # The one figure that counts answers, of which a call may have several.
        assert len(found) == (1 if "stumble" in link else int(figure)), link
    assert listed(await desk.get("/calls?figure=why_staff:not_understood")) == [unknown.phone.sid]
