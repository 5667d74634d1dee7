import asyncio
import re

from playwright.async_api import expect

from ivr.storage.staff import Role
from tests.browser.people import Person
from tests.desk import PASSWORD, add_account, add_tasks, leave_message
from tests.harness import KATHERINE_PHONE
from tests.servers import served
from tests.waiting import fill_day, join

SCRIPT = """<script>document.title = "ran"</script><img src=x onerror="document.title = 'ran'">"""
NOTIFICATION = "An urgent task is waiting: Open the phone line's console."


async def emergency(line):
    await (await line.call()).say("I can't breathe")
    await line.settle()


async def is_alerted(person):
    await expect(person.page.get_by_role("link", name="An urgent task is waiting")).to_be_in_viewport()
    await expect(person.page).to_have_title(re.compile("^URGENT"))
    assert set(await person.page.evaluate("witnessed")) == {"sound", NOTIFICATION}


async def test_an_emergency_reaches_a_scrolled_page_and_a_locked_one_until_it_is_claimed(line, arrives):
    await add_tasks(line, 20)
    maria = await arrives("maria", Role.DESK)
    await maria.type("Note", "Half a note", maria.task("Task 9."))
    await line_is_idle(line, maria, minutes=29)
    await expect(maria.page.get_by_text("You will be logged out")).to_be_in_viewport()
    await line_is_idle(line, maria, minutes=31)
    await expect(maria.page.get_by_label("Password")).to_be_visible()

    joe = await arrives("joe", Role.DESK)
    await joe.type("Note", "x", joe.task("Task 8."))
    await emergency(line)
    for person in (maria, joe):
        await is_alerted(person)
        await person.finds_it_accessible()
    assert not re.search("breathe|Task|555", await maria.page.content())

    await joe.follow("An urgent task is waiting")
    await joe.press("Claim", joe.task("breathe"))
    for person in (maria, joe):
        await expect(person.page).not_to_have_title(re.compile("^URGENT"))
    await maria.type("Name", "maria")
    await maria.type("Password", PASSWORD)
    await maria.submit("Log in")
    await expect(maria.task("Task 9.").get_by_label("Note")).to_have_value("Half a note")


async def test_a_slow_login_is_not_cut_short_by_the_page_that_it_leaves(line, new_page):
    pages = []

    async def slow_to_show_the_inbox(scope, receive, send):
        if scope["path"] == "/console":
            pages.append(scope["path"])
            if len(pages) == 2:
                await asyncio.sleep(3)  # A few polls, which find her logged in.
        await line.app(scope, receive, send)

    await add_account(line, "maria", Role.DESK)
    async with served(slow_to_show_the_inbox) as url:
        maria = Person(await new_page(), has_mouse=True)
        await maria.page.goto(f"{url}/console")
        await maria.type("Name", "maria")
        await maria.type("Password", PASSWORD)
        await maria.submit("Log in")
        await expect(maria.page.get_by_role("button", name="Log out")).to_be_visible()
    assert len(pages) == 2


async def line_is_idle(line, person, minutes):
    """From the first poll that reports no touch."""
    async with person.page.expect_response("**/alerts?idle=1"):
        pass
    line.clock.advance(minutes=minutes)


async def test_no_task_moves_whatever_anyone_does_and_a_closing_is_undone_in_place(line, arrives):
    await add_tasks(line, 8)
    maria, joe = await arrives("maria"), await arrives("joe")
    task = maria.task("Task 6.")
    await maria.type("Note", "Half a no", task)
    place = await task.bounding_box()
    await joe.type("Note", "A long note. " * 12, joe.task("Task 0."))
    await joe.press("Close", joe.task("Task 0."))
    await joe.press("Claim", joe.task("Task 1."))
    await emergency(line)
    await maria.sees("Claimed by joe")
    await maria.sees("breathe")
    await maria.page.keyboard.type("te")
    assert await task.bounding_box() == place

    await maria.submit("Tidy the list")
    await expect(maria.page.get_by_role("article").first).to_contain_text("breathe")
    await expect(task.get_by_label("Note")).to_have_value("Half a note")
    save = task.get_by_role("button", name="Save note")
    await (save.dblclick() if maria.has_mouse else maria.use(save))
    await expect(task.locator(".note")).to_have_count(1)
    await maria.reach(task.get_by_role("button", name="Close"))
    place = await task.bounding_box()
    await maria.press("Close", task)
    await maria.sees("Closed by you", task)
    await maria.press("Undo", task)
    await expect(task.get_by_role("button", name="Close")).to_be_visible()
    assert (await task.bounding_box(), await task.locator(".note").count()) == (place, 1)
    assert len(await line.tasks()) == 8


async def test_one_patients_tasks_are_one_persons_and_are_taken_over_only_on_purpose(line, arrives):
    await leave_message(line, "About my bill", KATHERINE_PHONE)
    await leave_message(line, "Someone else's")
    await leave_message(line, SCRIPT, KATHERINE_PHONE)
    maria, joe = await arrives("maria"), await arrives("joe")
    await expect(joe.page.get_by_role("article")).to_contain_text(["my bill", SCRIPT, "Someone else's"])
    await maria.press("Claim", maria.task("my bill"))
    await maria.follow("Read the call", maria.task(SCRIPT))
    await joe.sees("Claimed by maria", joe.task(SCRIPT))
    await joe.press("Take over…", joe.task(SCRIPT))
    await joe.finds_it_accessible()
    await joe.press("Yes, take over", joe.task(SCRIPT))
    await joe.sees("Claimed by you", joe.task("my bill"))
    await joe.type("Note", SCRIPT, joe.task(SCRIPT))
    await joe.press("Close", joe.task(SCRIPT))
    await maria.sees("Closed by joe")
    for part in (".note", ".transcript"):
        await maria.sees(SCRIPT, maria.page.locator(part))
    assert await maria.page.locator("main script, main img").count() == 0
    await maria.finds_it_accessible()


async def test_a_long_inbox_is_paged_and_filtered_and_a_call_is_found(line, arrives):
    await add_tasks(line, 60)
    await leave_message(line, "About my bill")
    maria = await arrives("maria", Role.DESK)
    await maria.follow("Next")
    await maria.sees("51 to 61 of 61")
    await maria.press("Claim", maria.task("Task 50."))
    await maria.sees("Claimed by you")
    await maria.choose("Claimed by", "Me")
    await maria.submit("Show")
    await expect(maria.page.get_by_role("article")).to_contain_text(["Task 50."])
    await maria.sees("1 to 1 of 1")
    await maria.follow("Calls")
    for typed in ("0177", "dana reyes"):
        await maria.type("Name, phone number", typed)
        await maria.submit("Search")
        await maria.sees("Dana Reyes", maria.page.get_by_role("table"))
    await maria.finds_it_accessible()
    await maria.follow("Today")
    await maria.sees("About my bill")


async def test_the_waitlist_and_a_conversation_by_text(line, arrives):
    fill_day(line)
    await join(line)
    texter = await line.texter().answer(intent=f"I need an appointment {SCRIPT}")
    maria = await arrives("maria", Role.DESK)
    await maria.follow("Waitlist")
    await maria.use(maria.page.get_by_text("Add a patient"))
    await expect(maria.page.get_by_label("Birth date")).to_be_visible()
    await maria.finds_it_accessible()
    await maria.submit("Take off the list")
    await expect(maria.page.get_by_text("Nobody is waiting")).to_be_visible()

    await maria.page.goto(maria.page.url.replace("waitlist", f"calls/{texter.phone.sid}"))
    await maria.type("Reply by text", "This is Maria.")
    await maria.submit("Take over and send")
    await maria.finds_it_accessible()
    assert await texter.read() == ["Ear & Skin Partners: This is Maria."]
