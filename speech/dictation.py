"""The values in an utterance: names, birth dates, digits, addresses.

What is volunteered is read from the words that the tagger marked. What was asked for may also be read from
all the words, since a recogniser garbles it past the tagger's knowing.
"""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from speech.context import Context, Wanted
from speech.interpretation import QUESTIONS, Given, Interpretation
from speech.labels import STEERING, Act, Asked, Field, Role
from speech.locale import Locale
from speech.particulars import Particulars
from speech.text.words import fold, plain
from speech.values import addresses, codes, people
from speech.values.birthdates import read_birth_date
from speech.values.date_layouts import DateParts
from speech.values.emails import read_email, written_email
from speech.values.names import Name, has_one_name, read_name, read_only_name
from speech.values.numbers import dictated_words, read_minutes
from speech.values.phones import read_phone, split_extension
from speech.values.spelling import read_spelling

MOST_GARBLED_LETTERS = 2
LONGEST_CHUNK = 3
LONGEST_TYPED_NAME = 2
EMAIL_MARKS = "._-+"
# Elsewhere a name is more likely a provider's.
NAMES_ARE_VOLUNTEERED = (Asked.OPEN, Asked.MORE, Asked.SEEN, Asked.BORN, Asked.AGE, Asked.DIGITS)


def with_values(meant: Interpretation, text: str, context: Context) -> Interpretation:
    meant = replace(
        meant, given=Particulars(meant, text, context).added_to(_volunteered(meant, text, context))
    )
    if context.wanted is Wanted.CODE and meant.given.code_trouble:
        # "I didn't get it" is about the code, and no request to repeat.
        meant = replace(meant, acts=tuple(act for act in meant.acts if act not in STEERING))
    # "Where are you?" and "hold on" are no names or cities, though they could be read as such.
    is_other_talk = meant.does(*QUESTIONS, *STEERING, Act.WITHDRAW, Act.STAFF, Act.HAS_NONE)
    is_answer = context.wanted is Wanted.CODE or meant.given.has_one_name
    return _asked_for(meant, "" if is_other_talk and not is_answer else text, context)


def _volunteered(meant: Interpretation, text: str, context: Context) -> Given:
    locale, digits = context.locale, "".join(dictated_words(text, context.locale))
    marked = {each.field for each in meant.mentions}
    born = (
        read_birth_date(_joined(meant, Field.BORN), locale, context.today) if Field.BORN in marked else None
    )
    phone = read_phone(_joined(meant, Field.DIGITS), locale) if Field.DIGITS in marked else None
    patients = meant.pieces(Field.PATIENT)
    return Given(
        patient=people.read_relation(patients[-1], locale) if patients else None,
        name=_volunteered_name(meant, context) if marked & {Field.FIRST, Field.LAST} else None,
        spelling=_marked_spelling(meant, locale) if Field.LETTERS in marked else None,
        born=born if isinstance(born, tuple) and len(born) == 1 else None,
        phone=phone if phone and phone.number else None,
        extension=split_extension(text, locale)[1],
        digits=digits if digits.isdecimal() else "",
        email=_typed_email(text, context) or (_email(meant, text, locale) if Field.EMAIL in marked else None),
        has_one_name=has_one_name(text, locale),
        minutes=read_minutes(text, locale),
    )


def _asked_for(meant: Interpretation, text: str, context: Context) -> Interpretation:
    locale = context.locale
    match context.wanted:
        case Wanted.NAME:
            return _with_name(meant, read_only_name(text, locale) or _name(meant, read_name(text, locale)))
        case Wanted.SPELLING:
            return meant.giving(spelling=_typed(text, context) or _spelling(meant, text, locale))
        case Wanted.BIRTH_DATE:
            times = meant.times if meant.pieces(Field.BORN) else ()
            return replace(meant, times=times, unexplained=()).giving(born=_birth_date(meant, text, context))
        case Wanted.PHONE if not meant.given.born:
            number, _ = split_extension(text or _joined(meant, Field.DIGITS), locale)
            return meant.giving(phone=read_phone(number, locale, context.digits_so_far))
        case Wanted.CODE:
            return meant.giving(code=codes.read_code(text, locale) or "")
        case Wanted.EMAIL:
            return meant.giving(email=meant.given.email or read_email(text, locale))
        case Wanted.ADDRESS:
            return meant.giving(address=addresses.read_address(text, locale))
        case Wanted.ZIP:
            return meant.giving(zip=addresses.read_zip(text, locale))
        case Wanted.STATE:
            return meant.giving(state=addresses.read_state(text, locale))
    return meant


def _joined(meant: Interpretation, field: Field) -> str:
    return " ".join(meant.pieces(field))


def _email(meant: Interpretation, text: str, locale: Locale) -> str | None:
    """The dot of "rosa.medina" is no full stop, though a mark may end at it."""
    words = ""
    for piece, after in pairwise([*meant.pieces(Field.EMAIL), " "]):
        words += piece + next((mark for mark in ("", *EMAIL_MARKS) if piece + mark + after in text), " ")
    return read_email(words, locale)


def _volunteered_name(meant: Interpretation, context: Context) -> Name | None:
    """A name that comes before "for my son" is the caller's own."""
    wanted = [each for each in meant.mentions if each.role is Role.WANTED]
    others = [
        at
        for at, each in enumerate(wanted)
        if each.field is Field.PATIENT and people.read_relation(each.words, context.locale) != people.SELF
    ]
    if not (
        others or context.asked in NAMES_ARE_VOLUNTEERED or meant.does(Act.CHANGE_NAME, Act.CHANGE_PATIENT)
    ):
        return None
    theirs = replace(meant, mentions=tuple(wanted[min(others, default=0) :]))
    words = " ".join(each.words for each in theirs.mentions if each.field in (Field.FIRST, Field.LAST))
    name = _name(theirs, read_name(words, context.locale))
    return name if name and name.first and name.last else None


def _with_name(meant: Interpretation, name: Name | None) -> Interpretation:
    """A patient called April Smith has not asked for April, or for Dr. Smith."""
    taken = set(plain(str(name or "")).split())

    def is_apart(words: str) -> bool:
        return not taken.issuperset(plain(words).split())

    return replace(
        meant.giving(name=name),
        times=tuple(said for said in meant.times if is_apart(said.words)),
        mentions=tuple(
            m for m in meant.mentions if m.field in (Field.FIRST, Field.LAST) or is_apart(m.words)
        ),
    )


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


def _spelling(meant: Interpretation, text: str, locale: Locale) -> str | None:
    """Talk adds whole words to a spelling. A letter or two more or less is the recogniser's doing."""
    marked, whole = _marked_spelling(meant, locale), read_spelling(text, locale)
    said = {plain(name).upper() for field in (Field.FIRST, Field.LAST) for name in meant.pieces(field)}
    if marked in said and whole not in said:
        return marked
    has_asides = bool(meant.pieces(Field.LETTERS, Role.ASIDE))
    is_garbled = marked and whole and abs(len(whole) - len(marked)) <= MOST_GARBLED_LETTERS and not has_asides
    return whole if is_garbled else marked or whole


def _marked_spelling(meant: Interpretation, locale: Locale) -> str | None:
    """A name that is spelled twice over is one name."""
    pieces = meant.pieces(Field.LETTERS)
    each = {read_spelling(piece, locale) for piece in pieces}
    if len(each) == 1 and len(once := each.pop() or "") > LONGEST_CHUNK:
        return once
    return read_spelling(" ".join(pieces), locale)


def _birth_date(meant: Interpretation, text: str, context: Context) -> tuple[date, ...] | DateParts | None:
    """From the marked words, which may give the year first, or failing that from all of them."""
    pieces = meant.pieces(Field.BORN)
    tries = (" ".join(pieces), text, " ".join([*pieces[1:], *pieces[:1]]))
    readings = [read_birth_date(words, context.locale, context.today, context.date_so_far) for words in tries]
    return next((reading for reading in readings if isinstance(reading, tuple)), readings[1])


def _typed(text: str, context: Context) -> str | None:
    """A name that is typed is already spelled."""
    words = fold(text).strip(" .!").upper().split()
    is_name = 0 < len(words) <= LONGEST_TYPED_NAME and all(
        len(word) > 1 and plain(word).replace(" ", "").isalpha() for word in words
    )
    return " ".join(words) if context.is_written and is_name else None


def _typed_email(text: str, context: Context) -> str | None:
    return written_email(text) if context.is_written and "@" in text else None
