"""Booking an appointment."""

from dataclasses import dataclass

from ivr.dialogue import Heard, Phrase, ReadBack, YesNo
from ivr.flows.identify import SEEN_BEFORE, has_been_seen, identify
from ivr.flows.line import IS_NEW, JUST_BOOKED, PLACE, Call, Outcome
from ivr.flows.patient import check_same_patient
from ivr.flows.recap import remember_booking
from ivr.flows.register import register
from ivr.flows.request import switch_to
from ivr.flows.safety import offer_sooner_help
from ivr.flows.scheduling import open_directory, owner, subject
from ivr.flows.slot_search import SlotSearch
from ivr.flows.texts import offer_details
from ivr.flows.times import points_at
from ivr.flows.visit import Visit, choose_visit
from ivr.services.rsi.models import BOOKING, Ability, Appointment, Directory, Entry, Patient, Slot
from ivr.services.rsi.operations import Book, CheckSlot, Upcoming, WatchMove
from speech.choices import Browse, read_browse
from speech.intents import Intent
from speech.when import read_wish


def book(call: Call) -> None:
    if not call.setting.has_scheduling:
        call.say("only_video")
        switch_to(call, Intent.TELEHEALTH)
    directory = open_directory(call, *BOOKING)
    offer_sooner_help(call)
    check_same_patient(call)
    patient = identify(call) if has_been_seen(call) else register(call, directory)
    if directory.allows(Ability.READ_APPOINTMENTS):
        call.prepare(Upcoming(patient_id=patient.id))
    visit = choose_visit(call, directory, new_patient=bool(call.recall(IS_NEW)))
    if booked := schedule(call, directory, patient, visit):
        offer_details(call, patient, booked)


def join(call: Call) -> None:
    """Register, and go straight on to book."""
    call.assume(SEEN_BEFORE, False)
    book(call)


def schedule(call: Call, directory: Directory, patient: Patient, visit: Visit) -> Appointment | None:
    search = SlotSearch(call, directory, visit)
    while True:
        slot = search.choose()
        if not _wants_another(call, directory, patient, slot, visit):
            call.say("not_booked")
            return None
        live = call.fetch(CheckSlot(slot_id=slot.id))
        if live and live.available and live.start == slot.start:
            write = Book(
                patient=patient,
                slot=slot,
                provider_name=live.provider_name or directory.name_of(slot.provider_id),
                location_name=live.location_name or directory.name_of(slot.location_id),
            )
            call.keep(PLACE, slot.location_id)
            old = visit.replacing
            watch = WatchMove(old=old, new=write, locale=call.locale) if old else None
            booking = call.commit(write, _read_back(call, visit, write), pledge=watch)
            if booking is None:
                call.say("not_booked")
                search.steer(_way_wanted(call), [slot])
                continue
            if booking.appointment_id:
                call.mark(Outcome.BOOKED)
                call.keep(JUST_BOOKED, True)
                call.announce("booked", start=slot.start, who=subject(call, patient))
                booked = write.as_appointment(booking.appointment_id)
                remember_booking(call, patient, booked)
                return booked
            call.reopen()
            call.withdraw(WatchMove)
        call.announce("slot_taken")
        search.rule_out(slot)


def _wants_another(call: Call, directory: Directory, patient: Patient, slot: Slot, visit: Visit) -> bool:
    """Mention a visit that the patient already has with this provider, in case they have forgotten it."""
    if not directory.allows(Ability.READ_APPOINTMENTS):
        return True
    provider = directory.name_of(slot.provider_id)
    upcoming = [v for v in call.fetch(Upcoming(patient_id=patient.id)) if v != visit.replacing]
    existing = next(
        (v for v in upcoming if v.provider_id == slot.provider_id or v.provider_name == provider), None
    )
    if existing is None:
        return True
    question = KeepBoth(key="confirm_keep_both", values={"provider": provider, "start": existing.start})
    return call.ask(question, about=existing.id)


@dataclass(frozen=True, kw_only=True)
class KeepBoth(YesNo):
    # The answer may name the existing visit's day, which is no wish for the new one.
    shares_answer = False
    doing: str = "keep"


def _read_back(call: Call, visit: Visit, write: Book) -> ReadBack:
    slot = write.slot
    provider = Entry(id=slot.provider_id, name=write.provider_name)
    location = Entry(id=slot.location_id, name=write.location_name)

    def contradicts(heard: Heard) -> bool:
        other_time = read_wish(heard.text, heard.locale, heard.at) and not points_at(heard, slot.start)
        return bool(other_time) or visit.is_contradicted(heard, provider, location)

    # An existing appointment's reason is never spoken, so neither is one that a move has carried over.
    carried = visit.replacing and visit.replacing.reason == visit.reason.name
    form = "moved_booking" if carried else "first_booking" if call.recall(IS_NEW) else "booking"
    details = Phrase.of(
        f"read_back.{form}",
        visit_type=visit.visit_type.name,
        whose=owner(call, write.patient),
        reason=visit.reason.name,
        provider=provider.name,
        location=location.name,
        start=slot.start,
    )
    return ReadBack(key="confirm_booking", details=details, doing="book", contradicts=contradicts)


def _way_wanted(call: Call) -> Browse:
    """A no to the read-back may say where to look instead: "no, later"."""
    heard = call.just_said
    return (heard and read_browse(heard.text, heard.locale)) or Browse.MORE
