"""Another language, word by word, in the one that the model knows."""

import re
from functools import cache

from speech.locale import vocabulary
from speech.text.words import plain

MODEL_LANGUAGE = "en"
_LONGEST_PHRASE = 5


def glossed(text: str, language: str) -> str:
    if language == MODEL_LANGUAGE:
        return text
    words, glosses = plain(text).split(), []
    while words:
        length, gloss = _longest_match(words[:_LONGEST_PHRASE], _glossary(language))
        glosses.append(gloss)
        del words[:length]
    return re.sub(" +", " ", " ".join(glosses)).strip()


def _longest_match(words: list[str], glossary: dict[str, str]) -> tuple[int, str]:
    for length in range(len(words), 0, -1):
        phrase = "_".join(words[:length])
        stems = (f"{phrase[: len(phrase) - cut]}*" for cut in range(len(words[length - 1])))
        if entry := next((entry for entry in (phrase, *stems) if entry in glossary), None):
            return length, glossary[entry]
    return 1, words[0]


@cache
def _glossary(language: str) -> dict[str, str]:
    return {
        word: gloss for gloss, words in vocabulary(language, "glossary").items() for word in words.split()
    }
