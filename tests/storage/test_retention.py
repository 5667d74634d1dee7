import pytest
from sqlalchemy import func, select, update

from ivr.sandbox.twilio import MessageFault
from ivr.sandbox.world import LINE_NUMBER
from ivr.storage import tables
from ivr.storage.note_drafts import NoteDrafts
from ivr.storage.retention import Retention
from tests.desk import leave_message
from tests.harness import KATHERINE, KATHERINE_PHONE, MOLE_CHECK, STRANGER
from tests.servers import Server
from tests.video import session, with_link


async def held(line):
    counts = {
        name: (await line.rows(select(func.count()).select_from(table)))[0][0]
        for name, table in tables.metadata.tables.items()
    }
    return {name: count for name, count in counts.items() if count and name not in ("keys", "site_counts")}


async def test_old_calls_and_closed_tasks_are_purged_and_open_tasks_kept(line):
    call = await line.at_read_back()
    await call.answer(confirm_booking="mumble")
    await call.answer(confirm_booking="yes", confirm_text="yes", anything_else="no")
    await line.messages.text_in(STRANGER, LINE_NUMBER, "first", photos=1)
    await line.wait(5)
    await line.runtime.database.change(update(tables.tasks).values(closed_at=line.clock().timestamp()))
    [(closed,)] = await line.rows(select(tables.tasks.c.id))
    await NoteDrafts(line.runtime.database).keep("maria", closed, "Half a note")
    await line.runtime.index.catch_up()
    await line.messages.text_in(STRANGER, LINE_NUMBER, "second", photos=1)
    await line.wait(29 * 24 * 3600)
    await line.runtime.tidy()
    assert {"calls", "call_terms", "messages", "note_drafts"} <= (await held(line)).keys()
    await line.wait(10 * 24 * 3600)
    await line.runtime.tidy()
    assert await held(line) == {"tasks": 1, "consents": 1}


async def test_an_old_call_is_not_purged_before_it_is_counted(line):
    await (await line.call()).hang_up()
    await line.wait(40 * 24 * 3600)
    await line.runtime.database.change(update(tables.calls).values(count_at=line.clock().timestamp()))
    await Retention(line.runtime.database).purge(30)
    assert (await held(line))["calls"] == 1


async def test_erasing_finds_a_number_that_was_only_spoken_and_cancels_its_texts(line):
    line.messages.faults.add("create", MessageFault.TOO_MANY_REQUESTS, times=None)
    call = await line.call("anonymous")
    await call.answer(intent=f"{MOLE_CHECK} on Friday at 10", **KATHERINE)
    await call.answer(phone="512 555 0143", confirm_booking="yes")
    await call.say("yes", through_holds=False)
    await call.hang_up()
    await line.call(STRANGER)
    await line.settle()
    assert await Retention(line.runtime.database).erase(KATHERINE_PHONE, line.runtime.practice.locales) == 1
    line.messages.faults.clear()
    await line.wait(120)
    assert (await held(line), await line.texts()) == ({"calls": 1}, [])


async def test_erasing_finds_a_number_in_a_draft_note_and_leaves_nothing_to_search_by(line):
    await leave_message(line, "About my bill")
    await line.wait(5)
    await line.runtime.index.catch_up()
    [(task_id,)] = await line.rows(select(tables.tasks.c.id))
    await NoteDrafts(line.runtime.database).keep("maria", task_id, "Try her on 512 555 0143")
    assert await Retention(line.runtime.database).erase(KATHERINE_PHONE, line.runtime.practice.locales) == 1
    assert await held(line) == {}


async def said_in_a_message(call, words):
    await call.say("0")
    await call.desk("no-answer")
    await call.answer(message=words)


async def given_to_verify(call, words):
    await call.answer(intent="cancel my appointment", name="Vera Langford", dob="May 1st 1950", phone=words)


async def said_out_of_turn(call, words):
    for part in words.split("|"):
        await call.say(part)


@pytest.mark.parametrize(
    ("speak", "words"),
    [
        (said_in_a_message, "ring my mother on five one two five five five oh one four three"),
        (said_in_a_message, "she is at (512) 555-0143 all day"),
        (given_to_verify, "512 555 0143"),
        (said_out_of_turn, "my number is 512 555|0 1 43"),
    ],
)
async def test_erasing_finds_a_number_in_anyones_words(line, tmp_path, speak, words):
    for caller, said in (("anonymous", words), (STRANGER, words.replace("43", "44").replace("three", "two"))):
        call = await line.call(caller)
        await speak(call, said)
        await call.hang_up()
    await line.wait(5)
    _, output = await Server(line, tmp_path).run("erase", "--yes", KATHERINE_PHONE)
    assert await line.rows(select(tables.calls.c.id)) == [(call.phone.sid,)], output
    assert {task.phone for task in await line.tasks()} <= {STRANGER}


async def test_erasing_stops_a_video_follow_up_and_keeps_only_the_opt_out(line):
    await (await with_link(line)).hang_up()
    await line.messages.text_in(STRANGER, LINE_NUMBER, "STOP")
    await line.wait(5)
    await Retention(line.runtime.database).erase(STRANGER, line.runtime.practice.locales)
    line.doctorsa.expire(session(line))
    await line.wait(60)
    assert await held(line) == {"numbers": 1}
