"""Backup, restore and a change of key, through the commands."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from ivr.storage.tables import audit, metadata
from tests.desk import Desk, assert_drafts_are_there, leave_drafts, leave_message, logged_in
from tests.harness import KATHERINE_PHONE, at
from tests.servers import Server

NEW_KEY = "another key of more than thirty-two characters"


async def a_mornings_work(line):
    """Returns a call that is still waiting for its yes."""
    desk = await logged_in(line, "maria")
    await leave_message(line, "about my cream")
    await leave_drafts(desk)
    await line.wait(5)
    return await line.at_read_back()


async def assert_all_is_there(line, call):
    await line.restart()
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]
    desk = Desk(line)
    await desk.log_in()
    assert "about my cream" in await desk.read("/")
    await assert_drafts_are_there(desk)
    assert call.phone.sid in (await desk.submit("/calls", number=KATHERINE_PHONE)).text


async def contents(line):
    return {
        name: await line.rows(
            select(*(c for c in table.c if c is not audit.c.id)).order_by(*table.primary_key)
        )
        for name, table in metadata.tables.items()
    }


@pytest.mark.parametrize("target", ["SQLite", "PostgreSQL"])
async def test_a_backup_of_a_running_line_restores_into_either_database(line, tmp_path, request, target):
    call = await a_mornings_work(line)
    await line.runtime.tidy()
    await line.runtime.index.catch_up()
    before = await contents(line)
    assert (await Server(line, tmp_path).run("backup", "saved"))[0] == 0
    assert b"cream" not in (tmp_path / "saved").read_bytes()
    line.settings["database_url"] = (
        f"sqlite:///{tmp_path / 'new.sqlite3'}"
        if target == "SQLite"
        else request.getfixturevalue("postgres").new_database()
    )
    assert await Server(line, tmp_path).run("restore", "saved") == (0, "Restored saved.\n")
    await line.restart()
    assert await contents(line) == before
    await assert_all_is_there(line, call)


async def test_backup_and_restore_overwrite_nothing_and_name_the_cause(line, tmp_path):
    await line.call()
    server = Server(line, tmp_path)
    empty = {"database_url": f"sqlite:///{tmp_path / 'new.sqlite3'}"}
    await server.run("backup", "saved")
    refusals = {
        "File exists": await server.run("backup", "saved"),
        "not empty": await server.run("restore", "saved"),
        "not a backup": await Server(line, tmp_path, **empty).run("restore", "practice.toml"),
        "another key": await Server(line, tmp_path, **empty, ivr_secret_key=NEW_KEY).run("restore", "saved"),
    }
    for cause, (code, output) in refusals.items():
        assert (code, cause in output) == (2, True), output


async def test_after_a_change_of_key_everything_opens_without_the_old_one(line, tmp_path):
    call = await a_mornings_work(line)
    old = line.settings["ivr_secret_key"]
    line.settings["ivr_secret_key"] = NEW_KEY
    code, output = await Server(line, tmp_path).run("rotate-key")
    assert (code, "neither key" in output) == (2, True)
    assert (await Server(line, tmp_path, ivr_other_secret_key=old).run("rotate-key"))[0] == 0
    await assert_all_is_there(line, call)


@pytest.mark.parametrize(
    "command",
    [("serve", "--host", "127.0.0.1"), ("erase", "--yes", KATHERINE_PHONE), ("backup", "saved")],
    ids=lambda c: c[0],
)
async def test_nothing_runs_under_the_wrong_key(line, tmp_path, command):
    await line.call()
    code, output = await Server(line, tmp_path, ivr_secret_key=NEW_KEY).run(*command)
    assert (code, "IVR_SECRET_KEY" in output, (tmp_path / "saved").exists()) == (2, True, False), output


@pytest.mark.parametrize(
    "command", [("backup", "saved"), ("erase", "--yes", KATHERINE_PHONE), ("rotate-key",)], ids=lambda c: c[0]
)
async def test_a_database_that_is_not_there_is_neither_created_nor_called_a_success(line, tmp_path, command):
    code, output = await Server(line, tmp_path, database_url=f"sqlite:///{tmp_path / 'typo'}").run(*command)
    assert (code, "no database" in output) == (2, True), output
    assert not {"typo", "saved"} & {file.name for file in tmp_path.iterdir()}


async def test_only_a_whole_backup_is_restored(line, tmp_path):
    await line.call()
    await Server(line, tmp_path).run("backup", "saved")
    whole = (tmp_path / "saved").read_bytes()
    (tmp_path / "empty").touch()
    (tmp_path / "half").write_bytes(whole[: len(whole) // 2])
    with closing(sqlite3.connect(tmp_path / "foreign")) as foreign:
        foreign.execute("CREATE TABLE recipes (name)")
    server = Server(line, tmp_path, database_url=f"sqlite:///{tmp_path / 'new'}")
    for file in ("empty", "half", "foreign"):
        code, output = await server.run("restore", file)
        assert (code, "not a backup" in output, (tmp_path / "new").exists()) == (2, True, False), output
