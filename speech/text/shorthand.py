"""A text message in the words that would have been spoken."""

import re
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from speech.locale import Locale, vocabulary
from speech.text.words import fold

SHORTEST_SLIP = 5

# An email address is one word, and so is an emoji.
_WORD = re.compile(r"\S+@\S+|\bw/o?|[\w'\N{RIGHT SINGLE QUOTATION MARK}]+|[^\w\s]")
_SKIN_TONES = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")


def written_out(text: str, locale: Locale) -> str:
    def write_out(found: re.Match[str]) -> str:
        # Phones capitalise only the first word by themselves, so any later capital is a name's.
        is_name = found[0].istitle() and bool(text[: found.start()].strip())
        full = _shorthand(locale.language).get(found[0].lower())
        if is_name and (len(found[0]) == 1 or not full):
            return found[0]
        return f" {full} " if full else _mended(found[0], locale.language)

    text = _SKIN_TONES.sub("", text)
    return re.sub(r" (?=[,.?!])", "", " ".join(_WORD.sub(write_out, text).split()))


def _mended(word: str, language: str) -> str:
    data, folded = vocabulary(language, "shorthand"), fold(word)
    known = data["mended"].split()
    if (
        len(word) < SHORTEST_SLIP
        or folded in data["never_mended"].split()
        or folded.removesuffix("s") in known
    ):
        return word
    slips = 1 + (len(word) >= 2 * SHORTEST_SLIP)
    found = process.extractOne(folded, known, scorer=OSA.distance, score_cutoff=slips)
    return str(found[0]) if found and found[1] else word


@cache
def _shorthand(language: str) -> dict[str, str]:
    return {
        short: full
        for full, shorts in vocabulary(language, "shorthand")["words"].items()
        for short in shorts.split()
    }
