"""Changing a patient's phone, email or address. What is on file is never spoken."""

from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Note, Phrase, Question, ReadBack
from ivr.flows.appointments.scheduling import open_directory
from ivr.flows.line import NEW_PHONE, OPENINGS, Call, Outcome
from ivr.flows.patients.identify import identify
from ivr.flows.questions.address import ask_address, forget_address, spoken
from ivr.flows.questions.email import ask_email
from ivr.flows.questions.fields import PhoneNumber
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.rsi.models import UPDATING, Patient
from ivr.services.rsi.operations import MissingDetails, UpdatePatient
from speech.interpretation import Act, ContactField

MOST_READ_BACKS = 3
FIELD_KEYS = {"1": ContactField.PHONE, "2": ContactField.EMAIL, "3": ContactField.ADDRESS}
READ_BACKS = Note("read-backs of an update", int)


@dataclass(frozen=True, kw_only=True)
class Fields(Question[list[ContactField]]):
    answer_type = list[ContactField]

    def read(self, heard: Heard, attempt: Attempt) -> list[ContactField] | None:
        if heard.keys in FIELD_KEYS:
            return [FIELD_KEYS[heard.keys]]
        return list(heard.meant.given.contact_fields) or None

    def overhear(self, heard: Heard, current: list[ContactField] | None) -> list[ContactField] | None:
        named = list(heard.meant.given.contact_fields)
        corrects = (
            current and not heard.answered and not heard.meant.is_question and set(named).isdisjoint(current)
        )
        return named if named and (heard.asked in OPENINGS or corrects) else None


FIELDS = Fields(key="field")


def update(call: Call) -> None:
    open_directory(call, *UPDATING)
    if ContactField.OTHER in (call.known(FIELDS) or ()):
        to_desk(call, "cannot_do")
    patient = identify(call)
    fields = call.ask(FIELDS)
    # RSI refuses an update that leaves any of them empty.
    if ContactField.OTHER in fields or set(call.fetch(MissingDetails(patient_id=patient.id))) - set(fields):
        to_desk(call, "cannot_do")
    while (tried := call.recall(READ_BACKS) or 0) < MOST_READ_BACKS:
        change = _ask_change(call, patient, fields, tried)
        details = Phrase.of("read_back.update", changes=_describe(change))
        if call.commit(change, ReadBack(key="confirm_update", details=details)):
            call.mark(Outcome.UPDATED)
            call.announce("updated")
            if change.phone:
                call.keep(NEW_PHONE, change.phone)
            return
        call.say("not_updated")
        if (heard := call.just_said) and heard.meant.does(Act.WITHDRAW):
            return
        call.keep(READ_BACKS, tried + 1)
        forget_address(call)
    to_desk(call, "stuck")


def _ask_change(call: Call, patient: Patient, fields: list[ContactField], tried: int) -> UpdatePatient:
    values: dict[str, object] = {}
    for field in fields:
        if field is ContactField.PHONE:
            question = PhoneNumber(key="phone", wording="changed_phone", caller=call.setting.caller)
            values["phone"] = call.ask(question, about=tried)
        elif field is ContactField.EMAIL:
            values["email"] = ask_email(call, tried) or to_desk(call, cause=Cause.NOT_UNDERSTOOD)
        else:
            values["address"] = ask_address(call)
    known = {"patient": patient, "caller": call.setting.caller, "locale": call.locale}
    return UpdatePatient.model_validate(known | values)


def _describe(change: UpdatePatient) -> list[Phrase]:
    changes = [
        change.phone and Phrase.of("detail.new_phone", phone=change.phone),
        change.email and Phrase.of("detail.new_email", address=change.email),
        change.address and Phrase.of("detail.new_address", address=spoken(change.address)),
    ]
    return [phrase for phrase in changes if isinstance(phrase, Phrase)]
