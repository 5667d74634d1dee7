import pytest
from sqlalchemy import select

from ivr.sandbox.twilio import MessageFault
from ivr.sandbox.world import LINE_NUMBER
from ivr.services.messaging.operations import Delivery
from ivr.storage.tables import consents, messages
from tests.harness import KATHERINE, KATHERINE_PHONE, MOLE_CHECK, STRANGER, at
from tests.video import BY_EMAIL, session, with_link


async def booked(line):
    return await (await line.at_read_back()).answer(confirm_booking="yes")


async def test_the_details_are_texted_with_consent_and_without_the_reason(line):
    line.practice["name"] = "Ear & Eye"
    await line.restart()
    call = await booked(line)
    assert not await line.rows(select(consents))
    await call.answer(confirm_text="yes please")
    [(channel, to, body)] = await line.texts()
    assert (channel, to) == ("sms", KATHERINE_PHONE)
    assert body == (
        "Ear & Eye: Katherine is booked with Priya Raman at Mueller Office "
        "on Thursday, March 12th at 3:30 in the afternoon. Reply STOP to opt out."
    )
    assert len(await line.rows(select(consents))) == 1


async def test_a_withheld_caller_is_texted_at_the_number_on_file(line):
    call = await line.call("anonymous")
    await call.answer(intent=f"{MOLE_CHECK} on Friday at 10", **KATHERINE)
    await call.answer(phone="512 555 0143", confirm_booking="yes", confirm_text="text me")
    assert (await line.texts())[0][1] == KATHERINE_PHONE


async def test_the_details_can_go_to_another_number(line):
    call = await booked(line)
    await call.answer(
        confirm_text="yes, but to my daughter's phone", phone="512 555 0177", confirm_number="yes"
    )
    assert [to for _, to, _ in await line.texts()] == [STRANGER]


@pytest.mark.parametrize(
    ("fault", "said", "delivered"),
    [
        (MessageFault.BAD_REQUEST, "didn't go through", 0),
        (MessageFault.SERVER_ERROR_BEFORE, "can't tell", 0),
        (MessageFault.SERVER_ERROR_AFTER, "", 1),
        (MessageFault.REPLY_LOST_BEFORE, "can't tell", 0),
        (MessageFault.REPLY_LOST_AFTER, "", 1),
        (MessageFault.TOO_MANY_REQUESTS, "sent it", 1),
    ],
)
async def test_a_failing_text_never_spoils_the_booking_or_goes_twice(line, fault, said, delivered):
    line.messages.faults.add("create", fault)
    call = await booked(line)
    await call.answer(confirm_text="yes")
    assert said in call.heard
    assert call.asking == "anything_else"
    await line.wait(120)
    assert (len(await line.texts()), line.starts()) == (delivered, [at(12, 15, 30)])


@pytest.mark.parametrize("reports", ["in_order", "reversed", "before_reply"])
async def test_a_status_only_moves_forward(line, reports):
    line.messages.reports = reports
    await (await booked(line)).answer(confirm_text="yes")
    await line.settle()
    assert await line.rows(select(messages.c.delivery)) == [(Delivery.DELIVERED,)]


async def test_a_landline_is_asked_for_another_number_and_remembered(line):
    line.messages.landlines.add(KATHERINE_PHONE)
    line.messages.fail_at_once = True
    call = await booked(line)
    await call.answer(confirm_text="yes")
    assert "can't get texts" in call.heard
    await call.answer(phone="I don't have one", anything_else="a video visit", confirm_video="yes")
    await call.answer(confirm_can_receive="yes")
    assert call.asking == "phone"


@pytest.mark.parametrize("at_once", [True, False])
async def test_a_link_that_hits_a_landline_goes_to_another_number(line, at_once):
    line.messages.landlines.add(STRANGER)
    line.messages.fail_at_once = at_once
    call = await with_link(line, BY_EMAIL)
    await line.settle()
    if call.asking == "hold":
        await call.say("")
    await call.answer(phone="512 555 0188", confirm_number="yes")
    [(_, to, body)] = await line.texts()
    assert (to, session(line).checkout_url in body) == ("+15125550188", True)


@pytest.mark.parametrize("fault", ["unreachable", "unregistered sender"])
async def test_a_link_that_never_arrives_is_a_staff_task(line, fault):
    if fault == "unreachable":
        line.messages.unreachable.add(STRANGER)
    else:
        line.messages.faults.add("create", MessageFault.UNREGISTERED_SENDER)
    await (await with_link(line, BY_EMAIL)).hang_up()
    await line.wait(130)
    await line.wait(10)
    assert await line.concerns() == ["undelivered_link"]


@pytest.mark.parametrize("trouble", ["no template", "fails at once", "fails later", "fails before the reply"])
async def test_whatsapp_falls_back_to_one_sms(line, trouble):
    if trouble == "no template":
        del line.settings["twilio_whatsapp_content_sid"]
        await line.restart()
    line.messages.not_on_whatsapp.add(STRANGER)
    line.messages.fail_at_once = trouble == "fails at once"
    line.messages.reports = "before_reply" if trouble == "fails before the reply" else "in_order"
    await with_link(line)
    [(channel, _, body)] = await line.texts()
    assert (channel, session(line).checkout_url in body) == ("sms", True)


async def test_a_link_is_short_lived_plain_text_and_waits_out_a_rate_limit(line):
    line.messages.faults.add("create", MessageFault.TOO_MANY_REQUESTS, times=2)
    call = await with_link(line, BY_EMAIL)
    assert "I'm sending" in call.heard
    await line.wait(5)
    await line.wait(5)
    [message] = line.messages.delivered
    assert message.validity_period <= 3600
    assert message.body.isascii()


@pytest.mark.parametrize("word", ["STOP", "Cancel.", "quit"])
async def test_stop_is_honoured_until_start(line, word):
    is_answered_by_twilio = word.isalpha()
    assert len(await line.messages.text_in(KATHERINE_PHONE, LINE_NUMBER, word)) == (not is_answered_by_twilio)
    line.messages.delivered.clear()
    call = await booked(line)
    await call.answer(confirm_text="yes")
    assert "blocked our texts" in call.heard
    assert not line.messages.accepted
    await line.messages.text_in(KATHERINE_PHONE, LINE_NUMBER, "start")
    call = await line.verified("acne with Jane Smith, first available")
    await call.answer(slot="the first", confirm_booking="yes", confirm_text="yes")
    assert len(await line.texts()) == 1


async def test_an_opt_out_that_only_twilio_knows_of_is_learned(line):
    line.messages.opted_out.add(KATHERINE_PHONE)
    await (await booked(line)).answer(confirm_text="yes")
    await line.settle()
    call = await line.call()
    await call.answer(intent="6", confirm_video="1", confirm_can_receive="1")
    assert "blocked our texts" in call.heard


async def test_any_other_text_is_screened_and_goes_to_staff(line):
    line.practice["text_conversations"] = False
    await line.restart()
    [answer] = await line.messages.text_in(STRANGER, LINE_NUMBER, "running <late> & sorry")
    assert "passed your text to our staff" in answer
    [reply] = await line.messages.text_in(STRANGER, LINE_NUMBER, "I have chest pain")
    assert "911" in reply
    assert await line.concerns() == ["emergency", "text_received"]
