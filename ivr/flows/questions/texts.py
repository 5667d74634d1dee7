"""Asking where a text may go, and offering a booking's details by text."""

from dataclasses import dataclass, replace

from ivr.dialogue import Failed, Heard, Note, Permission, YesNo
from ivr.flows.appointments.reminders import is_worth_reminding, offer_reminder_calls, offer_reminders, remind
from ivr.flows.line import Call
from ivr.flows.questions.fields import PhoneNumber
from ivr.services.messaging.operations import CheckNumber, Delivery, RecordConsent, SendText, Text
from ivr.services.rsi.models import Appointment, Patient
from speech.interpretation import Act

MOST_NUMBERS = 3


@dataclass(frozen=True, kw_only=True)
class Elsewhere(YesNo):
    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        other = heard.meant.does(Act.OTHER_PHONE) or heard.meant.given.phone
        return True if heard.asked == "confirm_text" and other else None


WANTS_DETAILS = Permission(key="confirm_text", tries=2, otherwise=False)
ELSEWHERE = Elsewhere(key="text elsewhere")
DETAILS_TRIED = Note("numbers tried for the details", list[str])


def ask_mobile(call: Call, purpose: object) -> str | None:
    """A number that the caller has confirmed and that may take texts. Each `purpose` asks afresh."""
    tries = Note("tries at a mobile number", int)
    question = PhoneNumber(
        key="phone", wording="text_number", caller=call.setting.caller, otherwise="", may_decline=True
    )
    while (tried := call.recall(tries, about=purpose) or 0) < MOST_NUMBERS:
        number = call.ask(question, about=(purpose, tried))
        if not number:
            break
        confirm = Permission(key="confirm_number", values={"number": number}, otherwise=False)
        if can_text(call, number) and call.ask(confirm, about=(purpose, tried, number)):
            return number
        call.keep(tries, tried + 1, about=purpose)
    return None


def can_text(call: Call, number: str) -> bool:
    known = call.fetch(CheckNumber(number=number))
    if known.failed:
        explain(call, known)
    return not known.failed


def explain(call: Call, delivery: Delivery) -> None:
    call.say(f"text_{delivery.name.lower()}" if delivery.failed else "text_unknown")


def offer_details(call: Call, patient: Patient, booked: Appointment, preparation: str) -> None:
    """The booking stands whatever happens here."""
    if call.by_text:
        offer_reminders(call, patient, [booked])
    elif not _text_details(call, patient, booked, preparation):
        offer_reminder_calls(call, patient, [booked])


def _text_details(call: Call, patient: Patient, booked: Appointment, preparation: str) -> bool:
    """Whether they may have gone."""
    elsewhere = call.known(ELSEWHERE)
    reminding = is_worth_reminding(call, booked)
    question = replace(WANTS_DETAILS, wording="confirm_text_and_reminder") if reminding else WANTS_DETAILS
    if not (elsewhere or call.ask(question)):
        return False
    body = call.word(
        "text.booked_with_preparation" if preparation else "text.booked",
        preparation=preparation,
        practice=call.setting.practice.name,
        name=patient.first_name,
        provider=booked.provider_name,
        location=booked.location_name,
        start=booked.start,
    )
    while len(tried := call.recall(DETAILS_TRIED) or []) < MOST_NUMBERS:
        number = ask_mobile(call, tried) if tried or elsewhere else patient.phone
        if number is None:
            return False
        delivery = _send(call, number, body, patient.id)
        if reminding and not delivery.failed:
            remind(call, patient, booked, number)
        if delivery in (Delivery.SENT, Delivery.DELIVERED):
            call.say("texted")
            return True
        explain(call, delivery)
        if delivery is not Delivery.LANDLINE:
            return not delivery.failed
        call.keep(DETAILS_TRIED, [*tried, number])
    return False


def _send(call: Call, number: str, body: str, patient_id: str) -> Delivery:
    try:
        if (known := call.fetch(CheckNumber(number=number))).failed:
            return known
        call.post(RecordConsent(number=number, patient=patient_id))
        return call.fetch(SendText(text=Text(to=number, body=body)))
    except Failed:
        return Delivery.UNKNOWN
