"""What each release stored must open in this one, and its calls carry on."""

import shutil
from pathlib import Path

import pytest
from pydantic_core import from_json
from sqlalchemy import select

from ivr.runtime.saved import SavedCall
from ivr.settings import Settings
from ivr.storage.messages import MessageStore
from ivr.storage.tables import calls, jobs
from ivr.storage.upkeep import copy, sealed_columns
from tests.desk import Desk
from tests.harness import KATHERINE, ROBERT_PHONE, ROBERTS, at
from tests.storage.formats.record import OPTED_OUT, PART_WAY

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.db"))


@pytest.fixture(params=FORMATS, ids=lambda file: file.stem)
async def upgraded(request, line, tmp_path):
    earlier = Settings.model_validate(line.settings).database(
        line.clock, shutil.copy(request.param, tmp_path)
    )
    await earlier.migrate()
    await copy(earlier, line.runtime.database)
    earlier.close()
    line.clock.advance(minutes=1)
    await line.restart()
    return line


async def test_every_migration_has_a_stored_format_to_open():
    migrations = Path(__file__).parents[2].glob("ivr/storage/migrations/versions/*.py")
    assert {file.name[:4] for file in migrations} <= {file.name[:4] for file in FORMATS}


async def test_every_sealed_value_opens_and_every_record_and_job_is_understood(upgraded):
    vault, worker = upgraded.runtime.database.vault, upgraded.runtime.worker
    for _, column, key in sealed_columns():
        for row_id, sealed in await upgraded.rows(select(key, column).where(column.is_not(None))):
            assert vault.open(sealed, row_id)
    records = [
        SavedCall.model_validate_json(vault.open(row.state, row.id))
        for row in await upgraded.rows(select(calls))
    ]
    operations = [
        worker.operation(row.kind, from_json(vault.open(row.operation, row.id)))
        for row in await upgraded.rows(select(jobs))
    ]
    assert len(records) > len(PART_WAY)
    assert {"doctorsa.follow_up", "staff.message"} <= {operation.kind for operation in operations}


async def test_calls_that_were_part_way_carry_on(upgraded):
    async def resumed(sid):
        return await upgraded.call(PART_WAY[sid][0], sid=sid)

    await upgraded.at_offers()  # The stand-in knows only the slots that it has offered.
    await (await resumed("CAhalf-named")).answer(dob=KATHERINE["dob"], confirm_booking="yes")
    await (await resumed("CAoffered")).answer(slot="Wednesday", confirm_booking="yes")
    await (await resumed("CAread-back")).answer(confirm_booking="yes")
    await (await resumed("CAcancelling")).answer(confirm_cancel="yes")
    await (await resumed("CAregistering")).answer(confirm_register="yes")
    assert upgraded.starts() == [at(11, 16), at(12, 15, 30), at(13, 10)]
    assert upgraded.starts(*ROBERTS) == [at(10, 11)]
    assert upgraded.rsi.patient("Dana", "Reyes").email == "dana@example.com"


async def test_accounts_tasks_opt_outs_and_reminders_are_kept(upgraded):
    desk = Desk(upgraded)
    await desk.log_in()
    inbox = await desk.read("/")
    assert inbox.index("chest pain") < inbox.index("about my cream")
    assert await MessageStore(upgraded.runtime.database).facts(OPTED_OUT) == {"opted_out"}
    await upgraded.wait((at(4, 10) - upgraded.clock()).total_seconds())
    [reminder] = (body for _, to, body in await upgraded.texts() if to == ROBERT_PHONE)
    assert "Thursday, March 5th" in reminder
