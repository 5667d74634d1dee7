"""Names spelled aloud, in any of the ways that people spell and recognisers write it."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import takewhile

from rapidfuzz import fuzz

from speech.locale import Locale, vocabulary
from speech.text.slips import with_slips_marked
from speech.text.words import fold, phrases, plain

_LONGEST_CHUNK = 3
_LONGEST_SPELLING = 120


class _Kind(Enum):
    LETTER = auto()
    CHUNK = auto()  # Letters that the recogniser ran together: the "rtin" of "m a rtin".
    MARK = auto()
    WORD = auto()
    CORRECTION = auto()


@dataclass(frozen=True)
class _Piece:
    kind: _Kind
    letters: str = ""
    heard: str = ""


# Stands where a name was said as well as spelled.
_ECHO = _Piece(_Kind.MARK, " ", heard="_")


def read_spelling(text: str, locale: Locale) -> str | None:
    """The capitals that were spelled. A name that was only said is no spelling."""
    return " ".join(word for word in spelled_words(text, locale) if word.isupper()) or None


def spelled_words(text: str, locale: Locale, fewest_letters: int = 2) -> list[str]:
    """Spelled words in capitals among said words in lower case, or nothing if too little is spelled."""
    pieces = _pieces(text, locale.language)
    if len(pieces) > _LONGEST_SPELLING or not _is_spelling(pieces, fewest_letters, locale.language):
        return []
    written = _written(_without_echoes(_without_said_name(_corrected(pieces))), locale.language)
    return [word for word in (word.strip("-'") for word in written.split()) if word]


@cache
def ordinary_words(language: str) -> frozenset[str]:
    """Everyday words that are seldom anyone's name."""
    return frozenset(vocabulary(language, "spelling")["ordinary"].split())


def _is_spelling(pieces: list[_Piece], fewest_letters: int, language: str) -> bool:
    """Sentences hold letters too ("I see", "why are you"), so weigh the letters against the words."""
    mistakable = vocabulary(language, "spelling")["mistakable"]
    letters = unmistakable = words = 0.0
    for piece in pieces:
        is_ordinary = piece.heard in ordinary_words(language)
        if piece.kind is _Kind.LETTER or piece.heard.isupper():
            letters += len(piece.letters)
            unmistakable += not (is_ordinary or piece.heard.lower() in mistakable)
        elif is_ordinary or piece.kind is _Kind.WORD:
            words += 2 if is_ordinary and piece.kind is _Kind.WORD else 1
        else:
            letters += 0.5
    return unmistakable > 0 and letters >= max(fewest_letters, 1.25 * words)


def _pieces(text: str, language: str) -> list[_Piece]:
    data = vocabulary(language, "spelling")
    capitals = {fold(word) for word in re.findall(r"[^\W\d_]{2,}", text) if word.isupper()}
    words = _cleaned(text, language).split()
    uses_alphabet = 2 * sum(word in data["alphabet"]["words"] for word in words) >= max(len(words), 3)
    repeats = vocabulary(language, "numbers")["repeats"]
    pieces = []
    for before, word in zip(["", *words], words, strict=False):
        if word in repeats:
            continue
        piece = _piece(word.upper() if word in capitals else word, uses_alphabet, language)
        if piece.letters:
            pieces += [_Piece(_Kind.LETTER, piece.letters[0])] * (repeats.get(before, 1) - 1)
        if piece.letters or piece.kind is _Kind.CORRECTION:
            pieces.append(piece)
    return pieces


def _cleaned(text: str, language: str) -> str:
    """Plain words, with each example reduced to its letter and each correction to "_"."""
    words = plain(with_slips_marked(text, language, dictated=True))
    words = phrases(language, "spelling", "restarts").split(words)[-1].strip()
    words = re.sub(rf"^(?:{phrases(language, 'spelling', 'openers').pattern} ?)+", "", words)
    for name, letter in vocabulary(language, "spelling")["long_names"].items():
        words = re.sub(rf"\b{name}\b", letter, words)
    words = re.sub(vocabulary(language, "spelling")["counted_double"], r"\1 \1", words)
    links = phrases(language, "spelling", "example_links").pattern
    slurred = vocabulary(language, "spelling")["slurred_link"]
    words = re.sub(
        rf"\b(\w+) (?:{links}|{slurred}) (\w+)", lambda found: _exemplified(found, language), words
    )
    words = phrases(language, "spelling", "corrections").sub("_", words)
    return phrases(language, "spelling", "fillers").sub("", words)


def _exemplified(found: re.Match[str], language: str) -> str:
    """The example is heard better than the letter, so it decides."""
    said, example = found[1], found[2]
    if len(example) < 3:
        return found[0]
    is_chunk = len(said) <= _LONGEST_CHUNK and said not in _letter_names(language)
    return " ".join([*said[:-1], example[0]]) if is_chunk else example[0]


@cache
def _letter_names(language: str) -> dict[str, str]:
    data = vocabulary(language, "spelling")
    names = {name: letter for letter, names in data["letters"].items() for name in names}
    return names | {word: word[0] for word in data["alphabet"]["words"]}


def _piece(heard: str, uses_alphabet: bool, language: str) -> _Piece:
    word, marks = heard.lower(), vocabulary(language, "spelling")["marks"]
    if word == "_":
        return _Piece(_Kind.CORRECTION)
    if word in marks:
        return _Piece(_Kind.MARK, marks[word])
    if word in _letter_names(language) and not (heard.isupper() and len(word) <= _LONGEST_CHUNK):
        return _Piece(_Kind.LETTER, _letter_names(language)[word], word)
    letters = "".join(filter(str.isalpha, word))
    if len(letters) == 1 or (uses_alphabet and len(letters) > _LONGEST_CHUNK):
        return _Piece(_Kind.LETTER, letters[0], word)
    is_unsayable = re.match(vocabulary(language, "spelling")["unsayable"], word)
    is_chunk = heard.isupper() or len(word) <= _LONGEST_CHUNK or is_unsayable
    return _Piece(_Kind.CHUNK if is_chunk else _Kind.WORD, letters, heard)


def _corrected(pieces: list[_Piece]) -> list[_Piece]:
    """A correction replaces the last letter, unless it starts again or takes a run-up."""
    attempts: list[list[_Piece]] = [[]]
    for piece in pieces:
        if piece.kind is _Kind.CORRECTION:
            attempts.append([])
        else:
            attempts[-1].append(piece)
    kept = attempts[0]
    for again in filter(None, attempts[1:]):
        old, new = ([piece.letters for piece in attempt] for attempt in (kept, again))
        if len(new) >= max(len(old), 3) and (old[:1] == new[:1] or old[1:3] == new[1:3]):
            kept = again
            continue
        run_ups = (back for back in (2, 3, 4) if back <= min(len(old), len(new)))
        kept = kept[: -next((back for back in run_ups if old[-back:-1] == new[: back - 1]), 1)] + again
    return kept


def _without_said_name(pieces: list[_Piece]) -> list[_Piece]:
    """Drops a name of several words that is said and then spelled, but keeps its first break."""
    said = [
        p.heard for p in takewhile(lambda p: len(p.heard) >= _LONGEST_CHUNK and p.heard.islower(), pieces)
    ]
    spelled = pieces[len(said) :]
    letters = [piece.letters for piece in spelled]
    if len(said) < 2 or fuzz.ratio("".join(said), "".join(letters)) < 80:
        return pieces
    cut = max(range(len(letters)), key=lambda place: fuzz.ratio(said[0], "".join(letters[:place])))
    return [*spelled[:cut], _ECHO, *spelled[cut:]]


def _without_echoes(pieces: list[_Piece]) -> list[_Piece]:
    """Drops a name that is said as well as spelled, leaving a space in its place."""
    kept = list(pieces)
    for place, piece in enumerate(pieces):
        word = piece.heard
        if len(word) < _LONGEST_CHUNK or word.isupper():
            continue
        before, after = _spelled_beside(kept[:place][::-1])[::-1], _spelled_beside(kept[place + 1 :])
        earlier, later = "".join(before), "".join(after)
        # A short word or a letter's name may well be part of the spelling, so it must match closely.
        enough = 50 if piece.kind is _Kind.WORD else 85
        if len(later) >= 3 and fuzz.ratio(word, later[: len(word) + (piece.kind is _Kind.WORD)]) >= enough:
            kept[place] = _ECHO
        elif (
            len(earlier) > 3
            and earlier[0] == before[-1]
            and fuzz.ratio(word, earlier[1:-1]) >= max(enough, 70)
        ):
            # The said name lost its first syllable to the spelling: "O K A F O R, O Kafor".
            kept[place - 1 : place + 1] = [_ECHO] * 2
        elif len(earlier) >= 3 and fuzz.ratio(word, earlier[-len(word) :]) >= max(enough, 65):
            kept[place] = _ECHO
    return kept


def _spelled_beside(pieces: list[_Piece]) -> list[str]:
    letters = []
    for piece in pieces:
        if piece.kind is _Kind.WORD or piece.letters == " ":
            break
        letters.append(piece.letters)
    return letters


def _written(pieces: list[_Piece], language: str) -> str:
    """Words before the first letter were said. After it, they are letters that were run together."""
    if all(piece.kind is not _Kind.LETTER and len(piece.letters) >= _LONGEST_CHUNK for piece in pieces):
        return " ".join(piece.heard for piece in pieces)
    said = next((place for place, piece in enumerate(pieces) if piece.kind is not _Kind.WORD), len(pieces))
    unspelled = list(takewhile(lambda p: p.kind in (_Kind.WORD, _Kind.CHUNK) and p.heard.islower(), pieces))
    if pieces[len(unspelled) : len(unspelled) + 1] == [_ECHO]:
        said = len(unspelled)
    letters = "".join(piece.letters for piece in pieces[said:])
    if all(piece.kind is not _Kind.CHUNK for piece in pieces):
        misheard_double = vocabulary(language, "spelling")["misheard_double"]
        letters = re.sub(misheard_double, lambda found: found.string[found.end()], letters)
    return " ".join([*(piece.letters for piece in pieces[:said]), letters.upper()])
