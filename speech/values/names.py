"""Finding a patient's name in what the caller says."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from nicknames import NickNamer
from rapidfuzz import fuzz

from speech.locale import Locale, vocabulary
from speech.text.slips import around_pause, with_slips_marked
from speech.text.words import any_of, fold, plain
from speech.values.numbers import with_digits
from speech.values.spelling import ordinary_words, spelled_words

_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|\d+")
_PLACEHOLDERS = (
    "",
    "fnu",
    "lnu",
    "nfn",
    "nln",
    "n a",
    "none",
    "unknown",
    "x",
    "xx",
    "xxx",
    "no last name",
    "no first name",
)
_FEWEST_SPELLED_LETTERS = 3
# No name, even spelled with examples, runs on for longer than this many characters.
_REACH = 400


@dataclass(frozen=True)
class Name:
    """Each part is spoken words, spelled capitals or keypad digits. A name of one word is both parts."""

    first: str = ""
    last: str = ""

    @classmethod
    def on_record(cls, first: str, last: str) -> "Name":
        """Records hold a name of one word twice, or beside a blank or a placeholder."""
        words = [part for part in (first, last) if plain(part) not in _PLACEHOLDERS]
        return cls(words[0], words[-1]) if words else cls()

    def __str__(self) -> str:
        return self.first if self.is_one_word else f"{self.first} {self.last}".strip()

    @property
    def is_one_word(self) -> bool:
        return bool(self.first) and plain(self.first) == plain(self.last)

    def as_written(self) -> "Name":
        """With capitals as on a form, unless it came with its own."""
        return Name(*(p.title() if p.isupper() or p.islower() else p for p in (self.first, self.last)))


def read_name(text: str, locale: Locale) -> Name | None:
    """The answer to a request for the patient's name, whole or half."""
    text = _tidied(text, locale)[:_REACH]
    if cues := list(_pattern(locale, "patient_cues").finditer(text)):
        text = text[cues[-1].end() :]
    # Half a name after a pause may be the other half, so only a whole one replaces what came before.
    again = _last_attempt(around_pause(text, locale.language)[1], locale)
    return again if again and again.first and again.last else _last_attempt(text, locale)


def has_one_name(text: str, locale: Locale) -> bool:
    """Whether the caller says that there is no other half to the name."""
    return bool(_pattern(locale, "one_name").search(_tidied(text, locale)))


def read_only_name(text: str, locale: Locale) -> Name | None:
    """The name in "Sukarno, I have no last name"."""
    rest, said_so = _pattern(locale, "one_name").subn(",", _tidied(text, locale))
    name = read_name(rest, locale) if said_so else None
    word = name and str(name)
    return Name(word, word) if word and " " not in word else None


def _last_attempt(text: str, locale: Locale) -> Name | None:
    name = None
    marked = with_slips_marked(text, locale.language, dictated=True)
    for attempt in _pattern(locale, "corrections").split(marked):
        name = _corrected(name, _marked_name(attempt, locale) or _name(attempt, locale))
    return name


@cache
def _pattern(locale: Locale, name: str) -> re.Pattern[str]:
    data = vocabulary(locale.language, "names")
    relative = f"(?:{'|'.join(data['relatives'])})"
    return re.compile(any_of(p.replace("RELATIVE", relative) for p in data[name]).pattern, re.IGNORECASE)


def _tidied(text: str, locale: Locale) -> str:
    text = unicodedata.normalize("NFC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    # Among spelled letters, "er" and "um" are more likely letters than hesitation.
    if not spelled_words(text[:_REACH], locale, _FEWEST_SPELLED_LETTERS):
        text = _pattern(locale, "fillers").sub("", text)
    return " ".join(text.split())


@cache
def known_first_names() -> frozenset[str]:
    table = NickNamer().nickname_lookup
    return frozenset(table).union(*table.values())


@cache
def first_names_in(language: str) -> frozenset[str]:
    return known_first_names().union(vocabulary(language, "names")["first_names"].split())


def _corrected(old: Name | None, new: Name | None) -> Name | None:
    """One word after a whole name replaces the part that it is more like."""
    if not (old and new) or (new.first and new.last):
        return new or old
    if new.last or not old.last:
        return Name(new.first or old.first, new.last)
    if fuzz.ratio(fold(new.first), fold(old.first)) > max(fuzz.ratio(fold(new.first), fold(old.last)), 50):
        return Name(new.first, old.last)
    return Name(old.first, new.first)


def _marked_name(text: str, locale: Locale) -> Name | None:
    """A name with a part labelled, as in "Lee, first name Ann"."""
    first, last = (_pattern(locale, f"{part}_name_marks").search(text) for part in ("first", "last"))
    starts = sorted(mark.start() for mark in (first, last) if mark)
    if not starts:
        return None

    def part(mark: re.Match[str] | None) -> str:
        start = mark.end() if mark else 0
        end = next((later for later in starts if later >= start), len(text))
        return " ".join(_name_words(text[start:end], locale))

    name = Name(part(first), part(last))
    return name if name != Name() else None


def _name(text: str, locale: Locale) -> Name | None:
    words = _name_words(text, locale)
    if len(words) == 1:
        return Name(last=words[0]) if _is_titled(text, words[0], locale) else Name(first=words[0])
    if not words:
        return None
    surname = _start_of_surnames(words, locale)
    return Name(" ".join(words[:surname]), " ".join(words[surname:]))


def _start_of_surnames(words: list[str], locale: Locale) -> int:
    """Surnames are counted from the end, each with its particles, until a given name is met."""
    compound = _pattern(locale, "compound_first_names").match(" ".join(words))
    earliest = len(compound[0].split()) if compound else 1
    particles = _pattern(locale, "particles")
    start = len(words)
    if start > 2 and _pattern(locale, "suffixes").fullmatch(words[-1]):
        start -= 1
    for count in range(vocabulary(locale.language, "names")["most_surnames"]):
        is_first_name = fold(words[start - 1]) in first_names_in(locale.language)
        if start <= earliest or (count and is_first_name and not particles.fullmatch(words[start - 2])):
            break
        start -= 1
        while start > earliest and particles.fullmatch(words[start - 1]):
            start -= 1
    return start


def _is_titled(text: str, word: str, locale: Locale) -> bool:
    """What follows "Mrs" is a surname. A title among spelled letters is only more letters."""
    title = _pattern(locale, "titles").search(text)
    return bool(title and fold(word) in fold(text[title.end() :]))


def _name_words(text: str, locale: Locale) -> list[str]:
    """The words of the name that opens the text, after any lead-in."""
    lead_in = "|".join(_pattern(locale, kind).pattern for kind in ("openers", "titles"))
    name = re.sub(rf"^\W*(?:(?:{lead_in})\W*)*+", "", text, flags=re.IGNORECASE)
    name = _pattern(locale, "trailers").split(name, maxsplit=1)[0]
    if spelled := spelled_words(name, locale, _FEWEST_SPELLED_LETTERS):
        return [word if word.isupper() else word.capitalize() for word in spelled]
    if _is_time(name, locale):
        return []
    return _misheard_words(name, locale) or _said_words(name, locale)


def _is_time(text: str, locale: Locale) -> bool:
    """True of "June fourth" and "late July", but not of "June" or "June March"."""
    before, *number = re.split(r"\d", with_digits(text, locale), maxsplit=1)
    rest, times = _pattern(locale, "times").subn("", before)
    others = plain(_pattern(locale, "times_or_names").sub("", rest)).split()
    return bool(times or number) and ordinary_words(locale.language).issuperset(others)


def _misheard_words(text: str, locale: Locale) -> list[str]:
    """A short name of which one part came out as everyday words: "call Evans" for Carl Evans."""
    words = text.rstrip(".").split()
    if len(words) not in (2, 3) or not all(_WORD.fullmatch(word) and word[0].isalpha() for word in words):
        return []
    if fold(words[-1]) in ordinary_words(locale.language) or re.search(r"\d", with_digits(text, locale)):
        return []
    has_surname = len(words) == 2 and words[0].islower() and words[1].istitle()
    has_first_name = (
        words[0].istitle() and words[1].islower() and fold(words[0]) in first_names_in(locale.language)
    )
    return [word[0].upper() + word[1:] for word in words] if has_surname or has_first_name else []


def _said_words(text: str, locale: Locale) -> list[str]:
    words: list[str] = []
    for found in _WORD.finditer(text):
        word = found[0]
        has_paused = bool(re.search(r"[,.?!;] ?$", text[: found.start()]))
        if with_digits(word, locale)[:1].isdigit():
            is_date = (
                len(words) > 1 and fold(words[-1]) in vocabulary(locale.language, "birthdates")["months"]
            )
            words = words[:-1] if is_date and len(words) > 2 else words
            break
        is_initial = len(word) == 1 and word.isupper() and len(words) == 1
        if fold(word) in ordinary_words(locale.language) and not is_initial:
            # One word that runs on into a sentence was the start of that sentence.
            words = words if has_paused or sum(len(word) > 1 for word in words) > 1 else []
            break
        if (
            len(words) > 1
            and len(words[-1]) > 2
            and has_paused
            and not _pattern(locale, "suffixes").fullmatch(word)
        ):
            break
        words.append(word.capitalize() if word.islower() else word)
    return words if len(words) <= vocabulary(locale.language, "names")["most_words"] else []
