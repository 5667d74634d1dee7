"""Keys with pauses between them, messages that outlast a minute, and phone extensions."""

import pytest

from ivr.sandbox.twilio import twiml
from tests import video
from tests.harness import DESK, KATHERINE, NEW_PATIENT, STRANGER


async def in_pieces(call, key, pieces):
    for piece in pieces:
        await call.answer(**{key: piece})


@pytest.mark.parametrize(
    "pieces",
    [
        ["1104", "1958"],
        ["11", "0", "4", "19", "58"],
        ["110419", "58"],
        ["1104", "nineteen fifty eight"],
        ["November 4th", "1958"],
        ["1105", "11041958"],
        ["1105", "*", "1104", "1958#"],
        ["1104", "hold on", "1958"],
    ],
    ids=" ".join,
)
async def test_a_birth_date_keyed_slowly(line, pieces):
    call = await line.call()
    await call.answer(intent="2", name=KATHERINE["name"])
    await in_pieces(call, "dob", pieces)
    assert "Thanks, Katherine" in call.heard
    assert "Sorry" not in call.everything_heard


async def test_a_name_and_a_phone_number_keyed_slowly(line):
    call = await line.call(STRANGER)
    await call.say("2")
    await in_pieces(call, "name", ["5284", "37463", "#"])
    await in_pieces(call, "last_name", ["9448", "34353#"])
    await call.answer(dob="11041958")
    await in_pieces(call, "phone", ["512", "555", "0", "143"])
    assert "Thanks, Katherine" in call.heard


async def test_a_zip_code_keyed_slowly(line):
    call = await (await line.call(STRANGER)).answer(**NEW_PATIENT | {"zip": "787"})
    await call.answer(zip="23")
    assert "7 8 7 2 3" in call.heard


async def test_a_code_keyed_slowly(line):
    call = await video.at_code(line)
    await in_pieces(call, "code", [video.code(line)[:3], video.code(line)[3:]])
    assert "payment link" in call.heard


async def test_zero_alone_is_still_a_person(line):
    call = await line.call()
    await call.answer(intent="2", name=KATHERINE["name"], dob="0")
    assert call.dialing == DESK


async def at_message(line):
    call = await line.call()
    await call.say("0")
    await call.desk("no-answer")
    return call


@pytest.mark.parametrize(
    ("more", "ending"), [("and it itches at night", "at night"), ("that's all", "and then")]
)
@pytest.mark.only_by("gather")
async def test_a_message_that_is_cut_at_a_minute_can_be_carried_on(line, more, ending):
    call = await at_message(line)
    line.clock.advance(seconds=65)
    await call.answer(message="it started with some dry skin in the spring and then")
    assert "up to: skin in the spring and then" in call.heard
    await call.answer(message=more, name="Dana Reyes", confirm_caller_id="yes")
    [task] = await line.tasks()
    assert (task.details.startswith("it started"), task.details.endswith(ending)) == (True, True)


@pytest.mark.parametrize(
    ("answers", "phone"),
    [
        ({"confirm_caller_id": "no", "phone": "512 555 0188 extension two oh four"}, "+15125550188;ext=204"),
        ({"confirm_caller_id": "no", "phone": "512-555-0188 ext. 204"}, "+15125550188;ext=204"),
        ({"confirm_caller_id": "2", "phone": "5125550188*204#"}, "+15125550188;ext=204"),
        ({"confirm_caller_id": "yes, extension 204"}, "+15125550143;ext=204"),
    ],
)
async def test_staff_get_the_extension_of_a_call_back_number(line, answers, phone):
    call = await at_message(line)
    await call.answer(message="about my cream", name="Dana Reyes", **answers)
    assert [task.phone for task in await line.tasks()] == [phone]


async def test_a_caller_is_told_where_an_extension_cannot_be_kept(line):
    call = await line.as_robert("I need to change my phone number")
    await call.answer(phone="512 555 0188 extension 204")
    assert ("can't use an extension" in call.heard, call.asking) == (True, "confirm_update")


async def test_the_desks_extension_is_dialled(line):
    line.practice["transfer_number"] = "(512) 555-0199 ext 204"
    await line.restart()
    call = await line.call()
    await call.say("0")
    *_, dial = twiml.parse("application/xml", call.phone.exchanges[-1].body.encode())
    assert (call.dialing, dial.find("Number").get("sendDigits", "").lstrip("w")) == (DESK, "204")
    assert "Press 1" in await call.staff_press("1")
