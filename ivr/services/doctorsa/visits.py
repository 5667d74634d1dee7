"""A video visit from its payment link on: its link, finding it again, and cancelling it."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from ivr.clock import Clock
from ivr.config.practice import Practice
from ivr.dialogue import Failed, Phrase, Trouble
from ivr.services.doctorsa import operations as ops
from ivr.services.doctorsa.client import DoctorsaClient, Reply
from ivr.services.doctorsa.operations import Progress, Refund, Stage, VideoVisit
from ivr.services.jobs import Handlers, Job, Later
from ivr.services.messaging.operations import Delivery, RecordConsent, SendText, Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.staff.operations import Concern, TellStaff
from ivr.storage.video_visits import VideoVisitStore
from ivr.wording import Wording
from speech.matching.name_matching import sounds_like

EAGER_POLL_SECONDS = 5
FOLLOWED_FOR = timedelta(days=2)
CHECKOUT_VALID_SECONDS = 1800
MOST_LINKS = 4

STAGES = {
    "paid": Stage.PAID,
    "assigned": Stage.ASSIGNED,
    "expired": Stage.EXPIRED,
    "rejected": Stage.CANCELLED,
}
CANCEL_REASONS = {
    "no_doctor_accept": Stage.NO_DOCTOR,
    "payment_failed": Stage.PAYMENT_FAILED,
    "session_expired": Stage.EXPIRED,
}


class Visits:
    def __init__(
        self, client: DoctorsaClient, store: VideoVisitStore, outbox: Outbox, practice: Practice, clock: Clock
    ) -> None:
        self._client = client
        self._store = store
        self._outbox = outbox
        self._practice = practice
        self._clock = clock

    @property
    def handlers(self) -> Handlers:
        return {
            ops.GetProgress: self._get_progress,
            ops.SendLinkAgain: self._send_link_again,
            ops.HasVideoVisit: self._has_visit,
            ops.FindVideoVisit: self._find_visit,
            ops.CancelVideoVisit: self._cancel,
        }

    async def begin(self, visit: VideoVisit, job: Job) -> str:
        visit_id = await self._save(visit)
        await job.post(
            ops.FollowUp(visit_id=visit_id), f"follow up {visit_id}", in_seconds=EAGER_POLL_SECONDS
        )
        text = self.text(visit, "checkout", visit.checkout_url)
        try:
            await self._outbox.send(text, _link_name(visit), job)
        except Later as later:
            # The caller need not stay on hold while Twilio is busy.
            await job.post(
                SendText(text=text, name=_link_name(visit)), f"link {visit_id}", in_seconds=later.seconds
            )
        return visit_id

    async def _get_progress(self, get: ops.GetProgress, _job: Job) -> Progress:
        return await self.progress(await self.load(get.visit_id))

    async def _send_link_again(self, again: ops.SendLinkAgain, job: Job) -> Delivery | None:
        visit = await self.load(again.visit_id)
        count = job.progress(int) or visit.links_sent + 1
        if count >= MOST_LINKS:
            return None
        await job.save(count)
        visit = visit.model_copy(update={"links_sent": count, "phone": again.new_phone or visit.phone})
        await self._save(visit)
        if again.new_phone:
            await job.post(RecordConsent(number=visit.phone, patient=str(visit.name)), f"consent {job.id}")
        progress = await self.progress(visit)
        text = (
            self.text(visit, "assigned", progress.details_url, **progress.doctor_and_time)
            if progress.details_url
            else self.text(visit, "checkout", visit.checkout_url)
        )
        return await self._outbox.send(text, _link_name(visit), job)

    async def _has_visit(self, has: ops.HasVideoVisit, _job: Job) -> bool:
        return bool(await self._recent(has.caller, however_old=has.however_old))

    async def _find_visit(self, find: ops.FindVideoVisit, _job: Job) -> str | None:
        for visit in await self._recent(find.caller, however_old=find.however_old):
            if sounds_like(find.name, visit.name, visit.locale):
                return self._store.id_for(visit.session)
        return None

    async def _recent(self, number: str, *, however_old: bool) -> list[VideoVisit]:
        within = max(FOLLOWED_FOR, timedelta(days=self._practice.keep_days if however_old else 0))
        return [VideoVisit.model_validate_json(row) for row in await self._store.recent(number, within)]

    async def _cancel(self, cancel: ops.CancelVideoVisit, job: Job) -> Refund | Progress:
        visit = await self.load(cancel.visit_id)
        progress, reply = await self.progress(visit), Reply()
        if progress.stage is cancel.stage:
            await job.save(True)
            reply = await self._delete(visit, job)
        elif not (progress.stage is Stage.CANCELLED and job.progress(bool)):
            return progress
        await self._save(visit.model_copy(update={"cancelled_by_caller": True}))
        refund = _refund(cancel.stage, reply)
        if refund in (Refund.FAILED, Refund.UNKNOWN):
            await self.tell_staff(
                visit, Concern.FAILED_REFUND, f"Video visit cancelled. Refund: {refund}.", job
            )
        return refund

    async def _delete(self, visit: VideoVisit, job: Job) -> Reply:
        try:
            return await self._client.session(visit.session).cancel()
        except Failed:
            try:
                cancelled = (await self.progress(visit)).stage.is_over
            except Failed:
                await self.tell_staff(visit, Concern.UNKNOWN_OUTCOME, "Cancelling a video visit.", job)
                raise Failed(Trouble.UNKNOWN) from None
            if not cancelled:
                raise Failed(Trouble.REFUSED) from None
            return Reply()

    async def progress(self, visit: VideoVisit) -> Progress:
        """Fails as EXPIRED when Doctorsa cannot find it, which says nothing of whether it was paid for."""
        reply = await self._client.session(visit.session).status()
        now = self._clock()
        stage = STAGES.get(reply.status or "", Stage.UNPAID)
        if reply.status == "cancelled":
            stage = CANCEL_REASONS.get(reply.cancel_reason or "", Stage.CANCELLED)
        return Progress(
            stage=stage,
            doctor=reply.doctor_name,
            start=reply.appointment_time and reply.appointment_time.astimezone(ZoneInfo(visit.timezone)),
            timezone=visit.timezone,
            minutes_away=round(((reply.appointment_time or now) - now) / timedelta(minutes=1)),
            details_url=reply.request_details_url,
            link=await self._outbox.delivery(_link_name(visit)),
        )

    def text(self, visit: VideoVisit, key: str, link: str | None = None, **values: object) -> Text:
        practice = self._practice
        values |= {"practice": practice.name, "number": visit.emergency_number, "link": link}
        today = self._clock().astimezone(ZoneInfo(visit.timezone)).date()
        body = Wording(practice, visit.locale, today).render(Phrase(f"text.{key}", values))
        text = Text(to=visit.phone, body=body, whatsapp_link=link if visit.by_whatsapp else None)
        return (
            text.model_copy(update={"valid_seconds": CHECKOUT_VALID_SECONDS}) if key == "checkout" else text
        )

    async def tell_staff(self, visit: VideoVisit, concern: Concern, details: str, job: Job) -> None:
        task = TellStaff(
            concern=concern,
            details=details,
            phone=visit.phone,
            patient=str(visit.name),
        )
        await job.post(task, f"{concern} {details} {visit.session}")

    async def load(self, visit_id: str) -> VideoVisit:
        return VideoVisit.model_validate_json(await self._store.load(visit_id))

    async def _save(self, visit: VideoVisit) -> str:
        visit_id = self._store.id_for(visit.session)
        await self._store.save(visit_id, visit.model_dump_json().encode(), visit.caller, visit.phone)
        return visit_id


def _link_name(visit: VideoVisit) -> str:
    return f"link {visit.links_sent} {visit.session}"


def _refund(stage: Stage, reply: Reply) -> Refund:
    if reply.refund_status in ("succeeded", "failed"):
        return Refund.MADE if reply.refund_status == "succeeded" else Refund.FAILED
    if stage is Stage.ASSIGNED or reply.cancel_reason == "user_cancelled_post_assignment":
        return Refund.FORFEITED
    return Refund.NONE_DUE if stage is Stage.UNPAID else Refund.UNKNOWN
