"""The two questions about time: when the caller would like to come, and which offer suits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from ivr.dialogue import (
    Attempt,
    Choice,
    Heard,
    Manner,
    Option,
    Partly,
    Phrase,
    Question,
)
from ivr.flows.line import OPENINGS
from ivr.services.rsi.models import Directory, Slot
from speech.choices import Browse, Detail, match_names, read_browse, wants_other
from speech.cues import is_bare_no, is_bare_position, is_query, means_same_time, split_move
from speech.intents import Intent
from speech.when import Wish, read_wish
from speech.when.wish import Stretch

WEEKS_AHEAD_BY_KEY = {"1": 0, "2": 1, "3": 2}
SHORT_ANSWER_WORDS = 4
"""In so few words about an offer, a bare number is a time."""
VIDEO_KEY = "6"
STEERING = (Browse.MORE, Browse.NONE, Browse.LATER, Browse.EARLIER, Browse.OTHER_DAY)

SlotAnswer = Slot | Browse | Intent


@dataclass(frozen=True, kw_only=True)
class When(Question[Wish]):
    answer_type = Wish

    offered: datetime | None = None
    """What the line last offered, from which "Thursday", "the week after" and "the same time" count."""

    moving: bool = False

    @property
    def around(self) -> date | None:
        return self.offered.date() if self.offered else None

    def read(self, heard: Heard, attempt: Attempt) -> Wish | None:
        if heard.keys:
            weeks = WEEKS_AHEAD_BY_KEY.get(heard.keys)
            monday = heard.at - timedelta(days=heard.at.weekday())
            return None if weeks is None else Wish.any_time(max(heard.at, monday + timedelta(weeks=weeks)))
        if is_bare_position(heard.text, heard.locale):
            return Wish.any_time(heard.at)
        if wish := read_wish(heard.text, heard.locale, heard.at, around=self.around):
            return self._at_same_time(wish, heard)
        open_minded = read_browse(heard.text, heard.locale) in (Browse.ANY, Browse.MORE, Browse.UNSURE)
        return Wish.any_time(heard.at) if open_minded else None

    def overhear(self, heard: Heard, current: Wish | None) -> Wish | Partly | None:
        if self.moving and heard.asked in (*OPENINGS, "appointment", "confirm_cancel"):
            heard = heard.model_copy(update={"text": split_move(heard.text, heard.locale)[1]})
        if is_bare_position(heard.text, heard.locale) or (current and is_query(heard.text, heard.locale)):
            return None
        about_time = (
            heard.asked in ("slot", "confirm_booking") and len(heard.text.split()) <= SHORT_ANSWER_WORDS
        )
        wish = read_wish(
            heard.text, heard.locale, heard.at, earlier=current, around=self.around, asked=about_time
        )
        if wish is None and wants_other(heard.text, Detail.TIME, heard.locale):
            return Partly()
        return wish and self._at_same_time(wish, heard)

    def _at_same_time(self, wish: Wish, heard: Heard) -> Wish:
        if not (self.offered and means_same_time(heard.text, heard.locale)):
            return wish
        # "The same time next week" is on the same day, too.
        weekday = self.offered.weekday()
        same_day = tuple(Stretch(day, day) for day in wish.days if day.weekday() == weekday)
        wanted = same_day if len(same_day) == 1 else tuple(each.all_day for each in wish.wanted)
        return replace(wish, wanted=wanted, time=self.offered.time(), exact=True)


@dataclass(frozen=True, kw_only=True)
class SlotChoice(Choice[SlotAnswer]):
    shares_answer = False

    slots: Sequence[Slot]
    directory: Directory

    def match(
        self, heard: Heard, among: Sequence[Option[SlotAnswer]], *, asked: bool
    ) -> Sequence[Option[SlotAnswer]]:
        """The offers that the words describe. Words that fit them all, or rule one out, are a new wish."""
        offered = [(option, option.value) for option in among if isinstance(option.value, Slot)]
        fitting = [option for option, slot in offered if points_at(heard, slot.start)]
        names = [self.directory.name_of(slot.provider_id) for _, slot in offered]
        if named := {names[at] for at in match_names(heard.text, names, heard.locale, asked=True)}:
            theirs = [option for (option, _), name in zip(offered, names, strict=True) if name in named]
            timed = read_wish(heard.text, heard.locale, heard.at, asked=False)
            fitting = [option for option in theirs if option in fitting or not timed]
        wish = read_wish(heard.text, heard.locale, heard.at)
        rules_out = wish and wish.refused and len(fitting) > 1
        return [] if rules_out or len(fitting) == len(self.slots) else fitting

    def browse(
        self, wish: Browse | None, page: Sequence[Option[SlotAnswer]], attempt: Attempt
    ) -> SlotAnswer | None:
        return page[0].value if wish is Browse.ANY else wish if wish in STEERING else None

    def read(self, heard: Heard, attempt: Attempt) -> SlotAnswer | Partly | None:
        if heard.keys == VIDEO_KEY:
            return Intent.TELEHEALTH
        if is_bare_no(heard.text, heard.locale):
            return Browse.NONE
        answer = super().read(heard, attempt)
        if (
            isinstance(answer, Browse)
            and heard.text
            and read_wish(heard.text, heard.locale, heard.at, asked=False)
        ):
            return None  # "Anything later on Friday?" is a new wish, which `When` overhears.
        return answer

    def prompt(self, attempt: Attempt) -> Phrase:
        prompt = super().prompt(attempt)
        providers = {slot.provider_id for slot in self.slots}
        name = self.directory.name_of(providers.pop())
        offerer = Phrase.of("offer.several_have") if providers else Phrase.of("offer.one_has", provider=name)
        return Phrase(prompt.key, {**prompt.values, "offerer": offerer}, prompt.variant)

    def labels(self, page: Sequence[Option[SlotAnswer]], attempt: Attempt) -> Sequence[Phrase]:
        slots = [option.value for option in page if isinstance(option.value, Slot)]
        return list(self._describe(slots, in_full=attempt.manner is Manner.KEYPAD))

    def _describe(self, slots: Sequence[Slot], *, in_full: bool) -> Iterator[Phrase]:
        """A day is said at the first of its offers, and a provider at the last of theirs."""
        several_providers = len({slot.provider_id for slot in self.slots}) > 1
        for before, slot, after in zip([None, *slots], slots, [*slots[1:], None], strict=False):
            form = "day"
            if before and before.start.date() == slot.start.date():
                form = "same_day" if in_full else "time"
            elif before and before.start.isocalendar()[:2] == slot.start.isocalendar()[:2]:
                form = "weekday"
            offer = Phrase.of(f"offer.{form}", start=slot.start)
            if several_providers and (in_full or after is None or after.provider_id != slot.provider_id):
                offer = Phrase.of(
                    "offer.with", offer=offer, provider=self.directory.name_of(slot.provider_id)
                )
            yield offer


def points_at(heard: Heard, start: datetime) -> bool:
    wish = read_wish(heard.text, heard.locale, heard.at, around=start.date())
    return wish is not None and wish.admits(start.replace(tzinfo=None)) and wish.time in (None, start.time())
