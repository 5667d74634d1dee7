"""What a call is counted as, and found by. Every figure is also a term, so it leads to its calls."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from itertools import combinations, product, starmap

from ivr.flows.line import FOR_STAFF, Outcome, things_done, why_staff
from ivr.runtime.saved import SavedCall
from ivr.services.staff.operations import TellStaff
from ivr.storage.daily_counts import Figures, Measure
from ivr.storage.history import PastCall
from speech.text.words import plain
from speech.values.phones import without_extension

MOST_MINUTES = 10
MOST_NAME_WORDS = 5
LAST_DIGITS = (7, 4)
"""How many a number can be found by."""


class Ending(StrEnum):
    RESOLVED = auto()
    STAFF = auto()
    LOST = auto()

    @classmethod
    def of(cls, outcome: str) -> "Ending":
        return (
            cls.LOST if outcome == Outcome.ABANDONED else cls.STAFF if outcome in FOR_STAFF else cls.RESOLVED
        )


class Facet(StrEnum):
    """What calls are found by, besides the measures."""

    NAME = auto()
    NUMBER = auto()
    KIND = auto()
    ENDING = auto()
    MISSED = auto()
    """It has words that were not understood."""


def term(kind: Facet | Measure | str, label: str = "") -> str:
    return f"{kind} {label}"


def kind_term(figure: str | None, outcome: str | None, site: str | None) -> str | None:
    """One for the three together, since each alone may fit most calls where all three fit none."""
    return None if figure is outcome is site is None else term(Facet.KIND, f"{figure}|{outcome}|{site}")


def name_term(words: Sequence[str]) -> str:
    """For one word of a name, or two in either order."""
    return term(Facet.NAME, " ".join(sorted(words)))


def read(call: PastCall) -> SavedCall | None:
    with suppress(ValueError):
        return SavedCall.model_validate_json(call.state or b"")
    return None


def figures_of(call: PastCall) -> Figures:
    return _figures(call, read(call))


def terms_of(call: PastCall, tasks: Sequence[bytes]) -> Iterator[str]:
    saved, told = read(call), [TellStaff.model_validate_json(task) for task in tasks]
    missed = {said.missed_at for said in saved.transcript if said.missed_at} if saved else set()
    figures = [term(*figure) for figure in _figures(call, saved) if figure[0] is not Measure.SECONDS]
    figures += [term(Measure.STUMBLE, question) for question in missed]
    figures += [term(Facet.ENDING, Ending.of(call.outcome))] if call.ended_at else []
    outcomes = (None, call.outcome) if call.ended_at else (None,)
    yield from filter(None, starmap(kind_term, product((None, *figures), outcomes, (None, call.site))))
    if missed:
        yield term(Facet.MISSED)
    for name in filter(None, [*(saved.every_name if saved else ()), *(task.whose for task in told)]):
        yield from _name_terms(name)
    for number in filter(None, [*(saved.every_number if saved else ()), *(task.phone for task in told)]):
        whole = without_extension(number)
        yield from (term(Facet.NUMBER, part) for part in (whole, *(whole[-n:] for n in LAST_DIGITS)))


def _figures(call: PastCall, saved: SavedCall | None) -> Figures:
    figures = Figures()
    if saved:
        figures.update({(Measure.DONE, what): count for what, count in things_done(saved.record).items()})
        figures.update((Measure.WHY_STAFF, cause) for cause in why_staff(saved.record))
    if call.by_text or (saved and saved.reminders):
        figures[Measure.CHANNEL, "text" if call.by_text else "reminder_call"] = 1
    if call.ended_at:
        seconds = round(call.ended_at - call.started_at)
        figures[Measure.OUTCOME, call.outcome] = 1
        if not call.by_text:
            figures[Measure.MINUTES, str(min(seconds // 60, MOST_MINUTES))] = 1
            figures[Measure.SECONDS, ""] = seconds
        if call.outcome == Outcome.ABANDONED and call.last_question:
            figures[Measure.LAST_QUESTION, call.last_question] = 1
    return figures


def _name_terms(name: str) -> Iterator[str]:
    words = plain(name).split()[:MOST_NAME_WORDS]
    yield from (name_term(some) for count in (1, 2) for some in combinations(words, count))
