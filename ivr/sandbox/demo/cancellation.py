"""A cancellation that reaches a waiting patient. Only their place on the list is staged."""

from ivr.sandbox.rsi.records import Patient as Record
from ivr.sandbox.world import LINE_NUMBER, World
from ivr.services.reminders.timing import quiet_until
from ivr.services.rsi.models import Patient
from ivr.services.waitlist.operations import JoinWaitlist, Waiting
from speech.values.phones import to_e164
from speech.values.when import Wish
from speech.values.when.wish import Stretch, minute_of

WILL_CANCEL = ("Robert", "O'Neill")


async def cancel_for(world: World, waiting: Record) -> str | None:
    """Returns what stood in the way."""
    practice, worker, robert = world.runtime.practice, world.runtime.worker, world.rsi.patient(*WILL_CANCEL)
    if morning := quiet_until(practice, world.clock()):
        world.clock.advance(seconds=(morning - world.clock()).total_seconds())
    visits = [
        each for each in world.rsi.appointments_of(robert) if each.is_live and each.start > world.clock()
    ]
    number, born = to_e164(waiting.phone, "US"), waiting.date_of_birth
    if not (visits and number and born):
        return "Robert has no appointment left to cancel."
    visit = min(visits, key=lambda each: each.start)
    day, minute = visit.start.date(), minute_of(visit.start)
    wish = Waiting(
        patient=Patient(
            id=waiting.id, first_name=waiting.first_name, last_name=waiting.last_name, born=born, phone=number
        ),
        number=number,
        locale=practice.locale,
        calendars=((visit.provider.id, visit.location.id),),
        kind=(visit.visit_type.id, visit.procedure.id),
        wish=Wish((Stretch(day, day, opens=minute, closes=minute + 1),)),
    )
    await worker.post("demo", f"join {visit.id}", JoinWaitlist(waiting=wish))
    request = f"Please cancel my appointment on {day:%B} {day.day}"
    for words in (request, " ".join(WILL_CANCEL), f"{robert.date_of_birth:%B %d %Y}", "yes", "no thanks"):
        await worker.drain(5)
        await world.messages.text_in(f"+1{robert.phone}", LINE_NUMBER, words)
    await worker.drain(5)
    return None
