import asyncio
import os
import re
import shutil
from subprocess import PIPE

import pytest
from playwright.async_api import async_playwright, expect

from tests.needs import lacking
from tests.servers import IVR

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=30_000)


@pytest.fixture
async def page():
    """Fails the test on any script error, or anything that the content security policy blocks."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium on the PATH")
    errors = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = await (await browser.new_context()).new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        yield page
        await browser.close()
    assert errors == []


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
