"""Jobs that a release before text conversations may have left in the database. Nothing posts them now."""

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed, Operation, Repeat
from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import PassOn, SendText, Text
from ivr.services.reminders.operations import Reminder, never_confirmed
from ivr.services.rsi.appointments import is_as_described
from ivr.services.rsi.operations import Cancel, ConfirmAttendance
from ivr.services.rsi.service import Rsi
from ivr.services.staff.operations import Concern, TellStaff
from ivr.wording import in_words


class ActOnReply(PassOn):
    kind = "reminders.reply"


class ChaseCancellation(Operation[None]):
    kind = "reminders.chase"

    reminder: Reminder


class ChangeByText(Operation[None]):
    kind = "reminders.change"
    repeat = Repeat.BY_TOKEN

    reminder: Reminder
    change: Cancel | ConfirmAttendance


class ReleasedJobs:
    def __init__(self, rsi: Rsi, practice: Practice, clock: Clock) -> None:
        self._rsi = rsi
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {ActOnReply: self._pass_on, ChaseCancellation: self._chase, ChangeByText: self._change}

    async def _pass_on(self, reply: ActOnReply, job: Job) -> None:
        await job.post(PassOn(number=reply.number, body=f"In reply to a reminder: {reply.body}"), "pass on")

    async def _chase(self, chase: ChaseCancellation, job: Job) -> None:
        if await is_as_described(self._rsi.client, chase.reminder.appointment):
            await job.post(never_confirmed(chase.reminder), "not done")

    async def _change(self, by_text: ChangeByText, job: Job) -> None:
        reminder, change = by_text.reminder, by_text.change.model_copy(update={"if_unchanged": True})
        try:
            outcome: str = change.action if await self._rsi.writes.perform(change, job) else "stale"
        except Failed:
            outcome, details = "failed", f"Asked by text, and may not be done: {change.summary}."
            await job.post(
                TellStaff(concern=Concern.CALL_BACK, details=details, phone=reminder.number), "not done"
            )
        body = in_words(
            self._practice, reminder.locale, self._clock(), f"text.reply_{outcome}", **reminder.wording
        )
        await job.post(SendText(text=Text(to=reminder.number, body=body)), "outcome")
