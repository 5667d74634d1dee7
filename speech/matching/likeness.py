"""How alike a heard word and a written name are, from 0 to 100.

This is an edit distance in which the slips that recognisers make are cheap. Spoken, B is close to P;
spelled, it is close to D, and letters are doubled and vowels added all the time.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from speech.locale import vocabulary

# The cost of a letter that was written as it sounds: "am" for M.
_WRITTEN_OUT = 0.3


@dataclass(frozen=True)
class _Costs:
    """What each slip costs, where a plainly wrong letter costs 1."""

    swapped: dict[str, float]
    added: dict[str, float]
    lost: dict[str, float]
    lost_first: float
    written_out: dict[str, list[str]]


def said_likeness(heard: str, name: str, language: str) -> float:
    costs = _costs(language, "said")
    return max(
        _likeness(_sound(heard, language), _sound(name, language), costs), _likeness(heard, name, costs)
    )


def spelled_likeness(heard: str, name: str, language: str) -> float:
    return _likeness(squeezed(heard), squeezed(name), _costs(language, "spelled"))


def squeezed(letters: str) -> str:
    return re.sub(r"(.)\1+", r"\1", letters)


def _likeness(heard: str, name: str, costs: _Costs) -> float:
    if min(len(heard), len(name)) < 2:
        return 100 * (heard == name)
    lost = [min(costs.lost.get(name[0], 1), costs.lost_first), *(costs.lost.get(x, 1) for x in name[1:])]
    rows = [[0.0, *accumulate(lost)]]
    for end, letter in enumerate(heard, 1):
        added = costs.added.get(letter, 1)
        above = rows[-1]
        row = [above[0] + added]
        for place, wanted in enumerate(name):
            swapped = 0 if letter == wanted else costs.swapped.get(letter + wanted, 1)
            cost = min(above[place] + swapped, above[place + 1] + added, row[place] + lost[place])
            for word in costs.written_out.get(wanted, ()):
                if heard.endswith(word, 0, end):
                    cost = min(cost, rows[-len(word)][place] + _WRITTEN_OUT)
            row.append(cost)
        rows.append(row)
    return max(0, 100 * (1 - 2 * rows[-1][-1] / (len(heard) + len(name))))


def _sound(letters: str, language: str) -> str:
    for pattern, sound in _sound_rules(language):
        letters = pattern.sub(sound, letters)
    return squeezed(letters)


@cache
def _sound_rules(language: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), new) for old, new in vocabulary(language, "likeness")["sounds"]]


@cache
def _costs(language: str, manner: str) -> _Costs:
    data = vocabulary(language, "likeness")[manner]
    return _Costs(
        swapped={a + b: cost for group, cost in data["swapped"].items() for a in group for b in group},
        added={letter: cost for group, cost in data["added"].items() for letter in group},
        lost={letter: cost for group, cost in data["lost"].items() for letter in group},
        lost_first=data["lost_first"],
        written_out=data.get("written_out", {}),
    )
