import pytest

from speech.locale import Locale
from speech.matching.commands import Command, read_command

EN = Locale("en", "US")
SAID = {
    Command.REPEAT: "What?|sorry, I didn't catch that|hold on, say that again|could you repeat that please"
    "|pardon|right, what time was that again|what time was that",
    Command.BACK: "go back|no, can we go back a step|back",
    Command.START_OVER: "let's start again|go back to the beginning|main menu",
    Command.WAIT: "hold on|let me find my glasses|just a second dear|hang on I need to get a pen"
    "|wait a minute|can I ask my daughter first?",
    Command.SLOWER: "slow down|you're talking too fast|can you say that again more slowly",
    Command.HELP: "help|what can I say|I'm confused|I don't understand",
    Command.PERSON: "operator|I want a human|can I talk to somebody about my bill|no, the front desk please"
    "|I don't want to talk to a machine",
    Command.ROBOT: "are you a robot?|is this a real person?|am I speaking to a human or a computer",
    Command.GOODBYE: "bye bye|okay goodbye|I'll call back later",
    Command.HELLO: "hello?|are you still there?|hello can you hear me",
    None: "I need help with a rash|a spot on my back|my last name is Person|I want to see someone on Tuesday"
    "|right|what time do you open|can I ask about my daughter"
    "|anyone|a repeat visit|I don't need a person|no wait, Thursday|hold on, it's March 3rd 1950|yes, no wait"
    "|I need to go back to Dr. Lee|yes thanks bye|what about Friday|in person|the second|uh huh||yes"
    "|I don't need to speak to anyone|hello I need an appointment|thanks again|yes thank you again|the back",
}


@pytest.mark.parametrize(("text", "command"), [(t, c) for c, texts in SAID.items() for t in texts.split("|")])
def test_commands_are_told_from_answers(text, command):
    assert read_command(text, EN) is command
