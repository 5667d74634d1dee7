"""Another service's own sentences, made fit to be spoken."""

import re
import unicodedata
from http import HTTPStatus

from speech.text.words import phrases

# The services write in this language, whatever the caller speaks.
_LANGUAGE = "en"
_MOST_WORDS = 45
_EMOJI_CATEGORIES = frozenset({"So", "Sk", "Cf", "Cs", "Co", "Cn", "Me"})
_FOR_MACHINES = re.compile(
    r"""
      ://  |  \w\.[a-z]{2,}\b  |  (?<!\S)/\w  |  \]\(      # a URL, an address or a path
    | \w_\w  |  \b[a-z]{2,}[A-Z][a-z]+  |  [{}=\\]         # code
    | \b\d{4}-\d\d-\d\d                                    # an ISO date
    | \b[0-9a-fA-F]{8}-  |  \b[A-Z]+-[A-Z]*\d{3}  |  \#\w  |  \d{6}  |  \w{25}    # an id or token
    | \b(?=[A-Za-z]*\d)(?=\d*[A-Za-z])(?!\d+[a-z]+\b)[A-Za-z\d]{6}
    | \([45]\d\d\)(?!\ \d)                                 # a status, but not an area code
    """,
    re.VERBOSE,
)
_NAMED_STATUS = re.compile(
    "|".join(rf"\b{s.value}\W+{re.escape(s.phrase)}" for s in HTTPStatus), re.IGNORECASE
)


def speakable(text: str) -> str:
    """As many whole sentences as are fit and fit in, with the question last."""
    sentences = [s for s in _sentences(text) if _is_fit(s)]
    question = [s for s in sentences if s.endswith("?")][-1:]
    room = _MOST_WORDS - len("".join(question).split())
    kept = []
    for sentence in (s for s in sentences if not s.endswith("?")):
        room -= len(sentence.split())
        if room >= 0:
            kept.append(sentence)
    return " ".join(kept + question)


def _sentences(text: str) -> list[str]:
    abbreviation = re.compile(rf"{phrases(_LANGUAGE, 'speakable', 'abbreviations').pattern}\.$")
    sentences: list[str] = []
    for line in re.sub(r"```.*?```", "\n", text, flags=re.DOTALL).splitlines():
        words: list[str] = []
        for word in _without_markup(line).split():
            words.append(word)
            if re.search(r"[.!?][\"')]?$", word) and not abbreviation.search(word.lower()):
                sentences.append(" ".join(words))
                words = []
        if words:
            sentences.append(" ".join(words).rstrip(":,;.") + ".")
    return sentences


def _without_markup(line: str) -> str:
    line = "".join(" " if _is_emoji(character) else character for character in line)
    line = re.sub(r"^\s*(?:(?:[-+*\N{BULLET}>]|#+|\d\d?[.)])\s+)+", "", line)
    line = re.sub(r"</?[a-z][^<>:@]*>|\|", " ", line)
    line = re.sub(r"[*`~]|(?<![^\W_])_+|(?<!_)_+(?!\w)", "", line)
    return re.sub(r"(?<=\S)\s+(?=[.,!?](?!\w))", "", line)


def _is_emoji(character: str) -> bool:
    is_symbol = unicodedata.category(character) in _EMOJI_CATEGORIES and character not in "`\N{DEGREE SIGN}"
    return is_symbol or character == "\N{VARIATION SELECTOR-16}"


def _is_fit(sentence: str) -> bool:
    return (
        any(map(str.isalnum, sentence))
        and len(sentence.split()) <= _MOST_WORDS
        and not _FOR_MACHINES.search(sentence)
        and not _NAMED_STATUS.search(sentence)
        and not phrases(_LANGUAGE, "speakable", "jargon").search(sentence.lower())
    )
