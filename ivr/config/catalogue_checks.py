"""Where practice.toml and RSI's directory disagree, or leave something that nobody can book."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from difflib import get_close_matches

from ivr.config.catalogue import Booked
from ivr.config.findings import Finding
from ivr.config.practice import Practice
from ivr.config.rules import Ground, Proposal, judge
from ivr.config.written import OLDEST
from ivr.services.rsi.models import Directory, Entry
from speech.text.words import plain

MOST_NAMED = 8
_CODE = re.compile(r"\b[A-Z]{2,}\b|[/&+_]|\d|^z{2}|\b(?:tx|fu|eval|prob|est|cosm|appt|proc)\b")


def sounds_like_a_code(name: str) -> bool:
    return any(_CODE.search(form) for form in (name, name.lower()))


def check_catalogue(practice: Practice, directory: Directory, now: datetime) -> Iterator[Finding]:
    everything = (*directory.reasons, *directory.providers, *directory.locations)
    named: dict[str, tuple[Iterable[str], Sequence[Entry]]] = {
        "reasons": (practice.reasons, directory.reasons),
        "providers": (practice.providers, directory.providers),
        "locations": (practice.locations, directory.locations),
        "aliases": (practice.aliases.keys() - practice.answers.keys(), everything),
        "desk_only_reasons": (practice.desk_only_reasons, directory.reasons),
        "visit_types": ((*practice.visit_types.new, *practice.visit_types.existing), directory.visit_types),
    }
    for key, (names, entries) in named.items():
        yield from _unknown((key,), names, [entry.name for entry in entries])
    groups = {group for rules in practice.providers.values() for group in rules.groups}
    for name, rules in practice.reasons.items():
        known = [*sorted(groups), *(each.name for each in directory.providers)]
        yield from _unknown(("reasons", name, "providers"), rules.providers or (), known)
        yield from _unknown(("reasons", name, "prefer"), rules.prefer, known)
    yield from _unbookable(practice, directory, now)
    spoken = (each.name for each in directory.reasons if practice.reason(each.name).book is not Booked.HIDDEN)
    if codes := [name for name in spoken if sounds_like_a_code(name) and not practice.reason(name).say]:
        some = ", ".join(codes[:MOST_NAMED]) + (
            f" and {len(codes) - MOST_NAMED} more" * (len(codes) > MOST_NAMED)
        )
        yield Finding(
            "note", f"Callers would hear codes: {some}. Give each a `say`; `ivr catalogue` drafts them."
        )


def _unknown(key: tuple[str, ...], names: Iterable[str], known: Sequence[str]) -> Iterator[Finding]:
    by_plain_name = {plain(name): name for name in known}
    for name in (name for name in names if plain(name) not in by_plain_name):
        nearest = get_close_matches(plain(name), by_plain_name, n=1, cutoff=0.4)
        advice = f"Did you mean {by_plain_name[nearest[0]]}?" if nearest else "Use RSI's name."
        words = f"{'.'.join(key)} has {name}, which RSI does not. {advice}"
        yield Finding("FAIL", words, (*key, name))


def _unbookable(practice: Practice, directory: Directory, now: datetime) -> Iterator[Finding]:
    births = [now.date().replace(year=now.year - age, month=1, day=1) for age in range(OLDEST + 1)]
    offered = {
        is_new: directory.reasons_in(directory.visit_types_for(practice, is_new)) for is_new in (False, True)
    }
    for reason in directory.reasons:
        kinds = [is_new for is_new, reasons in offered.items() if reason in reasons]
        if judge(practice, Proposal(now, reason.name)) in (Ground.HIDDEN, Ground.DESK_ONLY):
            continue
        nobody, key = f"Nobody can be booked for {reason.name}", ("reasons", reason.name)
        if not kinds and practice.reason(reason.name).say:
            yield Finding("FAIL", f"{nobody}: add its visit type to [visit_types].", key)
        proposals = (
            Proposal(now, reason.name, born, is_new, provider.name)
            for born in births
            for is_new in kinds
            for provider in directory.providers
        )
        if kinds and all(judge(practice, proposal) for proposal in proposals):
            advice = 'Check its providers, their ages and new_patients, or set book = "desk".'
            yield Finding("FAIL", f"{nobody}: no provider may take it. {advice}", key)
