"""Days as people write them in a settings file: one, a list or a range. No word of it is passed over."""

import re
from datetime import date, timedelta

import dateparser

LONGEST_RANGE = timedelta(days=92)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?(?!\d)"
_ONE_DAY = re.compile(
    rf"""(?:(?P<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\ )?
    (?:
        (?P<numeric>\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d(?![-/.\d])))
      | (?:(?P<month>{_MONTH})\ ?)? (?:the\ )? (?P<day>{_DAY})
        (?(month)|(?:[\ -](?:of\ )?(?P<later_month>{_MONTH}))?) (?:(?:,\ ?|[\ -])(?P<year>\d{{4}}))?
    )""",
    re.VERBOSE,
)
_JOINT = re.compile(r" ?(?:(?P<range>[-\u2010-\u2015]+|\.\.|to |through |thru |until )|(?:,? ?and |[,&;])) ?")


def read_days(written: str, day_first: bool) -> list[date]:
    pieces, ends_range = _pieces(written)
    days: list[date] = []
    for at in range(len(pieces)):
        day = _date(written, pieces, at, day_first)
        if not ends_range[at]:
            days.append(day)
        elif not timedelta() < day - days[-1] <= LONGEST_RANGE:
            raise ValueError(f'"{written}": give both ends in full, such as "Dec 24, 2026 - Jan 2, 2027"')
        else:
            days += [days[-1] + timedelta(days=n + 1) for n in range((day - days[-1]).days)]
    return days


def _pieces(written: str) -> tuple[list[re.Match[str]], list[bool]]:
    """Each day that is named, and whether it is the end of a range."""
    text = " ".join(written.lower().split()).removeprefix("from ")
    pieces, ends_range, at = [], [False], 0
    while piece := _ONE_DAY.match(text, at):
        pieces.append(piece)
        if piece.end() == len(text):
            return pieces, ends_range
        if not (joint := _JOINT.match(text, piece.end())):
            break
        ends_range.append(bool(joint["range"]))
        at = joint.end()
    raise ValueError(f'"{written}": write only dates, such as 2027-01-01 or "Dec 24-26, 2026"')


def _date(written: str, pieces: list[re.Match[str]], at: int, day_first: bool) -> date:
    """A day with no month or year of its own shares its neighbour's: "Dec 24-26, 2026", "24-26 Dec 2026"."""
    piece, before, after = pieces[at], pieces[at::-1], pieces[at:]
    year = next((p["year"] for p in (*after, *before) if p["year"]), "")
    months = (piece["later_month"], *(p["month"] for p in before), *(p["later_month"] for p in after))
    whole = piece["numeric"] or f"{next(filter(None, months), '')} {piece['day']} {year}"
    order = "YMD" if re.match(r"\d{4}", whole) else "DMY" if day_first and piece["numeric"] else "MDY"
    moment = dateparser.parse(whole, languages=["en"], settings={"STRICT_PARSING": True, "DATE_ORDER": order})
    if moment is None:
        raise ValueError(f'"{written}": write a real date with its year, such as 2027-01-01')
    if piece["weekday"] not in (None, f"{moment:%a}".lower()):
        raise ValueError(f'"{written}": {moment:%B} {moment.day}, {moment.year} is a {moment:%A}')
    day: date = moment.date()
    return day
