from playwright.async_api import expect

from tests.desk import leave_message
from tests.harness import MOLE_CHECK

ICE = "We are closed for ice until noon."


async def test_two_managers_edit_at_once_and_one_restores_and_exports(line, arrives):
    maria, joe = await arrives("maria"), await arrives("joe")
    for manager in (maria, joe):
        await manager.follow("Settings")
        await manager.follow("Hours and closed days")
    await maria.type("Holidays", "Christmas")
    await maria.submit("Save to my draft")
    await maria.sees("Nothing was saved")
    await expect(maria.page.get_by_label("Holidays")).to_have_value("Christmas")
    await maria.finds_it_accessible()
    await maria.type("Holidays", "Dec 25, 2026")
    await joe.type("Desk hours", "Mon-Fri 8am-5pm")
    for manager in (maria, joe):
        await manager.submit("Save to my draft")
    await joe.finds_it_accessible()
    for manager in (maria, joe):
        await manager.submit("Publish")
    assert (len(line.runtime.practice.holidays), len(line.runtime.practice.hours)) == (1, 5)

    await maria.follow("Versions")
    await maria.finds_it_accessible()
    await maria.submit("Restore version 1")
    await maria.submit("Publish")
    async with maria.page.expect_download() as download:
        await maria.use(maria.page.get_by_role("link", name="Export"))
    exported = (await (await download.value).path()).read_text()
    assert ("Dec 25, 2026" in exported, "Mon-Fri" in exported) == (True, False)
    await maria.follow("Audit")
    await maria.type("Person", "joe")
    await maria.submit("Show")
    await expect(maria.page.get_by_role("row").filter(has_text="published")).to_contain_text(["version 2"])
    await maria.finds_it_accessible()


async def test_a_lesson_and_a_notice_are_rehearsed_and_then_published(line, arrives):
    await (await line.verified("I'd like an appointment")).answer(reason="the zapper thing")
    maria = await arrives("maria")
    await maria.follow("Not understood")
    await maria.finds_it_accessible()
    await maria.choose("Mean", "Mole Check")
    await maria.submit("Teach")
    await maria.follow("Rehearse and publish")
    await maria.follow("Notice of the day")
    await maria.type("Notice, in English", ICE)
    await maria.page.get_by_label("Until", exact=True).fill("2099-01-01T12:00")
    await maria.submit("Save to my draft")
    await maria.follow("Rehearse")
    await expect(maria.page.get_by_label("Who is calling")).to_be_visible(timeout=120_000)
    await maria.press("Call")
    transcript = maria.page.get_by_label("Transcript")
    await maria.sees(ICE, transcript)
    await maria.type("What you say", "the zapper thing\n")
    await expect(transcript).to_have_attribute("data-asking", "name")
    await maria.finds_it_accessible()
    assert ICE not in (await line.call()).heard
    await maria.follow("Back to your draft")
    await maria.submit("Publish")
    assert (ICE in (await line.call()).heard, line.rsi.writes) == (True, [])


async def test_a_figure_leads_to_its_calls_and_every_other_page_is_accessible(line, arrives, console_url):
    call = await line.verified(f"{MOLE_CHECK} on March 12th at 3:30")
    await call.answer(confirm_booking="yes", confirm_text="no", anything_else="no")
    await leave_message(line, "About my bill")
    await line.wait(5)
    maria = await arrives("maria")
    await maria.follow("Overview")
    await maria.finds_it_accessible()
    await maria.follow("Visits booked")
    await expect(maria.page.locator("tbody tr")).to_contain_text(["Katherine Whitfield"])
    await expect(maria.page.locator("tbody tr")).to_have_count(1)
    for path in ("/closed", "/texts", "/settings/answers", "/settings/reasons?name=Acne", "/calls/none"):
        await maria.page.goto(console_url + path)
        await maria.finds_it_accessible()
