"""What a reply to a reminder does.

A reply acts only when it is plain which appointment it is about. With several reminders open on one
phone, the line asks which. A cancellation is read back first, and needs a second reply. Once
other texts have passed, only a 1 confirms.
"""

from collections.abc import Sequence

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed, Phrase
from ivr.services.jobs import Handlers, Job
from ivr.services.messaging.operations import SendText, Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.reminders.operations import ActOnReply, ChangeByText, ChaseCancellation, Reminder
from ivr.services.reminders.sending import still_stands
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.operations import Cancel, ConfirmAttendance
from ivr.services.rsi.two_phase import Write
from ivr.services.rsi.writes import Writes
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.reminders import IN_DOUBT, OpenReminder, ReminderStore
from ivr.wording import in_words
from speech.guards.texts import will_attend, will_not_attend
from speech.text.words import plain

CONFIRM, CANCEL, READ_BACK = "confirm", "cancel", "read back"
LETTERS = "ABDEFGHJ"
"""No C, which is how people confirm."""
ANSWER_WITHIN_SECONDS = 3600


class Replies:
    def __init__(
        self,
        client: RsiClient,
        writes: Writes,
        outbox: Outbox,
        store: ReminderStore,
        practice: Practice,
        clock: Clock,
    ) -> None:
        self._client = client
        self._writes = writes
        self._outbox = outbox
        self._store = store
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {ActOnReply: self._act, ChangeByText: self._change, ChaseCancellation: self._chase}

    async def understands(self, number: str, body: str) -> bool:
        rows = await self._store.open_for(number)
        return bool(rows) and bool(self._wish(body) or _chosen(rows, body))

    async def cast_doubt(self, number: str) -> bool:
        """For a text that was no plain reply. Returns whether the phone has a reminder open."""
        if is_open := bool(await self._store.open_for(number)):
            await self._store.cast_doubt(number)
        return is_open

    async def _act(self, reply: ActOnReply, job: Job) -> None:
        # What was open when the reply came is saved, or a second run would take one 2 for two.
        rows = job.progress(list[OpenReminder]) or await self._store.open_for(reply.number)
        await job.save(rows)
        wish = CANCEL if reply.cannot_come else self._wish(reply.body)
        read_back = next((row for row in rows if row.awaiting == READ_BACK), None)
        is_a_1 = plain(reply.body) == "1"
        if chosen := _chosen(rows, reply.body):
            await self._begin(chosen, chosen.awaiting.partition(" ")[0], job)
        elif read_back and (is_a_1 or (wish == CANCEL and not reply.cannot_come)):
            await self._make(read_back, CONFIRM if is_a_1 else CANCEL, job)
        elif read_back:
            # After a read-back, "ok" could mean either.
            await self._begin(read_back, CANCEL, job)
        elif wish and len(rows) > 1:
            await self._ask_which(rows, wish, job)
        elif wish == CONFIRM and rows and rows[0].awaiting and not is_a_1:
            await self._send(_reminder(rows[0]), "unsure", job)
        elif wish and rows:
            await self._begin(rows[0], wish, job)

    async def _begin(self, row: OpenReminder, wish: str, job: Job) -> None:
        if wish == CONFIRM:
            await self._make(row, CONFIRM, job)
            return
        reminder = _reminder(row)
        fee = self._practice.late_fee(reminder.appointment.start, self._clock(), reminder.locale)
        await self._send(reminder, "late_read_back" if fee else "read_back", job, fee=fee)
        await self._store.expect(reminder.number, {row.id: READ_BACK}, ANSWER_WITHIN_SECONDS)
        await job.post(ChaseCancellation(reminder=reminder), "chase", in_seconds=ANSWER_WITHIN_SECONDS + 1)

    async def _chase(self, chase: ChaseCancellation, job: Job) -> None:
        reminder = chase.reminder
        row_id = self._store.id_for(reminder.number, reminder.appointment.id)
        if any(
            row.id == row_id and row.awaiting == IN_DOUBT
            for row in await self._store.open_for(reminder.number)
        ):
            cancel = Cancel(patient=reminder.patient, appointment=reminder.appointment)
            await _call_back(
                reminder, f"Asked by text, but never confirmed, so not done: {cancel.summary}.", job
            )

    async def _ask_which(self, rows: Sequence[OpenReminder], wish: str, job: Job) -> None:
        lettered = list(zip(LETTERS, rows, strict=False))
        options = [
            Phrase.of("text.reply_option", letter=letter, **_reminder(row).wording)
            for letter, row in lettered
        ]
        awaiting = {row.id: f"{wish} {letter}" for letter, row in lettered}
        await self._store.expect(_reminder(rows[0]).number, awaiting, ANSWER_WITHIN_SECONDS)
        await self._send(_reminder(rows[0]), "which", job, options=options)

    async def _make(self, row: OpenReminder, wish: str, job: Job) -> None:
        reminder = _reminder(row)
        kind = Cancel if wish == CANCEL else ConfirmAttendance
        change = kind(patient=reminder.patient, appointment=reminder.appointment)
        await job.post(ChangeByText(reminder=reminder, change=change), "change")
        await self._store.expect(reminder.number, {row.id: None}, 0)

    async def _change(self, by_text: ChangeByText, job: Job) -> None:
        reminder, change = by_text.reminder, by_text.change
        outcome: str = change.action
        try:
            if job.progress(Write) or await still_stands(self._client, reminder):
                await self._writes.perform(change, job)
            else:
                outcome = "stale"
        except Failed as failed:
            outcome = "failed"
            details = f"Asked by text, and may not be done: {change.summary}."
            await _call_back(reminder, details, job, failed.trace_id)
        if outcome in (CANCEL, "stale"):
            await self._store.close(reminder.number, reminder.appointment.id)
        await job.post(SendText(text=self._text(reminder, outcome)), "outcome")

    async def _send(self, reminder: Reminder, key: str, job: Job, **values: object) -> None:
        await self._outbox.send(self._text(reminder, key, **values), job.id, job)

    def _text(self, reminder: Reminder, key: str, **values: object) -> Text:
        body = in_words(
            self._practice, reminder.locale, self._clock(), f"text.reply_{key}", **reminder.wording, **values
        )
        return Text(to=reminder.number, body=body)

    def _wish(self, body: str) -> str | None:
        """In any of the practice's languages, since the phone may be shared."""
        if "?" not in body:
            for locale in self._practice.locales:
                if will_not_attend(body, locale):
                    return CANCEL
                if will_attend(body, locale):
                    return CONFIRM
        return None


async def _call_back(reminder: Reminder, details: str, job: Job, trace_id: str | None = None) -> None:
    task = TellStaff(
        concern=Concern.CALL_BACK,
        details=details,
        phone=reminder.number,
        patient=str(reminder.patient),
        trace_id=trace_id,
    )
    await job.post(task, "not done")


def _reminder(row: OpenReminder) -> Reminder:
    return Reminder.model_validate_json(row.details)


def _chosen(rows: Sequence[OpenReminder], body: str) -> OpenReminder | None:
    letter = plain(body).upper()
    return next((row for row in rows if len(letter) == 1 and row.awaiting.endswith(f" {letter}")), None)
