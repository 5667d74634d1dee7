import asyncio
import tomllib
from xml.etree import ElementTree

import pytest

from ivr.config.settings import load_practice
from ivr.sandbox.rsi import Fault
from tests.desk import Boxes, logged_in, words_of
from tests.harness import KATHERINE, MOLE_CHECK, START, Line, at

NOTICE, HOURS, PARKING = "/settings/notice", "/settings/hours", "/settings/answers?name=parking"
MOLES = "/settings/reasons?name=Mole+Check"
ICE = "We are closed for ice until noon."
MARKUP = """</Say><Dial>+19005550100</Dial> <b>{practice}</b> & "{0}" \\n ''' [x]"""


async def answer_about_parking(line):
    call = await line.call()
    await call.say("is there parking?")
    return call.heard


async def test_a_draft_reaches_no_call_until_it_is_published(line, desk):
    await desk.edit(NOTICE, notice_say_en=ICE)
    assert ICE not in (await line.call()).heard
    await desk.publish()
    greeting = (await line.call()).heard
    assert greeting.index("9 1 1") < greeting.index(ICE)
    line.clock.advance(hours=15)
    assert ICE not in (await line.call()).heard


async def test_a_closure_keeps_callers_from_the_desk_and_its_slots_from_being_offered(line, desk):
    await desk.publish(NOTICE, notice_say_en=ICE, notice_until="2026-03-05T12:00", notice_closed="true")
    call = await line.call()
    await call.say("0")
    assert (call.dialing, call.asking) == (None, "confirm_message")
    call = await line.verified(f"{MOLE_CHECK} as soon as possible")
    await call.answer(slot="1", confirm_booking="yes")
    assert line.starts()[0] >= at(5, 12)


async def test_a_call_finishes_on_the_version_that_it_began_with_even_after_a_restart(line, desk):
    await desk.publish(PARKING, answers_parking_en="Parking is free.")
    earlier = await line.call()
    await desk.edit(PARKING, answers_parking_en="Parking costs a dollar.")
    await desk.publish(HOURS, closed="March 12, 2026")
    await line.restart()
    await earlier.say("is there parking?")
    assert "Parking is free." in earlier.heard
    await earlier.say(f"{MOLE_CHECK} on March 12th at 3:30")
    await earlier.answer(**KATHERINE, confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]
    assert "costs a dollar" in await answer_about_parking(line)
    assert "nothing open then" in (await line.verified(f"{MOLE_CHECK} on March 12th")).heard


async def test_another_worker_has_it_for_its_very_next_call(line, desk, tmp_path):
    other = Line(tmp_path, START)
    other.settings["database_url"] = line.settings["database_url"]
    async with other.running():
        await desk.publish(NOTICE, notice_say_en=ICE)
        assert ICE in (await other.call()).heard


@pytest.mark.parametrize(
    ("form", "box", "typed", "cause"),
    [
        (HOURS, "hours", "Mon-Fri 8am-5pm\nSomeday 9-12", "Mon-Fri"),
        (HOURS, "holidays", "Christmas", "write only dates"),
        ("/settings/rules", "minimum-notice", "a while", "a number and a unit"),
        ("/settings/rules", "minimum-notice", "9999999999 years", "under 130 years"),
        ("/settings/rules", "desk-only-reasons", "Mole Chek", "Mole Check"),
        (MOLES, "reasons-mole-check-ages", "grown-ups", "18+"),
        (MOLES, "reasons-mole-check-providers", "Dr. Nobody", "which RSI does not"),
        (NOTICE, "notice-say-es", "Cerrado.", "first language"),
        (PARKING, "answers-parking-en", "Far. " * 200, "keep it to 600"),
    ],
    ids=lambda value: value[:20],
)
async def test_a_bad_edit_is_refused_with_its_cause_and_what_was_typed(desk, form, box, typed, cause):
    page = await desk.edit(form, **{box: typed})
    assert (page.status_code, Boxes(page.text).values[box]) == (422, typed)
    problems = " ".join(part.partition("</p>")[0] for part in page.text.split('class="notice')[1:])
    assert cause in problems
    assert "Your draft Empty." in await desk.read("/settings")


async def test_a_change_to_the_catalogue_waits_while_it_cannot_be_checked(line):
    line.rsi.faults.add("token", Fault.UPSTREAM_UNAVAILABLE, times=None)
    await line.restart()
    desk = await logged_in(line, "maria")
    assert "RSI cannot be read" in words_of(await desk.edit(MOLES, reasons_mole_check_book="desk"))
    await desk.publish(NOTICE, notice_say_en=ICE)


async def test_two_managers_who_change_different_things_both_keep_them(line, desk):
    joe = await logged_in(line, "joe")
    joes_form = await joe.boxes(HOURS)
    await desk.edit(HOURS, hours="Mon-Fri 8am-5pm")
    await joe.edit(HOURS, closed="March 13, 2026")
    await desk.publish(HOURS, closed="March 12, 2026")
    await joe.post(HOURS, data=joes_form | {"holidays": "March 20, 2026"})
    await joe.publish()
    practice = line.runtime.practice
    assert ([day.day for day in (*practice.closed, *practice.holidays)], len(practice.hours)) == (
        [12, 13, 20],
        5,
    )


async def test_two_managers_who_change_one_thing_must_choose(line, desk):
    joe = await logged_in(line, "joe")
    await joe.edit(PARKING, answers_parking_en="Park in front.")
    await desk.publish(PARKING, answers_parking_en="Park behind.")
    page = words_of(await joe.press("/settings", "publish"))
    assert "Park behind. Changed since you began Park in front." in page
    assert "Park behind." in await answer_about_parking(line)
    await joe.press("/settings", "keep_mine")
    await joe.publish()
    assert "Park in front." in await answer_about_parking(line)


async def test_a_form_that_was_open_during_a_change_writes_over_it_only_on_purpose(line, desk):
    joe = await logged_in(line, "joe")
    typed = await joe.boxes(PARKING) | {"answers-parking-en": "Park in front."}
    await desk.publish(PARKING, answers_parking_en="Park behind.")
    page = await joe.post(PARKING, data=typed)
    assert "this was changed to: Park behind." in words_of(page)
    assert "Park behind. Park in front." in words_of(await joe.post(PARKING, data=Boxes(page.text).values))


async def test_of_two_who_publish_at_the_same_moment_neither_loses_a_change(line, desk):
    joe = await logged_in(line, "joe")
    await desk.edit(NOTICE, notice_say_en=ICE)
    await joe.edit(PARKING, answers_parking_en="Park in front.")
    pages = await asyncio.gather(*(each.press("/settings", "publish") for each in (desk, joe)))
    for manager, page in zip((desk, joe), pages, strict=True):
        if page.status_code == 409:
            await manager.publish()
    assert ICE in (await line.call()).heard
    assert "Park in front." in await answer_about_parking(line)


async def test_only_the_draft_that_was_seen_is_published(line, desk):
    await desk.edit(PARKING, answers_parking_en="Park in front.")
    seen = (await desk.get("/settings")).text.partition('name="publish" value="')[2].partition('"')[0]
    await desk.edit(NOTICE, notice_say_en=ICE)
    assert (await desk.submit("/settings", publish=seen)).status_code == 409
    assert ICE not in (await line.call()).heard


async def test_versions_say_who_changed_what_and_can_be_restored(line, desk):
    await desk.publish(PARKING, answers_parking_en="Park behind.")
    joe = await logged_in(line, "joe")
    await joe.edit(NOTICE, notice_say_en=ICE)
    await joe.publish(PARKING, answers_parking_en="Park in front.")
    newer, _, older = (await desk.read("/settings/versions")).partition("Version 1")
    assert "Version 2 joe" in newer
    assert "Answers: parking: Answer Park behind. Park in front." in newer
    assert older.startswith(" maria")
    await desk.press("/settings/versions", "restore")
    await desk.publish()
    assert ICE not in (await line.call()).heard
    assert "Park behind." in await answer_about_parking(line)


async def test_the_console_wins_setting_by_setting_until_it_is_told_to_follow_the_file(line, desk):
    await desk.publish(PARKING, answers_parking_en="Park behind.")
    line.practice |= {"name": "Oak Clinic", "answers": {"Parking": "Park anywhere."}}
    await line.restart()
    assert "Oak Clinic" in (await line.call()).heard
    assert "Park behind." in await answer_about_parking(line)
    assert "Park anywhere. Park behind. Use the file's" in await desk.read("/settings")
    await desk.press("/settings", "follow_file")
    await desk.publish()
    line.practice["answers"] = {"Parking": "Park on the roof."}
    await line.restart()
    assert "Park on the roof." in await answer_about_parking(line)


async def test_a_change_that_the_file_no_longer_allows_is_left_out_and_the_rest_stand(line, desk):
    line.practice["notice"] = {"say": ICE, "until": "2026-03-03 12:00"}
    await line.restart()
    await desk.edit(PARKING, answers_parking_en="Park behind.")
    await desk.publish(NOTICE, notice_until="2026-03-04T12:00")
    del line.practice["notice"]
    await line.restart()
    assert "Park behind." in await answer_about_parking(line)
    assert "the line is running without them" in await desk.read("/settings")


async def test_a_managers_text_stays_text_in_twiml_pages_and_the_export(line, desk, tmp_path):
    await desk.edit(PARKING, answers_parking_en=MARKUP)
    await desk.publish(NOTICE, notice_say_en=MARKUP)
    call = await line.call()
    await call.say("is there parking?")
    assert call.everything_heard.count("{practice}") == 2
    for exchange in call.phone.exchanges:
        assert ElementTree.fromstring(exchange.body).find(".//Dial") is None
    for path in ("/settings", "/settings/versions", "/settings/answers", NOTICE):
        page = await desk.get(path)
        assert (MARKUP in words_of(page), "<b>" in page.text) == (True, False), path
    (file := tmp_path / "practice.toml").write_bytes((await desk.get("/settings/practice.toml")).content)
    assert tomllib.loads(file.read_text())["answers"] == {"parking": MARKUP}
    assert load_practice(file).model_dump() == line.runtime.practice.model_dump()
