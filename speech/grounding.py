"""Turns the words that a tagger has marked into values. No model does any arithmetic or spelling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from speech.interpretation import Interpretation, Mention
from speech.labels import Asked, Field, Role
from speech.locale import Locale
from speech.taggers import Marked, Tagging
from speech.values.emails import read_email
from speech.values.names import Name, read_name, read_only_name
from speech.values.positions import Pick, read_place
from speech.values.spelling import read_spelling
from speech.values.when.clauses import UNWISHED, is_understood, is_unexplained
from speech.values.when.gathering import gather
from speech.values.when.said import TimeSaid

SURE_WISH, SURE_ROLE = 0.65, 0.8
MOST_GARBLED_LETTERS = 2
LONGEST_CHUNK = 3


def read_marks(text: str, tagging: Tagging, locale: Locale) -> Interpretation:
    times = gather(_times(text, [mark for mark in tagging.marks if mark.field is Field.TIME]), locale)
    others = [Mention(m.field, m.role, m.words(text)) for m in tagging.marks if m.field is not Field.TIME]
    return Interpretation(
        times=tuple(filter(is_understood, times)),
        unexplained=tuple(s.words for s in times if s.role not in UNWISHED and is_unexplained(s)),
        picks=tuple(
            Pick(each.words, place, each.role)
            for each in others
            if each.field is Field.OPTION and (place := read_place(each.words, locale))
        ),
        mentions=tuple(each for each in others if each.field is not Field.OPTION),
    )


def _times(text: str, marks: Sequence[Marked]) -> Iterator[tuple[str, TimeSaid]]:
    position = 0
    for mark in marks:
        yield (
            text[position : mark.pieces[0].start],
            TimeSaid(mark.words(text), (), mark.role, rival=_rival(mark)),
        )
        position = mark.pieces[0].stop


def _rival(mark: Marked) -> Role | None:
    """The likeliest role that would mean something else, unless the first is sure."""
    alike = next((kin for kin in (UNWISHED, (Role.FROM, Role.AFTER)) if mark.role in kin), (mark.role,))
    if sum(mark.roles[role] for role in alike) >= (SURE_WISH if mark.role is Role.WANTED else SURE_ROLE):
        return None
    return max((role for role in mark.roles if role not in alike), key=mark.roles.__getitem__)


def with_dictation(meant: Interpretation, text: str, asked: Asked, locale: Locale) -> Interpretation:
    """The tagger leaves out the talk around a value. What a recogniser has garbled is read whole."""
    match asked:
        case Asked.NAME:
            return replace(meant, name=read_only_name(text, locale) or _name(meant, read_name(text, locale)))
        case Asked.SPELL:
            return replace(meant, spelling=_spelling(meant, text, locale))
        case Asked.EMAIL:
            return replace(
                meant, email=read_email(meant.given(Field.EMAIL), locale) or read_email(text, locale)
            )
    return meant


def _spelling(meant: Interpretation, text: str, locale: Locale) -> str | None:
    """Talk adds whole words to a spelling. A letter or two more or less is the recogniser's doing."""
    marked, whole = read_spelling(meant.given(Field.LETTERS), locale), read_spelling(text, locale)
    has_asides = any(each.field is Field.LETTERS and each.role is Role.ASIDE for each in meant.mentions)
    is_garbled = marked and whole and abs(len(whole) - len(marked)) <= MOST_GARBLED_LETTERS and not has_asides
    return whole if is_garbled else marked or whole


def _name(meant: Interpretation, read_whole: Name | None) -> Name | None:
    """Spelled letters outrank a said name, and only the whole reading has them."""
    first, last = (meant.pieces(field) for field in (Field.FIRST, Field.LAST))
    if not (first and last):
        return read_whole
    if read_whole and any(word.isupper() and len(word) > 1 for word in str(read_whole).split()):
        # A recogniser runs letters together in short chunks, which the tagger may take for names.
        is_said = all(len(piece) > LONGEST_CHUNK and " " not in piece for piece in (*first, *last))
        if read_whole.last or not is_said:
            return read_whole
    return Name(*(" ".join(dict.fromkeys(pieces)) for pieces in (first, last))).as_written()
