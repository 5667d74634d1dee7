import pytest
from playwright.async_api import expect

from tests.desk import PASSWORD, add_account, leave_message
from tests.servers import served

SCRIPT = """<script>document.title = "ran"</script><img src=x onerror="document.title = 'ran'">"""


@pytest.fixture
async def console(line, page):
    await add_account(line)
    async with served(line.app) as url:
        await page.goto(f"{url}/console")
        await page.get_by_label("Name").fill("Maria")
        await page.get_by_label("Password").fill(PASSWORD)
        await page.keyboard.press("Enter")
        await expect(page.get_by_text("Nothing is waiting")).to_be_visible()
        yield page


async def test_a_message_appears_without_a_reload_and_is_claimed_noted_and_closed(line, console):
    await leave_message(line, "Please ring me about my bill")
    task = console.get_by_role("article")
    await expect(task).to_contain_text("Please ring me about my bill")
    await task.get_by_role("button", name="Claim").click()
    await expect(task).to_contain_text("Claimed by you")
    await task.get_by_label("Note").fill("Rang back, all settled")
    await task.get_by_role("button", name="Close").click()
    await expect(console.get_by_text("Nothing is waiting")).to_be_visible()
    await console.get_by_role("link", name="Closed").click()
    await expect(task).to_contain_text("Rang back, all settled")
    assert await line.tasks() == []


async def test_an_urgent_task_arrives_on_top_without_disturbing_a_note(line, console):
    await leave_message(line, "A question about my bill")
    await console.get_by_label("Note").fill("Half a no")
    await (await line.call()).say("I can't breathe")
    await expect(console.get_by_role("article")).to_contain_text(["Possible emergency", "my bill"])
    await console.keyboard.type("te")
    await expect(console.get_by_label("Note").last).to_have_value("Half a note")
    assert (await console.title()).startswith("2 (1 urgent)")


async def test_a_callers_markup_is_only_text(line, console):
    await leave_message(line, SCRIPT)
    await expect(console.get_by_role("article")).to_contain_text(SCRIPT)
    await console.get_by_label("Note").fill(SCRIPT)
    await console.keyboard.press("Enter")
    await expect(console.locator(".note")).to_contain_text(SCRIPT)
    await console.get_by_role("link", name="Read the call").click()
    await expect(console.locator(".transcript")).to_contain_text(SCRIPT)
    assert await console.locator("main script, main img").count() == 0
    assert "ran" not in await console.title()


async def test_an_idle_screen_goes_back_to_the_login_and_then_no_page_opens(line, console):
    call = await leave_message(line, "Something private")
    await expect(console.get_by_role("article")).to_be_visible()
    root = console.url
    line.clock.advance(minutes=31)
    await expect(console.get_by_label("Password")).to_be_visible()
    for path in ("/closed", "/live?tasks=1", "/calls", f"/calls/{call.phone.sid}", "/overview", "/audit"):
        await console.goto(root + path)
        assert (console.url, await console.get_by_label("Password").count()) == (root, 1)
