"""A reply to a reminder by text. It concerns that visit alone, so needs no verifying.

The reminder is itself the read-back of a confirmation. A cancellation gets one of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Option, Partly, Phrase, ReadBack, YesNo
from ivr.flows.appointments.existing import AppointmentChoice
from ivr.flows.appointments.scheduling import open_directory
from ivr.flows.asides.visit_facts import warn_of_late_fee
from ivr.flows.booking.book import book_visit
from ivr.flows.booking.wishes import as_wanted, names_other_time, points_at, wished_times
from ivr.flows.line import REMINDER, SUBJECT, Call, Outcome
from ivr.flows.questions.other_business import OtherBusiness, finish_reply, take_up
from ivr.services.reminders.operations import CloseReminder, Reminder, never_confirmed
from ivr.services.rsi.models import MOVING, Appointment
from ivr.services.rsi.operations import Cancel, ConfirmAttendance, Upcoming
from ivr.services.staff.operations import TellStaff
from speech.interpretation import Act, Field, Intent, Place, Role

COMING, NOT_COMING = "1", "2"


@dataclass(frozen=True, kw_only=True)
class Reminded(ReadBack):
    """Its details end in the question."""

    def prompt(self, attempt: Attempt) -> Phrase:
        return Phrase.of("say.in_turn", sentences=[])

    def apology(self, heard: Heard) -> None:
        return None


@dataclass(frozen=True, kw_only=True)
class ReallyCancel(Reminded):
    """The digits keep the meaning that the reminder gave them."""

    def read(self, heard: Heard, attempt: Attempt) -> bool | Partly | None:
        swapped = {COMING: NOT_COMING, NOT_COMING: COMING}.get(heard.keys, heard.keys)
        return super().read(heard.model_copy(update={"keys": swapped}), attempt)


@dataclass(frozen=True, kw_only=True)
class WhichVisit(AppointmentChoice):
    practice: str

    def match(self, heard: Heard, among: Sequence[Option[Appointment]]) -> Sequence[Option[Appointment]]:
        """By the patient's name too."""
        named = heard.named([option.aliases[0] for option in among], Field.FIRST)
        return [among[at] for at in named] or super().match(heard, among)

    def prompt(self, attempt: Attempt) -> Phrase:
        page, _ = self._page(attempt)
        return Phrase.of(
            "text.reply_which",
            practice=self.practice,
            options=[
                Phrase("text.reply_option", {**option.label.values, "letter": number})
                for number, option in enumerate(page, 1)
                if isinstance(option.label, Phrase)
            ],
        )


@dataclass(frozen=True, kw_only=True)
class Wanted(OtherBusiness):
    """What the words ask for, besides a plain yes or no. Only a cancellation or a move is about the visit."""

    visits: Sequence[Appointment]

    def overhear(self, heard: Heard, current: Intent | None) -> Intent | None:
        meant, wanted = heard.meant, super().overhear(heard, current)
        if (
            current is Intent.RESCHEDULE
            or wanted in (Intent.CONFIRM, Intent.LOOKUP)
            or heard.asked == "appointment"
        ):
            return None
        is_for_more = meant.does(Act.ALSO) or meant.pieces(Field.REASON) or meant.waitlist is not None
        has_new_time = any(said.role is not Role.REFUSED for said in wished_times(heard))
        if meant.does(Act.MOVE) or (
            has_new_time and wanted in (Intent.BOOK, Intent.RESCHEDULE) and not is_for_more
        ):
            return Intent.RESCHEDULE
        if heard.answered and wanted is not Intent.CANCEL:
            return None
        return Intent.CANCEL if wanted is Intent.RESCHEDULE else wanted

    def is_about_another(self, heard: Heard, wanted: Intent) -> bool:
        roles = (Role.HELD, Role.WANTED, Role.REFUSED) if wanted is Intent.CANCEL else (Role.HELD,)
        held = as_wanted(heard.meant.times, *roles)
        names_other_day = held and not any(points_at(heard, visit.start, held) for visit in self.visits)
        return bool(names_other_day or heard.meant.points_to(Place.OTHER))


def answer_reminder(call: Call, reminders: Sequence[Reminder]) -> None:
    """Returns after a move, and otherwise ends the conversation or takes up some other business."""
    question = Wanted(key="wanted of a reminder", visits=[each.appointment for each in reminders])
    wanted = call.known(question)
    call.withdraw(TellStaff)
    if call.just_said and call.just_said.meant.acts == (Act.DONE,) and not call.has_written:
        call.say("goodbye")
        finish_reply(call)
    if wanted and (
        wanted not in (Intent.CANCEL, Intent.RESCHEDULE) or question.is_about_another(call.remarks[0], wanted)
    ):
        take_up(call, wanted)
    reminder, *others = reminders
    if others:
        if not (wanted or call.ask(YesNo(key="confirm_attendance", wording=REMINDER))):
            wanted = Intent.CANCEL
        reminder = _choose(call, reminders)
    call.keep(SUBJECT, reminder.patient)
    if wanted is Intent.RESCHEDULE:
        return _move(call, reminder)
    if wanted or not _confirm(call, reminder, is_first=not others):
        _cancel(call, reminder)
    finish_reply(call)


def _choose(call: Call, reminders: Sequence[Reminder]) -> Reminder:
    options = [
        Option(each.appointment.id, _words(call, each, "option"), each.appointment, [each.patient.first_name])
        for each in reminders
    ]
    practice = call.setting.practice.name
    visit = call.ask(
        WhichVisit(key="appointment", options=options, page_size=len(options), practice=practice)
    )
    return next(each for each in reminders if each.appointment == visit)


def _confirm(call: Call, reminder: Reminder, *, is_first: bool) -> bool:
    """False after a no."""
    visit = reminder.appointment
    read_back = Reminded(
        key="confirm_attendance",
        wording=REMINDER if is_first else f"chosen {REMINDER}",
        details=_words(call, reminder, "unsure"),
        contradicts=lambda heard: names_other_time(heard, visit.start),
        no_is_final=True,
    )
    done = call.commit(
        ConfirmAttendance(patient=reminder.patient, appointment=visit, if_unchanged=True), read_back
    )
    if done is not None:
        _tell(
            call, reminder, "confirm" if done else "stale", Outcome.CONFIRMED if done else Outcome.LOOKED_UP
        )
    return done is not None


def _cancel(call: Call, reminder: Reminder) -> None:
    """Staff hear of someone who has said that they cannot come, and never answers the read-back."""
    visit = reminder.appointment
    fee = call.setting.practice.late_fee(visit.start, call.setting.began, call.locale)
    details = _words(call, reminder, "late_read_back" if fee else "read_back", fee=fee)
    if not call.has_written:
        call.pledge(never_confirmed(reminder))
    read_back = ReallyCancel(key="confirm_cancel", details=details, no_is_final=True)
    done = call.commit(Cancel(patient=reminder.patient, appointment=visit, if_unchanged=True), read_back)
    call.withdraw(TellStaff)
    if done is None:
        call.say("left_as_it_is")
        call.mark(Outcome.REMINDER_ANSWERED)
        call.mark(Outcome.LOOKED_UP)
    else:
        _tell(call, reminder, "cancel" if done else "stale", Outcome.CANCELLED if done else Outcome.LOOKED_UP)


def _move(call: Call, reminder: Reminder) -> None:
    directory, then = open_directory(call, *MOVING), reminder.appointment
    upcoming = call.fetch(Upcoming(patient_id=reminder.patient.id))
    old = next((visit for visit in upcoming if (visit.id, visit.start) == (then.id, then.start)), None)
    if old is None:
        _tell(call, reminder, "stale", Outcome.LOOKED_UP)
        finish_reply(call)
    call.mark(Outcome.REMINDER_ANSWERED)
    call.say("moving", visit=old.described(briefly=True))
    warn_of_late_fee(call, old)
    book_visit(call, directory, reminder.patient, like=old)


def _tell(call: Call, reminder: Reminder, key: str, outcome: Outcome) -> None:
    call.announce("in_turn", sentences=[_words(call, reminder, key)])
    call.mark(Outcome.REMINDER_ANSWERED)
    call.mark(outcome)
    if outcome is not Outcome.CONFIRMED:
        call.post(CloseReminder(number=reminder.number, appointment_id=reminder.appointment.id))


def _words(call: Call, reminder: Reminder, key: str, **values: object) -> Phrase:
    return Phrase.of(f"text.reply_{key}", practice=call.setting.practice.name, **reminder.wording, **values)
