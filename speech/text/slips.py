"""The many ways of taking words back, reduced to the one that every reader knows."""

import re
from functools import cache

from speech.locale import vocabulary
from speech.text.words import any_of


def with_slips_marked(text: str, language: str, *, dictated: bool = False) -> str:
    """One word for each slip: "Tuesday, I tell a lie, Thursday" is "Tuesday, sorry, Thursday".

    A pause counts as one too, but is dropped from what is dictated in pieces: "5 5 5, hang on, 0 1 4 3".
    """
    mark = vocabulary(language, "slips")["mark"]
    return _pattern(language).sub(
        lambda found: found["kept"] or ("" if dictated and found["pauses"] else mark), text
    )


def around_pause(text: str, language: str) -> tuple[str, str]:
    """What is said before the last pause and after it. Both are empty if there was none."""
    pauses = [found for found in _pattern(language).finditer(text) if found["pauses"]]
    return (text[: pauses[-1].start()], text[pauses[-1].end() :]) if pauses else ("", "")


@cache
def _pattern(language: str) -> re.Pattern[str]:
    data = vocabulary(language, "slips")
    kinds = (f"(?P<{kind}>{any_of(data[kind]).pattern})" for kind in ("kept", "retractions", "pauses"))
    return re.compile("|".join(kinds), re.IGNORECASE)
