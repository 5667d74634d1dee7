import pytest

from ivr.dialogue.steering import command_in
from speech.labels import Act
from tests.listening import cases, heard

SAID = {
    Act.REPEAT: "What?|sorry, I didn't catch that|hold on, say that again|could you repeat that please"
    "|pardon",
    Act.RECAP: "right, what time was that again|what time was that",
    Act.BACK: "go back|no, can we go back a step|back",
    Act.RESTART: "let's start again|go back to the beginning|main menu",
    Act.WAIT: "hold on|let me find my glasses|just a second dear|hang on I need to get a pen"
    "|wait a minute|can I ask my daughter first?",
    Act.SLOWER: "slow down|you're talking too fast|can you say that again more slowly",
    Act.HELP: "help|what can I say|I'm confused|I don't understand",
    Act.PERSON: "operator|I want a human|can I talk to somebody about my bill|no, the front desk please"
    "|I don't want to talk to a machine",
    Act.ROBOT: "are you a robot?|is this a real person?|am I speaking to a human or a computer",
    Act.GOODBYE: "bye bye|okay goodbye|I'll call back later",
    Act.HELLO: "hello?|are you still there?|hello can you hear me",
    None: "I need help with a rash|a spot on my back|my last name is Person|I want to see someone on Tuesday"
    "|right|what time do you open|can I ask about my daughter"
    "|anyone|no wait, Thursday|hold on, it's March 3rd 1950"
    "|I need to go back to Dr. Lee|yes thanks bye|what about Friday|in person|the second|uh huh||yes"
    "|I don't need to speak to anyone|hello I need an appointment|yes thank you again",
}


@pytest.mark.parametrize(("text", "command"), cases(SAID))
def test_commands_are_told_from_answers(text, command):
    assert command_in(heard(text, "confirm_text")) is command
