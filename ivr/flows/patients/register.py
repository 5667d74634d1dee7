"""Registering a new patient."""

from dataclasses import dataclass, replace
from typing import NoReturn

from rapidfuzz import fuzz

from ivr.dialogue import Attempt, Heard, Manner, Note, Partly, Phrase, Question, ReadBack, Scope, YesNo
from ivr.flows.line import IS_NEW, REGISTERED, SUBJECT, VERIFIED, Call, Outcome
from ivr.flows.patients.identify import OWN_PHONE, SEEN_BEFORE, ask_birth_date, ask_name, birth_date_question
from ivr.flows.patients.resume import dropped_call
from ivr.flows.questions.address import ask_address, forget_address, spoken
from ivr.flows.questions.email import ask_email
from ivr.flows.questions.fields import Spelling
from ivr.flows.staff.desk import Cause, tell_staff, to_desk
from ivr.services.rsi.models import Ability, Directory, Patient, Person
from ivr.services.rsi.operations import CreatePatient, IsLikelyDuplicate
from ivr.services.staff.operations import Concern
from speech.interpretation import Act, ContactField, Name

MOST_SPELLINGS = 3
LIKE_THE_NAME = 60
MOST_READ_BACKS = 4
SPELLINGS = Note("spellings of a new name", int, Scope.PATIENT)
EMAILS = Note("changes to a new email", int)
READ_BACKS = Note("read-backs of a registration", int)
MUST_FIX = Note("registration was read back wrong", bool)
DETAILS = ("name", "dob", ContactField.PHONE, ContactField.EMAIL, ContactField.ADDRESS)
CHANGES = {Act.CHANGE_BORN: "dob", Act.CHANGE_NAME: "name"}


@dataclass(frozen=True, kw_only=True)
class WrongDetail(Question[str]):
    answer_type = str
    shares_answer = False

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        if heard.keys:
            return {str(key): detail for key, detail in enumerate(DETAILS, 1)}.get(heard.keys)
        named = [detail for act, detail in CHANGES.items() if heard.meant.does(act)]
        return next((each for each in (*named, *heard.meant.given.contact_fields) if each in DETAILS), None)

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return self.read(heard, Attempt(Manner.PLAIN)) if heard.asked == "confirm_register" else None


@dataclass(frozen=True, kw_only=True)
class ThisPhone(YesNo):
    def read(self, heard: Heard, attempt: Attempt) -> bool | None:
        answer = heard.meant.answer
        return True if answer is None and heard.meant.does(Act.THIS_PHONE) else answer


@dataclass(frozen=True, kw_only=True)
class NameIsRight(YesNo):
    def read(self, heard: Heard, attempt: Attempt) -> bool | Partly | None:
        """Whoever spells it, with no yes, is correcting it."""
        answer = super().read(heard, attempt)
        return False if answer is None and heard.meant.given.spelling else answer


@dataclass(frozen=True, kw_only=True)
class SpelledInTheNo(Spelling):
    """Never asked: "no, it's W H I T" has already said what is wrong."""

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return heard.meant.given.spelling if heard.asked == "confirm_name" else None


SPELLED_IN_THE_NO = SpelledInTheNo(key="spelled in the no")
THIS_PHONE = ThisPhone(key="confirm_caller_id", wording="confirm_best_number")
WRONG_DETAIL = WrongDetail(key="field", wording="wrong_detail")


def register(call: Call, directory: Directory) -> Patient:
    if patient := call.recall(REGISTERED):
        return patient
    if not directory.allows(Ability.WRITE_PATIENTS):
        to_desk(call, "desk_registers")
    call.say_once(Scope.PATIENT, "welcome")
    while (read_backs := call.recall(READ_BACKS) or 0) < MOST_READ_BACKS:
        if wrong := call.ask(WRONG_DETAIL) if call.recall(MUST_FIX) else call.known(WRONG_DETAIL):
            _forget(call, wrong)
        person = _ask_person(call)
        if call.fetch(IsLikelyDuplicate(person=person)):
            _already_known(call, person)
        call.keep(SUBJECT, person)
        email = ask_email(call, call.recall(EMAILS)) or to_desk(call, "desk_registers_without_email")
        create = CreatePatient(patient=person, email=email, address=ask_address(call))
        details = Phrase.of(
            "read_back.register",
            name=person.name,
            born=person.born,
            phone=person.phone,
            address=spoken(create.address),
        )
        if patient := call.commit(create, ReadBack(key="confirm_register", details=details)):
            return _welcome(call, patient)
        call.keep(READ_BACKS, read_backs + 1)
        call.keep(MUST_FIX, True)
    to_desk(call, "desk_registers")


def _ask_person(call: Call) -> Person:
    name, born, caller = _spelled_name(call), ask_birth_date(call), call.setting.caller
    phone = caller if caller and call.ask(THIS_PHONE) else call.ask(OWN_PHONE)
    if call.setting.practice.is_staff_only(born, [phone], call.setting.today):
        to_desk(call, cause=Cause.PRACTICE_RULE)
    return Person(first_name=name.first, last_name=name.last, born=born, phone=phone)


def _spelled_name(call: Call) -> Name:
    """A record is for good, so its name is spelled back, and spelled by the caller if that is wrong."""
    heard = ask_name(call)
    while (tried := call.recall(SPELLINGS, about=heard) or 0) < MOST_SPELLINGS:
        name = _spell(call, heard, tried) if tried else heard
        if name.first.isdigit() or name.last.isdigit():
            break
        name = name.as_written()
        wording = "confirm_only_name" if name.is_one_word else ""
        confirm = NameIsRight(key="confirm_name", wording=wording, values={"name": name.first, **vars(name)})
        if call.ask(confirm, about=(name, tried)):
            return name
        call.keep(SPELLINGS, tried + 1, about=heard)
    to_desk(call, "desk_registers")


def _spell(call: Call, heard: Name, tried: int) -> Name:
    parts = (
        {"first": "spell_only_name"} if heard.is_one_word else {p: f"spell_new_{p}_name" for p in vars(heard)}
    )
    if letters := call.known(SPELLED_IN_THE_NO) if tried == 1 else None:
        part = max(parts, key=lambda part: fuzz.ratio(letters.lower(), getattr(heard, part).lower()))
        if fuzz.ratio(letters.lower(), getattr(heard, part).lower()) >= LIKE_THE_NAME:
            return Name(letters, letters) if heard.is_one_word else replace(heard, **{part: letters})
    spelled = [
        call.ask(Spelling(key=f"spell_{part}_name", wording=wording), about=(heard, tried))
        for part, wording in parts.items()
    ]
    return Name(spelled[0], spelled[-1])


def _already_known(call: Call, person: Person) -> NoReturn:
    """The caller is not told that a record exists, since they have not shown that it is theirs."""
    dropped = dropped_call(call, person)
    if IS_NEW.name in dropped.answers or (dropped.unheard and dropped.unheard.change.action == "create"):
        call.revise(SEEN_BEFORE, True)
    details = f"Asked to register {person}, who may already have a record."
    tell_staff(call, Concern.LIKELY_DUPLICATE, details, phone=person.phone)
    to_desk(call, "desk_registers")


def _welcome(call: Call, patient: Patient) -> Patient:
    for note in (REGISTERED, VERIFIED):
        call.keep(note, patient)
    call.keep(IS_NEW, True)
    call.reopen()
    call.mark(Outcome.REGISTERED)
    call.announce("registered", name=patient.first_name)
    return patient


def _forget(call: Call, detail: str) -> None:
    call.forget(WRONG_DETAIL, MUST_FIX)
    match detail:
        case "name":
            heard = ask_name(call)
            call.keep(SPELLINGS, (call.recall(SPELLINGS, about=heard) or 0) + 1, about=heard)
        case "dob":
            call.forget(birth_date_question(call))
        case ContactField.PHONE:
            call.forget(OWN_PHONE)
            call.revise(THIS_PHONE, False)
        case ContactField.EMAIL:
            call.keep(EMAILS, (call.recall(EMAILS) or 0) + 1)
        case _:
            forget_address(call)
