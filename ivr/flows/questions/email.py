"""Taking an email address. Few survive the recogniser, so after one miss the caller can text it instead."""

from dataclasses import dataclass, replace
from datetime import timedelta

from ivr.dialogue import Attempt, Failed, Heard, Listening, Note, Permission, Question, Scope, YesNo
from ivr.flows.line import Call
from ivr.flows.questions.pause import Pause
from ivr.flows.questions.texts import ask_mobile, can_text, explain
from ivr.services.messaging.operations import AskByText, ReadReply, Text
from speech.interpretation import Act

MOST_TRIES = 4
WAIT_FOR_REPLY = timedelta(minutes=4)
NONE, MISSED = "none", "missed"
TRIES = Note("tries at an email address", int)
TEXTED = Note("email address as texted", str)


@dataclass(frozen=True, kw_only=True)
class EmailAddress(Question[str]):
    answer_type = str
    shares_answer = False

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return heard.meant.given.email or (NONE if heard.meant.does(Act.HAS_NONE) else None)


EMAIL = EmailAddress(key="email", listening=Listening(pause=3), tries=1, otherwise=MISSED)
EMAIL_AGAIN = replace(EMAIL, wording="email_again")
BY_TEXT = Permission(key="confirm_email_by_text", tries=2, otherwise=False)


def ask_email(call: Call, purpose: object = None, *, mobile: str | None = None) -> str | None:
    """An address that has been spelled back and confirmed, if one can be had. Each `purpose` asks afresh."""
    while (tried := call.recall(TRIES, about=purpose) or 0) < MOST_TRIES:
        occasion = (purpose, tried)
        if tried == 1 and not call.by_text and call.ask(BY_TEXT, about=purpose):
            address = call.recall(TEXTED, about=occasion) or _by_text(call, mobile, occasion)
            call.keep(TEXTED, address, about=occasion)
        else:
            address = call.ask(EMAIL_AGAIN if tried else EMAIL, about=occasion)
        if address == NONE:
            break
        confirm = YesNo(key="confirm_email", values={"address": address})
        if address != MISSED and call.ask(confirm, about=(occasion, address)):
            return address
        call.keep(TRIES, tried + 1, about=purpose)
    return None


def _by_text(call: Call, mobile: str | None, occasion: object) -> str:
    number = mobile or call.setting.caller
    if not (number and can_text(call, number)) and not (number := ask_mobile(call, "email")):
        return MISSED
    request = Text(
        to=number,
        body=call.word("text.send_email", practice=call.setting.practice.name),
        valid_seconds=int(WAIT_FOR_REPLY.total_seconds()),
    )
    try:
        call.fetch(AskByText(text=request), about=occasion)
        return _await_reply(call, number, occasion)
    except Failed:
        call.say("text_unknown")
        return MISSED


def _await_reply(call: Call, number: str, occasion: object) -> str:
    pause = Pause(call, f"email {occasion}", WAIT_FOR_REPLY)
    while True:
        reply = call.fetch(ReadReply(number=number), about=(occasion, pause.count))
        if reply.request.failed:
            explain(call, reply.request)
            return MISSED
        if address := reply.email:
            return address
        if reply.body:
            call.say_once(Scope.TASK, "no_email_in_reply", reply=reply.body)
        elif not pause.count:
            call.say("reply_with_email")
        heard = pause.listen()
        if address := heard.meant.given.email:
            return address
        if heard.meant.does(Act.NO, Act.HAS_NONE, Act.WITHDRAW) or not pause.tick(heard):
            return MISSED
