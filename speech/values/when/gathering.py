"""Gathers the tagger's marks into whole times. It often marks one expression in several pieces."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from speech.labels import Role
from speech.locale import Locale
from speech.text.words import plain
from speech.values.when.said import TimeSaid
from speech.values.when.scanning import scan
from speech.values.when.terms import Mark

_LONGEST_LINK_WORDS = 2


def gather(marked: Iterable[tuple[str, TimeSaid]], locale: Locale) -> list[TimeSaid]:
    """Each comes with the words between it and the one before, and has yet to be scanned."""
    times: list[TimeSaid] = []
    for lead, said in marked:
        links = [found.rule for found in scan(lead, locale)]
        said = replace(said, parts=tuple(scan(said.words, locale)), is_alternative=Mark.OR in links)
        at, link = next(_continued(times, said, plain(lead), links), (None, ""))
        if at is None:
            times.append(said)
        else:
            words = " ".join(filter(None, (times[at].words, link, said.words)))
            rival = times[at].rival or said.rival
            times[at] = replace(times[at], words=words, parts=tuple(scan(words, locale)), rival=rival)
    return times


def _continued(
    times: list[TimeSaid], said: TimeSaid, lead: str, links: list[str]
) -> Iterator[tuple[int, str]]:
    """The earlier time that this one completes, and the words that join them."""
    standing = [at for at, earlier in enumerate(times) if earlier.role is not Role.DROPPED]
    if not standing or (earlier := times[standing[-1]]).role is not said.role:
        return
    first, second = ([found.rule for found in each.parts] for each in (earlier, said))
    if first[-1:] == ["day_of_month"] and second[:1] == ["month"] and not said.is_alternative:
        yield standing[-1], ""
    elif standing[-1] == len(times) - 1 and len(lead.split()) <= _LONGEST_LINK_WORDS:
        is_list = links in ([Mark.AND], [Mark.OR]) and first[:1] == second[:1]
        if not lead or is_list or links in ([Mark.TO], [Mark.UNTIL]):
            yield standing[-1], lead
