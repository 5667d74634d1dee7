"""Opening hours, as a record system sends them or a practice types them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import time

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, fold, phrases, plain

_CLOCK = r"(\d{1,2})(?:[:.]?(\d\d)(?::\d\d(?:\.\d+)?)?)? ?([ap])?"
_HOURS = re.compile(rf"(?<!\d){_CLOCK} ?- ?{_CLOCK}(?!\w)")
_DAYS = re.compile(r"<(\d)>(?: ?- ?<(\d)>)?")
_END_OF_DAY = time(23, 59)
# A bare "1-5" is the afternoon: no practice opens before this hour of the morning.
_EARLIEST_HOUR = 6


@dataclass(frozen=True)
class Opening:
    weekday: int
    """Monday is 0."""
    opens: time
    closes: time


def read_opening(entry: object, locale: Locale) -> list[Opening]:
    """The openings in one entry, none if it says closed. Raises ValueError if it cannot be read."""
    try:
        text = _as_text(entry, locale.language) if isinstance(entry, Mapping) else entry
        if not isinstance(text, str):
            raise ValueError("it is neither text nor an object")
        return _read(_as_symbols(text, locale.language))
    except ValueError as error:
        example = vocabulary(locale.language, "opening_hours")["example"]
        raise ValueError(f'Cannot read the hours {entry!r}: {error}. Write them like "{example}".') from None


def _as_text(entry: Mapping[object, object], language: str) -> str:
    data = vocabulary(language, "opening_hours")
    values = {plain(str(key)).replace(" ", ""): value for key, value in entry.items()}

    def field(name: str) -> object:
        return next((values[key] for key in data["keys"][name] if values.get(key) is not None), "")

    def day_name(day: object) -> str:
        return f"<{(int(str(day)) - 1) % 7}>" if re.fullmatch("[0-7]", str(day)) else str(day)

    days = field("days")
    named = ", ".join(map(day_name, days if isinstance(days, list) else [days]))
    if str(field("closed")).lower() in ("true", "1") or field("is_open") is False:
        return f"{named} !"
    opens, closes = field("opens"), field("closes")
    return f"{named} {opens}-{closes}" if opens != "" else f"{named} {field('hours')}"


def _as_symbols(text: str, language: str) -> str:
    """The text with no words left: "Mon to Fri 9am-noon, Sat closed" is "<0> - <4> 9a-12p, <5> !"."""
    said = phrases(language, "opening_hours", "fillers").sub(" ", fold(text))
    said = re.sub(r"(?<=\d)(?=[^\W\d])", " ", re.sub("[\u2010-\u2015]", "-", said))
    for words, symbol in vocabulary(language, "opening_hours")["symbols"]:
        said = any_of([words]).sub(symbol, said)
    return " ".join(re.sub(r"(?<=[>ap])\.", "", said).split())


def _read(symbols: str) -> list[Opening]:
    groups = re.findall(r"((?:<\d>[-,/&: ]*)+)([^<]*)", symbols)
    if not groups or not symbols.startswith("<"):
        raise ValueError("it does not start with a day")
    week: dict[int, list[tuple[time, time]]] = {}
    for days, hours in groups:
        # A day named again is an exception to what came before, and must not be guessed at.
        if week.keys() & _weekdays(days) and "!" not in hours:
            raise ValueError("a day is given twice")
        week |= dict.fromkeys(_weekdays(days), _spans(hours))
    return [Opening(day, *span) for day, spans in week.items() for span in spans]


def _weekdays(days: str) -> list[int]:
    ranges = [(int(first), int(last or first)) for first, last in _DAYS.findall(days)]
    return [(first + step) % 7 for first, last in ranges for step in range((last - first) % 7 + 1)]


def _spans(hours: str) -> list[tuple[time, time]]:
    if hours.strip(" ,;.") == "!":
        return []
    found = _HOURS.findall(hours)
    if not found or _HOURS.sub("", hours).strip(" ,;&/."):
        raise ValueError("each day needs an opening and a closing time, and nothing else")
    spans: list[tuple[time, time]] = []
    for clocks in found:
        opens = _time_from(spans[-1][1] if spans else time(_EARLIEST_HOUR), *clocks[:3])
        closes = _time_from(opens.replace(second=1), *clocks[3:])  # "8-8" ends in the evening.
        closes = _END_OF_DAY if closes == time(0) else closes
        if closes <= opens or (spans and opens < spans[-1][1]):
            raise ValueError("its times are out of order")
        spans.append((opens, closes))
    return spans


def _time_from(earliest: time, hour: str, minute: str, half: str) -> time:
    """The time, taken for the afternoon if it could be either and the morning is too early."""
    if int(hour) > 24:
        raise ValueError(f"{hour} is not an hour")
    written = time(int(hour) % 24, int(minute or 0))
    if half and written.hour <= 12:
        return written.replace(hour=written.hour % 12 + (12 if half == "p" else 0))
    if written < earliest and int(hour) < 12 and not hour.startswith("0"):
        return written.replace(hour=written.hour + 12)
    return written
