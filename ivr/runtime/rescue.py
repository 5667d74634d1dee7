"""What a caller hears when a turn could not be taken. It needs neither the call's record nor the database."""

import asyncio
from collections.abc import Iterable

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
from speech.locale import Locale

DATABASE_SECONDS = 3
FAILED = "The line failed during this call."
TOO_BUSY = "The line was too busy to take this call, and nobody picked up."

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
        return self._to_a_person("broken_at_a_change" if asked in (*READ_BACKS, HOLD) else "broken")

    def too_busy(self, dialled: Iterable[str]) -> Dial:
        return self._to_a_person("too_busy", self._practice.site(dialled), practice=self._practice.name)

    def please_call(self, locale: Locale, number: str) -> HangUp:
        words = in_words(self._practice, locale, self._clock(), "say.please_call", number=number)
        return HangUp(turn=0, locale=locale, slow=False, statements=(words,))

    async def after_dial(self, call_id: str, caller: str | None, connected: bool, why: str) -> HangUp:
        words: tuple[str, ...] = ()
        if not connected:
            noted = await self._leave_task(call_id, caller, why)
            words = self._words("will_call_back" if noted and caller else "call_again")
        return HangUp(turn=0, locale=self._practice.locale, slow=False, statements=words)

    def _to_a_person(self, key: str, site: str = "", **values: object) -> Dial:
        practice = self._practice
        now = practice.wall_clock(self._clock())
        desk = practice.location(site).transfer_number or practice.transfer_number
        number = (practice.desk_opens(now, site) != now and practice.on_call_number) or desk
        words = self._words(key, number=practice.emergency_number, **values)
        return Dial(turn=0, locale=practice.locale, slow=False, statements=words, number=number)

    async def _leave_task(self, call_id: str, caller: str | None, why: str) -> bool:
        task = TellStaff(concern=Concern.CALL_BACK, details=why, phone=caller)
        try:
            await asyncio.wait_for(self._worker.post(call_id, "rescue", task), DATABASE_SECONDS)
        except Exception:
            log.exception("rescue_task_delayed")
            self._worker.post_when_able(call_id, "rescue", task)
            return False
        return True

    def _words(self, key: str, **values: object) -> tuple[str, ...]:
        return (in_words(self._practice, self._practice.locale, self._clock(), f"say.{key}", **values),)
