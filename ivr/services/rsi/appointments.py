"""Reading, booking, cancelling and confirming a patient's appointments."""

from datetime import timedelta

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import SendText, Text
from ivr.services.rsi.client import RsiClient, path
from ivr.services.rsi.connection import Json
from ivr.services.rsi.errors import Code, RsiError
from ivr.services.rsi.models import Appointment
from ivr.services.rsi.operations import (
    Book,
    Booking,
    Cancel,
    Change,
    ConfirmAttendance,
    OfferFreed,
    PastVisits,
    Upcoming,
    WatchMove,
)
from ivr.services.rsi.two_phase import Write
from ivr.services.rsi.writes import Procedure
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.messages import MessageStore
from ivr.wording import in_words

STATUS_AFTER = {"cancel": "cancelled", "confirm": "confirmed"}
LONGEST_HISTORY = timedelta(days=20 * 365)
MOST_PAST_VISITS = 20


class _OutOfDate(RsiError):
    pass


async def read_appointment(client: RsiClient, appointment_id: str) -> Appointment | None:
    try:
        return await client.appointment(appointment_id)
    except RsiError as error:
        if error.code is Code.NOT_FOUND:
            return None
        raise


async def is_as_described(client: RsiClient, then: Appointment) -> bool:
    now = await read_appointment(client, then.id)
    if now is None or not now.stands or now.start != then.start:
        return False
    pairs = ((then.location_id, now.location_id), (then.provider_id, now.provider_id))
    return all(None in pair or pair[0] == pair[1] for pair in pairs)


class Appointments:
    def __init__(self, client: RsiClient, messages: MessageStore, practice: Practice, clock: Clock) -> None:
        self._client = client
        self._messages = messages
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {Upcoming: self._upcoming, PastVisits: self._past, WatchMove: self._watch_move}

    @property
    def procedures(self) -> dict[type[Change], Procedure]:
        status_change = Procedure(self._status_change, self._has_new_status, _changed, _is_out_of_date)
        return {
            Book: Procedure(_booking, self._was_booked, _booked, _slot_is_gone),
            Cancel: status_change,
            ConfirmAttendance: status_change,
        }

    async def _upcoming(self, upcoming: Upcoming, _job: Job) -> list[Appointment]:
        now = self._clock()
        return [visit for visit in await self._client.appointments(upcoming.patient_id) if visit.start > now]

    async def _past(self, history: PastVisits, _job: Job) -> list[Appointment]:
        now = self._clock()
        today = self._practice.wall_clock(now).date()
        visits = await self._client.appointments_between(history.patient_id, today - LONGEST_HISTORY, today)
        past = [each for each in reversed(visits) if (each.was_kept or each.was_missed) and each.start < now]
        return past[:MOST_PAST_VISITS]

    async def _was_booked(self, book: Book) -> Json | None:
        visits = await self._client.appointments(book.patient.id, book.slot.start.date())
        return next(({"appointmentId": visit.id} for visit in visits if _is_booking(visit, book)), None)

    async def _status_change(self, change: Cancel | ConfirmAttendance, _job: Job) -> Write:
        if change.if_unchanged and not await is_as_described(self._client, change.appointment):
            raise _OutOfDate(Code.CONFLICT)
        address = path("appointments", change.appointment.id, change.action)
        return Write(method="POST", path=address, body={}, one_phase=isinstance(change, ConfirmAttendance))

    async def _has_new_status(self, change: Cancel | ConfirmAttendance) -> Json | None:
        status = ((await self._client.appointment(change.appointment.id)).status or "").lower()
        return {"status": status} if status == STATUS_AFTER[change.action] else None

    async def _watch_move(self, move: WatchMove, job: Job) -> None:
        patient = move.new.patient
        try:
            if (
                not await self._was_booked(move.new)
                or not (await self._client.appointment(move.old.id)).stands
            ):
                return
        except RsiError:
            state = "RSI could not be read, so check both"
        else:
            state = "Both are booked"
            values = {"name": patient.first_name, "old": move.old.start, "new": move.new.slot.start}
            # Someone who has not agreed to texts is told only that there is something to put right.
            key = (
                "half_moved"
                if await self._messages.has_consent(patient.phone, patient.id)
                else "half_moved_unasked"
            )
            body = in_words(self._practice, move.locale, self._clock(), f"text.{key}", **values)
            await job.post(SendText(text=Text(to=patient.phone, body=body)), f"half moved text {job.id}")
        steps = f"{move.new.summary}, then {Cancel(patient=patient, appointment=move.old).summary}"
        details = f"The call ended part-way through a move: {steps}. {state}."
        task = TellStaff(
            concern=Concern.HALF_MOVED, details=details, phone=patient.phone, patient=str(patient)
        )
        await job.post(task, f"half moved task {job.id}")


async def _booking(book: Book, _job: Job) -> Write:
    return Write(
        method="POST", path="/api/appointments", body={"patientId": book.patient.id, "slotId": book.slot.id}
    )


async def _booked(_book: Book, reply: Json, _job: Job) -> Booking:
    return Booking(appointment_id=str(reply["appointmentId"]))


def _slot_is_gone(error: RsiError) -> Booking | None:
    return Booking(appointment_id=None) if error.code in (Code.SLOT_UNAVAILABLE, Code.NOT_FOUND) else None


async def _changed(change: Cancel | ConfirmAttendance, _reply: Json, job: Job) -> bool:
    if isinstance(change, Cancel):
        visit = change.appointment
        provider = visit.provider_id or visit.provider_name
        await job.post(
            OfferFreed(provider=provider, location_id=visit.location_id, start=visit.start), f"freed {job.id}"
        )
    return True


def _is_out_of_date(error: RsiError) -> bool | None:
    return False if isinstance(error, _OutOfDate) else None


def _is_booking(visit: Appointment, book: Book) -> bool:
    """An appointment carries no slot id, and any of its other fields may be absent."""
    return (
        visit.start == book.slot.start
        and _same(visit.provider_id, book.slot.provider_id, visit.provider_name, book.provider_name)
        and _same(visit.location_id, book.slot.location_id, visit.location_name, book.location_name)
    )


def _same(listed_id: str | None, booked_id: str, listed_name: str | None, booked_name: str) -> bool:
    return listed_id == booked_id if listed_id else listed_name in (None, booked_name)
