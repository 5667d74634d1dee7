"""Each phone's latest conversation by text, and the texts of ours that it may be answering."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ivr.clock import Clock
from ivr.flows.line import Outcome
from ivr.runtime.saved import Said, SavedCall
from ivr.services.reminders.operations import Reminder
from ivr.services.waitlist.operations import Offer
from ivr.storage.calls import CallRow, CallStore
from ivr.storage.database import Database
from ivr.storage.reminders import ReminderStore
from ivr.storage.waitlist import WaitlistStore

MOST_TEXTS_KEPT = 300
LAPSES_AFTER = timedelta(minutes=30)
LAPSES_WITH_STAFF_AFTER = timedelta(hours=4)
QUESTION_LINGERS = timedelta(days=2)
"""For so long, a yes may still be meant for a question that was left open."""


@dataclass(frozen=True)
class Thread:
    row: CallRow
    saved: SavedCall
    idle: timedelta
    last_at: float
    is_mid_task: bool

    @property
    def is_live(self) -> bool:
        return not self.row.ended and self.idle < (
            LAPSES_WITH_STAFF_AFTER if self.saved.staff else LAPSES_AFTER
        )

    @property
    def has_just_confirmed(self) -> bool:
        return self.idle < LAPSES_AFTER and self.saved.record.outcomes[-1:] == [Outcome.CONFIRMED]

    @property
    def is_with_staff(self) -> bool:
        return self.is_live and self.saved.staff is not None


@dataclass(frozen=True)
class Prompt:
    """The latest reminders or offer on a phone."""

    sent_at: float
    is_in_doubt: bool
    has_rival: bool
    """Something else of ours invites a 1 or a yes too."""
    reminders: tuple[Reminder, ...] = ()
    offer: Offer | None = None


class Threads:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._vault = database.vault
        self._calls = CallStore(database)
        self._reminders = ReminderStore(database)
        self._waitlist = WaitlistStore(database)
        self._clock = clock

    async def latest(self, number: str) -> Thread | None:
        if (found := await self._calls.latest_by_text(number)) is None:
            return None
        row, last_at, outcome = found
        idle = timedelta(seconds=self._clock().timestamp() - last_at)
        saved = SavedCall.model_validate_json(row.state)
        return Thread(row, saved, idle, last_at, outcome == Outcome.ABANDONED and saved.is_asking)

    def next_row(self, number: str, after: Thread | None, now: datetime) -> CallRow:
        """Workers that begin one at the same moment give it the same id, so only one of them can."""
        return CallRow(f"TX{self._vault.hash(f'{number} {after and after.row.id} {now.date()}')}", 0, b"")

    async def prompt(self, number: str, thread: Thread | None) -> Prompt | None:
        reminders, offers = await self._reminders.open_for(number), await self._waitlist.open_for(number)
        if not (reminders or offers):
            return None
        last = max((*reminders, *offers), key=lambda each: each.sent_at)
        is_asking = bool(thread and thread.is_mid_task and thread.idle < QUESTION_LINGERS)
        has_rival = is_asking or len(offers) + any(not each.is_in_doubt for each in reminders) > 1
        prompt = Prompt(last.sent_at, last.is_in_doubt, has_rival)
        if last in offers:
            return replace(prompt, offer=Offer.model_validate_json(last.details))
        return replace(prompt, reminders=tuple(Reminder.model_validate_json(r.details) for r in reminders))

    async def note_aside(self, call_id: str, sid: str, body: str) -> None:
        """A text that is no turn. It and our answer have come between the open question and any yes to it."""
        while row := await self._calls.load(call_id):
            saved = SavedCall.model_validate_json(row.state)
            if (mark := f"aside {sid}") in saved.texts_taken or len(saved.texts_taken) >= MOST_TEXTS_KEPT:
                return
            saved.texts_taken.append(mark)
            saved.is_in_doubt = True
            if not saved.is_repeated_by(body):
                saved.transcript.append(Said(by="caller", text=body))
            if await self._calls.amend(replace(row, state=saved.model_dump_json().encode())):
                return
