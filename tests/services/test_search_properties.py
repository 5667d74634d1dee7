"""Over random practices, patients and wishes, the search keeps every rule and finds what there is."""

import asyncio
from datetime import date, datetime, timedelta
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from ivr.config.practice import Practice
from ivr.config.rules import Proposal, judge
from ivr.sandbox.world import PRACTICE
from ivr.services.rsi.models import Directory, Entry, Provider, Slot, VisitType
from ivr.services.rsi.operations import FindSlots
from ivr.services.rsi.slots import REQUESTS, Slots
from speech.values.when import Wish
from tests.harness import START

PAGE = 4
AGES = st.sampled_from([None, (0, 17), (12, 130), (18, 130)])
PROVIDER = st.fixed_dictionaries(
    {
        "groups": st.sampled_from(["skin", "ent"]),
        "ages": AGES,
        "new_patients": st.booleans(),
        "half_hours": st.lists(st.integers(0, 48 * 40), max_size=9, unique=True),
    }
)


class Scheduler:
    """Its pages come in the order in which the openings were drawn, or in order of time."""

    def __init__(self, providers, in_order):
        self.requests = 0
        self.openings = {
            str(number): [
                Slot(
                    id=f"{number} {n}",
                    start=START + n * timedelta(minutes=30),
                    provider_id=str(number),
                    location_id="here",
                )
                for n in (sorted(each["half_hours"]) if in_order else each["half_hours"])
            ]
            for number, each in enumerate(providers)
        }

    async def slots(self, provider, _place, _kind, _reason, first, last):
        inside = [slot for slot in self.openings[provider] if first <= slot.start.date() <= last]
        # A first page that is in order by chance would be believed, so this one opens with the latest.
        if inside != sorted(inside, key=lambda slot: slot.start):
            inside.sort(key=lambda slot: slot.start, reverse=True)
        for start in range(0, len(inside) or 1, PAGE):
            self.requests += 1
            yield inside[start : start + PAGE], start + PAGE < len(inside)


def written(ages):
    return {"ages": f"{ages[0]}-{ages[1]}"} if ages else {}


@settings(deadline=None, max_examples=150)
@given(
    providers=st.lists(PROVIDER, min_size=1, max_size=6) | st.lists(PROVIDER, min_size=33, max_size=45),
    reason_ages=AGES,
    group=st.sampled_from([None, "skin"]),
    closed=st.sets(st.dates(date(2026, 3, 3), date(2026, 3, 20)), max_size=6),
    notice_hours=st.integers(0, 30),
    born=st.sampled_from([date(1960, 1, 1), date(2020, 1, 1), date(2008, 3, 10), date(2014, 3, 12)]),
    is_new=st.booleans(),
    weeks_ahead=st.integers(0, 2),
    in_order=st.booleans(),
)
def test_no_offer_breaks_a_rule_and_a_whole_search_finds_the_soonest(
    providers, reason_ages, group, closed, notice_hours, born, is_new, weeks_ahead, in_order
):
    rules = {
        "closed": sorted(closed),
        "minimum_notice": f"{notice_hours} hours",
        "reasons": {"why": written(reason_ages) | ({"providers": group} if group else {})},
        "providers": {
            str(number): {
                "groups": each["groups"],
                "new_patients": each["new_patients"],
                **written(each["ages"]),
            }
            for number, each in enumerate(providers)
        },
    }
    scheduler = Scheduler(providers, in_order)
    directory = Directory(
        providers=[Provider(id=each, name=each) for each in scheduler.openings],
        visit_types=[VisitType(id="kind", name="kind", procedures=[Entry(id="why", name="why")])],
    )
    wish = Wish.any_time(datetime(2026, 3, 3) + timedelta(weeks=weeks_ahead))
    practice = Practice.model_validate(PRACTICE | rules)
    # As a call does before it searches.
    open_to = (
        each for each in scheduler.openings if not judge(practice, Proposal(START, "why", born, is_new, each))
    )
    calendars = [(each, "here") for each in open_to]
    search = FindSlots(calendars=calendars, visit_type_id="kind", procedure_id="why", wish=wish, born=born)
    slots = Slots(scheduler, SimpleNamespace(latest=directory), practice, lambda: START)
    offers = asyncio.run(slots.handlers[FindSlots](search, None))

    def is_allowed(slot):
        who, day = providers[int(slot.provider_id)], slot.start.date()
        age = day.year - born.year - ((day.month, day.day) < (born.month, born.day))
        return (
            all(ages is None or ages[0] <= age <= ages[1] for ages in (reason_ages, who["ages"]))
            and group in (None, who["groups"])
            and (who["new_patients"] or not is_new)
            and day not in closed
            and slot.start > START + timedelta(hours=notice_hours)
        )

    allowed = [slot for each in scheduler.openings.values() for slot in each if is_allowed(slot)]
    wished = sorted(slot.start for slot in allowed if slot.start.date() in wish.days)
    starts = [slot.start for slot in offers.slots]
    assert all(slot in allowed for slot in offers.slots)
    assert len(starts) < 3 or starts[2] - starts[0] > timedelta(hours=1)
    if not offers.cut_short:
        assert starts[:1] == wished[:1] or (not wished and (offers.widened or not starts))
    if len(calendars) > REQUESTS:
        assert offers.cut_short
        assert scheduler.requests <= REQUESTS + sum(len(each) // PAGE for each in scheduler.openings.values())
