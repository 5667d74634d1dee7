"""Passes on what becomes of a video visit, until it is over. Doctorsa has no webhook, so it is polled."""

from datetime import datetime, timedelta

from ivr.clock import Clock
from ivr.dialogue import Failed, Trouble, Value
from ivr.services.doctorsa.operations import CheckNews, FollowUp, Progress, Stage, VideoVisit
from ivr.services.doctorsa.visits import EAGER_POLL_SECONDS, FOLLOWED_FOR, Visits
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.messaging.operations import Delivery, Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.staff.operations import Concern

EAGER_SECONDS = 600
SLOWEST_POLL_SECONDS = 300
SLOWEST_BEFORE_THE_VISIT_SECONDS = 60
FOLLOWED_PAST_ITS_START = timedelta(hours=1)
SECONDS_TO_MEND_A_LINK = 120
MISSING_FOR_SECONDS = 300
"""A proxy or a deploy at Doctorsa may answer 404 for a while."""


class Followed(Value):
    was_paid: bool = False
    doctor: str | None = None
    start: datetime | None = None
    is_assigned: bool = False
    news_sent: int = 0
    missing_since: float | None = None
    """As the job's age."""
    was_reported_missing: bool = False


class FollowUps:
    def __init__(self, visits: Visits, outbox: Outbox, clock: Clock) -> None:
        self._visits = visits
        self._outbox = outbox
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {FollowUp: self._follow_up, CheckNews: self._check_news}

    async def _follow_up(self, follow_up: FollowUp, job: Job) -> None:
        visit = await self._visits.load(follow_up.visit_id)
        stored = job.progress(object)  # Format 1 stored only a flag.
        known = Followed.model_validate(stored) if isinstance(stored, dict) else Followed()
        if visit.cancelled_by_caller or (
            known.start and self._clock() > known.start + FOLLOWED_PAST_ITS_START
        ):
            return
        try:
            progress = await self._visits.progress(visit)
        except Failed as failed:
            now = await self._when_missing(visit, known, job) if failed.trouble is Trouble.EXPIRED else known
        else:
            if progress.stage.is_over:
                await self._tell_ending(visit, known, progress.stage, job)
                return
            now = await self._when_live(visit, known, progress, job)
        if now != known:
            await job.save(now)
        if job.age <= FOLLOWED_FOR.total_seconds():
            slowest = SLOWEST_BEFORE_THE_VISIT_SECONDS if now.start else SLOWEST_POLL_SECONDS
            raise Later(EAGER_POLL_SECONDS if job.age < EAGER_SECONDS else min(job.age / 20, slowest))
        if not (now.is_assigned or now.was_reported_missing):
            details = "Doctorsa never gave this video visit a final state."
            await self._visits.tell_staff(visit, Concern.JOB_GAVE_UP, details, job)

    async def _when_live(self, visit: VideoVisit, known: Followed, progress: Progress, job: Job) -> Followed:
        if progress.stage is Stage.UNPAID and progress.link.failed and job.age > SECONDS_TO_MEND_A_LINK:
            await self._visits.tell_staff(
                visit, Concern.UNDELIVERED_LINK, "The payment link did not arrive.", job
            )
        was_paid = known.was_paid or progress.stage is not Stage.UNPAID
        now = Followed(was_paid=was_paid, news_sent=known.news_sent)
        if progress.stage is Stage.ASSIGNED:
            now = now.model_copy(
                update={"is_assigned": True, "doctor": progress.doctor, "start": progress.start}
            )
        if (now.is_assigned, now.doctor, now.start) == (known.is_assigned, known.doctor, known.start):
            return now
        if now.is_assigned:
            key = "reassigned" if known.news_sent else "assigned"
            news = self._visits.text(visit, key, progress.details_url, **progress.doctor_and_time)
            if news.whatsapp_link and self._outbox.has_whatsapp:
                # WhatsApp may carry only the link.
                details = self._visits.text(visit, "assigned_details", None, **progress.doctor_and_time)
                await self._outbox.send(details, f"details {known.news_sent} {visit.session}", job)
        else:
            news = self._visits.text(visit, "unassigned")
        return await self._tell(visit, now, news, job)

    async def _when_missing(self, visit: VideoVisit, known: Followed, job: Job) -> Followed:
        if known.missing_since is None:
            return known.model_copy(update={"missing_since": job.age})
        if (
            known.was_reported_missing
            or job.age - known.missing_since < MISSING_FOR_SECONDS
            or self._has_begun(known)
        ):
            return known
        paid = "It had been paid for." if known.was_paid else "No payment had been seen."
        details = f"Doctorsa can no longer find this video visit. {paid}"
        await self._visits.tell_staff(visit, Concern.UNKNOWN_OUTCOME, details, job)
        reported = known.model_copy(update={"was_reported_missing": True})
        return await self._tell(visit, reported, self._visits.text(visit, "visit_missing"), job)

    async def _tell_ending(self, visit: VideoVisit, known: Followed, stage: Stage, job: Job) -> None:
        if stage is Stage.EXPIRED and known.was_paid:
            if self._has_begun(known):
                return
            stage = Stage.CANCELLED
        key = "cancelled_after_payment" if stage is Stage.CANCELLED and known.was_paid else stage
        await self._tell(visit, known, self._visits.text(visit, key), job)

    async def _tell(self, visit: VideoVisit, known: Followed, news: Text, job: Job) -> Followed:
        name = f"news {visit.session}" + (f" {known.news_sent}" if known.news_sent else "")
        await self._outbox.send(news, name, job)
        check = CheckNews(visit=visit, name=name, body=news.body)
        await job.post(check, f"check {name}", in_seconds=SECONDS_TO_MEND_A_LINK)
        return known.model_copy(update={"news_sent": known.news_sent + 1})

    async def _check_news(self, check: CheckNews, job: Job) -> None:
        delivery = await self._outbox.delivery(check.name)
        if delivery.failed or delivery is Delivery.UNKNOWN:
            details = f"This may not have arrived: {check.body}"
            await self._visits.tell_staff(check.visit, Concern.UNDELIVERED_LINK, details, job)

    def _has_begun(self, known: Followed) -> bool:
        return known.start is not None and known.start < self._clock()
