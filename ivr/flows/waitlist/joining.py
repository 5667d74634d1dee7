"""Putting a patient on the waitlist."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from ivr.dialogue import Failed, Heard, Permission, YesNo
from ivr.flows.booking.visit import Visit
from ivr.flows.line import Call, Outcome, texting_number
from ivr.flows.questions.texts import ask_mobile, explain
from ivr.services.messaging.operations import CheckNumber, RecordConsent
from ivr.services.rsi.models import Appointment, Patient
from ivr.services.rsi.operations import Upcoming
from ivr.services.waitlist.operations import JoinWaitlist, Waiting
from speech.values.when import Wish


@dataclass(frozen=True, kw_only=True)
class WishAboutWaitlist(YesNo):
    """Never asked. True to join, and False to leave."""

    only_at: str | None = None

    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        return heard.meant.waitlist if self.only_at in (None, heard.asked) else None


WAITLIST = WishAboutWaitlist(key="waitlist")
INSTEAD_OF_THE_OFFERS = WishAboutWaitlist(key="waitlist instead", only_at="slot")


def offer_waitlist(
    call: Call,
    patient: Patient,
    visit: Visit,
    wish: Wish,
    later: Appointment | None,
    passed: Sequence[datetime] = (),
) -> bool:
    """Whether they are now on it. Offers come by text, so a yes is also their consent to those."""
    was_asked_for, number = call.known(WAITLIST), texting_number(call, patient)
    waiting = Waiting(
        patient=patient,
        number=number,
        locale=call.locale,
        calendars=visit.calendars.every,
        kind=(visit.visit_type.id, visit.reason.id),
        wish=wish,
        is_new=visit.proposal.is_new,
        later=later,
        passed=tuple(passed),
        besides=_other_visits(call, patient),
    )
    if not (call.setting.practice.waitlist_check and (days := waiting.days(call.setting.today))):
        if was_asked_for:
            call.say("no_waitlist")
        return False
    if (known := call.fetch(CheckNumber(number=number))).failed:
        if was_asked_for:
            explain(call, known)
        if not (was_asked_for and (mobile := ask_mobile(call, "waitlist"))):
            return False
        waiting = waiting.model_copy(update={"number": mobile})
    wording, values = ("confirm_waitlist_sooner", {"start": later.start}) if later else ("", {})
    if not call.ask(
        Permission(key="confirm_waitlist", wording=wording, values=values, tries=2, otherwise=False)
    ):
        return False
    call.post(RecordConsent(number=waiting.number, patient=patient.id))
    call.post(JoinWaitlist(waiting=waiting))
    call.mark(Outcome.WAITLISTED)
    call.announce("waitlisted", last=days[-1])
    return True


def _other_visits(call: Call, patient: Patient) -> tuple[str, ...]:
    with suppress(Failed):
        return tuple(visit.id for visit in call.fetch(Upcoming(patient_id=patient.id)))
    return ()
