import asyncio
from datetime import date

import pytest
from sqlalchemy import select

from ivr.sandbox.rsi import Fault
from ivr.sandbox.twilio import MessageFault
from ivr.services.waitlist.operations import WatchCalendars
from ivr.storage import tables
from ivr.storage.retention import Retention
from tests.desk import logged_in, words_of
from tests.harness import KATHERINE_PHONE, MOLE_CHECK, ROBERT_PHONE, ROBERTS, at
from tests.waiting import NAMES, fill_day, join, next_look, offered_later_times, phone_of

pytestmark = pytest.mark.only_by("gather")
every_way = pytest.mark.only_by("gather", "relay", "text")
NORA, IVAN = (name.split() for name in NAMES[:2])
OPENING = at(12, 10)


@pytest.fixture
def day(line):
    return fill_day(line)


async def open_up(line, day, when=(10, 0)):
    day[when].status = "cancelled"
    await next_look(line)


async def have_offers(*texters):
    return [any("opened" in text for text in await texter.read()) for texter in texters]


@every_way
async def test_an_empty_calendar_is_offered_the_waitlist(line):
    line.rsi.close_calendar(date(2026, 3, 1), date(2026, 12, 1))
    call = await line.verified(f"{MOLE_CHECK} next week")
    await call.answer(confirm_waitlist="yes", anything_else="no")
    await line.settle()
    assert len(await line.rows(select(tables.waitlist))) == 1


@every_way
async def test_asking_for_it_before_the_offers_is_no_miss(line):
    call = await line.verified("I need an appointment")
    for _ in range(4):
        await call.answer(reason="put me on the waitlist please")
    assert (call.asking, "Sorry" in call.everything_heard) == ("reason", False)


@every_way
async def test_asking_to_leave_it_during_another_task_is_done_next(line, day):
    await join(line, 0)
    call = await line.call(phone_of(0))
    await call.answer(intent="when is my appointment?", name="take me off the waitlist")
    await call.answer(name=NAMES[0], dob="January 1 1950")
    await line.settle()
    assert await line.rows(select(tables.waitlist)) == []


async def test_an_opening_goes_to_one_patient_at_a_time_and_the_longest_waiting_first(line, day):
    nora, ivan, opal = [await join(line, number) for number in range(3)]
    await open_up(line, day)
    assert await have_offers(nora, ivan, opal) == [True, False, False]
    await next_look(line)
    assert await have_offers(nora, ivan, opal) == [False, False, False]
    await nora.say("no")
    assert await have_offers(ivan, opal) == [True, False]
    await line.wait(30 * 60)
    assert await have_offers(nora, ivan, opal) == [False, False, True]
    assert line.rsi.writes == []
    await opal.say("yes")
    assert line.starts("Opal", "Finch") == [OPENING]
    await open_up(line, day, (14, 0))
    assert await have_offers(nora, ivan, opal) == [True, False, False]
    assert "Mole" not in nora.everything_heard


async def test_a_slot_that_the_line_frees_is_offered_at_once(line, day):
    nora = await join(line)
    day[10, 0].patient = line.rsi.patient("Katherine", "Whitfield")
    await (await line.verified("cancel my appointment")).answer(confirm_cancel="yes")
    assert await have_offers(nora) == [True]


@every_way
@pytest.mark.parametrize("cancel", ["yes", "no", None])
async def test_the_earlier_visit_is_booked_first_and_the_later_goes_only_on_its_own_yes(line, day, cancel):
    line.rsi.close_calendar(date(2026, 3, 1), date(2026, 3, 11))
    call = await offered_later_times(line)
    await call.answer(
        slot="1", confirm_booking="yes", confirm_text="no", confirm_waitlist="yes", anything_else="no"
    )
    [later], nora = line.starts(*NORA), line.texter(phone_of(0))
    await open_up(line, day)
    await nora.say("yes")
    assert (nora.asking, line.starts(*NORA)) == ("confirm_cancel", [OPENING, later]), nora
    await (nora.say(cancel) if cancel else nora.hang_up())
    assert line.starts(*NORA) == ([OPENING] if cancel == "yes" else [OPENING, later])
    assert await line.concerns() == ([] if cancel else ["half_moved"])


@every_way
async def test_a_patient_with_a_visit_can_ask_for_anything_sooner(line):
    line.rsi.close_calendar(date(2026, 3, 1), date(2026, 3, 10))
    call = await line.as_robert("can you put me on the cancellation list for my visit with Dr. Bob?")
    await call.answer(confirm_waitlist="yes", anything_else="no")
    robert = line.texter(ROBERT_PHONE)
    await next_look(line)
    assert await have_offers(robert) == [False]
    line.rsi._closures.clear()
    await next_look(line)
    await robert.say("yes")
    await robert.answer(confirm_cancel="yes")
    assert max(line.starts(*ROBERTS)) < at(10, 11)


@every_way
async def test_a_move_that_finds_nothing_sooner_offers_the_waitlist(line):
    line.rsi.close_calendar(date(2026, 3, 1), date(2026, 3, 10))
    call = await line.as_robert("can I move my appointment with Dr. Bob to the soonest you have?")
    assert call.asking == "confirm_waitlist", call


async def test_a_lost_race_is_told_plainly_and_they_keep_their_place(line, day):
    nora = await join(line)
    await open_up(line, day)
    line.rsi.faults.add("book", Fault.SLOT_TAKEN)
    await nora.say("yes")
    await line.wait(5)
    assert ("gone to someone else" in nora.heard, line.starts(*NORA), await line.tasks()) == (True, [], [])
    await open_up(line, day, (14, 0))
    assert await have_offers(nora) == [True]


@pytest.mark.parametrize("has_passed_on", [False, True])
async def test_a_late_yes_is_checked_and_asked_again(line, day, has_passed_on):
    nora, *_ = [await join(line, number) for number in range(1 + has_passed_on)]
    await open_up(line, day)
    await line.wait(31 * 60)
    await nora.say("yes")
    assert (line.rsi.writes, nora.asking) == ([], None if has_passed_on else "confirm_booking"), nora
    if not has_passed_on:
        await nora.say("yes")
        assert line.starts(*NORA) == [OPENING]


async def test_a_yes_that_may_be_for_an_earlier_offer_is_asked_again(line, day):
    nora = await join(line)
    await open_up(line, day)
    await line.wait(31 * 60)
    await open_up(line, day, (14, 0))
    await nora.say("yes")
    assert (line.rsi.writes, nora.asking) == ([], "confirm_booking")


@pytest.mark.parametrize(
    "words", ["yes but can it be at 2?", "is it with Dr. Raman?", "maybe", "what are your hours"]
)
async def test_only_a_plain_yes_books(line, day, words):
    nora = await join(line)
    await open_up(line, day)
    await nora.read()
    assert (len(await nora.say(words)), line.rsi.writes) == (1, [])


async def test_nothing_is_offered_in_the_quiet_hours(line, day):
    nora = await join(line)
    await line.wait((at(3, 21, 5) - line.clock()).total_seconds())
    await open_up(line, day)
    await line.wait(10 * 3600)
    assert await have_offers(nora) == [False]
    await line.wait(3600)
    assert await have_offers(nora) == [True]


async def test_the_practices_rules_as_they_are_now_decide(line, day):
    nora = await join(line)
    line.practice["closed"] = ["2026-03-12"]
    await line.restart()
    await open_up(line, day)
    assert await have_offers(nora) == [False]


@pytest.mark.parametrize(
    "way", ["STOP", "please stop", "take me off the waitlist", "by phone", "booked by the desk"]
)
async def test_whoever_has_left_is_passed_over(line, day, way):
    nora, ivan = await join(line), await join(line, 1)
    if way == "by phone":
        call = await line.call(phone_of(0))
        await call.answer(intent="take me off the waiting list", name=NAMES[0], dob="January 1 1950")
    elif way == "booked by the desk":
        line.rsi.add_appointment(line.rsi.patient(*NORA), "Jane Smith", at(9, 9), procedure_name="Mole Check")
    else:
        await nora.say(way)
    await open_up(line, day)
    assert await have_offers(ivan) == [True]
    assert not [sent for sent in line.messages.accepted if sent.to == phone_of(0) and "opened" in sent.body]


async def test_with_the_waitlist_off_it_is_not_offered(line, day):
    line.practice["waitlist_check"] = "off"
    await line.restart()
    call = await offered_later_times(line)
    await call.answer(slot="put me on the waitlist")
    assert ("can't put that on a waitlist" in call.heard, call.asking) == (True, "slot")


async def test_two_workers_cannot_offer_one_opening_twice(line, day):
    texters = [await join(line, number) for number in range(3)]
    day[10, 0].status = "cancelled"
    for number in range(4):
        await line.runtime.worker.post(f"worker {number}", "watch", WatchCalendars(day=line.rsi.now.date()))
    await asyncio.sleep(0)
    assert sorted(await have_offers(*texters)) == [False, False, True]


async def test_entries_expire_and_leave_nothing_behind(line, day):
    await join(line)
    await open_up(line, day)
    for days in (11, 1, 1):
        await line.wait(days * 24 * 3600)
    await line.runtime.tidy()
    unfinished = select(tables.jobs.c.kind).where(tables.jobs.c.due_at.is_not(None))
    assert [
        await line.rows(query) for query in (select(tables.waitlist), select(tables.offers), unfinished)
    ] == [[]] * 3


async def test_erasing_one_patient_leaves_the_others_waiting(line, day):
    nora, ivan = await join(line), await join(line, 1)
    await open_up(line, day)
    await nora.say("what are your hours?")
    await Retention(line.runtime.database).erase(phone_of(0), line.runtime.practice.locales)
    vault = line.runtime.database.vault
    for table in (tables.waitlist, tables.offers, tables.calls, tables.messages):
        assert vault.hash(phone_of(0)) not in repr(await line.rows(select(table)))
    await next_look(line)
    assert await have_offers(ivan) == [True]


async def test_staff_add_change_and_remove_and_a_manager_sees_the_slots_refilled(line, day):
    desk, katherine = await logged_in(line, "maria"), line.texter(KATHERINE_PHONE)
    directory = line.runtime.editions.last_seen.directory
    form = {
        "first": "katherine",
        "last": "Whitfield",
        "born": "1958-11-04",
        "phone": "512 555 0143",
        "consent": "yes",
        "from": "2026-03-12",
        "until": "2026-03-12",
        "hours": "afternoon",
        "reason": next(each.id for each in directory.reasons if each.name == "Acne"),
        "provider": next(each.id for each in directory.providers if "Raman" in each.name),
    }
    for wrong, problem in (
        ({"born": "1958-11-05"}, "no patient"),
        ({"consent": ""}, "tick"),
        ({"until": "x"}, "last day"),
    ):
        page = await desk.submit("/waitlist", **form | wrong)
        assert (problem in words_of(page), 'value="Whitfield"' in page.text) == (True, True)
    assert "1. Katherine Whitfield" in words_of(await desk.submit("/waitlist", **form))
    await open_up(line, day)
    assert await have_offers(katherine) == [False]
    [(entry,)] = await line.rows(select(tables.waitlist.c.id))
    await desk.submit(
        "/waitlist", change=entry, hours="morning", **{"from": "2026-03-12", "until": "2026-03-12"}
    )
    await next_look(line)
    assert "Has an offer now" in await desk.read("/waitlist")
    await katherine.say("yes")
    await line.wait(5)
    assert line.starts() == [OPENING]
    assert "Slots refilled 1" in await desk.read("/overview")
    await desk.submit("/waitlist", **form)
    assert "Nobody is waiting" in words_of(await desk.submit("/waitlist", remove=entry))


@pytest.mark.parametrize("fault", [MessageFault.TOO_MANY_REQUESTS, MessageFault.REPLY_LOST_BEFORE])
async def test_an_offer_that_never_arrived_cannot_be_agreed_to(line, day, fault):
    nora = await join(line)
    line.messages.faults.add("create", fault)
    await open_up(line, day)
    await nora.say("ok")
    assert line.rsi.writes == []


async def test_a_thumbs_up_to_a_later_text_of_ours_books_nothing(line, day):
    nora = await join(line)
    await open_up(line, day)
    call = await line.call(phone_of(0))
    await call.answer(intent="acne with Jane Smith on Friday", name=NAMES[0], dob="January 1 1950")
    await call.answer(existing_patient="yes", slot="1", confirm_booking="yes", confirm_text="yes")
    await nora.say("👍")
    assert len(line.rsi.writes) == 1


async def test_a_hold_that_lapses_in_mid_conversation_is_the_next_patients(line, day):
    nora, ivan = await join(line), await join(line, 1)
    await open_up(line, day)
    await line.wait(28 * 60)
    await nora.say("what are your hours?")
    await line.wait(3 * 60)
    await nora.say("yes")
    await nora.say("yes")
    await ivan.say("yes")
    assert (line.starts(*NORA), line.starts(*IVAN)) == ([], [OPENING]), nora


async def test_the_days_asked_for_hold_and_a_later_visit_that_has_moved_is_not_cancelled(line, day):
    later = line.rsi.add_appointment(line.rsi.patient("Katherine", "Whitfield"), "Priya Raman", at(20, 9))
    call, katherine = await line.verified("put me on the waitlist for March 12th"), line.texter()
    await call.answer(confirm_waitlist="yes")
    await open_up(line, day)
    later.start = at(24, 9)
    await katherine.say("yes")
    await katherine.answer(confirm_cancel="yes")
    assert (line.starts(), await line.concerns()) == ([OPENING, at(24, 9)], ["half_moved"])


async def test_the_same_answer_to_the_next_offer_is_no_repeat(line, day):
    nora = await join(line)
    for when in ((10, 0), (14, 0)):
        await open_up(line, day, when)
        await nora.say("no thank you")
        assert "still on the waitlist" in nora.heard


@pytest.mark.parametrize(
    "words",
    [
        "yes, and I also need a refill on my cream",
        "No, I'm away that day. Can someone call me about my biopsy results",
    ],
)
async def test_what_comes_with_the_answer_reaches_staff(line, day, words):
    nora = await join(line)
    await open_up(line, day)
    await nora.say(words)
    assert [words[-12:] in task.details for task in await line.tasks()] == [True], nora
