"""The front desk's side: an account, and callers who leave something for it."""

import re
from html import unescape
from html.parser import HTMLParser

import httpx

from ivr.services.staff.accounts import Accounts
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.tasks import About, TaskRow, TaskStore
from tests.harness import STRANGER

PASSWORD = "correct horse battery"


async def add_account(line, name="maria", role=None):
    await Accounts(line.runtime.database).add(name, PASSWORD, role)


async def logged_in(line, name, role=None):
    await add_account(line, name, role)
    desk = Desk(line)
    await desk.log_in(name)
    return desk


async def add_tasks(line, count, concern=Concern.MESSAGE, first=0):
    """Each from a number of its own, with no call behind it."""
    for number in range(first, first + count):
        task = TellStaff(concern=concern, details=f"Task {number}.", phone=f"+1512556{number:04}")
        details = task.model_dump_json().encode()
        row = TaskRow(f"t{number}", f"SM{number}", concern, concern.urgent, details, About(task.phone))
        await TaskStore(line.runtime.database).add(row)


async def leave_message(line, words, caller=STRANGER, name="Dana Reyes", **dialled):
    call = await line.call(caller, **dialled)
    await call.say("0")
    await call.desk("no-answer")
    await call.answer(message=words, name=name, confirm_caller_id="yes")
    await call.hang_up()
    await line.settle()
    return call


async def leave_drafts(desk):
    """A published version of the settings, a draft of the next, and half a note on the first task."""
    await desk.publish("/settings/answers?name=parking", answers_parking_en="Park behind.")
    await desk.edit("/settings/answers?name=parking", answers_parking_en="Park in front.")
    task = re.search(r'action="/console(/tasks/\w+)"', (await desk.get("/")).text)[1]
    await desk.submit(f"{task}/draft", note="Half a note")


async def assert_drafts_are_there(desk):
    assert "Park behind. Park in front." in await desk.read("/settings")
    assert 'value="Half a note"' in (await desk.get("/")).text


class Desk(httpx.AsyncClient):
    """A browser without scripts, which fills in the hidden field of the last page."""

    csrf = ""

    def __init__(self, line):
        console = f"{line.public_url}/console"
        super().__init__(transport=line.network, base_url=console, follow_redirects=True, timeout=30)

    async def send(self, request, **options):
        response = await super().send(request, **options)
        if field := re.search(r'name="csrf" value="(\w+)"', response.text):
            self.csrf = field[1]
        return response

    async def submit(self, path, **fields):
        return await self.post(path, data={"csrf": self.csrf, **fields})

    async def log_in(self, name="maria", password=PASSWORD):
        await self.get("/")
        return await self.submit("/login", name=name, password=password)

    async def read(self, path):
        return words_of(await self.get(path))

    async def boxes(self, path):
        """What a browser would send for the page's form, untouched."""
        return Boxes((await self.get(path)).text).values

    async def edit(self, path, **typed):
        changed = {box.replace("_", "-"): text for box, text in typed.items()}
        boxes = await self.boxes(path)
        assert changed.keys() <= boxes.keys(), boxes
        return await self.post(path, data=boxes | changed)

    async def press(self, path, button):
        """The first of that name on the page."""
        value = re.search(rf'name="{button}" value="(\w+)"', (await self.get(path)).text)[1]
        return await self.submit("/settings", **{button: value})

    async def publish(self, path=None, **typed):
        if path:
            assert "Saved in your draft" in (words := words_of(await self.edit(path, **typed))), words
        assert "Published." in (words := words_of(await self.press("/settings", "publish"))), words


class Boxes(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values, self._open = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("input", "textarea", "select"):
            self.values[given["name"]] = given.get("value") or ""
            self._open = given["name"]
        elif tag == "option" and "selected" in given:
            self.values[self._open] = given["value"]

    def handle_endtag(self, tag):
        if tag != "option":
            self._open = None

    def handle_data(self, text):
        if self._open and self.lasttag == "textarea":
            self.values[self._open] += text


def listed(page):
    """The calls that a page links to."""
    return re.findall(r'href="/console/calls/(\w+)"', page.text)


def words_of(response):
    return " ".join(
        unescape(re.sub(r"<[^>]*>", " ", response.text.partition("<body>")[2] or response.text)).split()
    )
