"""Which of the times on offer suits the caller."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from ivr.dialogue import Attempt, Browse, Choice, Heard, Manner, Option, Partly, Phrase
from ivr.flows.booking.wishes import points_at, wished_times
from ivr.services.rsi.models import Directory, Slot
from speech.interpretation import Act, Field, Intent, Role
from speech.values.positions import at_place, picked
from speech.values.when import make_wish
from speech.values.when.clauses import UNWISHED
from speech.values.when.doubt import find_doubt

VIDEO_KEY = "6"
BY_KEY: dict[str, Intent | Act] = {VIDEO_KEY: Intent.TELEHEALTH, "8": Act.CHANGE_PROVIDER}
STEERING = (Browse.MORE, Browse.NONE, Browse.LATER, Browse.EARLIER, Browse.OTHER_DAY)
WAYS = {
    Act.OTHER_DAY: Browse.OTHER_DAY,
    Act.LATER: Browse.LATER,
    Act.EARLIER: Browse.EARLIER,
    Act.MORE: Browse.MORE,
    Act.NONE: Browse.NONE,
    Act.NO: Browse.NONE,
}

SlotAnswer = Slot | Browse | Intent | Act


@dataclass(frozen=True, kw_only=True)
class SlotChoice(Choice[SlotAnswer]):
    """Times that describe no offer, or all of them, are a miss here and a new wish to `When`."""

    shares_answer = False

    slots: Sequence[Slot]
    directory: Directory

    def read(self, heard: Heard, attempt: Attempt) -> SlotAnswer | Partly | None:
        if heard.keys:
            return BY_KEY.get(heard.keys) or super().read(heard, attempt)
        meant, (page, _) = heard.meant, self._page(attempt)
        if meant.waitlist or meant.unexplained or self._is_in_doubt(heard):
            return None
        if described := self._described(heard, page) or self._described(heard, self.options):
            return self.narrow(described)
        if option := at_place(meant.position, page):
            return option.value
        if wished_times(heard):
            return None
        if way := next((way for act, way in WAYS.items() if meant.does(act)), None):
            return way
        return page[0].value if meant.does(Act.ANY, Act.SOONEST) else None

    def browse(
        self, wish: Browse | None, page: Sequence[Option[SlotAnswer]], attempt: Attempt
    ) -> SlotAnswer | None:
        return wish

    def apology(self, heard: Heard) -> Phrase | None:
        """A yes to several offers was heard well enough, and only needs asking which."""
        return None if heard.meant.assent else super().apology(heard)

    def _is_in_doubt(self, heard: Heard) -> bool:
        """An offer that is asked for needs no question, since its read-back is one."""
        if _asks_for_one(heard):
            return False
        offered = self.slots[0].wall_time
        wish_of = partial(make_wish, locale=heard.locale, now=heard.at, offered=offered)
        return find_doubt(heard.meant.times, wish_of) is not None

    def _described(self, heard: Heard, among: Sequence[Option[SlotAnswer]]) -> Sequence[Option[SlotAnswer]]:
        """By time, provider and place in the list, all of which must fit."""
        meant, times = heard.meant, wished_times(heard)
        slots = [option.value for option in among if isinstance(option.value, Slot)]
        fitting = [slot for slot in self._as_named(heard, slots) if not times or points_at(heard, slot.start)]
        fitting = picked(meant.picks, slots, fitting)
        # What is left after a refusal is chosen only if it is one offer, and has not been turned down too.
        if times and not _asks_for_one(heard) and (len(fitting) > 1 or meant.does(Act.NONE, Act.OTHER_DAY)):
            return []
        return [option for option in among if option.value in fitting] if len(fitting) < len(slots) else []

    def _as_named(self, heard: Heard, slots: Sequence[Slot]) -> Sequence[Slot]:
        """By provider and by place."""
        for field, id_of in (
            (Field.PROVIDER, attrgetter("provider_id")),
            (Field.PLACE, attrgetter("location_id")),
        ):
            entries = [self.directory.entry(id_of(slot)) for slot in slots]
            names = [(name, entry) for entry in entries for name in (entry.name, *entry.aliases)]
            wanted, refused = (
                [names[at][1] for at in heard.named([name for name, _ in names], field, role)]
                for role in (Role.WANTED, Role.REFUSED)
            )
            # Someone who is on no offer is a new wish, whatever time comes with them.
            among = wanted or (
                [] if heard.meant.pieces(field) and self._is_elsewhere(heard, field) else entries
            )
            slots = [
                slot
                for slot, entry in zip(slots, entries, strict=True)
                if entry in among and entry not in refused
            ]
        return slots

    def _is_elsewhere(self, heard: Heard, field: Field) -> bool:
        everyone = self.directory.providers if field is Field.PROVIDER else self.directory.locations
        return bool(heard.named([entry.name for entry in everyone], field))

    def prompt(self, attempt: Attempt) -> Phrase:
        prompt = super().prompt(attempt)
        providers = {slot.provider_id for slot in self.slots}
        name = self.directory.name_of(providers.pop())
        offerer = Phrase.of("offer.several_have") if providers else Phrase.of("offer.one_has", provider=name)
        return Phrase(prompt.key, {**prompt.values, "offerer": offerer}, prompt.variant)

    def labels(self, page: Sequence[Option[SlotAnswer]], attempt: Attempt) -> Sequence[Phrase]:
        slots = [option.value for option in page if isinstance(option.value, Slot)]
        return list(self._describe(slots, in_full=attempt.manner is Manner.KEYPAD or attempt.is_written))

    def _describe(self, slots: Sequence[Slot], *, in_full: bool) -> Iterator[Phrase]:
        """A day is said at the first of its offers, and a provider at the last of theirs."""
        several_providers = len({slot.provider_id for slot in self.slots}) > 1
        several_places = len({slot.location_id for slot in self.slots}) > 1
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
            if several_places and (in_full or after is None or after.location_id != slot.location_id):
                offer = Phrase.of("offer.at", offer=offer, location=self.directory.name_of(slot.location_id))
            yield offer


def _asks_for_one(heard: Heard) -> bool:
    roles = [*(said.role for said in wished_times(heard)), *(pick.role for pick in heard.meant.picks)]
    return any(role not in (Role.REFUSED, *UNWISHED) for role in roles)
