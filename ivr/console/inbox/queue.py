"""The open tasks in the order that the desk works through them, with one patient's together."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ivr.storage.tasks import OpenTask

TASKS_A_PAGE = 50
URGENT, NOBODY, NO_SITE = "urgent", "(nobody)", "(none)"

Rank = tuple[bool, float]
"""Of a patient's tasks: whether none is urgent, and when the first came."""


@dataclass(frozen=True)
class Filter:
    kind: str = ""
    site: str = ""
    owner: str = ""


@dataclass(frozen=True)
class Page:
    tasks: Sequence[OpenTask]
    skipped: int
    matching: int
    earlier: Rank | None
    later: Rank | None


class Queue:
    def __init__(self, oldest_first: Sequence[OpenTask]) -> None:
        self.tasks = {task.id: task for task in oldest_first}
        self._groups = sorted(_by_patient(oldest_first), key=_rank)
        self._group_of = {task.id: group for group in self._groups for task in group}

    def along_with(self, task_id: str) -> Sequence[OpenTask]:
        """All of that patient's, itself included."""
        return self._group_of.get(task_id, ())

    def owner(self, task: OpenTask) -> str | None:
        """Whoever has one of a patient's tasks has the rest, but anyone is free to take an urgent one."""
        if task.claimed_by or task.urgent:
            return task.claimed_by
        return next((each.claimed_by for each in self.along_with(task.id) if each.claimed_by), None)

    def claimed_with(self, task: OpenTask) -> set[str]:
        """An urgent task is never claimed unseen, since that would end its alert."""
        owner = self.owner(task)
        alike = (each for each in self.along_with(task.id) if self.owner(each) == owner)
        return {task.id, *(each.id for each in alike if each.claimed_by or not each.urgent)}

    def page(self, wanted: Filter, first: Rank | None) -> Page:
        """It begins at a rank and not at a number, so tasks that are closed meanwhile make it skip none."""
        shown = [
            (_rank(group), task) for group in self._groups for task in group if self._matches(task, wanted)
        ]
        ranks = [rank for rank, _ in shown]
        start = bisect_left(ranks, first) if first else 0
        end = start + TASKS_A_PAGE
        while end < len(ranks) and ranks[end] == ranks[end - 1]:
            end += 1
        return Page(
            tasks=[task for _, task in shown[start:end]],
            skipped=start,
            matching=len(shown),
            earlier=ranks[max(0, start - TASKS_A_PAGE)] if start else None,
            later=ranks[end] if end < len(ranks) else None,
        )

    def _matches(self, task: OpenTask, wanted: Filter) -> bool:
        return (
            (task.urgent if wanted.kind == URGENT else wanted.kind in ("", task.kind))
            and wanted.site in ("", task.site or NO_SITE)
            and (not wanted.owner or wanted.owner == (self.owner(task) or NOBODY))
        )


def _rank(group: Sequence[OpenTask]) -> Rank:
    return not group[0].urgent, min(task.created_at for task in group)


def _by_patient(tasks: Sequence[OpenTask]) -> Iterator[list[OpenTask]]:
    """Tasks go together if they share a patient or a number, even by way of a third."""
    sharing = defaultdict(list)
    for task in tasks:
        for key in filter(None, (task.phone_hash, task.patient_hash)):
            sharing[key].append(task)
    placed = set()
    for first in tasks:
        group, found = [], [first]
        while found:
            if (task := found.pop()).id not in placed:
                placed.add(task.id)
                group.append(task)
                found += [*sharing.pop(task.phone_hash or "", ()), *sharing.pop(task.patient_hash or "", ())]
        if group:
            yield sorted(group, key=lambda task: (not task.urgent, task.created_at))
