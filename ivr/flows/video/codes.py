"""Doctorsa's one-time code: where it goes, and all that can go wrong with it."""

from datetime import datetime

from ivr.dialogue import Listening, Note, Option, Phrase, Value
from ivr.flows.line import Call
from ivr.flows.questions.email import ask_email
from ivr.flows.questions.texts import ask_mobile
from ivr.flows.video.questions import ChannelChoice, Code
from ivr.flows.video.session import NeedsNewSession, cannot_go_on
from ivr.services.doctorsa.operations import CODE_DIGITS, CheckCode, Contact, SendCode, SetContact, VideoVisit
from speech.interpretation import Channel, CodeTrouble

MOST_CODES = 4
MOST_WRONG_CODES = 4
SECONDS_TO_LOOK = 30
SILENCES_TO_LOOK = 4


class Tries(Value):
    """What has been tried in this task, across sessions."""

    new_addresses: int = 0
    requests: int = 0
    sent: int = 0
    wrong: int = 0
    not_before: datetime | None = None
    phone: str | None = None
    """A number that replaces the one confirmed at the start."""
    new_phone_wanted: bool = False


TRIES = Note("code tries", Tries)
CONTACTS = Note("contacts set", list[Contact])
ANNOUNCED = Note("code request announced", bool)


class Verification:
    def __init__(self, call: Call, session: str, channels: tuple[Channel, ...], phone: str) -> None:
        self._call = call
        self._session = session
        self._channels = channels
        self._tries = call.recall(TRIES) or Tries()
        self._question = ChannelChoice(
            key="channel",
            options=[Option(channel, Phrase.of(f"video.{channel}_name"), channel) for channel in channels],
            unlisted=[Option("neither", "", False)],
        )
        if self._tries.new_phone_wanted:
            number = ask_mobile(call, self._tries.new_addresses) or cannot_go_on(call, "video_unreachable")
            self._note(phone=number, new_phone_wanted=False)
        self.phone = self._tries.phone or phone
        self.contact = self._choose_contact()
        self._set_contact()

    def complete(self, visit: VideoVisit) -> str:
        """Send a code and take it back. Returns the visit's id once its link is on its way."""
        call, channel = self._call, self.contact.channel
        count = CODE_DIGITS[channel]
        listening = Listening(wait=SECONDS_TO_LOOK, pause=3, key_count=count, dictated="digits")
        question = Code(key="code", count=count, listening=listening, patience=SILENCES_TO_LOOK)
        while self._tries.wrong < MOST_WRONG_CODES:
            self._send_code()
            occasion = (self._session, self.contact, self._tries.requests, self._tries.wrong)
            answer = call.ask(question, about=occasion)
            if not answer.isdecimal():
                self._mend(CodeTrouble(answer))
                continue
            check = call.fetch(CheckCode(visit=visit, channel=channel, code=answer), about=occasion)
            if check.outcome == "accepted":
                return check.visit_id
            if check.outcome == "no_link":
                cannot_go_on(call, "video_no_link")
            call.say("code_wrong")
            self._note(wrong=self._tries.wrong + 1)
        cannot_go_on(call, "video_too_many_codes")

    def _choose_contact(self) -> Contact:
        call = self._call
        channel = call.choose(self._question)
        if not isinstance(channel, Channel):
            cannot_go_on(call, "video_unreachable")
        if channel is Channel.WHATSAPP:
            return Contact(channel=channel, address=self.phone)
        address = ask_email(call, self._tries.new_addresses, mobile=self.phone) or cannot_go_on(
            call, "video_no_email"
        )
        return Contact(channel=channel, address=address)

    def _set_contact(self) -> None:
        contacts = self._call.recall(CONTACTS, about=self._session) or []
        if contacts[-1:] != [self.contact]:
            contacts.append(self.contact)
            self._call.keep(CONTACTS, contacts, about=self._session)
            self._note(not_before=None)
        change = SetContact(session=self._session, contact=self.contact, replacing=len(contacts) > 1)
        if not self._call.fetch(change):
            raise NeedsNewSession

    def _send_code(self) -> None:
        """A code goes out once for each contact, and again only when the caller asks."""
        call, tries = self._call, self._tries
        occasion = (self._session, self.contact, tries.requests)
        if call.recall(ANNOUNCED, about=occasion):
            return
        if tries.sent >= MOST_CODES:
            cannot_go_on(call, "video_too_many_codes")
        send = SendCode(
            session=self._session,
            contact=self.contact,
            caller=call.setting.caller,
            not_before=tries.not_before,
        )
        sending = call.fetch(send, about=occasion)
        if sending.outcome == "too_many":
            cannot_go_on(call, "video_too_many_codes")
        how, count = Phrase.of(f"video.{self.contact.channel}"), CODE_DIGITS[self.contact.channel]
        call.say(f"code_{sending.outcome}", how=how, count=count, seconds=sending.wait_seconds)
        call.keep(ANNOUNCED, True, about=occasion)
        self._note(sent=tries.sent + (sending.outcome != "too_soon"), not_before=sending.next_at)
        if sending.outcome == "refused":
            self._mend(CodeTrouble.WRONG_ADDRESS)

    def _mend(self, trouble: CodeTrouble) -> None:
        call, channel = self._call, self.contact.channel
        self._note(requests=self._tries.requests + 1)
        if trouble is CodeTrouble.WRONG_ADDRESS:
            self._note(
                new_addresses=self._tries.new_addresses + 1, new_phone_wanted=channel is Channel.WHATSAPP
            )
            call.revise(self._question, channel)
        if trouble is CodeTrouble.OTHER_CHANNEL:
            for other in self._channels:
                if other is not channel:
                    call.revise(self._question, other)
            call.say("only_channel", how=Phrase.of(f"video.{channel}"))
            call.keep(ANNOUNCED, True, about=(self._session, self.contact, self._tries.requests))

    def _note(self, **changes: object) -> None:
        self._tries = self._tries.model_copy(update=changes)
        self._call.keep(TRIES, self._tries)
