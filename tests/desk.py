"""The front desk's side: an account, and callers who leave something for it."""

import re

import httpx

from ivr.services.staff.accounts import Accounts
from tests.harness import STRANGER

PASSWORD = "correct horse battery"


async def add_account(line, name="maria"):
    await Accounts(line.runtime.database).add(name, PASSWORD)


async def leave_message(line, words, caller=STRANGER):
    call = await line.call(caller)
    await call.say("0")
    await call.desk("no-answer")
    await call.answer(message=words, name="Dana Reyes", confirm_caller_id="yes")
    await call.hang_up()
    await line.settle()
    return call


class Desk(httpx.AsyncClient):
    """A browser without scripts, which fills in the hidden field of the last page."""

    csrf = ""

    def __init__(self, line):
        super().__init__(transport=line.network, base_url=f"{line.public_url}/console", follow_redirects=True)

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


def words_of(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text.partition("<body>")[2] or response.text).split())
