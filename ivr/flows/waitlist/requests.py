"""A patient who asks for the waitlist by name."""

from ivr.dialogue import Heard
from ivr.flows.appointments.existing import choose_appointment
from ivr.flows.appointments.scheduling import open_directory
from ivr.flows.booking.visit import choose_visit
from ivr.flows.booking.wishes import When, as_wanted
from ivr.flows.line import Call, Outcome
from ivr.flows.patients.identify import has_record, identify
from ivr.flows.questions.request import BEFORE_THE_OFFERS, current_request
from ivr.flows.waitlist.joining import WAITLIST, offer_waitlist
from ivr.services.rsi.models import LOOKING_UP, MOVING, Appointment
from ivr.services.rsi.operations import Upcoming
from ivr.services.waitlist.operations import LeaveWaitlist
from speech.interpretation import Intent, Role
from speech.values.when import Wish, make_wish
from speech.values.when.wish import DAY, Stretch


def asks_about_waitlist(call: Call, intent: Intent) -> bool:
    """Deal with it if so. Someone with no visit to better is first offered what is open."""
    wish = call.known(WAITLIST) if intent is Intent.BOOK else None
    if wish is False:
        _leave(call)
    return wish is False or (wish is True and _wait_for_sooner(call))


def notice_waitlist(call: Call, heard: Heard) -> bool:
    """Before the offers, a booking or a move will come to it. Any other task puts it next."""
    if heard.answered or heard.asked not in (*BEFORE_THE_OFFERS, "phone", "appointment", "when"):
        return False
    task = current_request(call)
    if task is not Intent.BOOK and not (task is Intent.RESCHEDULE and heard.meant.waitlist):
        call.save_for_next_task(heard.as_request())
        call.respond("will_come_back_to_it")
    elif heard.meant.waitlist:
        call.respond("waitlist_noted")
    return True


def _leave(call: Call) -> None:
    """A phone may always ask for no more offers, as it may send STOP. The reply gives nothing away."""
    if call.by_text and call.setting.caller:
        call.post(LeaveWaitlist(number=call.setting.caller))
    else:
        open_directory(call, *LOOKING_UP)
        call.post(LeaveWaitlist(patient_id=identify(call).id))
    call.announce("left_waitlist")
    call.mark(Outcome.UPDATED)


def _wait_for_sooner(call: Call) -> bool:
    directory = open_directory(call, *MOVING)
    if not has_record(call) or not call.fetch(Upcoming(patient_id=(patient := identify(call)).id)):
        return False
    if call.has_written:
        return False
    later = choose_appointment(call, patient)
    visit = choose_visit(call, directory, patient, later)
    if not offer_waitlist(call, patient, visit, _wish(call, later), later):
        call.say("left_as_it_is")
    return True


def _wish(call: Call, later: Appointment) -> Wish:
    """A day that is named is the one wanted, unless it is the visit's own."""
    day = later.start.date()
    wishes = [call.known(When(moving=True))]
    for heard in call.remarks:
        wishes.append(
            make_wish(
                as_wanted(heard.meant.times, Role.WANTED, Role.HELD, Role.ASIDE), heard.locale, heard.at
            )
        )
    earlier = (wish for wish in wishes if wish and wish.days and wish.days[0] < day)
    return next(earlier, Wish((Stretch(call.setting.today, day - DAY),)))
