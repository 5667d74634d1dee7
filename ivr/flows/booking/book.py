"""Booking an appointment."""

from ivr.dialogue import Browse, Heard, Phrase, ReadBack
from ivr.flows.appointments.existing import cancel_replaced
from ivr.flows.appointments.scheduling import open_directory, owner, subject
from ivr.flows.asides.recap import remember_booking
from ivr.flows.asides.safety import offer_sooner_help
from ivr.flows.asides.visit_facts import say_own_words
from ivr.flows.booking.already_booked import weigh_existing_visits
from ivr.flows.booking.back_to_back import note_booking
from ivr.flows.booking.missed import missed_visit_to_book
from ivr.flows.booking.slot_search import SlotSearch
from ivr.flows.booking.visit import Visit, choose_visit
from ivr.flows.booking.wishes import names_other_time
from ivr.flows.line import JUST_BOOKED, PLACE, Call, Outcome
from ivr.flows.patients.identify import SEEN_BEFORE, has_record, identify
from ivr.flows.patients.patient import check_same_patient
from ivr.flows.patients.register import register
from ivr.flows.questions.request import switch_to
from ivr.flows.questions.texts import offer_details
from ivr.services.rsi.models import BOOKING, Ability, Appointment, Directory, Entry, Patient
from ivr.services.rsi.operations import Book, CheckSlot, Upcoming, WatchMove
from speech.interpretation import Intent


def book(call: Call) -> None:
    if not call.setting.has_scheduling:
        call.say("only_video")
        switch_to(call, Intent.TELEHEALTH)
    directory = open_directory(call, *BOOKING)
    offer_sooner_help(call)
    check_same_patient(call)
    patient = identify(call) if has_record(call) else register(call, directory)
    if directory.allows(Ability.READ_APPOINTMENTS):
        call.prepare(Upcoming(patient_id=patient.id))
    book_visit(call, directory, patient, like=missed_visit_to_book(call, directory, patient))


def book_visit(call: Call, directory: Directory, patient: Patient, *, like: Appointment | None) -> None:
    visit = choose_visit(call, directory, patient, like)
    search = SlotSearch(call, directory, patient, visit)
    if booked := _schedule(call, directory, patient, visit, search):
        offer_details(call, patient, booked, _preparation(call, visit))
        search.offer_sooner_than(booked)


def _preparation(call: Call, visit: Visit) -> str:
    """Says it, and returns what a text may hold of it."""
    practice = call.setting.practice
    words = "" if visit.is_reason_carried else practice.reason(visit.reason.name).prepare
    if practice.text_preparation or not call.by_text:
        say_own_words(call, words)
    return (practice.translate(words, call.locale) or "") if practice.text_preparation else ""


def join(call: Call) -> None:
    """Register, and go straight on to book."""
    call.assume(SEEN_BEFORE, False)
    book(call)


def _schedule(
    call: Call, directory: Directory, patient: Patient, visit: Visit, search: SlotSearch
) -> Appointment | None:
    """A visit that it replaces is cancelled afterwards, so that a hang-up never leaves nothing booked."""
    while True:
        slot = search.choose()
        verdict = weigh_existing_visits(call, directory, patient, slot, visit.replacing)
        if verdict.is_not_needed:
            call.say("not_booked")
            return None
        if verdict.wants_another_time:
            search.steer(Browse.MORE, [slot])
            continue
        live = call.fetch(CheckSlot(slot_id=slot.id))
        if live and live.available and live.start == slot.start:
            write = Book(
                patient=patient,
                slot=slot,
                provider_name=live.provider_name or directory.name_of(slot.provider_id),
                location_name=live.location_name or directory.name_of(slot.location_id),
            )
            call.keep(PLACE, slot.location_id)
            old = verdict.replacing
            watch = WatchMove(old=old, new=write, locale=call.locale) if old else None
            booking = call.commit(write, _read_back(call, visit, write), pledge=watch)
            if booking is None:
                call.say("not_booked")
                search.decline(slot, _way_wanted(call))
                continue
            if booking.appointment_id:
                return tell_booked(call, patient, write.as_appointment(booking.appointment_id), old)
            call.reopen()
            call.withdraw(WatchMove)
        call.announce("slot_taken")
        search.rule_out(slot)


def tell_booked(call: Call, patient: Patient, booked: Appointment, old: Appointment | None) -> Appointment:
    call.mark(Outcome.BOOKED)
    call.keep(JUST_BOOKED, True)
    call.announce("booked", start=booked.start, who=subject(call, patient))
    remember_booking(call, patient, booked)
    note_booking(call, patient, booked)
    if old:
        cancel_replaced(call, patient, old)
    return booked


def _read_back(call: Call, visit: Visit, write: Book) -> ReadBack:
    slot = write.slot
    provider = Entry(id=slot.provider_id, name=write.provider_name)
    location = Entry(id=slot.location_id, name=write.location_name)

    def contradicts(heard: Heard) -> bool:
        return names_other_time(heard, slot.start) or visit.is_contradicted(heard, provider, location)

    form = "first_booking" if visit.proposal.is_new else "booking"
    form = "described_booking" if call.setting.practice.reason(visit.reason.name).say else form
    form = "moved_booking" if visit.is_reason_carried else form
    details = Phrase.of(
        f"read_back.{form}",
        visit_type=visit.visit_type.name,
        whose=owner(call, write.patient),
        reason=visit.reason.name,
        provider=provider.name,
        location=location.name,
        start=slot.start,
    )
    return ReadBack(key="confirm_booking", details=details, contradicts=contradicts)


def _way_wanted(call: Call) -> Browse:
    """A no to the read-back may say where to look instead: "no, later"."""
    heard = call.just_said
    return (heard and Browse.wanted_in(heard)) or Browse.MORE
