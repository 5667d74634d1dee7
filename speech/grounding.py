"""Turns what a tagger has marked into times, places in a list, and mentions. No model does any arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from speech.context import Context
from speech.interpretation import Interpretation, Mention
from speech.labels import Act, Asked, Field, Role
from speech.locale import Locale
from speech.taggers import Marked, Tagging
from speech.text.words import plain
from speech.values.positions import Pick, Place, is_ordinal, read_bare_place, read_place
from speech.values.traits import read_traits
from speech.values.when.clauses import UNWISHED, is_understood, is_unexplained
from speech.values.when.gathering import gather
from speech.values.when.said import TimeSaid

SURE_WISH, SURE_ROLE = 0.65, 0.8
PATIENTS_NAME = (Field.FIRST, Field.LAST)
NOT_READ_BACK = (Field.AGE, Field.GENDER, Field.LANGUAGE, Field.CHANNEL)
GO_WITH_AN_ANSWER = (Act.BOOK, Act.SEEN, Act.UNSURE)
FIELDS_ASKED_FOR = {Asked.PROVIDER: Field.PROVIDER, Asked.PLACE: Field.PLACE, Asked.REASON: Field.REASON}


def read_marks(text: str, tagging: Tagging, acts: tuple[Act, ...], context: Context) -> Interpretation:
    locale = context.locale
    times = gather(_times(text, [mark for mark in tagging.marks if mark.field is Field.TIME]), locale)
    others = [
        _mention(m.field, _role(m), m.words(text), locale) for m in tagging.marks if m.field is not Field.TIME
    ]
    meant = Interpretation(
        acts=acts,
        times=tuple(filter(is_understood, times)),
        unexplained=tuple(s.words for s in times if s.role not in UNWISHED and is_unexplained(s)),
        picks=tuple(
            Pick(each.words, place, each.role)
            for each in others
            if each.field is Field.OPTION and (place := read_place(each.words, locale))
        ),
        mentions=tuple(each for each in others if each.field is not Field.OPTION),
    )
    if place := read_bare_place(text, locale):
        may_be_time = not is_ordinal(text, locale) or (
            context.asked is Asked.WHEN and place is not Place.FIRST
        )
        return replace(meant if may_be_time else replace(meant, times=(), unexplained=()), position=place)
    return _with_own_names(_with_whole_answer(meant, text, context), text, context)


def _with_own_names(meant: Interpretation, text: str, context: Context) -> Interpretation:
    """One of the practice's names, said whole, that the tagger passed over or took for a patient's."""
    said, mentions = f" {plain(text)} ", meant.mentions
    for field, names in context.catalogue.items() if context.wanted is None else ():
        marked = " ".join(plain(each.words) for each in mentions if each.field not in PATIENTS_NAME)
        own = next((name for name in map(plain, names) if f" {name} " in said and name not in marked), None)
        if own and all(each.field is not field for each in mentions):
            others = (m for m in mentions if m.field not in PATIENTS_NAME or plain(m.words) not in own)
            mentions = (*others, Mention(field, Role.WANTED, own))
    return replace(meant, mentions=mentions)


def _with_whole_answer(meant: Interpretation, text: str, context: Context) -> Interpretation:
    """The tagger has never met this practice's names. Words that do nothing else are taken to hold one."""
    field = FIELDS_ASKED_FOR.get(context.asked)
    if (
        field is None
        or context.wanted
        or meant.picks
        or any(act not in GO_WITH_AN_ANSWER for act in meant.acts)
    ):
        return meant
    if any(said.role not in UNWISHED for said in meant.times) or (meant.acts and field is not Field.REASON):
        return meant
    others = tuple(each for each in meant.mentions if (each.field, each.role) != (field, Role.WANTED))
    if any(each.field in FIELDS_ASKED_FOR.values() for each in others):
        return meant
    return replace(meant, mentions=(_mention(field, Role.WANTED, text, context.locale), *others))


def _mention(field: Field, role: Role, words: str, locale: Locale) -> Mention:
    return Mention(field, role, words, read_traits(words, locale.language) if field is Field.PROVIDER else ())


def _role(mark: Marked) -> Role:
    """What is never read back is asked again, unless the tagger is sure that it is wanted."""
    is_doubtful = mark.field in NOT_READ_BACK and mark.role is Role.WANTED and _rival(mark)
    return Role.ASIDE if is_doubtful else mark.role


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
