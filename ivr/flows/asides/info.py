"""Questions about the practice. They need no verification, and may come in the middle of anything."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import groupby
from typing import NoReturn

from ivr.config.catalogue import Location
from ivr.dialogue import Attempt, Choice, Failed, Heard, Option, Phrase, Question, SideQuestion
from ivr.flows.asides.visit_facts import insurer_note
from ivr.flows.booking.wishes import as_wanted
from ivr.flows.line import OPENINGS, PLACE, READ_BACKS, Call, Outcome
from ivr.flows.staff.desk import to_desk
from ivr.services.rsi.models import BOOKING, UPDATING, Directory, Entry, Place
from ivr.services.rsi.operations import DescribeLocations, LoadDirectory, ProviderHours
from speech.interpretation import QUESTIONS, Act, Field, Intent, Role
from speech.values.opening_hours import Opening
from speech.values.when import make_wish


class Topic(StrEnum):
    HOURS = "hours"
    ADDRESS = "address"
    FAX = "fax"
    PROVIDERS = "providers"
    PARKING = "parking"
    INSURANCE = "insurance"
    JOINING = "new patients"


ASIDE = "info"
TOPIC = "topic"
VAGUE_WORDS = 7
"""A question longer than this has said what it is about, though the line has no answer to it."""
MOST_PLACES = 3
MOST_PROVIDERS = 6
TAKES_QUESTIONS = (TOPIC, "message", "confirm_message", "need")
TOPICS = {
    Act.ASK_HOURS: Topic.HOURS,
    Act.ASK_ADDRESS: Topic.ADDRESS,
    Act.ASK_FAX: Topic.FAX,
    Act.ASK_PARKING: Topic.PARKING,
    Act.ASK_INSURANCE: Topic.INSURANCE,
    Act.ASK_PROVIDERS: Topic.PROVIDERS,
    Act.ASK_JOINING: Topic.JOINING,
}
UNKNOWN = tuple(act for act in QUESTIONS if act not in TOPICS)
TOPIC_KEYS = {"1": Topic.HOURS, "2": Topic.ADDRESS, "3": Topic.FAX}


@dataclass(frozen=True, kw_only=True)
class WhatAbout(Question[Heard]):
    answer_type = Heard
    shares_answer = False
    takes_questions = True

    written: Container[str]

    def overhear(self, heard: Heard, current: Heard | None) -> Heard | None:
        told = heard.asked in OPENINGS and _topics(heard, self.written, asked=True)
        return heard.model_copy(update={"asked": self.key}) if told else None

    def read(self, heard: Heard, attempt: Attempt) -> Heard | None:
        return heard if _topics(heard, self.written, asked=True) or heard.meant.is_question else None


def side_question(call: Call, heard: Heard) -> SideQuestion | None:
    meant = heard.meant
    asks_for_list = heard.asked == "provider" and meant.does(Act.ASK_PROVIDERS) and not meant.mentions
    is_answer = asks_for_list or (heard.asked == "field" and meant.given.contact_fields)
    if is_answer or not _topics(heard, call.setting.practice.answers, asked=False):
        return None
    is_all = heard.asked in OPENINGS and set(meant.requests) <= {Intent.INFO, Intent.REGISTER}
    return SideQuestion(ASIDE, None if is_all else meant.less_question())


def notice_unknown_question(call: Call, heard: Heard) -> bool:
    """It gets an honest reply, and is no strike. Between tasks it is a request, which staff take."""
    is_free = not call.prompted_by and heard.asked not in (*OPENINGS, *TAKES_QUESTIONS)
    asks = is_free and heard.meant.does(*UNKNOWN)
    if asks and heard.asked in READ_BACKS and heard.meant.does(Act.ASK_COST):
        call.respond("do_not_know_costs")
    elif asks and not (heard.answered and heard.meant.times):
        call.respond("do_not_know")
        call.did_not_follow(TOPIC)
    return asks


def answer_in_passing(call: Call) -> None:
    heard = call.prompted_by
    assert heard is not None
    _answer(call, heard)
    if heard.asked in OPENINGS and not heard.answered:
        call.mark(Outcome.INFORMED)
        call.finish_task()


def info(call: Call) -> None:
    question = WhatAbout(key=TOPIC, written=call.setting.practice.answers, tries=2)
    if not call.known(question) and any(
        said.meant.is_question and said.length > VAGUE_WORDS for said in call.remarks[:1]
    ):
        _leave_to_staff(call)
    asked = call.ask(question)
    if not _topics(asked, question.written, asked=True):
        _leave_to_staff(call)
    _answer(call, asked)
    call.mark(Outcome.INFORMED)


def _leave_to_staff(call: Call) -> NoReturn:
    call.did_not_follow(TOPIC)
    to_desk(call, "no_answer_to_that")


def _topics(heard: Heard, written: Container[str], *, asked: bool) -> list[str]:
    """Those that the line knows of, and those that the practice has written an answer for."""
    if heard.keys:
        return [TOPIC_KEYS[heard.keys]] if heard.keys in TOPIC_KEYS else []
    meant = heard.meant
    if meant.taught_topic in written:
        return [meant.taught_topic]
    own = [topic for topic in meant.topics if topic in written and topic not in list(Topic)]
    if own and (asked or meant.is_question):
        return own
    return [topic for act, topic in TOPICS.items() if meant.does(act)]


def _answer(call: Call, heard: Heard) -> None:
    practice = call.setting.practice
    for topic in _topics(heard, practice.answers, asked=heard.asked == TOPIC):
        note = insurer_note(call, heard) if topic == Topic.INSURANCE else None
        if words := note or practice.translate(practice.answers.get(topic, {}), call.locale):
            call.say("in_our_words", words=words)
            continue
        try:
            phrases = list(_look_up(call, Topic(topic), heard)) if topic in list(Topic) else []
        except Failed:
            phrases = []
        if phrases:
            call.say("in_turn", sentences=phrases)
        else:
            call.say("do_not_know")
            call.did_not_follow(TOPIC)


def _look_up(call: Call, topic: Topic, heard: Heard) -> Iterator[Phrase]:
    directory = call.fetch(LoadDirectory()) if call.setting.has_scheduling else Directory()
    if topic is Topic.JOINING and call.setting.may(*BOOKING, *UPDATING):
        yield Phrase.of("info.joining")
    elif topic is Topic.PROVIDERS:
        yield from _providers(call, directory, heard)
    elif topic is Topic.HOURS and (holiday := _holiday_asked_about(call, heard)):
        yield Phrase.of("info.holiday", day=holiday)
    elif topic in (Topic.HOURS, Topic.ADDRESS, Topic.FAX):
        places = _places(call, directory, heard)
        if topic is Topic.HOURS and len({place.hours for place in places}) == 1:
            places = [Place(name=call.setting.practice.name, hours=places[0].hours)]
        for place in places:
            if topic is Topic.HOURS and place.hours:
                yield Phrase.of("info.hours", place=place.name, hours=_week(place.hours))
            elif topic is not Topic.HOURS and (value := getattr(place, topic)):
                yield Phrase.of(f"info.{topic}", place=place.name, value=value)


def _holiday_asked_about(call: Call, heard: Heard) -> date | None:
    wish = make_wish(as_wanted(heard.meant.times, Role.WANTED, Role.ASIDE), heard.locale, heard.at)
    days = list(wish.days) if wish else []
    return days[0] if len(days) == 1 and days[0] in call.setting.practice.holidays else None


def _places(call: Call, directory: Directory, heard: Heard) -> list[Place]:
    """Those named, or the one being talked about, or all; with what practice.toml says in place of RSI."""
    meant = _named(directory.locations, heard, Field.PLACE) or [
        at
        for at in directory.locations
        if at.id == call.recall(PLACE) or (not call.recall(PLACE) and at.plain_name == call.setting.site)
    ]
    if not meant and len(directory.locations) > MOST_PLACES:
        options = [Option(place.id, place.name, place) for place in directory.locations]
        meant = [call.ask(Choice(key="location", options=options, field=Field.PLACE))]
    written = call.setting.practice.locations
    if not directory.locations and not written:
        return [Place(name=call.setting.practice.name, hours=call.setting.practice.hours)]
    if not directory.locations:
        return [
            Place(name=name, address=at.address, hours=at.hours, fax=at.fax) for name, at in written.items()
        ]
    places = call.fetch(DescribeLocations(ids=tuple(place.id for place in meant or directory.locations)))
    return [_as_written(place, call.setting.practice.location(place.name)) for place in places]


def _as_written(place: Place, own: Location) -> Place:
    return Place(
        name=place.name,
        address=own.address or place.address,
        hours=own.hours or place.hours,
        fax=own.fax or place.fax,
    )


def _providers(call: Call, directory: Directory, heard: Heard) -> Iterator[Phrase]:
    if named := _named(directory.providers, heard, Field.PROVIDER):
        for provider in named[:2]:
            for place in call.fetch(ProviderHours(provider_id=provider.id)):
                key = "info.works_when" if place.hours else "info.works"
                yield Phrase.of(key, provider=provider.name, place=place.name, hours=_week(place.hours))
        return
    for location in (_named(directory.locations, heard, Field.PLACE) or directory.locations)[:MOST_PLACES]:
        names: list[object] = [
            Phrase.of("name.provider", provider=provider.name)
            for provider in directory.providers
            if location.id in provider.location_ids
        ]
        if len(names) > MOST_PROVIDERS:
            names[MOST_PROVIDERS - 1 :] = [Phrase.of("info.others")]
        if names:
            yield Phrase.of("info.providers", place=location.name, providers=names)


def _named(entries: Sequence[Entry], heard: Heard, field: Field) -> list[Entry]:
    return [
        entries[at] for at in heard.named([entry.name for entry in entries], field, Role.ASIDE, Role.WANTED)
    ]


def _week(openings: Sequence[Opening]) -> list[Phrase]:
    """Days with the same hours are said together."""
    by_day = groupby(
        sorted(openings, key=lambda o: (o.weekday, o.opens)), key=lambda opening: opening.weekday
    )
    days_with: dict[tuple[tuple[object, object], ...], list[int]] = {}
    for weekday, spans in by_day:
        days_with.setdefault(tuple((span.opens, span.closes) for span in spans), []).append(weekday)
    return [
        Phrase.of(
            "info.days_and_hours",
            days=_days(days),
            hours=[Phrase.of("info.span", opens=a, closes=b) for a, b in spans],
        )
        for spans, days in days_with.items()
    ]


def _days(weekdays: list[int]) -> Phrase:
    names = [Phrase.of("info.day", day=day) for day in weekdays]
    if len(weekdays) > 2 and weekdays[-1] - weekdays[0] == len(weekdays) - 1:
        return Phrase.of("info.day_range", first=names[0], last=names[-1])
    return Phrase.of("info.day_list", days=names)
