"""A call as it is stored: the engine's record, the last reply, and the transcript."""

import re
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from ivr.dialogue import Ask, Heard, Record, Reply, Value
from ivr.flows import subject_of
from ivr.flows.line import OPENINGS, Outcome
from ivr.flows.staff.desk import HANDOVER
from ivr.services.reminders.operations import Reminder
from ivr.services.rsi.models import Person
from ivr.services.waitlist.operations import Offer
from speech.describing import describe
from speech.text.words import plain
from speech.values.numbers import dictated_words

CODE_QUESTION = "code"
CODE_LEFT_OUT = "(code)"
LONGEST_SPEECH = timedelta(seconds=58)
WORDS_A_SLOW_MINUTE = 100
SHORTEST_REPEAT_WORDS = 3
LONGEST_TEXT = 1600


class Said(Value):
    by: Literal["line", "caller", "keys", "staff"]
    text: str
    meant: tuple[str, ...] = ()
    """What the line took it to mean, in words for staff."""
    missed_at: str | None = None
    """The question at which it was not understood."""
    staff: str | None = None


class SavedCall(BaseModel):
    caller: str | None
    forwarded_from: str | None = None
    called: str | None = None
    is_over_the_limit: bool = False
    began: datetime
    record: Record
    reply: Reply | None = None
    replied_at: datetime | None = None
    transcript: list[Said] = []
    code_was_asked: bool = False
    settings_version: int = 0
    socket: int | None = None
    """The number of the one that may carry the call. None by <Gather>."""
    site: str = ""
    patients: list[str] = []
    """The names of all who were verified or registered."""
    names_given: list[str] = []
    numbers_given: list[str] = []

    # Where the line began it.
    reminders: tuple[Reminder, ...] = ()
    offer: Offer | None = None
    offer_has_lapsed: bool = False
    is_in_doubt: bool = False
    """The next text may be an answer to something else."""

    # By text.
    is_opening: bool = False
    """The first text has yet to be taken. The question that it answers is not sent."""
    texts_taken: list[str] = []
    unsent: list[str] = []
    """Sentences that go with the next question."""
    has_replaced_read_back: bool = False
    staff: str | None = None
    """Who has taken it over."""

    @property
    def is_asking(self) -> bool:
        return isinstance(self.reply, Ask) and self.reply.key not in OPENINGS

    @property
    def got_nowhere(self) -> bool:
        """Whether the last words were not understood, or could only be passed on."""
        last = next((said for said in reversed(self.transcript) if said.by != "line"), None)
        is_message = self.record.outcomes[-1:] == [Outcome.MESSAGE] and (
            HANDOVER.name in self.record.facts or not self.is_asking
        )
        return bool(last and last.missed_at) or is_message

    def is_repeated_by(self, text: str) -> bool:
        """Whether the words are those that began it or were last missed, with nothing said since."""
        theirs = [said for said in self.transcript if said.by != "line"]
        is_same = (
            theirs and plain(theirs[-1].text) == plain(text) and len(text.split()) >= SHORTEST_REPEAT_WORDS
        )
        return bool(is_same and (len(theirs) == 1 or theirs[-1].missed_at))

    def take_over_from(self, call: "SavedCall") -> None:
        self.record = call.record.carried_on().model_copy(update={"is_written": True})
        self.site, self.patients, self.settings_version = call.site, call.patients, call.settings_version

    @property
    def every_name(self) -> list[str]:
        """The surest first. A call from before these were noted has only what its record still holds."""
        subject, heard = subject_of(self.record), (each.meant.given.name for each in self.record.all_heard)
        names = (*self.patients, subject and subject.name, *reversed(self.names_given), *heard)
        return list(dict.fromkeys(str(name) for name in names if name))

    @property
    def every_number(self) -> list[str]:
        subject = subject_of(self.record)
        return list(filter(None, [self.caller, subject.phone if subject else None, *self.numbers_given]))

    def rewound_to(self, earlier: bytes) -> "SavedCall":
        """Turns are numbered on, so that nothing of the turn undone is taken for the new one's."""
        rewound = SavedCall.model_validate_json(earlier)
        rewound.record.turn = self.record.turn
        return rewound

    def may_have_cut(self, heard: Heard, now: datetime) -> bool:
        """<Gather> stops listening after a minute, and does not say that it did."""
        if self.socket or self.record.is_written:
            return False
        took_a_minute = self.replied_at is not None and now - self.replied_at >= LONGEST_SPEECH
        return bool(heard.text) and (took_a_minute or len(heard.text.split()) >= WORDS_A_SLOW_MINUTE)

    def note_heard(self, heard: Heard) -> None:
        """Once a code is about, it may be said at any question, so no run of digits is kept."""
        words = heard.keys or heard.text
        digits = sum(
            character.isdigit() for word in dictated_words(words, heard.locale) for character in word
        )
        is_part_of_code = isinstance(self.reply, Ask) and self.reply.key == CODE_QUESTION and heard.keys
        if (self.code_was_asked and digits > 1) or is_part_of_code:
            words = CODE_LEFT_OUT
        if words:
            meant = () if words == CODE_LEFT_OUT else tuple(describe(heard.meant))
            self.transcript.append(
                Said(
                    by="keys" if heard.keys and not self.record.is_written else "caller",
                    text=words,
                    meant=meant,
                )
            )
        given = heard.meant.given
        if given.name and heard.text:
            _add(self.names_given, str(given.name))
        if given.phone and given.phone.number:
            _add(self.numbers_given, given.phone.number)

    def note_missed(self, question: str) -> None:
        """Of the words that this turn began with, if it began with any."""
        if self.transcript and self.transcript[-1].by != "line":
            self.transcript[-1] = self.transcript[-1].model_copy(update={"missed_at": question})

    def note_subject(self, subject: Person | None) -> None:
        if subject:
            _add(self.patients, str(subject.name))
            _add(self.numbers_given, subject.phone)

    def note_reply(self, reply: Reply) -> None:
        text = " ".join(_sentences(reply))
        if isinstance(reply, Ask) and reply.key == CODE_QUESTION:
            self.code_was_asked = True
            text = re.sub(r"\b\d(?: \d)+\b", CODE_LEFT_OUT, text)
        if text:
            self.transcript.append(Said(by="line", text=text))

    def write_reply(self, reply: Reply) -> str:
        """The one message that is to go now, if any is."""
        sentences = [*self.unsent, *filter(None, _sentences(reply))]
        if self.is_opening:
            # The greeting comes first, and the question has been answered already.
            self.unsent = (
                [] if self.reminders or self.offer else [*sentences[len(self.unsent) : -1], *self.unsent]
            )
            return ""
        self.unsent = sentences if self.record.holding else []
        if body := "" if self.unsent else " ".join(sentences)[-LONGEST_TEXT:]:
            self.transcript.append(Said(by="line", text=body))
        return body


def _sentences(reply: Reply) -> tuple[str, ...]:
    return (*reply.statements, *(reply.prompt if isinstance(reply, Ask) else ()))


def _add(known: list[str], value: str) -> None:
    if value not in known:
        known.append(value)
