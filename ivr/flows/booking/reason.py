"""What the visit is for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ivr.config.rules import Ground, Proposal, judge
from ivr.dialogue import Attempt, Browse, Failed, Heard, Manner, Option, Partly, Phrase, Scope
from ivr.dialogue.choices import Shortlist
from ivr.flows.booking.refusals import ages
from ivr.flows.line import OPENINGS, REASON, Call
from ivr.flows.questions.directory_choices import NOT_LISTED, DirectoryChoice, directory_choice
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.rsi.models import Entry
from ivr.services.rsi.operations import NeedsInsurance
from speech.interpretation import Field

LONGEST_LIST_READ_OUT = 9
REASON_KEYS = (*OPENINGS, "existing_patient", "name", "dob")


@dataclass(frozen=True, kw_only=True)
class ReasonChoice(DirectoryChoice):
    """Callers describe what is wrong, and seldom know what the practice calls it."""

    fitting: Callable[[Heard, bool], Sequence[Entry]]
    """Those that the words describe: one, or a few that are close. It is told whether they were asked for."""

    @property
    def is_long(self) -> bool:
        return len(self.options) > LONGEST_LIST_READ_OUT

    def match(self, heard: Heard, among: Sequence[Option[Entry]]) -> Sequence[Option[Entry]]:
        """In a long list one word is shared by too many to go by."""
        return super().match(heard, among) if len(among) <= LONGEST_LIST_READ_OUT + 1 else []

    def prompt(self, attempt: Attempt) -> Phrase:
        if attempt.is_written:  # No text names a reason, so none lists them.
            return Phrase.of("ask.reason_again" if attempt.manner or attempt.part else "ask.reason_open")
        if self.is_long and attempt.manner is Manner.GUIDED and not attempt.so_far(Shortlist):
            return Phrase.of("ask.reason_again")
        return super().prompt(attempt)

    def read(self, heard: Heard, attempt: Attempt) -> Entry | Partly | None:
        if attempt.is_written:
            return self.narrow(self.match(heard, self.options)) or self._by_meaning(heard, asked=True)
        is_listed = attempt.so_far(Shortlist) is not None or attempt.manner is Manner.KEYPAD
        if (is_listed or not self.is_long) and (answer := super().read(heard, attempt)):
            is_starting_over = self.is_long and answer == Partly(Shortlist()) and not heard.keys
            return NOT_LISTED if is_starting_over else answer
        if heard.keys:
            return super().read(heard, attempt)
        found = self._by_meaning(heard, asked=True)
        if is_listed and isinstance(found, Partly):
            # The same few again would only repeat the question.
            first = self._options_of(self.fitting(heard, True))[0]
            return first.value if first in self._open(attempt) and self.is_long else found
        has_tried = attempt.manner is not Manner.PLAIN or Browse.wanted_in(heard) is Browse.NONE
        return found or (NOT_LISTED if self.is_long and has_tried else None)

    def overhear(self, heard: Heard, current: Entry | None) -> Entry | Partly | None:
        if current and heard.answered and heard.asked in ("when", "location", "provider"):
            return None  # Another symptom, mentioned in passing, is no change of reason.
        if found := super().overhear(heard, current):
            return found
        is_offered = current is None and heard.asked in REASON_KEYS
        corrects = current and self.is_long and (heard.meant.answer is False or not heard.answered)
        if corrects and current in self.fitting(heard, False):
            return None
        return self._by_meaning(heard, asked=False) if is_offered or corrects else None

    def _by_meaning(self, heard: Heard, *, asked: bool) -> Entry | Partly | None:
        return self.narrow(self._options_of(self.fitting(heard, asked)))

    def _options_of(self, entries: Sequence[Entry]) -> list[Option[Entry]]:
        return [
            option for entry in entries for option in (*self.options, *self.unlisted) if option.value == entry
        ]


def reason_question(call: Call, reasons: Sequence[Entry], proposal: Proposal) -> ReasonChoice:
    """Those that the patient may not book are understood, and never offered."""
    practice = call.setting.practice
    grounds = {each.id: judge(practice, replace(proposal, reason=each.name)) for each in reasons}
    offered = [each for each in reasons if grounds[each.id] is None]

    def fitting(heard: Heard, asked: bool) -> Sequence[Entry]:
        found = described_in(call, heard, reasons, asked=asked)
        allowed = [each for each in found if grounds[each.id] is None]
        # One that is not allowed is taken only where it is the best fit, and is then refused.
        return found[:1] if found and grounds[found[0].id] is Ground.DESK_ONLY else allowed or found[:1]

    return ReasonChoice(**vars(directory_choice("reason", Field.REASON, offered, reasons)), fitting=fitting)


def described_in(call: Call, heard: Heard, reasons: Sequence[Entry], *, asked: bool) -> list[Entry]:
    practice, words = call.setting.practice, ", ".join(heard.meant.pieces(Field.REASON))
    names = [
        each.aliases if practice.reason(each.name).say else (each.name, *each.aliases) for each in reasons
    ]
    return [reasons[at] for at in call.setting.meaning.reasons(words, names, heard.locale, asked=asked)]


def choose_reason(call: Call, question: ReasonChoice, proposal: Proposal, *, carried: str | None) -> Entry:
    """`carried` is the reason of a visit that is being moved, of which nothing may be said."""
    practice = call.setting.practice
    reason = call.choose(question) if question.options else call.known(question) or NOT_LISTED
    if reason == NOT_LISTED:
        call.did_not_follow(question.key)
        to_desk(call, "reason_not_found" if question.is_long else None, cause=Cause.NOT_LISTED)
    # Once the booking has been sent, a change of rules must not hide its outcome.
    ground = None if call.has_written else judge(practice, replace(proposal, reason=reason.name))
    if ground is Ground.REASON_AGES:
        call.say("reason_ages", ages=ages(practice.reason(reason.name).ages))
    if ground:
        to_desk(call, None if ground is Ground.REASON_AGES else "desk_books_that", cause=Cause.PRACTICE_RULE)
    if reason.name != carried:
        call.keep(REASON, reason.name)
        call.prepare(NeedsInsurance(procedure_id=reason.id))
    return reason


def mention_insurance(call: Call, reason: Entry) -> None:
    """With the offers, so that the search need not wait for it."""
    with suppress(Failed):
        if call.fetch(NeedsInsurance(procedure_id=reason.id)):
            call.say_once(Scope.TASK, "needs_insurance", reason=reason.name)
