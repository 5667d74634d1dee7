"""What is particular to a conversation by text. The scripts for its tasks are shared with calls."""

import asyncio
import json
import re

import pytest

from ivr.observe.logs import configure_logging
from ivr.sandbox.catalogue import CATALOGUE
from ivr.sandbox.twilio import MessageFault
from ivr.sandbox.world import LINE_NUMBER
from ivr.wording.sentences import sentences
from tests.desk import logged_in, words_of
from tests.harness import KATHERINE, KATHERINE_PHONE, MOLE_CHECK, ROBERT, ROBERT_PHONE, ROBERTS, STRANGER, at

pytestmark = pytest.mark.only_by("text")


@pytest.mark.parametrize(
    ("opening", "pick", "yes"),
    [
        ("need appt w dr raman nxt wk aftr 3 for a mole pls", "thurs", "👍🏽"),
        ("mole check with dr raman next week after 3", "3", "Y"),
        ("can u get me an apointment w/ dr raman for a mole, next week after 3", "thrusday", "yes pls"),
    ],
)
async def test_shorthand_and_slips_are_understood(line, opening, pick, yes):
    texter = await line.call()
    await texter.answer(
        intent=opening, name="katherine whitfield", dob="11/4/58", slot=pick, confirm_booking=yes
    )
    assert line.starts() == [at(12, 15, 30)]


async def test_a_booking_in_spanish(line):
    texter = await line.call("+15125550161")
    await texter.answer(intent="hola kiero una cita xfa", name="José García López", dob="17 de febrero 1971")
    await texter.answer(reason="un lunar", when="el jueves en la tarde", slot="1", confirm_booking="sip")
    assert (len(line.starts("José", "García-López")), "ya tiene cita" in texter.heard) == (1, True)


async def test_each_text_gets_one_message_that_names_no_reason_and_is_worded_for_reading(line, capsys):
    configure_logging()
    line.practice |= CATALOGUE
    await line.restart()
    line.rsi.faults.delay("match", 0.6)
    texter, asked = await line.call(), []
    for words in (
        "I need an appointment",
        *KATHERINE.values(),
        "zzz",
        "a hearing test",
        "hmm",
        "hmm",
        "2",
        "1",
        "yes",
    ):
        assert len(await texter.say(words)) == 1, texter
        asked.append(texter.asking)
    assert len(line.starts()) == 1, texter
    assert not re.search(r"(?i)hearing|mole|press|9 1 1|one moment", texter.everything_heard), texter
    turns = [json.loads(each) for each in capsys.readouterr().err.splitlines() if '"event": "turn"' in each]
    assert [(turn["channel"], turn["call"], turn["ask"]) for turn in turns] == [
        ("text", texter.phone.sid, key) for key in asked
    ]


@pytest.mark.parametrize("language", ["en", "es"])
def test_nothing_written_asks_for_a_key_or_for_the_word_cancel(language):
    written = " ".join(
        text for key, some in sentences(language).items() if key.startswith("written.") for text in some
    )
    assert not re.search(r"CANCEL|\b(?:press|oprima|hang up|cuelgue)\b", written)


async def test_a_text_that_twilio_sends_twice_is_one_turn(line):
    texter = await line.at_offers()
    for _ in range(2):
        await texter.send("1", sid="SM1")
        await line.settle()
    assert (len(await texter.read()), texter.asking, line.starts()) == (1, "confirm_booking", [])


async def test_two_texts_at_once_are_both_taken_and_the_yes_is_no_consent(line):
    texter = await line.at_offers()
    line.rsi.faults.delay("get_slot", 0.2)
    await texter.send("3")
    await texter.send("yes")
    await texter.read()
    assert (texter.asking, line.starts()) == ("confirm_booking", [])
    await texter.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_a_name_and_a_birth_date_may_come_in_either_order(line):
    texter = await line.texter().answer(intent=f"{MOLE_CHECK} on March 12th at 3:30")
    await texter.say("born November 4th 1958")
    await texter.say(KATHERINE["name"])
    assert texter.asking == "confirm_booking", texter


async def test_a_yes_that_its_own_correction_overtook_books_nothing(line):
    texter = await line.at_read_back()
    await texter.send("actually wednesday at 4")
    await line.settle()
    await texter.say("yes")
    assert line.starts() == []
    await texter.answer(confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_a_yes_sent_twice_does_not_also_cancel_the_old_visit(line):
    texter = await line.as_robert("move my appointment with Dr. Raman to March 12th at 3:30")
    line.rsi.faults.delay("book", 0.1)
    await asyncio.gather(texter.send("yes"), texter.send("yes"))
    await texter.read()
    assert ([write.operation for write in line.rsi.writes], texter.asking) == (["book"], "confirm_cancel")


@pytest.mark.parametrize(("minutes", "books"), [(29, True), (31, False), (3 * 24 * 60, False)])
async def test_a_late_yes_books_nothing_and_verification_lapses(line, minutes, books):
    texter = await line.at_read_back()
    line.clock.advance(minutes=minutes)
    await texter.say("yes")
    assert (bool(line.starts()), "done nothing" in texter.heard) == (books, not books)
    if not books:
        await texter.answer(intent="when is my appointment?")
        assert texter.asking == "name"


async def test_a_slot_that_went_while_they_thought_is_told_plainly(line):
    texter = await line.at_read_back()
    line.rsi.take_slot("Priya Raman", at(12, 15, 30))
    await texter.answer(confirm_booking="yes")
    assert ("just been taken" in texter.heard, line.starts()) == (True, [])


async def test_a_yes_after_an_emergency_text_is_asked_for_again(line):
    texter = await line.at_read_back()
    await texter.say("I have chest pain")
    assert ("911" in texter.heard, await line.concerns()) == (True, ["emergency"])
    await texter.say("yes")
    assert (texter.asking, line.starts()) == ("confirm_booking", [])


async def test_a_doubtful_emergency_reaches_staff_without_waiting_for_an_answer(line):
    texter = await line.texter().answer(intent="my arm feels heavy and odd and my jaw aches")
    assert ("911" in texter.heard, await line.concerns()) == (True, ["emergency"])


async def test_a_message_reaches_staff_at_once_and_is_filled_in(line):
    texter = await line.texter(STRANGER).answer(intent="I need a refill of my steroid cream please")
    assert "steroid cream" in (await line.tasks())[0].details
    await texter.answer(message="the Walgreens on Fifth", name="Dana Reyes")
    [task] = await line.tasks()
    assert (task.name, task.phone, "Walgreens" in task.details) == ("Dana Reyes", STRANGER, True)


async def test_a_repeated_text_gets_one_answer_and_one_task(line):
    texter = await line.call()
    replies = [reply for _ in range(5) for reply in await texter.say("I need to see the doctor")]
    assert (len(replies), await line.concerns()) == (1, ["text_received"])


async def test_past_the_limit_texts_go_to_staff(line):
    line.practice["limits"] = {"texts_an_hour": 2}
    await line.restart()
    texter = await line.texter().answer(intent="I need an appointment", name=KATHERINE["name"])
    await texter.say(KATHERINE["dob"])
    assert ("passed your text" in texter.heard, await line.concerns()) == (True, ["text_received"])


async def test_an_echo_cannot_keep_the_line_talking(line):
    texter, words = await line.call(), "hello"
    for _ in range(20):
        if not await texter.say(words):
            return
        words = f"You said: {texter.heard}"
    pytest.fail(repr(texter))


async def test_cancel_alone_stops_texts_and_staff_hear_that_the_visit_stands(line):
    texter = await line.as_robert("I need to cancel the one with Dr. Raman")
    await texter.say("cancel")
    assert (len(line.starts(*ROBERTS)), await line.concerns()) == (2, ["call_back"])


async def test_a_server_that_restarts_during_the_write_books_once_and_answers_once(line):
    texter = await line.at_read_back()
    line.rsi.faults.delay("book", 0.5)
    await texter.send("yes")
    await asyncio.sleep(0.7)
    await line.runtime.worker.drain(0)
    await line.restart()
    await line.wait(11)
    assert (len(await texter.read()), line.starts()) == (1, [at(12, 15, 30)]), texter


@pytest.mark.only_by("gather", "relay")
async def test_a_caller_carries_on_by_text_and_is_asked_nothing_twice(line):
    call, texter = await line.at_offers(), line.texter()
    await call.answer(slot="I can't hear you well, can we do this by text?", confirm_caller_id="yes")
    assert call.phone.ended
    await texter.read()
    await texter.answer(slot="3", confirm_booking="yes")
    assert (line.starts(), await line.tasks()) == ([at(12, 15, 30)], [])


async def test_staff_take_a_conversation_over_and_hand_it_back(line):
    desk, texter = await logged_in(line, "maria"), await line.texter(ROBERT_PHONE).answer(intent="2")
    page = f"/calls/{texter.phone.sid}"
    assert "By text" in await desk.read("/calls")
    for _ in range(2):
        await desk.submit(page, words="This is Maria. <Can> I help?", token="a")
    assert await texter.read() == ["Ear & Skin Partners: This is Maria. <Can> I help?"]
    assert await texter.say(ROBERT["name"]) + await texter.say("yes") == []
    assert (ROBERT["name"] in await desk.read(page), await line.concerns()) == (True, ["text_received"] * 2)
    await desk.submit(page, action="hand_back")
    await texter.say("when is my appointment?")
    assert texter.asking == "name"


async def test_staff_cannot_text_a_number_that_has_opted_out_and_keep_their_words(line):
    desk, texter = await logged_in(line, "maria"), await line.texter().answer(intent="2")
    await line.messages.text_in(KATHERINE_PHONE, LINE_NUMBER, "please stop")
    before = len(line.messages.accepted)
    page = words_of(await desk.submit(f"/calls/{texter.phone.sid}", words="Hello there", token="a"))
    await line.settle()
    assert ("stopped our texts" in page, "Hello there" in page, len(line.messages.accepted)) == (
        True,
        True,
        before,
    )


async def test_a_reply_that_may_be_lost_is_not_sent_again_and_staff_are_told(line):
    texter = await line.at_read_back()
    line.messages.faults.add("create", MessageFault.REPLY_LOST_BEFORE)
    assert await texter.say("yes") == []
    assert (len(line.starts()), await line.concerns()) == (1, ["call_back"])


async def test_a_booking_can_follow_a_message(line):
    texter = await line.texter().answer(intent="I need a refill of my steroid cream", message="Walgreens")
    await texter.answer(name=KATHERINE["name"], anything_else="I also need to book an appointment")
    while texter.asking in KATHERINE:
        await texter.say(KATHERINE[texter.asking])
    await texter.answer(reason="a mole check", when="next week", slot="1", confirm_booking="yes")
    assert len(line.starts()) == 1


@pytest.mark.only_by("gather")
async def test_a_call_does_not_take_a_conversation_from_staff(line):
    desk, texter = await logged_in(line, "maria"), await line.texter().answer(intent="2")
    await desk.submit(f"/calls/{texter.phone.sid}", words="This is Maria.", token="a")
    await (await line.call()).answer(intent="can we do this by text?", confirm_caller_id="yes")
    assert (len(await texter.read()), await line.concerns()) == (1, ["text_received"])
