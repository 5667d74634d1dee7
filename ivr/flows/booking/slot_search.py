"""Finding a slot: the offers that answer a wish, and the steering between them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from ivr.dialogue import Browse, Failed, Note, Option, Scope, Value, YesNo
from ivr.flows.booking.back_to_back import calendars_beside, companions_visit, offer_back_to_back
from ivr.flows.booking.offers import BY_KEY, STEERING, VIDEO_KEY, SlotChoice
from ivr.flows.booking.other_care import nothing_open
from ivr.flows.booking.reason import mention_insurance
from ivr.flows.booking.visit import Visit
from ivr.flows.booking.wishes import When, said_back
from ivr.flows.line import PLACE, Call
from ivr.flows.questions.request import switch_to
from ivr.flows.staff.desk import Cause, to_desk
from ivr.flows.waitlist.joining import INSTEAD_OF_THE_OFFERS, WAITLIST, offer_waitlist
from ivr.services.rsi.models import Appointment, Calendar, Directory, Patient, Slot
from ivr.services.rsi.operations import Browsing, FindSlots, Offers
from speech.interpretation import Act, Intent
from speech.values.when import Wish

MOST_TAKEN = 4
SOON = timedelta(days=2)
SOON_ENOUGH = timedelta(weeks=1)


class Progress(Value):
    browsing: Browsing = Browsing()
    ran_out: bool = False


PROGRESS = Note("slot search", Progress)
DECLINED = Note("slots refused at their read-back", list[str])
LAST_OFFERED = Note("last offered", datetime)


class SlotSearch:
    """The search for one visit and one wish. A new wish starts a new one."""

    def __init__(self, call: Call, directory: Directory, patient: Patient, visit: Visit) -> None:
        self._call = call
        self._directory = directory
        self._patient = patient
        self._visit = visit
        self._wish, preferred = _wish_and_preference(call, patient, visit)
        self._search = FindSlots(
            calendars=visit.calendars.every,
            preferred=preferred,
            born=visit.proposal.born if call.setting.practice.has_age_rules else None,
            visit_type_id=visit.visit_type.id,
            procedure_id=visit.reason.id,
            wish=self._wish,
        )
        self._progress = call.recall(PROGRESS, about=self._search) or Progress()

    def choose(self) -> Slot:
        while True:
            offers = self._call.fetch(self._search.model_copy(update={"browsing": self._progress.browsing}))
            if not offers.slots:
                self._keep_looking(offers) if offers.cut_short else self._start_again()
                continue
            self._wait_if_none_will_do(offers)
            if not self._visit.is_reason_carried:
                mention_insurance(self._call, self._visit.reason)
            answer = self._offer(offers)
            if isinstance(answer, Slot):
                self._call.keep(LAST_OFFERED, answer.wall_time)
                return answer
            self.steer(answer, offers.slots)

    def offer_sooner_than(self, booked: Appointment) -> None:
        """The waitlist, for a patient who has settled for a later visit than they wanted."""
        call, day = self._call, booked.start.date()
        is_late = day > self._wish.days[-1] or (
            self._wants(Act.SOONEST) and day > call.setting.today + SOON_ENOUGH
        )
        if is_late or (self._progress.ran_out and self._wants(Act.EARLIER)) or call.known(WAITLIST):
            with suppress(Failed):
                offer_waitlist(
                    call, self._patient, self._visit, self._wish, booked, self._progress.browsing.passed
                )

    def steer(self, way: Browse, away_from: Sequence[Slot]) -> None:
        browsing, times = self._progress.browsing, [slot.wall_time for slot in away_from]
        changes: dict[Browse, dict[str, object]] = {
            Browse.LATER: {"after": max(times), "before": None},
            Browse.EARLIER: {"before": min(times), "after": None},
            Browse.OTHER_DAY: {"passed_days": (*browsing.passed_days, *(moment.date() for moment in times))},
        }
        spread = len(away_from) > 1
        self._browse(passed=(*browsing.passed, *times), spread=spread, looked_at=0, **changes.get(way, {}))

    def decline(self, slot: Slot, way: Browse) -> None:
        """A new wish forgets where the caller has steered, but not this."""
        self._call.keep(DECLINED, [*(self._call.recall(DECLINED) or []), slot.id])
        self.steer(way, [slot])

    def rule_out(self, taken: Slot) -> None:
        if len(self._progress.browsing.gone) + 1 == MOST_TAKEN:
            to_desk(self._call, cause=Cause.NOTHING_OPEN)
        self._browse(gone=(*self._progress.browsing.gone, taken.id))

    def _offer(self, offers: Offers) -> Slot | Browse:
        call, wish, declined = self._call, self._wish, self._call.recall(DECLINED) or []
        is_named = wish.exact and wish.time is not None
        slots = [slot for slot in offers.slots if is_named or slot.id not in declined] or offers.slots
        fresh = self._progress.browsing == Browsing(looked_at=self._progress.browsing.looked_at)
        if fresh and (left_out := said_back(wish, call.setting.today)):
            call.say("in_turn", sentences=left_out)
        on_the_dot = [slot for slot in slots if wish.exact and slot.start.time() == wish.time]
        if fresh and len(on_the_dot) == 1 and not offers.widened and len(wish.days) == 1:
            return on_the_dot[0]
        if offers.cut_short:
            call.say("widened_found" if offers.widened else "soonest_found")
        elif offers.widened:
            call.say("widened" if fresh else "widened_further")
        elif fresh and wish.time and wish.exact and not on_the_dot:
            call.say("time_not_open", time=wish.time)
        if call.setting.has_video and _is_too_late(offers, wish, call.setting.today):
            call.say_once(Scope.TASK, "video_is_sooner", key=VIDEO_KEY)
        call.keep(LAST_OFFERED, slots[0].wall_time)
        call.keep(PLACE, slots[0].location_id if len({slot.location_id for slot in slots}) == 1 else "")
        question = SlotChoice(
            key="slot",
            slots=slots,
            directory=self._directory,
            options=[Option(slot.id, "", slot) for slot in slots],
            unlisted=[Option(way, "", way) for way in (*STEERING, *BY_KEY.values())],
        )
        answer = call.choose(question, about=(self._search, self._progress))
        if isinstance(answer, Intent):
            call.forget(question)
            switch_to(call, answer)
        if isinstance(answer, Act):
            call.forget(question)
            self._visit.calendars.let_caller_choose(call)
        return answer

    def _wait_if_none_will_do(self, offers: Offers) -> None:
        call, old = self._call, self._visit.replacing
        has_none_sooner = old and offers.slots[0].start >= old.start and self._wants(Act.EARLIER, Act.SOONEST)
        if has_none_sooner and call.setting.practice.waitlist_check and not call.has_written:
            call.say("nothing_sooner")
            self._offer_to_wait()
        elif call.known(INSTEAD_OF_THE_OFFERS) and not call.has_written:
            self._offer_to_wait([slot.wall_time for slot in offers.slots])

    def _offer_to_wait(self, shown: Sequence[datetime] = ()) -> None:
        """Returns if they will not."""
        passed = (*self._progress.browsing.passed, *shown)
        if offer_waitlist(self._call, self._patient, self._visit, self._wish, self._visit.replacing, passed):
            self._call.finish_task()

    def _wants(self, *acts: Act) -> bool:
        return any(heard.meant.does(*acts) for heard in self._call.remarks)

    def _keep_looking(self, offers: Offers) -> None:
        """The search spent its requests, so it is not known that there is nothing."""
        if not self._call.ask(YesNo(key="confirm_keep_looking"), about=(self._search, offers.looked_at)):
            to_desk(self._call, cause=Cause.NOTHING_OPEN)
        self._browse(looked_at=offers.looked_at)

    def _start_again(self) -> None:
        """There is nothing more in the direction that the caller steered."""
        browsing = self._progress.browsing
        if self._progress.ran_out or browsing == Browsing(gone=browsing.gone, looked_at=browsing.looked_at):
            if not self._progress.ran_out:
                self._visit.calendars.widen(self._call)
            self._call.say("nothing_open")
            self._offer_to_wait()
            nothing_open(self._call)
        self._call.say("no_other_times")
        self._keep(Progress(browsing=Browsing(gone=browsing.gone), ran_out=True))

    def _browse(self, **changes: object) -> None:
        browsing = self._progress.browsing.model_copy(update=changes)
        self._keep(self._progress.model_copy(update={"browsing": browsing}))

    def _keep(self, progress: Progress) -> None:
        self._progress = progress
        self._call.keep(PROGRESS, progress, about=self._search)


def _wish_and_preference(call: Call, patient: Patient, visit: Visit) -> tuple[Wish, tuple[Calendar, ...]]:
    """When to search, and which calendars first."""
    other = None if visit.like else companions_visit(call, patient)
    anchor = visit.replacing or other
    offered = call.recall(LAST_OFFERED) or (anchor.start.replace(tzinfo=None) if anchor else None)
    when = When(offered=offered, moving=visit.replacing is not None)
    beside = calendars_beside(other, visit.calendars.every) if other else ()
    if other and beside and not call.has_written:
        offer_back_to_back(call, when, other)
    wish = call.ask(when)
    is_that_day = other is not None and wish.days == [other.start.date()]
    return wish, beside if beside and is_that_day else visit.calendars.preferred


def _is_too_late(offers: Offers, wish: Wish, today: date) -> bool:
    """Whether the caller wanted to be seen within a day or two, and cannot be."""
    earliest = offers.slots[0].start.date()
    if offers.widened:
        return wish.days[-1] <= today + SOON and earliest > wish.days[-1]
    return wish == Wish.any_time(datetime.combine(today, time.min)) and earliest > today + SOON
