import asyncio
import re
from html import unescape

from ivr.services.staff.accounts import Accounts
from ivr.services.staff.operations import Concern
from tests.desk import add_tasks, leave_message, logged_in, words_of
from tests.harness import KATHERINE_PHONE

MOBILE = "+15125550191"


def task_paths(page):
    return re.findall(r'action="/console(/tasks/\w+)"', page.text)


def numbers_on(page):
    return [int(number) for number in re.findall(r"Task (\d+)\.", page.text)]


async def test_of_two_who_claim_a_task_the_second_is_told_and_keeps_their_note(line, desk):
    joe = await logged_in(line, "joe")
    await leave_message(line, "About my bill")
    [task] = task_paths(await joe.get("/"))
    await desk.submit(task, action="claim")
    page = words_of(await joe.submit(task, action="claim", note="I know her"))
    assert [
        words for words in ("Someone else claimed", "Claimed by maria", "I know her") if words not in page
    ] == []
    assert "you have not closed it" in words_of(await joe.submit(task, action="close"))
    await desk.submit(task, action="close")
    assert "About my bill" in words_of(await joe.submit(task, action="reopen"))


async def test_a_patients_later_task_is_the_same_persons_unless_it_is_urgent(line, desk):
    joe = await logged_in(line, "joe")
    await leave_message(line, "About my bill", KATHERINE_PHONE)
    await desk.submit(task_paths(await desk.get("/"))[0], action="claim")
    await leave_message(line, "Someone else's")
    await leave_message(line, "And about my form", KATHERINE_PHONE)
    await (await line.call()).say("I can't breathe")
    await line.settle()
    page = await joe.get("/")
    assert re.findall("breathe|my bill|my form|Someone else's", words_of(page)) == [
        *("breathe", "my bill", "my form", "Someone else's")
    ]
    urgent, _, form, _ = task_paths(page)
    assert "Someone else claimed" in words_of(await joe.submit(form, action="claim"))
    assert "Claimed by you" in words_of(await joe.submit(urgent, action="claim"))


async def test_claiming_a_routine_task_does_not_silence_that_patients_emergency(line, desk):
    await leave_message(line, "About my bill", KATHERINE_PHONE)
    [routine] = task_paths(await desk.get("/"))
    await (await line.call()).say("I can't breathe")
    await line.settle()
    await desk.submit(routine, action="claim")
    assert (await desk.get("/alerts")).json()["unclaimed_urgent"] == 1


async def test_removing_an_account_frees_its_claims(line, desk):
    joe = await logged_in(line, "joe")
    await add_tasks(line, 1)
    await joe.submit("/tasks/t0", action="claim")
    await Accounts(line.runtime.database).store.remove("joe")
    assert numbers_on(await desk.get("/?owner=(nobody)")) == [0]


async def test_a_note_that_is_sent_twice_at_once_is_one_note(line, desk):
    await add_tasks(line, 1)
    await asyncio.gather(*(desk.submit("/tasks/t0", action="note", note="No answer") for _ in range(2)))
    assert (await desk.read("/")).count("No answer") == 1
    line.clock.advance(minutes=10)
    assert words_of(await desk.submit("/tasks/t0", action="note", note="No answer")).count("No answer") == 2


async def test_the_next_page_skips_nothing_though_tasks_are_closed_meanwhile(line, desk):
    await add_tasks(line, 120)
    page, seen = await desk.get("/"), []
    while link := re.search(r'href="/console([^"]+)">Next', page.text):
        seen += numbers_on(page)
        await desk.submit(task_paths(page)[0], action="close")
        page = await desk.get(unescape(link[1]))
    assert seen + numbers_on(page) == list(range(120))


async def test_tasks_are_filtered_by_kind_site_and_owner_and_show_their_age(line, desk):
    line.practice["locations"] = {"Downtown Clinic": {"number": "+15125550101"}}
    await line.restart()
    await add_tasks(line, 2)
    await add_tasks(line, 1, Concern.SELF_HARM, first=2)
    await leave_message(line, "Task 3.", called="+15125550101")
    await desk.submit("/tasks/t1", action="claim")
    for query, expected in (
        ("kind=urgent", [2]),
        ("kind=message", [0, 1, 3]),
        ("site=downtown+clinic", [3]),
        ("owner=maria", [1]),
        ("kind=message&site=(none)&owner=(nobody)", [0]),
    ):
        assert numbers_on(await desk.get(f"/?{query}")) == expected, query
    line.clock.advance(minutes=25)
    assert (await desk.read("/")).count("Waiting 25 min") == 4


async def test_an_urgent_task_is_texted_again_until_someone_claims_it(line, desk):
    line.practice["alert_numbers"] = [MOBILE]
    await line.restart()
    await (await line.call()).say("I can't breathe")
    counts = []
    for minutes in (4, 2, 10):
        await line.wait(minutes * 60)
        counts.append(len(await line.texts()))
    await desk.submit(task_paths(await desk.get("/"))[0], action="claim")
    await line.wait(2 * 3600)
    assert (counts, [to for _, to, _ in await line.texts()]) == ([1, 2, 3], [MOBILE] * 3)
