import asyncio
import os
import re
import shutil
from importlib.resources import files
from subprocess import PIPE

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.people import WITNESS, Person
from tests.desk import PASSWORD, add_account
from tests.needs import lacking
from tests.servers import IVR, served

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
QUICKER_POLLS = {
    "content_type": "text/javascript",
    "body": (files("ivr.console") / "static/ticker.js").read_text().replace("4000", "1000"),
}

expect.set_options(timeout=30_000)


@pytest.fixture
async def new_page():
    """Each is in a browser of its own. A script error, or anything that the security policy blocks, fails."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium on the PATH")
    errors = []

    async def new_page(width=1280, height=800):
        screen = {"width": width, "height": height}
        context = await browser.new_context(viewport=screen, permissions=["notifications"])
        await context.route("**/ticker.js", lambda route: route.fulfill(**QUICKER_POLLS))
        page = await context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        return page

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield new_page
        await browser.close()
    assert errors == []


@pytest.fixture
async def console_url(line):
    async with served(line.app) as url:
        yield f"{url}/console"


@pytest.fixture(params=["desktop with a mouse", "tablet by keyboard"])
def arrives(request, line, console_url, new_page):
    async def arrives(name, role=None):
        has_mouse = "mouse" in request.param
        person = Person(await (new_page() if has_mouse else new_page(768, 1024)), has_mouse)
        await add_account(line, name, role)
        await person.page.add_init_script(WITNESS)
        await person.page.goto(console_url)
        await person.type("Name", name)
        await person.type("Password", PASSWORD)
        await person.submit("Log in")
        return person

    return arrives


@pytest.fixture
async def demo_url(tmp_path):
    """A real `ivr demo`, started beside settings that it must ignore."""
    (tmp_path / ".env").write_text("DATABASE_URL=sqlite:///real.sqlite3\n")
    environment = {**os.environ, "RSI_CLIENT_SECRET": "real", "TWILIO_AUTH_TOKEN": "real"}
    demo = await asyncio.create_subprocess_exec(
        IVR, "demo", "--port", "0", cwd=tmp_path, env=environment, stdout=PIPE
    )
    await demo.stdout.readline()
    yield re.search(r"http://\S+", (await demo.stdout.readline()).decode())[0]
    demo.terminate()
    await demo.wait()
    assert [file.name for file in tmp_path.iterdir()] == [".env"]
