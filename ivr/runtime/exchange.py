"""One input's worth of a call: take a turn, do the work that the flow asks for, and save.

A read begins at once, and becomes a stored job only if the reply cannot wait for it. Anything else is
stored in the same transaction as the state that asked for it, and begins only after that.
"""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import structlog
from sqlalchemy import Connection

from ivr.dialogue import Ask, Dial, Event, Failure, Heard, Repeat, Reply, Trouble, Turn
from ivr.dialogue.values import encode
from ivr.flows import SCRIPT, Line, outcome_of, subject_of
from ivr.runtime.aftercare import schedule_wrap_up
from ivr.runtime.saved import SavedCall
from ivr.runtime.worker import Outcome, Worker
from ivr.services.messaging.operations import Purpose, SendText, Text
from ivr.storage.calls import CallRow, CallStore, Summary
from ivr.storage.database import Database
from ivr.storage.jobs import JobRow
from ivr.wording import Wording

WAIT_BEFORE_HOLD_SECONDS = 1.4
WAIT_FOR_FETCH_AHEAD_SECONDS = 0.005

log = structlog.get_logger()


class Overtaken(Exception):
    """Another worker saved this turn first."""


class Exchange:
    def __init__(
        self, database: Database, worker: Worker, row: CallRow, saved: SavedCall, line: Line, now: datetime
    ) -> None:
        self._database = database
        self._worker = worker
        self._row = row
        self._saved = saved
        self._line = line
        self._now = now
        self._is_written = is_written = saved.record.is_written
        today = line.practice.wall_clock(now).date()
        self._turn = Turn(
            SCRIPT,
            saved.record,
            line,
            now,
            lambda phrase, locale: Wording(line.practice, locale, today, is_written=is_written).render(
                phrase
            ),
        )
        if not is_written and now - saved.began > timedelta(minutes=line.practice.limits.minutes_a_call):
            self._turn.wind_down()
        self._reads: dict[str, tuple[JobRow, asyncio.Task[Outcome]]] = {}
        self._unsaved: list[JobRow] = []
        self.has_only_read = True
        self._read_back = saved.record.proposed

    async def answer(self, key: str | None, event: Event | None) -> None:
        """The reply is saved with the call."""
        turn, last = self._turn, self._saved.reply
        deadline = asyncio.get_running_loop().time() + WAIT_BEFORE_HOLD_SECONDS
        await self._learn_finished_jobs()
        if last and key != (last.key if isinstance(last, Ask) else None):
            turn.last_reply_was_lost()
        if isinstance(event, Heard):
            event = event.model_copy(update={"was_cut": self._saved.may_have_cut(event, self._now)})
            self._saved.note_heard(event)
        turn.take(event)
        self._begin_work()
        while awaited := turn.awaited:
            work, _ = awaited
            if work.id not in self._reads and self._unsaved:
                await self._save()
            if not await self._wait_for(work.id, deadline):
                break
            turn.go_on()
            self._begin_work()
        if self._reads:
            await asyncio.wait(
                [task for _, task in self._reads.values()], timeout=WAIT_FOR_FETCH_AHEAD_SECONDS
            )
        reply = await self._save()
        asked = reply.key if isinstance(reply, Ask) else None
        # A text's hold sends nothing, and nor does the turn before the first text.
        if not (self._is_written and (self._saved.is_opening or self._saved.record.holding)):
            channel = "text" if self._is_written else "voice"
            log.info("turn", channel=channel, turn=reply.turn, reply=reply.kind, ask=asked)

    def _begin_work(self) -> None:
        effects = self._turn.effects
        for work_id, operation in effects.operations.items():
            row = self._worker.job_row(self._row.id, work_id, operation)
            if work_id not in effects.posted:
                row = replace(row, settings_version=self._saved.settings_version)
            if operation.repeat is Repeat.FREELY and work_id not in effects.posted:
                self._reads[work_id] = row, self._worker.perform(row)
            else:
                self._unsaved.append(row)
                self.has_only_read = False
        effects.operations.clear()

    async def _wait_for(self, work_id: str, deadline: float) -> bool:
        if work_id in self._reads:
            _, task = self._reads[work_id]
            await asyncio.wait([task], timeout=max(0, deadline - asyncio.get_running_loop().time()))
            self._learn_finished_reads()
            return task.done()
        try:
            async with asyncio.timeout_at(deadline):
                self._learn(work_id, await self._worker.outcome(self._job_id(work_id)))
        except TimeoutError:
            return False
        return True

    async def _learn_finished_jobs(self) -> None:
        open_work = {self._job_id(w.id): w.id for w in self._saved.record.work.values() if not w.done}
        if open_work:
            for finished, outcome in (await self._worker.store.outcomes(list(open_work))).items():
                self._learn(open_work[finished], Outcome.model_validate_json(outcome))

    def _learn_finished_reads(self) -> None:
        for work_id, (row, task) in list(self._reads.items()):
            if task.done():
                del self._reads[work_id]
                if error := task.exception():
                    log.error("read_failed", job=row.kind, exc_info=error)
                self._learn(
                    work_id, Outcome(failure=Failure(trouble=Trouble.UNAVAILABLE)) if error else task.result()
                )

    def _job_id(self, work_id: str) -> str:
        return self._worker.job_id(self._row.id, work_id)

    def _learn(self, work_id: str, outcome: Outcome) -> None:
        self._turn.learn(work_id, outcome.result, encode(outcome.failure))

    def _write(self, saved: SavedCall, reply: Reply) -> None:
        """The message is stored with the turn that it answers, and so goes at most once."""
        earlier, proposed = self._read_back, saved.record.proposed
        saved.has_replaced_read_back = bool(
            earlier and proposed and earlier.kind == proposed.kind and earlier != proposed
        )
        saved.replied_at = datetime.fromtimestamp(self._database.now(), UTC)
        if (body := saved.write_reply(reply)) and saved.caller:
            has_written_in = any(said.by == "caller" for said in saved.transcript)
            purpose = Purpose.REPLY if has_written_in else Purpose.OPENER
            send = SendText(text=Text(to=saved.caller, body=body, purpose=purpose))
            self._unsaved.append(self._worker.job_row(self._row.id, f"reply {reply.turn}", send))

    async def _save(self) -> Reply:
        saved, turn = self._saved, self._turn
        self._learn_finished_reads()
        saved.reply = reply = turn.reply()
        saved.replied_at = self._now
        saved.note_subject(subject := subject_of(saved.record))
        saved.site = self._line.site_of(saved.record) or saved.site
        if turn.effects.stumbled_at:
            saved.note_missed(turn.effects.stumbled_at)
        # A turn may be saved twice, and only its last reply is spoken.
        spoken = saved.model_copy(update={"transcript": list(saved.transcript)})
        self._write(spoken, reply) if self._is_written else spoken.note_reply(reply)
        row = replace(self._row, state=spoken.model_dump_json().encode())
        key = reply.key if isinstance(reply, Ask) else None
        summary = Summary(
            caller=saved.caller,
            outcome=outcome_of(saved.record, at_rest=turn.at_rest),
            last_question=key,
            person=subject.search_key if subject else None,
            phone=subject.phone if subject else None,
            ringing=isinstance(reply, Dial),
            stumbled_at=turn.effects.stumbled_at,
            site=saved.site,
            by_text=self._is_written,
        )
        turn.effects.stumbled_at = None
        jobs = [*self._reads.values(), *((job, None) for job in self._unsaved)]

        def write(connection: Connection) -> CallRow:
            if (written := CallStore(self._database).save(connection, row, summary)) is None:
                raise Overtaken
            if written.ended:
                schedule_wrap_up(self._worker, connection, row.id, f"version {written.version}")
            for job, _ in jobs:
                self._worker.store.add(connection, job)
            return written

        self._row = await self._database.transact(write)
        self._reads, self._unsaved = {}, []
        for job, begun in jobs:
            self._worker.run(job, begun)
        return reply
