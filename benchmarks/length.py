"""How long a booking takes on each channel, from a speaking rate and the waits that the line sets."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from ivr.observe.logs import configure_logging
from ivr.sandbox.catalogue import CATALOGUE
from ivr.sandbox.rsi.endpoints import SCOPED_ENDPOINTS
from tests.harness import KATHERINE, START, Line

WORDS_A_SECOND = 160 / 60
SECONDS_TO_BEGIN_AN_ANSWER = 0.5
TWILIOS_SECONDS = 0.5
"""To transcribe an answer and begin a reply. It is Twilio's figure for the relay, used for both."""
RSI_SECONDS = 0.3
AFTER_THE_YES = {"confirm_booking": "yes please", "confirm_text": "yes", "anything_else": "no thanks"}
BOOKINGS = {
    "all at once": {
        "intent": "I need a mole looked at, with Dr. Raman if she's got anything next week after 3",
        **KATHERINE,
        "slot": "Thursday",
        **AFTER_THE_YES,
    },
    "one fact an answer": {
        "intent": "I'd like to make an appointment",
        **KATHERINE,
        "reason": "a mole on my arm",
        "when": "next week after 3",
        "slot": "the first one",
        **AFTER_THE_YES,
    },
}


async def booking(answers, *, streaming):
    """Its length in seconds, from the greeting to the goodbye, and how many holds it had."""
    with TemporaryDirectory() as folder:
        line = Line(Path(folder), START)
        line.practice |= CATALOGUE | {"streaming": streaming}
        async with line.running():
            for endpoint in SCOPED_ENDPOINTS:
                line.rsi.faults.delay(endpoint.operation, RSI_SECONDS)
            call, waited, holds = await line.call(), 0, 0
            while key := call.asking:
                holds += key == "hold"
                waited += await _answer(call, answers.get(key, ""))
            assert len(line.starts()) == 1, call
    words = sum(len(text.split()) for _, text in call.phone.transcript)
    return words / WORDS_A_SECOND + waited, holds


async def _answer(call, words):
    """The seconds that pass with nobody speaking."""
    phone, clock = call.phone, asyncio.get_running_loop().time
    relay, began = phone.relay, clock()
    if relay:
        skipped_before = relay.socket.seconds_skipped
        await call.say(words, through_holds=False)
        set_by_us = relay.socket.seconds_skipped - skipped_before
    else:
        set_by_us = int(phone.gather.speech_timeout) if words else phone.gather.timeout + 1
        await call.say(words, through_holds=False)
    return SECONDS_TO_BEGIN_AN_ANSWER * bool(words) + set_by_us + TWILIOS_SECONDS + clock() - began


async def warm_up():
    """A worker's first booking also has the model read the practice's reasons."""
    await booking(BOOKINGS["all at once"], streaming=False)


async def main():
    await warm_up()
    for name, answers in BOOKINGS.items():
        for channel in ("<Gather>", "relay"):
            seconds, holds = await booking(answers, streaming=channel == "relay")
            print(f"{name}, by {channel}: {seconds:.0f} s, with {holds} holds")


if __name__ == "__main__":
    configure_logging("ERROR")
    asyncio.run(main())
