"""The parts of the line that depend on the practice's settings, built for one version of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import httpx

from ivr.clock import Clock
from ivr.config.catalogue import Booked
from ivr.config.findings import Finding
from ivr.config.practice import Practice
from ivr.config.settings import Settings
from ivr.flows import Line
from ivr.runtime.aftercare import Aftercare
from ivr.runtime.dropped_calls import DroppedCalls
from ivr.runtime.listener import Listener
from ivr.runtime.saved import SavedCall
from ivr.runtime.texts import Texts
from ivr.runtime.worker import Worker
from ivr.services.doctorsa.booking import Booking
from ivr.services.doctorsa.client import DoctorsaClient
from ivr.services.doctorsa.follow_up import FollowUps
from ivr.services.doctorsa.visits import Visits
from ivr.services.jobs import Handlers
from ivr.services.messaging.operations import Text
from ivr.services.messaging.outbox import Outbox
from ivr.services.messaging.twilio import TwilioMessages
from ivr.services.reminders.released import ReleasedJobs
from ivr.services.reminders.sending import Reminders
from ivr.services.rsi.directory import DirectoryCache
from ivr.services.rsi.models import Directory
from ivr.services.rsi.service import Rsi
from ivr.services.staff.inbox import Inbox
from ivr.services.waitlist.service import Waitlist
from ivr.storage.calls import CallStore
from ivr.storage.database import Database
from ivr.storage.messages import MessageStore
from ivr.storage.tallies import Tallies
from ivr.storage.tasks import TaskStore
from ivr.storage.video_visits import VideoVisitStore
from ivr.wording import in_words
from speech.decide import Interpreter
from speech.lessons import Lessons
from speech.matching.meaning import Meaning, TextReader
from speech.taggers.learned import shipped_tagger


@dataclass(frozen=True)
class Shared:
    """What outlasts a change of settings."""

    settings: Settings
    clock: Clock
    http: httpx.AsyncClient
    database: Database
    worker: Worker
    meaning: Meaning
    directory: DirectoryCache | None


class Edition:
    def __init__(
        self, number: int, practice: Practice, shared: Shared, left_out: Sequence[Finding] = ()
    ) -> None:
        """`left_out` says why any of the version's changes are not in `practice`."""
        self.left_out = left_out
        self.number = number
        self.practice = practice
        self._shared = shared
        settings, database, worker, clock = shared.settings, shared.database, shared.worker, shared.clock

        calls = CallStore(database)
        outbox = Outbox(TwilioMessages(shared.http, settings), MessageStore(database), practice)
        inbox = Inbox(TaskStore(database), self._alerts(), practice.alert_again)
        handlers = [inbox.handlers, outbox.handlers, Aftercare(calls, worker).handlers]
        handlers.append(DroppedCalls(calls, worker).handlers)
        self._rsi = Rsi(shared.directory, database, practice, clock) if shared.directory else None
        if rsi := self._rsi:
            reminders = Reminders(rsi.client, outbox, database, practice, clock)
            waitlist = Waitlist(rsi, outbox, database, practice, clock)
            handlers += [
                rsi.handlers,
                reminders.handlers,
                waitlist.handlers,
                ReleasedJobs(rsi, practice, clock).handlers,
            ]
        if settings.doctorsa_base_url:
            doctorsa = DoctorsaClient(shared.http, settings.doctorsa_base_url)
            visits = Visits(doctorsa, VideoVisitStore(database), outbox, practice, clock)
            booking = Booking(doctorsa, visits, Tallies(database), clock)
            handlers += [visits.handlers, booking.handlers, FollowUps(visits, outbox, clock).handlers]
        self.handlers: Handlers = {kind: handler for some in handlers for kind, handler in some.items()}

        topics = [*practice.answers, *practice.routes]
        self.interpreter = Interpreter(
            shipped_tagger(), shared.meaning, practice.locales, topics, _lessons(practice)
        )
        self.listener = Listener(self.interpreter)
        reader = TextReader(shared.meaning, practice.locales, self.interpreter.alarm)
        self.texts = Texts(database, outbox, worker, reader, practice, clock)

    @property
    def directory(self) -> Directory | None:
        return self._rsi.catalogue.latest if self._rsi else None

    def line_for(self, call: SavedCall) -> Line:
        practice, shared = self.practice, self._shared
        now = practice.wall_clock(shared.clock())
        site = practice.site(filter(None, (call.forwarded_from, call.called)))
        desk, desk_opens = practice.location(site), practice.desk_opens(now, site)
        return Line(
            practice=practice,
            caller=None if call.caller in practice.staff_numbers else call.caller,
            has_called_too_often=call.is_over_the_limit,
            forwarded_from=call.forwarded_from,
            site=site,
            desk_number=desk.transfer_number or practice.transfer_number,
            desk_has_hours=bool(desk.desk_hours or practice.hours),
            desk_is_open=desk_opens == now,
            desk_opens=desk_opens,
            began=call.began.astimezone(practice.timezone),
            has_scheduling=self._rsi is not None,
            meaning=shared.meaning,
            has_video=shared.settings.doctorsa_base_url is not None and not call.record.is_written,
            directory=self.directory,
            own_number=shared.settings.twilio_phone_number,
            reminders=call.reminders,
            offer=call.offer,
            offer_has_lapsed=call.offer_has_lapsed,
        )

    def _alerts(self) -> list[Text]:
        practice, link = self.practice, f"{self._shared.settings.ivr_public_url}/console"
        body = in_words(practice, practice.locale, self._shared.clock(), "text.urgent_task", link=link)
        return [Text(to=number, body=body) for number in practice.alert_numbers]


def _lessons(practice: Practice) -> Lessons:
    reasons = (
        name
        for each in practice.reasons.values()
        if each.book is not Booked.HIDDEN
        for name in each.nicknames
    )
    topics = {words: topic for topic in practice.answers for words in practice.aliases.get(topic, ())}
    return Lessons(reasons, topics)
