import re

import pytest
from playwright.async_api import expect

from tests.browser.people import Person
from tests.harness import KATHERINE, MOLE_CHECK
from tests.video import NEED, OPENING, PATIENT


@pytest.fixture
async def phone(new_page, demo_url):
    page = await new_page()
    await page.goto(demo_url)
    await page.get_by_label("Read aloud").uncheck()
    return page


async def asked(page, key):
    await expect(page.get_by_label("Transcript")).to_have_attribute("data-asking", key)


async def answer(page, **answers):
    for key, words in answers.items():
        await asked(page, key)
        await page.get_by_label("What you say").fill(words)
        await page.keyboard.press("Enter")


async def press(page, key, keys):
    await asked(page, key)
    for each in keys:
        await page.get_by_label("Keypad").get_by_role("button", name=each).click()


async def call_as(page, name):
    await page.get_by_label("Who is calling").select_option(name)
    await page.get_by_role("button", name="Call", exact=True).click()


async def test_booking_after_the_first_slot_is_taken_and_answering_the_reminder(phone):
    await phone.get_by_label("Someone takes the slot first").check()
    await call_as(phone, KATHERINE["name"])
    await answer(phone, intent=f"{MOLE_CHECK} in two weeks", name=KATHERINE["name"])
    await press(phone, "dob", "11041958#")
    await answer(phone, slot="the first one", confirm_booking="yes")
    await press(phone, "slot", "1")
    await answer(phone, confirm_booking="yes", confirm_text="yes", anything_else="no")
    visit = phone.locator("#calendar li", has_text="Katherine Whitfield")
    await expect(visit).to_contain_text(["booked"])
    await expect(phone.get_by_label("Someone takes the slot first")).not_to_be_checked()

    await phone.get_by_role("button", name="Jump ahead").click()
    await expect(phone.get_by_label("Messages")).to_contain_text("Reply 1")
    await phone.get_by_label("Text the practice").fill("1")
    await phone.keyboard.press("Enter")
    await expect(visit).to_contain_text(["confirmed"])
    await expect(phone.get_by_label("Messages").locator(".by-caller")).to_have_text("1")


async def test_on_a_small_screen_by_keyboard_keys_wait_and_typed_digits_are_words(new_page, demo_url):
    caller = Person(page := await new_page(375, 667), has_mouse=False)
    await page.goto(demo_url)
    await expect(page.get_by_label("Who is calling")).to_be_in_viewport()
    await caller.use(page.get_by_label("Read aloud"), "Space")
    await caller.choose("Who is calling", "Katherine")
    await caller.press("Call")
    await answer(page, intent=f"{MOLE_CHECK} in two weeks", name=KATHERINE["name"])
    await asked(page, "dob")
    await caller.press("1")
    await page.wait_for_timeout(1500)
    for key in ("1", "0", "4 GHI", "1", "9 WXYZ", "5 JKL", "8 TUV", "#"):
        if await page.get_by_label("Transcript").get_attribute("data-asking") == "dob":
            await caller.press(key)
    await answer(page, slot="2")
    await expect(page.get_by_label("Transcript").locator(".by-caller").last).to_have_text("2")
    await caller.finds_it_accessible()


async def test_a_video_visit_through_payment(phone):
    messages = phone.get_by_label("Messages")
    await call_as(phone, "Someone new")
    await answer(
        phone, **OPENING, confirm_caller_id="yes", need=NEED, city="Austin", age="34", language="yes"
    )
    await answer(phone, slot="the first", channel="WhatsApp", **PATIENT)
    await expect(messages).to_contain_text("code")
    await press(phone, "code", re.search(r"code is (\d+)", await messages.inner_text())[1] + "#")
    await expect(messages.get_by_role("link")).to_be_in_viewport()
    async with phone.context.expect_page() as opened:
        await messages.get_by_role("link").click()
    checkout = await opened.value
    await checkout.get_by_role("button", name="Pay").click()
    await expect(checkout.locator("body")).to_contain_text("Status: paid")
    await phone.bring_to_front()
    await expect(messages.get_by_role("link", name="/requests/")).to_be_visible()


async def test_a_message_left_after_hours_is_in_the_console(phone):
    async with phone.expect_response("**/demo/switch"):
        await phone.get_by_label("It is after hours").check()
    await phone.get_by_role("button", name="I need a refill").click()
    await expect(phone.get_by_label("Transcript")).to_contain_text("closed")
    await answer(phone, confirm_message="yes", message="More of the cream, please")
    await expect(phone.get_by_label("Transcript")).to_contain_text("which pharmacy")
    await answer(phone, message="The one on Oak Street", name=KATHERINE["name"], confirm_caller_id="yes")
    async with phone.context.expect_page() as opened:
        await phone.get_by_role("link", name="console").click()
    await expect((await opened.value).get_by_role("article")).to_contain_text("More of the cream, please")


async def test_on_a_streamed_call_a_yes_over_the_read_back_books_nothing(phone):
    async with phone.expect_response("**/demo/switch"):
        await phone.get_by_label("Stream the next call").check()
    await call_as(phone, KATHERINE["name"])
    status, transcript = phone.get_by_role("status"), phone.get_by_label("Transcript")
    await answer(phone, intent=f"{MOLE_CHECK} in two weeks")
    for key, words in (*KATHERINE.items(), ("slot", "the first one")):
        await asked(phone, key)
        await expect(status).to_have_text("Listening")
        await answer(phone, **{key: words})
    await answer(phone, confirm_booking="yes")
    await expect(transcript.get_by_text("Shall I book it?")).to_have_count(2)
    await expect(transcript.locator(".by-note").last).to_contain_text("You spoke over the line")
    await expect(status).to_have_text("Listening")
    await answer(phone, confirm_booking="yes")
    await expect(phone.locator("#calendar li", has_text="Katherine Whitfield")).to_contain_text(["booked"])


async def test_texting_a_cancellation_that_reaches_the_waitlist_and_a_reminder_call(phone):
    messages = phone.get_by_label("Messages")
    visit = phone.locator("#calendar li", has_text="Katherine Whitfield")

    async def text(words, reply):
        await phone.get_by_label("Text the practice").fill(words)
        await phone.keyboard.press("Enter")
        await expect(messages.locator("p").last).to_contain_text(reply)

    await call_as(phone, KATHERINE["name"])
    await answer(phone, intent=f"{MOLE_CHECK} in two weeks", **KATHERINE, slot="the first one")
    await answer(
        phone, confirm_booking="yes", confirm_text="no", confirm_reminder_call="yes", anything_else="no"
    )
    await text("when r u open?", "Monday to Friday")
    await phone.get_by_role("button", name="Wait for a cancellation").click()
    await expect(messages).to_contain_text("has opened")
    await text("yes", "You're booked")
    await expect(visit).to_have_count(2)
    for _ in range(2):  # The opening may have a reminder of its own, by text.
        if await phone.get_by_role("button", name="Pick up").is_hidden():
            async with phone.expect_response("**/demo/jump"):
                await phone.get_by_role("button", name="Jump ahead").click()
            await phone.wait_for_timeout(1500)
    await phone.get_by_role("button", name="Pick up").click()
    await answer(phone, confirm_talk="yes", **KATHERINE, confirm_attendance="yes")
    await expect(visit.last).to_contain_text("confirmed")
