"""Texts that are no reply to a reminder: wishes to stop, cries for help, machines and photos."""

import pytest

from ivr.sandbox.world import LINE_NUMBER
from tests import video
from tests.desk import Desk, add_account, words_of
from tests.harness import KATHERINE_PHONE, STRANGER

pytestmark = pytest.mark.only_by("gather")

DRIVING = (
    "I'm driving with Focus turned on. I'll see your message when I get where I'm going.\n\n"
    '(I\'m not receiving notifications. If this is urgent, reply "urgent" to send a notification through.)'
)


async def text(line, body, **options):
    texter = line.texter()
    await texter.send(body, **options)
    return await texter.read()


async def is_texted(line):
    """Whether the details of a new booking are sent, once she has said yes to that."""
    before = len(line.messages.accepted)
    call = await line.verified("acne with Jane Smith, first available")
    await call.say("1")
    if call.asking == "confirm_keep_both":
        await call.say("yes")
    await call.answer(confirm_booking="yes", confirm_text="yes")
    await call.hang_up()
    return len(line.messages.accepted) > before


@pytest.mark.parametrize(
    "words",
    [
        "opt out",
        "please stop",
        "Alto",
        "STOP!",
        "Would you mind not sending these to me any longer? Thank you.",
        "ya no quiero que me lleguen estos mensajitos",
    ],
)
async def test_a_wish_to_stop_in_any_words_is_confirmed_once_and_kept(line, words):
    [confirmation] = await line.messages.text_in(KATHERINE_PHONE, LINE_NUMBER, words)
    assert "START" in confirmation
    assert [await text(line, later) for later in (words, "yes")] == [[], []]
    assert not await is_texted(line)


async def test_start_undoes_a_wish_in_the_patients_own_words(line):
    await text(line, "please stop")
    assert not await is_texted(line)
    await text(line, "START")
    assert await is_texted(line)


async def test_a_stop_by_whatsapp_is_honoured_and_confirmed_by_the_line_itself(line):
    assert len(await line.messages.text_in(KATHERINE_PHONE, LINE_NUMBER, "STOP", channel="whatsapp")) == 1
    assert not await is_texted(line)


async def test_what_comes_with_a_wish_to_stop_reaches_staff(line):
    await text(line, "stop texting me, and I need my cream refilled")
    assert "cream" in (await line.tasks())[0].details
    assert not await is_texted(line)


@pytest.mark.parametrize(
    "words",
    [
        "should I stop the cream before Thursday?",
        "please don't stop the reminders",
        "I need to change my phone number",
        "take me off the waiting list",
        'Liked "Katherine has an appointment tomorrow. Reply STOP to opt out."',
    ],
)
async def test_a_text_that_only_mentions_stopping_stops_nothing(line, words):
    await text(line, words)
    assert await is_texted(line)


async def test_staff_record_an_opt_out_and_can_undo_it_but_not_a_patients_stop(line):
    await add_account(line)
    desk = Desk(line)
    await desk.log_in()

    async def press(action, number="(512) 555-0143"):
        return words_of(await desk.submit("/texts", number=number, action=action))

    assert "not a whole phone number" in await press("stop", "555-01")
    assert "gets no texts" in await press("stop")
    assert not await is_texted(line)
    assert "can get texts" in await press("allow")
    await text(line, "STOP")
    assert "only the patient can undo" in await press("allow")
    audit = await desk.read("/audit")
    assert ("stopped texts to a number" in audit, "0143" in audit) == (True, False)


async def test_a_caller_can_stop_texts_by_asking(line):
    call = await line.call()
    await call.answer(intent="please stop sending me text messages", anything_else="no")
    await line.settle()
    assert not await is_texted(line)


async def test_an_automatic_reply_gets_one_answer_in_its_own_language_and_one_ordinary_task(line):
    answers = [answer for _ in range(12) for answer in await text(line, DRIVING)]
    assert ["passed your text" in answer for answer in answers] == [True]
    assert await line.concerns() == ["text_received"]


async def test_a_machine_that_never_says_the_same_thing_is_soon_left_unanswered(line):
    answers = [answer for number in range(30) for answer in await text(line, f"Gate code {number} rejected")]
    assert len(answers) <= 9


async def test_an_out_of_office_that_mentions_911_is_no_emergency_but_a_driver_in_trouble_is(line):
    await text(line, "Automatic reply: I am away. If this is an emergency, call 911.")
    assert await line.concerns() == ["text_received"]
    await text(line, "I'm driving and I have chest pain")
    assert await line.concerns() == ["emergency", "text_received"]


@pytest.mark.parametrize(("words", "advice"), [("Help!", "dial 911"), ("ayuda por favor", "marque el 911")])
async def test_a_cry_for_help_is_answered_and_is_one_urgent_task_however_often_it_comes(line, words, advice):
    [answer] = [answer for _ in range(3) for answer in await text(line, words)]
    assert advice in answer
    assert await line.concerns() == ["emergency"]


async def test_a_photo_is_explained_to_the_sender_and_to_staff(line):
    [answer] = await text(line, "", photos=1)
    [task] = await line.tasks()
    assert ("cannot open photos" in answer, "photo" in task.details) == (True, True)


@pytest.mark.parametrize("since_then", ["it has texted us", "a month has passed"])
async def test_a_landline_that_has_become_a_mobile_is_texted_again(line, since_then):
    line.messages.landlines.add(KATHERINE_PHONE)
    await is_texted(line)
    await line.settle()
    line.messages.landlines.clear()
    if since_then == "it has texted us":
        await text(line, "running late")
    else:
        line.clock.advance(days=31)
    assert await is_texted(line)


async def test_the_notice_of_changed_details_says_how_to_stop(line):
    call = await line.as_robert("I need to change my phone number")
    await call.answer(phone="512 555 0188", confirm_update="yes")
    assert ["Reply STOP" in body for _, _, body in await line.texts()] == [True]


async def test_an_opt_out_holds_on_whatsapp_too(line):
    call = await video.at_code(line)
    await line.messages.text_in(STRANGER, LINE_NUMBER, "no more messages", channel="whatsapp")
    await call.answer(code=video.code(line))
    assert not line.messages.accepted


@pytest.mark.parametrize("words", ["I feel hopeless", "I can't go on like this", "I can't take it anymore"])
async def test_despair_gets_the_crisis_line_and_stops_no_texts(line, words):
    [answer] = await text(line, words)
    assert ("988" in answer, await line.concerns(), await is_texted(line)) == (True, ["self_harm"], True)


@pytest.mark.parametrize(("words", "photos"), [("I can't breathe", 0), ("", 1)])
async def test_an_emergency_or_a_photo_that_comes_again_later_is_no_repeat(line, words, photos):
    for _ in range(2):
        assert len(await text(line, words, photos=photos)) == 1
        line.clock.advance(minutes=20)
    assert len(await line.tasks()) == 2
