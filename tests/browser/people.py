"""Someone at a browser, with a mouse or with the keyboard alone."""

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

MOST_TABS = 300
# Notes what a person would hear and be shown outside the page, and lets it happen.
WITNESS = """
window.witnessed = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { witnessed.push("sound"); start.call(this, at); };
window.Notification = class extends Notification {
  constructor(title, options) { super(title, options); witnessed.push(`${title}: ${options.body}`); }
};
"""


class Person:
    def __init__(self, page, has_mouse):
        self.page, self.has_mouse = page, has_mouse

    def task(self, words):
        return self.page.get_by_role("article").filter(has_text=words)

    async def sees(self, words, within=None):
        await expect(within or self.page.locator("main")).to_contain_text(words)

    async def reach(self, control):
        await expect(control).to_be_visible()
        if self.has_mouse:
            return await control.focus()
        is_behind = (
            "e => e.compareDocumentPosition(document.activeElement) == Node.DOCUMENT_POSITION_FOLLOWING"
        )
        key = "Shift+Tab" if await control.evaluate(is_behind) else "Tab"
        for _ in range(MOST_TABS):
            if await control.evaluate("e => e === document.activeElement"):
                return None
            await self.page.keyboard.press(key)
        raise AssertionError(f"the keyboard cannot reach {control}")

    async def use(self, control, key="Enter"):
        if self.has_mouse:
            return await control.click()
        await self.reach(control)
        return await self.page.keyboard.press(key)

    async def press(self, name, within=None):
        await self.use((within or self.page).get_by_role("button", name=name, exact=True).first)

    async def follow(self, name, within=None):
        async with self.page.expect_navigation():
            await self.use((within or self.page).get_by_role("link", name=name).first)

    async def submit(self, name, within=None):
        async with self.page.expect_navigation():
            await self.press(name, within)

    async def type(self, label, text, within=None):
        await self.reach((within or self.page).get_by_label(label).first)
        await self.page.keyboard.press("Control+a")
        await self.page.keyboard.type(text)

    async def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        await self.reach(box)
        await (box.select_option(label=option) if self.has_mouse else self.page.keyboard.type(option))

    async def finds_it_accessible(self):
        results = await Axe().run(self.page)
        serious = [
            each for each in results.response["violations"] if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], results.generate_report()
        is_too_wide = "document.documentElement.scrollWidth > innerWidth"
        assert not await self.page.evaluate(is_too_wide), self.page.url
