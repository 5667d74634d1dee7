"""The ways to cut a row of numbers into a day, a month and a year, and which is the most natural.

Recognisers join and split digits freely ("315 85", "30 121 957"), so every cut is tried and
charged for how far it strays from the grouping that was heard.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from datetime import date
from itertools import accumulate, combinations, pairwise

_OLDEST_AGE = 120
_LEAP_YEAR = 2000
_LONGEST_DATE = 8
_LAYOUTS = ("dmy", "mdy", "ymd", "ydm", "dm", "md", "my", "dy", "d", "m", "y")

_SPLIT_YEAR = 1
_JOINED_DIGITS = 4
_REPLACED_PART = 5
_CUT_GROUP = 10
_JOINED_GROUPS = 12
_OTHER_ORDER = 15
_UNLIKELY = 20
_MOST_STRAIN = 35


@dataclass(frozen=True)
class DateParts:
    year: int | None = None
    month: int | None = None
    day: int | None = None


@dataclass(frozen=True)
class Group:
    """Digits heard together. A month's name counts as one, with its number."""

    digits: str
    is_ordinal: bool = False
    is_month: bool = False


def whole_date(parts: DateParts) -> date | None:
    return date(parts.year, parts.month, parts.day) if parts.year and parts.month and parts.day else None


def best_readings(groups: Sequence[Group], known: DateParts, day_first: bool, today: date) -> list[DateParts]:
    """The known parts with these groups laid over them, in each of the most natural ways."""
    digits = "".join(group.digits for group in groups)
    if len(digits) > _LONGEST_DATE:
        return []
    row = _Row(tuple(groups), tuple(accumulate(len(group.digits) for group in groups)), digits)
    strains: dict[DateParts, int] = {}
    for layout, spans in _cuts(len(digits)):
        pieces = {field: digits[start:end] for field, (start, end) in spans.items()}
        if row.allows(spans) and (parts := _laid_over(known, pieces, today)):
            strain = row.grouping_strain(spans) + row.order_strain(layout, spans, day_first)
            strain += row.guessing_strain(spans, known)
            strains[parts] = min(strain, strains.get(parts, strain))
    least = min([*strains.values(), _MOST_STRAIN])
    return [parts for parts, strain in strains.items() if strain == least]


_Spans = dict[str, tuple[int, int]]


def _cuts(length: int) -> Iterator[tuple[str, _Spans]]:
    for layout in _LAYOUTS:
        for cuts in combinations(range(1, length), len(layout) - 1):
            spans = dict(zip(layout, pairwise((0, *cuts, length)), strict=True))
            year_lengths = (4,) if layout in ("ymd", "ydm") else (2, 4)
            if all(
                end - start in (year_lengths if f == "y" else (1, 2)) for f, (start, end) in spans.items()
            ):
                yield layout, spans


@dataclass(frozen=True)
class _Row:
    groups: tuple[Group, ...]
    ends: tuple[int, ...]
    digits: str

    @property
    def names_month(self) -> bool:
        return any(group.is_month for group in self.groups)

    def day_could_be_century(self, spans: _Spans) -> bool:
        """In "March nineteen eighty-five" no day was said."""
        is_month_day_year = self.names_month and "".join(spans) == "mdy"
        return is_month_day_year and len(self.groups) == 3 and not self.groups[1].is_ordinal

    def allows(self, spans: _Spans) -> bool:
        """A named month is the month. An ordinal is a day or a month, or a misheard century."""
        for group, end in zip(self.groups, self.ends, strict=True):
            span = (end - len(group.digits), end)
            if group.is_month and spans.get("m") != span:
                return False
            is_century = len(spans) == 3 and spans["y"] == (span[0], span[0] + 4)
            if group.is_ordinal and span not in (spans.get("d"), spans.get("m")) and not is_century:
                return False
        return True

    def grouping_strain(self, spans: _Spans) -> int:
        cuts = {end for _, end in spans.values()}
        strain = _CUT_GROUP * len(cuts.difference(self.ends))
        if len(self.groups) == len(self.digits):
            return strain
        for (before, after), end in zip(pairwise(self.groups), self.ends, strict=False):
            if end in cuts:
                continue
            if spans.get("y") == (end - 2, end + 2) and len(before.digits) == 2 and not before.is_ordinal:
                strain += _SPLIT_YEAR
            else:
                strain += _JOINED_DIGITS if len(before.digits + after.digits) == 2 else _JOINED_GROUPS
        return strain

    def order_strain(self, layout: str, spans: _Spans, day_first: bool) -> int:
        if self.names_month:
            return 2 * _SPLIT_YEAR * self.day_could_be_century(spans)
        if layout.startswith("m") and self.groups[0].is_ordinal:
            return _UNLIKELY
        if layout == "ydm":
            return _UNLIKELY + _OTHER_ORDER
        if layout == "ymd":
            return _CUT_GROUP // 2
        return _OTHER_ORDER * ("d" in spans and "m" in spans and layout.startswith("d") != day_first)

    def guessing_strain(self, spans: _Spans, known: DateParts) -> int:
        """Half an answer most likely gives what is missing, and any year in it stands out."""
        if len(spans) == 3 and not self.day_could_be_century(spans):
            return 0
        missing = {field for field, value in zip("ymd", astuple(known), strict=True) if value is None}
        strain = _REPLACED_PART * len(spans.keys() - missing)
        if "y" in spans and len(spans) == 2 and spans.keys() != missing:
            start = spans["y"][0]
            strain += _UNLIKELY * (start not in self.ends or int(self.digits[start:]) <= 31)
        return strain


def _laid_over(known: DateParts, pieces: dict[str, str], today: date) -> DateParts | None:
    """None unless someone alive could have been born then."""
    month = int(pieces["m"]) if "m" in pieces else known.month
    day = int(pieces["d"]) if "d" in pieces else known.day
    year = int(pieces["y"]) if "y" in pieces else known.year
    if year is not None and len(pieces.get("y", "")) == 2:
        year += today.year // 100 * 100
        if (year, month or 1, day or 1) > (today.year, today.month, today.day):
            year -= 100
    if 0 in (year, month, day):
        return None
    try:
        earliest = date(year or _LEAP_YEAR, month or 1, day or 1)
    except ValueError:
        return None
    if year and (earliest > today or year < today.year - _OLDEST_AGE):
        return None
    return DateParts(year, month, day)
