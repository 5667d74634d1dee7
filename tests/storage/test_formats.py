"""What each release stored must open in this one, and its calls carry on."""

import shutil
from pathlib import Path

import pytest
from pydantic_core import from_json
from sqlalchemy import select

from ivr.config.settings import Settings
from ivr.flows import verified_in
from ivr.runtime.saved import SavedCall
from ivr.storage.calls import CallStore
from ivr.storage.messages import MessageStore
from ivr.storage.tables import calls, jobs
from ivr.storage.upkeep import copy, reseal, sealed_columns
from tests.desk import Desk, assert_drafts_are_there, listed
from tests.harness import KATHERINE, ROBERT_PHONE, ROBERTS, at
from tests.storage.formats.record import (
    MID_ALARM,
    MID_MESSAGE,
    OPTED_OUT,
    PART_WAY,
    PAST_THE_YES,
    TEXTING,
    add_patients,
    phone_of,
)
from tests.waiting import phone_of as waiting_phone

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.db"))


def as_rsi_was(line):
    """The stand-in is not part of the stored format, so the bookings that were made are made again."""
    patients = add_patients(line)
    for sid in ("CAheard", "CAhalf-moved", "CAholding", "CAin-flight"):
        line.rsi.add_appointment(patients[sid], "Priya Raman", at(PAST_THE_YES[sid], 10))
    return patients


async def upgrade(line, file, folder):
    earlier = Settings.model_validate(line.settings).database(line.clock, shutil.copy(file, folder))
    await earlier.migrate()
    await copy(earlier, line.runtime.database)
    earlier.close()
    line.clock.advance(minutes=1)
    await line.restart()
    return line


@pytest.fixture(params=FORMATS, ids=lambda file: file.stem)
async def upgraded(request, line, tmp_path):
    return await upgrade(line, request.param, tmp_path)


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


@pytest.mark.parametrize(
    "file", [file for file in FORMATS if file.stem != "0001"], ids=lambda file: file.stem
)
async def test_calls_that_were_past_their_yes_finish_with_no_second_write(line, file, tmp_path):
    patients = as_rsi_was(line)
    await upgrade(line, file, tmp_path)
    calls = {sid: await line.call(phone_of(sid), sid=sid) for sid in PAST_THE_YES}
    for sid in ("CAholding", "CAin-flight"):
        await calls[sid].answer(hold="")
        assert f"March {PAST_THE_YES[sid]}th at 10" in calls[sid].heard
    await calls["CAhalf-moved"].answer(confirm_cancel="yes")
    for call in calls.values():
        await call.answer(confirm_text="no", anything_else="no")
    message, alarm = await line.call(MID_MESSAGE, sid="CAmessage"), await line.call(MID_ALARM, sid="CAalarm")
    await message.answer(name="Dana Reyes", confirm_caller_id="yes", anything_else="no")
    await alarm.answer(emergency_check="no")
    await alarm.hang_up()
    await line.wait(5)
    assert [write.operation for write in line.rsi.writes] == ["cancel"]
    for sid, patient in patients.items():
        standing = [visit.start for visit in line.rsi.appointments_of(patient) if visit.is_live]
        assert standing == [at(PAST_THE_YES[sid], 10)]
    tasks = [(task.details, task.cut_off) for task in await line.tasks()]
    assert sorted(tasks) == [
        ("I have chest pain", False),
        ("about my cream", False),
        ("about my stitches", False),
    ]


async def test_accounts_tasks_opt_outs_and_reminders_are_kept(upgraded):
    desk = Desk(upgraded)
    await desk.log_in()
    inbox = await desk.read("/")
    assert inbox.index("chest pain") < inbox.index("about my cream")
    assert await MessageStore(upgraded.runtime.database).facts(OPTED_OUT) == {"opted_out"}
    await upgraded.wait((at(4, 10) - upgraded.clock()).total_seconds())
    [reminder] = (body for _, to, body in await upgraded.texts() if to == ROBERT_PHONE)
    assert "Thursday, March 5th" in reminder


async def test_earlier_accounts_are_managers_and_earlier_calls_are_counted_and_found(upgraded):
    desk = Desk(upgraded)
    await desk.log_in()
    assert "Left a message 1" in await desk.read("/overview")
    assert "CAcancelling" in listed(await desk.submit("/calls", number="O'Neill"))
    message = listed(await desk.submit("/calls", number="reyes 0177"))[-1]
    assert "about my cream" in await desk.read(f"/calls/{message}")


@pytest.mark.parametrize(
    "file", [file for file in FORMATS if file.stem >= "0002"], ids=lambda file: file.stem
)
async def test_settings_and_drafts_are_kept(line, file, tmp_path):
    desk = Desk(await upgrade(line, file, tmp_path))
    await desk.log_in()
    await assert_drafts_are_there(desk)


@pytest.mark.parametrize(
    "file", [file for file in FORMATS if file.stem >= "0003"], ids=lambda file: file.stem
)
async def test_conversations_and_the_waitlist_are_kept_and_open_under_a_new_key(line, file, tmp_path):
    await upgrade(line, file, tmp_path)
    line.settings |= {"ivr_other_secret_key": line.settings["ivr_secret_key"], "ivr_secret_key": "n" * 32}
    await line.restart()
    assert (await reseal(line.runtime.database))[1] == 0
    del line.settings["ivr_other_secret_key"]
    await line.restart()
    texter, waiting = line.texter(TEXTING), line.texter(waiting_phone(0))
    await texter.say(ROBERT_PHONE[2:])
    assert "Thursday, March 5th" in texter.heard
    desk = Desk(line)
    await desk.log_in()
    assert "Has an offer now" in await desk.read("/waitlist")
    await waiting.say("no")
    assert "still on the waitlist" in waiting.heard


async def test_jobs_of_replies_from_before_conversations_are_finished(line):
    call = await line.as_robert("when is my appointment?")
    patient = verified_in(
        SavedCall.model_validate_json(
            (await CallStore(line.runtime.database).load(call.phone.sid)).state
        ).record
    )
    first, second = await line.runtime.directory.client.appointments(patient.id)
    reminder = {
        "patient": patient,
        "appointment": first,
        "number": ROBERT_PHONE,
        "locale": line.runtime.practice.locale,
    }
    left = {
        "reminders.reply": {"number": ROBERT_PHONE, "body": "2", "cannot_come": False},
        "reminders.chase": {"reminder": reminder | {"appointment": second}},
        "reminders.change": {
            "reminder": reminder,
            "change": {"action": "cancel", "patient": patient, "appointment": first},
        },
    }
    for kind, fields in left.items():
        await line.runtime.worker.post("SM1", kind, line.runtime.worker.operation(kind, fields))
    assert sorted(await line.concerns()) == ["call_back", "text_received"]
    assert (line.starts(*ROBERTS), len(await line.texts())) == ([second.start], 1)
