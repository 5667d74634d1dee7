"""What a caller hears when a turn could not be taken. It needs neither the call's record nor the database."""

import asyncio

import structlog

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Dial, HangUp
from ivr.dialogue.replies import HOLD
from ivr.flows import READ_BACKS
from ivr.runtime.editions import Editions
from ivr.runtime.worker import Worker
from ivr.services.calls import ReportBreak
from ivr.services.staff.operations import Concern, TellStaff
from ivr.wording import in_words

DATABASE_SECONDS = 5

log = structlog.get_logger()


class Rescue:
    def __init__(self, editions: Editions, worker: Worker, clock: Clock) -> None:
        self._editions = editions
        self._worker = worker
        self._clock = clock

    @property
    def _practice(self) -> Practice:
        return self._editions.last_seen.practice

    def report(self, call_id: str, in_seconds: float) -> None:
        """Once the failed turn has either been saved or not, staff hear of any write that it cut across."""
        # A call can outlive a failure, where Twilio sends the webhook again, and then break for good.
        name = f"report the break at {self._clock().isoformat()}"
        self._worker.post_when_able(call_id, name, ReportBreak(), in_seconds)

    def apology(self, asked: str | None) -> Dial:
        """The words that failed went unscreened, so it gives the emergency number too."""
        practice = self._practice
        now = practice.wall_clock(self._clock())
        closed = practice.desk_opens(now) != now
        number = (closed and practice.on_call_number) or practice.transfer_number
        key = "broken_at_a_change" if asked in (*READ_BACKS, HOLD) else "broken"
        words = self._words(key, number=practice.emergency_number)
        return Dial(turn=0, locale=practice.locale, slow=False, statements=words, number=number)

    async def after_dial(self, call_id: str, caller: str | None, connected: bool) -> HangUp:
        words: tuple[str, ...] = ()
        if not connected:
            noted = await self._leave_task(call_id, caller)
            words = self._words("will_call_back" if noted and caller else "call_again")
        return HangUp(turn=0, locale=self._practice.locale, slow=False, statements=words)

    async def _leave_task(self, call_id: str, caller: str | None) -> bool:
        task = TellStaff(concern=Concern.CALL_BACK, details="The line failed during this call.", phone=caller)
        try:
            await asyncio.wait_for(self._worker.post(call_id, "rescue", task), DATABASE_SECONDS)
        except Exception:
            log.exception("rescue_task_delayed")
            self._worker.post_when_able(call_id, "rescue", task)
            return False
        return True

    def _words(self, key: str, **values: object) -> tuple[str, ...]:
        return (in_words(self._practice, self._practice.locale, self._clock(), f"say.{key}", **values),)
