"""What only a streamed call can do, or have done to it."""

import json

import pytest

from ivr.observe.logs import configure_logging
from ivr.sandbox.twilio import signature
from ivr.sandbox.twilio.relay import Habits
from ivr.sandbox.world import AUTH_TOKEN
from tests.desk import logged_in
from tests.harness import DESK, KATHERINE, MOLE_CHECK, at

URL = "wss://line.sandbox.test/voice/relay"
SIGNED = {"X-Twilio-Signature": signature(AUTH_TOKEN, URL, {})}
HABITS = {
    "usual": Habits(),
    "contrary": Habits(*(not usual for usual in vars(Habits()).values())),
    "unreported speakers": Habits(reports_speakers=False),
    "late interruptions": Habits(interrupts_first=False, keeps_unspoken_tokens=True),
}


@pytest.fixture
def carried_by():
    return "relay"


@pytest.fixture(params=HABITS)
def any_twilio(request, line):
    line.habits = HABITS[request.param]
    return line


@pytest.fixture
def usual_twilio(line):
    line.habits = Habits()
    return line


async def over(call, words, after, key):
    """Gives these words, and then listens to only so many of the reply."""
    call.phone.stops_listening_after = after
    await call.say(words)
    assert call.asking == key, call
    return call


def prompt(words, last=True):
    return {"type": "prompt", "voicePrompt": words, "lang": "en-US", "last": last}


@pytest.mark.parametrize("yes", ["yes", "1"])
async def test_a_yes_over_the_read_back_books_nothing_until_it_has_been_heard(any_twilio, yes):
    call = await over(await any_twilio.at_offers(), "Thursday", 8, "confirm_booking")
    await call.say(yes)
    assert (call.asking, any_twilio.rsi.writes) == ("confirm_booking", [])
    assert "March 12th at 3:30" in call.heard
    await call.say(yes)
    assert any_twilio.starts() == [at(12, 15, 30)]


async def test_a_yes_over_only_the_question_is_asked_only_that_again(any_twilio):
    length = len((await (await any_twilio.at_offers()).answer(slot="Thursday")).heard.split())
    call = await over(await any_twilio.at_offers(), "Thursday", length - 3, "confirm_booking")
    call.phone.stops_listening_after = 3
    await call.say("yes")
    assert (call.heard, any_twilio.rsi.writes) == ("Shall I book", [])
    await call.say("yes")
    assert any_twilio.starts() == [at(12, 15, 30)]


async def test_a_yes_over_an_announcement_is_no_yes_to_the_read_back_behind_it(any_twilio):
    call = await any_twilio.as_robert("move my appointment with Dr. Raman to March 12th at 3:30")
    await over(call, "yes", 4, "confirm_cancel")
    await call.say("yes")
    assert [write.operation for write in any_twilio.rsi.writes] == ["book"]
    await call.answer(confirm_cancel="yes")
    assert [write.operation for write in any_twilio.rsi.writes] == ["book", "cancel"]


async def test_a_correction_over_the_read_back_is_taken(any_twilio):
    call = await over(await any_twilio.at_offers(), "Thursday", 12, "confirm_booking")
    await call.answer(confirm_booking="no, Wednesday at 4")
    await call.answer(confirm_booking="yes")
    assert any_twilio.starts() == [at(11, 16)]


@pytest.mark.parametrize("hum", ["mm-hm", "yeah", "oh, okay"])
async def test_a_hum_over_the_read_back_changes_nothing(any_twilio, hum):
    call = await over(await any_twilio.at_offers(), "Thursday", 6, "confirm_booking")
    await call.say(hum)
    assert (call.heard.endswith("Shall I book it?"), "Sorry" in call.heard) == (True, False), call
    assert ("March 12th at 3:30" in call.heard, any_twilio.rsi.writes) == (True, [])
    await call.say("yeah")
    assert any_twilio.starts() == [at(12, 15, 30)]


async def test_a_but_that_follows_a_yes_in_a_second_prompt_stops_the_booking(any_twilio):
    call = await any_twilio.at_read_back()
    await call.phone.relay.socket.send(prompt("yes"))
    call.phone.relay.socket.pass_time(0.4)
    await call.say("but not with Dr. Raman")
    assert any_twilio.rsi.writes == []


async def test_a_yes_that_trails_the_choice_of_a_time_is_not_consent(any_twilio):
    call = await over(await any_twilio.at_offers(), "Thursday", 0, "confirm_booking")
    await call.say("yes")
    assert (call.asking, any_twilio.rsi.writes) == ("confirm_booking", [])


@pytest.mark.parametrize("words", ["I need an appointment", "0", "my husband can't breathe"])
async def test_the_greetings_notice_is_heard_out_whatever_is_said_over_it(any_twilio, words):
    phone = any_twilio.phone_call("+15125550143")
    phone.stops_listening_after = 4
    await phone.start()
    await (phone.press(words) if words.isdigit() else phone.say(words))
    assert "In an emergency, hang up and dial 9 1 1." in [text for _, text in phone.transcript]
    assert phone.asking in ("name", "emergency_check") or phone.dialing == DESK


async def test_the_emergency_words_are_heard_out(any_twilio):
    call = await over(await any_twilio.call(), "I can't breathe", 2, "emergency_check")
    await call.say("what")
    assert call.heard.count("9 1 1") >= 2


async def test_an_emergency_in_two_prompts_is_caught(any_twilio):
    call = await over(await any_twilio.verified("I need an appointment"), "my chest", 0, "reason")
    await call.say("hurts so much")
    assert call.asking == "emergency_check"


async def test_a_sentence_in_two_prompts_is_taken_as_one(usual_twilio):
    call = await usual_twilio.call()
    await call.answer(intent=f"{MOLE_CHECK} on March 12th at 3:30")
    await over(call, "my name is Katherine Whit", 1, "dob")
    await call.say("field")
    assert (call.asking, "Sorry" in call.heard) == ("dob", False)
    desk = await logged_in(usual_twilio, "maria")
    assert "Caller my name is Katherine Whit field Taken" in await desk.read(f"/calls/{call.phone.sid}")


async def test_unfinished_words_and_partial_ones_wait_for_the_rest(any_twilio):
    call = await any_twilio.call()
    for frame in (prompt("I want", last=False), prompt("I want to")):
        await call.phone.relay.socket.send(frame)
        assert await call.phone.relay.socket.received(1) == []
    await call.say(f"book. {MOLE_CHECK} on March 12th at 3:30")
    assert (await call.answer(**KATHERINE)).asking == "confirm_booking"


async def test_a_cough_that_stops_the_voice_costs_no_try_and_the_question_is_finished(any_twilio):
    call = await over(await any_twilio.call(), "book an appointment", 2, "name")
    relay = call.phone.relay
    relay.unplayed.clear()
    await relay.socket.send({"type": "interrupt", "utteranceUntilInterrupt": "What's the"})
    await call.say("")
    assert call.heard == "What's the patient's first and last name?"


async def test_silence_is_not_called_while_the_caller_is_speaking(usual_twilio):
    socket = (await usual_twilio.call()).phone.relay.socket
    await socket.send({"type": "info", "name": "clientSpeaking", "value": "on"})
    assert await socket.received(45) == []
    assert "didn't hear" in (await socket.received(60))[0]["token"]


async def test_a_pound_key_after_the_last_digit_is_no_silence_at_the_next_question(any_twilio):
    call = await any_twilio.call()
    await call.answer(intent=f"{MOLE_CHECK} next week", name=KATHERINE["name"])
    await over(call, "11041958", 1, "slot")
    await call.phone.relay.socket.send({"type": "dtmf", "digit": "#"})
    assert await call.phone.relay.socket.received(1) == []


async def test_slow_work_is_spoken_as_it_finishes_with_no_polling(any_twilio, capsys):
    call = await any_twilio.at_read_back()
    any_twilio.rsi.faults.delay("book", 1.2)
    configure_logging()
    await call.say("yes", through_holds=False)
    while not call.phone.relay.unplayed:
        await any_twilio.settle()
        await call.phone.relay.listen(0)
    assert "You're booked" in await call.phone.relay.play()
    turns = [json.loads(line) for line in capsys.readouterr().err.splitlines() if '"turn",' in line]
    assert [(turn["channel"], turn["call"], turn["ask"]) for turn in turns] == [
        ("voice", call.phone.sid, key) for key in ("hold", "confirm_text")
    ]


async def test_a_change_of_language_changes_the_voice_and_the_recogniser(any_twilio):
    call = await any_twilio.call()
    assert [frame["lang"] for frame in call.phone.relay.frames if "oprima" in frame["token"]] == ["es-US"]
    await call.say("9")
    assert call.phone.language == "es-US"
    await call.phone.lose_socket()
    assert call.phone.language == "es-US"


async def test_a_lost_socket_keeps_the_callers_place_and_a_second_goes_on_by_gather(any_twilio):
    call = await any_twilio.at_offers()
    assert "Which suits you?" in " ".join(await call.phone.lose_socket())
    await call.answer(slot="Thursday")
    assert len(call.phone.relays) == 2
    await any_twilio.restart()
    assert "March 12th at 3:30" in " ".join(await call.phone.lose_socket())
    assert call.phone.gather
    await call.answer(confirm_booking="yes")
    assert (any_twilio.starts(), await any_twilio.tasks()) == ([at(12, 15, 30)], [])


async def test_an_account_with_no_relay_goes_on_by_gather_at_once(any_twilio):
    phone = any_twilio.phone_call("+15125550143")
    phone.wires = None
    assert "9 1 1" in " ".join(await phone.start())
    assert (phone.asking, len(phone.exchanges)) == ("intent", 2)


async def test_a_socket_that_twilio_has_given_up_on_can_take_no_turn(usual_twilio):
    call = await usual_twilio.at_read_back()
    stale = call.phone.relay.socket
    stale.is_open, stale.close = False, lambda: stale.send({"type": "info"})
    await call.phone.lose_socket()
    stale.is_open = True
    await stale.send(prompt("yes"))
    assert (await stale.received(3), stale.is_open, usual_twilio.rsi.writes) == ([], False, [])
    del stale.close
    await call.answer(confirm_booking="yes")
    assert usual_twilio.starts() == [at(12, 15, 30)]


async def test_a_socket_needs_twilios_signature(line):
    for headers in ({}, {"X-Twilio-Signature": signature("other", URL, {})}):
        with pytest.raises(ConnectionError):
            await line.wires.connect(URL, headers)


async def test_a_ticket_opens_only_its_own_call_and_only_until_that_moves_on(line):
    def ticket(call):
        return call.phone.exchanges[0].body.partition('name="ticket" value="')[2].partition('"')[0]

    victim, other = await line.at_read_back(), await line.call()
    for given in (ticket(other), ticket(victim), "", "é"):
        socket = await line.wires.connect(URL, SIGNED)
        await socket.send(
            {"type": "setup", "callSid": victim.phone.sid, "customParameters": {"ticket": given}}
        )
        assert (await socket.received(0), socket.is_open) == ([], False)
    assert victim.phone.relay.socket.is_open


@pytest.mark.parametrize(
    "frames",
    [
        ["{"],
        ["[]"],
        [b"{}"],
        [{"type": "prompt", "voicePrompt": 5}],
        [{"type": "dtmf", "digit": "12"}],
        [prompt("a" * 20_000)],
        [{"type": "setup", "callSid": "CA1", "customParameters": {}}],
        [{"type": "info"}] * 201,
    ],
    ids=["not JSON", "no object", "binary", "no words", "no key", "too long", "second setup", "too many"],
)
async def test_a_bad_frame_ends_that_socket_alone_and_its_call_goes_on(line, frames):
    call, other = await line.at_offers(), await line.call()
    socket = call.phone.relay.socket
    for frame in frames:
        await socket.send(frame)
    assert (await socket.received(0), socket.is_open, other.phone.relay.socket.is_open) == ([], False, True)
    assert (await call.answer(slot="Thursday")).asking == "confirm_booking"


async def test_a_frame_of_a_new_kind_and_a_fault_are_let_pass(line):
    call = await line.call()
    for frame in ({"type": "configUpdated"}, {"type": "error", "description": "64111"}):
        await call.phone.relay.socket.send(frame)
    await call.answer(intent="book an appointment")
    assert len(call.phone.relays) == 1


async def test_markup_in_the_settings_is_never_ssml(line):
    line.practice["answers"] = {"parking": 'Free <audio src="x"/> & near.'}
    await line.restart()
    call = await line.call()
    for words in ("is there parking?", "slower please"):
        await call.say(words)
        assert 'Free audio src="x"/ & near.' in call.heard


async def test_last_words_before_a_hang_up_reach_staff(line):
    call = await line.call()
    await call.say("0")
    await call.desk("no-answer")
    await call.phone.relay.socket.send(prompt("Please ring me about my stitches"))
    await call.hang_up()
    await line.wait(5)
    assert [task.details for task in await line.tasks()] == ["Please ring me about my stitches"]
