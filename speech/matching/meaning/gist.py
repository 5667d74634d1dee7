"""An utterance less its opening and closing courtesies, which would sway the model on a short one."""

import re
from functools import cache

from speech.locale import vocabulary
from speech.matching.meaning.encoder import spoken_words
from speech.text.words import any_of


def gist(text: str, language: str) -> str:
    words = " ".join(spoken_words(text))
    return _courtesies(language).sub("", words) or words


@cache
def _courtesies(language: str) -> re.Pattern[str]:
    courtesies = vocabulary(language, "clauses")
    opening, closing = (any_of(courtesies[f"{end}_courtesies"]).pattern for end in ("opening", "closing"))
    return re.compile(f"^(?:{opening} )+|(?: {closing})+$")
