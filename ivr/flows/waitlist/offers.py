"""The answer to an opening that was offered by text. It concerns that visit alone, so needs no verifying."""

from dataclasses import dataclass
from typing import NoReturn

from ivr.dialogue import Heard, Phrase, ReadBack, YesNo
from ivr.flows.appointments.reminders import is_worth_reminding, remind
from ivr.flows.booking.book import tell_booked
from ivr.flows.booking.wishes import names_other_time
from ivr.flows.line import SUBJECT, Call, Outcome
from ivr.flows.questions.other_business import OtherBusiness, finish_reply, take_up
from ivr.flows.waitlist.joining import WAITLIST
from ivr.services.rsi.operations import WatchMove
from ivr.services.waitlist.operations import LeaveWaitlist, Offer, PassOffer, RenewOffer
from speech.interpretation import Act, Intent


@dataclass(frozen=True, kw_only=True)
class NotAboutOffer(OtherBusiness):
    def overhear(self, heard: Heard, current: Intent | None) -> Intent | None:
        is_about_it = heard.answered or heard.meant.does(Act.YES, Act.NO) or heard.meant.waitlist is not None
        return None if is_about_it else super().overhear(heard, current)


def answer_offer(call: Call, offer: Offer) -> NoReturn:
    write, patient = offer.booking, offer.booking.patient
    call.keep(SUBJECT, patient)
    if call.known(WAITLIST) is False:
        call.post(LeaveWaitlist(entry_id=offer.entry_id))
        call.announce("left_waitlist")
        call.mark(Outcome.UPDATED)
        _pass(call, offer)
    if not call.has_next_request and (other := call.known(NotAboutOffer(key="other business"))):
        take_up(call, other)
    details = Phrase.of("read_back.offer", **offer.wording)
    if call.setting.offer_has_lapsed:
        if not call.ask(YesNo(key="confirm_booking", wording="lapsed_offer", values={"details": details})):
            _pass(call, offer, "still_waiting")
        if not call.fetch(RenewOffer(offer=offer)):
            _pass(call, offer, "offer_gone", "still_waiting")
        call.say("offer_still_open")
    read_back = ReadBack(
        key="confirm_booking",
        details=details,
        contradicts=lambda heard: names_other_time(heard, write.slot.start),
    )
    watch = WatchMove(old=offer.later, new=write, locale=call.locale) if offer.later else None
    booking = call.commit(write, read_back, pledge=watch)
    if booking is None:
        _pass(call, offer, "not_booked", "still_waiting")
    if booking.appointment_id is None:
        call.withdraw(WatchMove)

        _pass(call, offer, "offer_gone", "still_waiting")
    booked = write.as_appointment(booking.appointment_id)
    call.post(LeaveWaitlist(entry_id=offer.entry_id))
    if is_worth_reminding(call, booked):
        remind(call, patient, booked, offer.number)
    call.mark(Outcome.REFILLED)
    tell_booked(call, patient, booked, offer.later)
    finish_reply(call)


def _pass(call: Call, offer: Offer, *words: str) -> NoReturn:
    call.post(PassOffer(offer=offer))
    for key in words:
        call.announce(key)
    if words:
        call.mark(Outcome.OFFER_DECLINED)
    finish_reply(call)
