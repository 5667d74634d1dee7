"""A caller who would rather go on by text."""

from ivr.dialogue import Heard, Permission, SideQuestion
from ivr.flows.line import Call, Outcome
from ivr.flows.questions.texts import ask_mobile, can_text
from ivr.services.messaging.operations import CarryOnByText
from speech.interpretation import Act

ASIDE = "by text"
TO_THIS_PHONE = Permission(key="confirm_caller_id", wording="confirm_go_on_by_text", tries=2, otherwise=False)


def side_question(call: Call, heard: Heard) -> SideQuestion | None:
    is_possible = call.setting.practice.text_conversations and not call.by_text
    return (
        SideQuestion(ASIDE)
        if is_possible and heard.meant.does(Act.BY_TEXT) and heard.asked != "channel"
        else None
    )


def go_on_by_text(call: Call) -> None:
    """What they have said goes with them. Returns if there is no phone to text."""
    number = call.setting.caller
    if not (number and can_text(call, number) and call.ask(TO_THIS_PHONE)):
        number = ask_mobile(call, ASIDE)
    if number:
        call.post(CarryOnByText(number=number))
        call.mark(Outcome.WENT_ON_BY_TEXT)
        call.announce("going_on_by_text")
        call.hang_up()
