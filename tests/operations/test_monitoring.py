import shutil

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from ivr.runtime import assembly
from ivr.sandbox.world import PUBLIC_URL
from ivr.storage.tables import calls
from tests.desk import leave_message
from tests.harness import START, Line


async def test_metrics_are_off_until_there_is_a_token_and_then_need_it(line):
    async def status(**headers):
        return (await line.http.get(f"{PUBLIC_URL}/metrics", headers=headers)).status_code

    assert [await status(), await status(authorization="Bearer None")] == [404, 404]
    line.settings["ivr_metrics_token"] = "scraper"
    await line.restart()
    tries = [await status(authorization=value) for value in ("", "Bearer other", "Bearer scraper")]
    assert tries == [401, 401, 200]


async def test_metrics_count_turns_calls_and_tasks(line):
    line.settings["ivr_metrics_token"] = "scraper"
    await line.restart()

    async def scrape():
        page = await line.http.get(f"{PUBLIC_URL}/metrics", headers={"Authorization": "Bearer scraper"})
        families = text_string_to_metric_families(page.text)
        return {sample.name: sample for family in families for sample in family.samples}

    before = await scrape()
    call = await leave_message(line, "please ring me")
    after = await scrape()
    turns = after["ivr_turn_seconds_count"].value - before["ivr_turn_seconds_count"].value
    assert turns == sum("/status" not in exchange.url for exchange in call.phone.exchanges)
    assert after["ivr_open_tasks"][1:3] == ({"kind": "message"}, 1)
    assert after["ivr_calls_last_hour"][1:3] == ({"outcome": "message"}, 1)


@pytest.mark.parametrize(("lease", "status"), [(10, 200), (0, 503)])
async def test_a_worker_is_ready_only_while_it_takes_jobs(line, monkeypatch, lease, status):
    monkeypatch.setattr(assembly, "LEASE_SECONDS", lease)
    assert (await line.http.get(f"{PUBLIC_URL}/readyz")).status_code == status
    assert (await line.http.get(f"{PUBLIC_URL}/healthz")).status_code == 200


async def test_a_worker_whose_disk_is_full_is_not_ready(tmp_path, monkeypatch):
    line = Line(tmp_path, START)
    async with line.running():
        full = shutil.disk_usage(tmp_path)._replace(free=4096)
        monkeypatch.setattr(shutil, "disk_usage", lambda _path: full)
        response = await line.http.get(f"{PUBLIC_URL}/readyz")
    assert (response.status_code, "disk is full" in response.text) == (503, True)


async def test_a_worker_that_can_read_but_not_write_is_not_ready(tmp_path):
    line = Line(tmp_path, START)
    async with line.running():
        await line.runtime.database.transact(
            lambda connection: connection.exec_driver_sql("PRAGMA query_only = 1")
        )
        assert await line.runtime.database.rows(select(calls)) == []
        assert (await line.http.get(f"{PUBLIC_URL}/readyz")).status_code == 503
