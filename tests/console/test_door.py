import asyncio
import re

from fastapi.routing import APIRoute
from sqlalchemy import select

from ivr.console import console_routes
from ivr.services.staff.accounts import Accounts
from ivr.storage.staff import Role
from ivr.storage.tables import staff
from tests.desk import PASSWORD, Desk, add_account, leave_message, logged_in, words_of

PUBLIC = {"/console", "/console/", "/console/login", "/console/alerts", "/console/static/{name}"}


def guarded_routes(line):
    routes = console_routes(line.runtime, line.public_url).routes
    return [
        (*route.methods, re.sub(r"\{\w+\}", "abc", route.path))
        for route in routes
        if route.path not in PUBLIC and isinstance(route, APIRoute)
    ]


async def test_no_route_answers_without_a_login(line):
    await add_account(line)
    stranger = Desk(line)
    await stranger.get("/")
    assert len(guarded_routes(line)) == 24
    for method, path in guarded_routes(line):
        reply = await stranger.request(
            method, line.public_url + path, data={"csrf": stranger.csrf}, follow_redirects=False
        )
        assert (reply.status_code, reply.headers["location"], reply.text) == (303, "/console", ""), path


async def test_no_form_is_taken_without_its_token(line, desk):
    posts = [path for method, path in guarded_routes(line) if method == "POST"]
    for path in [*posts, "/console/login"]:
        fields = {"csrf": "é", "name": "maria", "password": PASSWORD}
        assert (await desk.post(line.public_url + path, data=fields)).status_code == 403, path


async def test_with_no_account_the_login_page_says_how_to_add_one(line):
    assert "ivr staff add" in await Desk(line).read("/")
    await add_account(line)
    assert "ivr staff add" not in await Desk(line).read("/")


async def test_the_cookie_is_guarded_and_changes_at_login_and_only_a_hash_is_stored(line):
    await add_account(line)
    desk = Desk(line)
    before = (await desk.get("/")).cookies["console"]
    page = await desk.log_in(" MARIA ")
    cookie = page.history[0].headers["set-cookie"]
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
    assert before not in cookie
    assert page.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self'")
    assert page.headers["cache-control"] == "no-store"
    assert (await line.rows(select(staff.c.password_hash)))[0][0].startswith("$argon2id$")


async def test_guessing_is_throttled_even_when_sent_together_and_for_unknown_names(line):
    await add_account(line)
    desk = Desk(line)
    await desk.get("/")
    for name in ("maria", "nobody"):
        replies = await asyncio.gather(*(desk.log_in(name, "wrong") for _ in range(8)))
        replies += [await desk.log_in(name, "wrong") for _ in range(5)]
        assert sorted(reply.status_code for reply in replies) == [401] * 5 + [429] * 8
    assert (await desk.log_in()).status_code == 429
    line.clock.advance(minutes=16)
    assert "Nothing is waiting" in words_of(await desk.log_in())


async def test_polling_does_not_keep_a_session_alive_and_use_does(line, desk):
    for path, is_open in (("/live", True), ("/live", True), ("/live?idle=1", True), ("/live?idle=1", False)):
        line.clock.advance(minutes=20)
        assert (not (await desk.get(path)).history) is is_open


async def test_logging_out_and_removal_each_end_the_session(line, desk):
    await leave_message(line, "Something private")
    cookies = dict(desk.cookies)
    await desk.submit("/logout")
    thief = Desk(line)
    thief.cookies.update(cookies)
    assert "private" not in await thief.read("/")
    assert "private" in words_of(await desk.log_in())
    await Accounts(line.runtime.database).store.remove("maria")
    assert "private" not in await desk.read("/")


async def test_a_password_that_is_changed_during_a_login_opens_nothing(line):
    await add_account(line)
    store = Accounts(line.runtime.database).store
    checked = await store.password_hash("maria")
    await add_account(line)
    assert await store.open_session("maria", checked) is None


async def test_reading_the_inbox_by_polling_is_audited_now_and_then(line, desk):
    for _ in range(5):
        line.clock.advance(minutes=8)
        await desk.get("/live?tasks=1")
    assert (await desk.read("/audit")).count("had the inbox open") == 2


async def test_the_desk_role_opens_none_of_the_managers_pages(line):
    desk = await logged_in(line, "joe", Role.DESK)
    refused = set()
    for method, path in guarded_routes(line):
        if path != "/console/logout":
            reply = await desk.request(method, line.public_url + path, data={"csrf": desk.csrf})
            refused.add((path.split("/")[2], reply.status_code == 403))
    managers = {"overview", "audit", "missed", "rehearsal", "settings"}
    assert {(page, page in managers) for page, _ in refused} == refused
    assert "Settings" not in await desk.read("/")


async def test_a_locked_browser_learns_only_that_something_is_urgent_and_a_stranger_nothing(line, desk):
    await (await line.call()).say("I can't breathe")
    await line.wait(3600)
    assert (await desk.get("/alerts")).json().keys() == {"unclaimed_urgent", "newest_urgent_at"}
    stranger = Desk(line)
    await stranger.get("/")
    assert (await stranger.get("/alerts")).json() == {}
