"""Who the patient is. Nothing about them is said until RSI's `match` has accepted all their details.

The questions come in the same order whichever detail is wrong, so they give nothing away.
"""

from dataclasses import dataclass, replace
from datetime import date

from ivr.dialogue import Attempt, Heard, Note, Phrase, Scope, YesNo
from ivr.flows.line import FOR_WHOM, NEW_PHONE, REGISTERED, SUBJECT, VERIFIED, Call, is_for_another
from ivr.flows.patients.resume import catch_up
from ivr.flows.questions.fields import NO_OTHER_HALF, BirthDate, FullName, NamePart, PhoneNumber, Spelling
from ivr.flows.staff.desk import Cause, to_desk
from ivr.services.rsi.models import Patient
from ivr.services.rsi.operations import Identify, Unverified
from speech.interpretation import Act, Assent, Name
from speech.matching.name_matching import same_letters

MOST_TRIES_A_CALL = 8


@dataclass(frozen=True, kw_only=True)
class SeenBefore(YesNo):
    about_someone_else: bool = False
    is_final: bool = False
    """Once they are verified, "I've never been to that office" takes nothing back."""

    def prompt(self, attempt: Attempt) -> Phrase:
        return (
            YesNo(key="existing_patient_other").prompt(attempt)
            if self.about_someone_else
            else super().prompt(attempt)
        )

    def read(self, heard: Heard, attempt: Attempt) -> bool | None:
        if heard.keys or heard.meant.assent is Assent.CONSENT:
            return heard.meant.answer
        return self.overhear(heard, None)

    def overhear(self, heard: Heard, current: bool | None) -> bool | None:
        seen, new = heard.meant.does(Act.SEEN), heard.meant.does(Act.NEW)
        return None if seen == new or (self.is_final and current is not None) else seen


SEEN_BEFORE = SeenBefore(key="existing_patient", scope=Scope.PATIENT)
NAME = FullName(key="name", scope=Scope.PATIENT)
FIRST_NAME = NamePart(key="first_name", scope=Scope.PATIENT)
LAST_NAME = NamePart(key="last_name", scope=Scope.PATIENT)
SPELL_FIRST = Spelling(key="spell_first_name", scope=Scope.PATIENT)
SPELL_LAST = Spelling(key="spell_last_name", scope=Scope.PATIENT)
SPELL_ONLY_NAME = replace(SPELL_FIRST, wording="spell_only_name")
OWN_PHONE = PhoneNumber(key="phone", wording="new_phone", scope=Scope.PATIENT, volunteered=True)
"""Serves to find a record and to make one, so it is asked before it is known which."""
FAILED_TRIES = Note("failed identity tries", list[Identify], Scope.CALL)


def has_record(call: Call) -> bool:
    """Whether to verify them or to register them. They are asked only if their details find no record."""
    if call.recall(VERIFIED):
        return True
    said = call.known(SEEN_BEFORE)
    if said is not None:
        return said
    name, born = ask_name(call), ask_birth_date(call)
    if not call.setting.caller:
        call.ask(OWN_PHONE)
    return _Claim(call, name, born).check() is not None or has_been_seen(call)


def has_been_seen(call: Call) -> bool:
    """By their own word."""
    patient = call.recall(VERIFIED)
    for_another = is_for_another(call, patient) if patient else bool(call.recall(FOR_WHOM))
    return call.ask(replace(SEEN_BEFORE, about_someone_else=for_another, is_final=patient is not None))


def identify(call: Call) -> Patient:
    patient = call.recall(REGISTERED) or _verify(call)
    if phone := call.recall(NEW_PHONE):
        patient = patient.model_copy(update={"phone": phone})
    return patient


def _verify(call: Call) -> Patient:
    claim = _Claim(call, ask_name(call), ask_birth_date(call))
    patient = claim.check() or claim.with_phone() or claim.with_spelling() or claim.with_birth_date_again()
    if patient is None:
        to_desk(call, "not_verified")
    call.keep(VERIFIED, patient)
    call.keep(SUBJECT, patient)
    call.say_once(
        Scope.PATIENT,
        "verified_other" if is_for_another(call, patient) else "verified",
        name=patient.first_name,
    )
    catch_up(call, patient)
    return patient


def ask_name(call: Call) -> Name:
    name = heard = call.ask(NAME)
    if not name.last:
        name = _with_last(name, call.ask(LAST_NAME, about=heard))
    if not name.first:
        more = call.ask(FIRST_NAME, about=heard)
        name = Name(more.first or more.last or name.last, name.last)
    return name


def ask_birth_date(call: Call, wording: str = "dob") -> date:
    return call.ask(birth_date_question(call, wording))


def known_birth_date(call: Call) -> date | None:
    patient = call.recall(VERIFIED)
    return patient.born if patient else call.known(birth_date_question(call))


def birth_date_question(call: Call, wording: str = "dob") -> BirthDate:
    return BirthDate(key="dob", wording=wording, scope=Scope.PATIENT, day_first=call.locale.keys_day_first)


def _with_last(name: Name, more: Name) -> Name:
    if more.first and more.last:
        repeated = same_letters(more.first, name.first)
        return more if repeated else Name(name.first, f"{more.first} {more.last}")
    if more == NO_OTHER_HALF:
        return Name(name.first, name.first)
    last = more.first or more.last
    if same_letters(last, name.first):
        return Name(last=last)
    # Someone on the keypad may have keyed the whole name the first time.
    return Name(name.first.removesuffix(last) if last.isdigit() else name.first, last)


class _Claim:
    """The details given so far. Each step repairs one of them and checks again."""

    def __init__(self, call: Call, name: Name, born: date) -> None:
        self._call = call
        self._heard = self._name = name
        self._born = born
        own_phone = call.setting.caller or call.known(OWN_PHONE)
        self._phones = [own_phone] if own_phone else []
        self._spelled = name.first.isdigit()

    def with_phone(self) -> Patient | None:
        call = self._call
        question = PhoneNumber(key="phone", scope=Scope.PATIENT, caller=call.setting.caller, volunteered=True)
        self._phones.append(call.ask(question))
        return self.check()

    def with_spelling(self) -> Patient | None:
        if self._name.is_one_word:
            return self._with_first_name_spelled()
        self._name = Name(self._name.first, self._call.ask(SPELL_LAST, about=self._heard))
        return self.check() or self._with_first_name_spelled()

    def with_birth_date_again(self) -> Patient | None:
        self._born = ask_birth_date(self._call, "dob_again")
        return self.check()

    def check(self) -> Patient | None:
        call = self._call
        if not self._phones:
            return None
        if call.setting.practice.is_staff_only(self._born, self._phones, call.setting.today):
            to_desk(call, cause=Cause.PRACTICE_RULE)
        phones = tuple(dict.fromkeys(self._phones))
        claim = Identify(
            name=self._name, spelled=self._spelled, born=self._born, phones=phones, caller=call.setting.caller
        )
        failed = call.recall(FAILED_TRIES) or []
        if claim not in failed and len(failed) >= MOST_TRIES_A_CALL:
            to_desk(call, "not_verified")
        verdict = call.fetch(claim)
        if isinstance(verdict, Patient):
            return verdict
        if claim not in failed:
            call.keep(FAILED_TRIES, [*failed, claim])
        if verdict is Unverified.TOO_MANY_TRIES:
            to_desk(call, "not_verified")
        return self._with_first_name_spelled() if verdict is Unverified.SIMILAR_NAMES else None

    def _with_first_name_spelled(self) -> Patient | None:
        is_one_word = self._name.is_one_word
        first = self._call.ask(SPELL_ONLY_NAME if is_one_word else SPELL_FIRST, about=self._heard)
        self._name = Name(first, first if is_one_word else self._name.last)
        self._spelled = True
        return self.check()
