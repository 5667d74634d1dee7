"""The guard on every write: whether an answer to a read-back is a yes, and nothing else.

Recognisers drop question marks, so nothing here looks for what is wrong with an answer. It is a yes only when
all of it can be cut into clauses that agree or add nothing. After a firm yes there may also be a second
request, or a question whose answer could not change the caller's mind. Anything else is asked again.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache

from speech.locale import Locale, vocabulary
from speech.text.clauses import before_addition
from speech.text.words import any_of, fold, plain
from speech.values.numbers import with_digits

_DETAIL = "_"
_LONGEST_CLAUSE = 14
_LONGEST_YES = 40


class _Assent(IntEnum):
    NONE = 0
    NOD = 1
    """A word such as "right", which may only be drawing breath."""
    FIRM = 2


def gives_consent(text: str, locale: Locale, doing: str = "", stated: str = "") -> bool:
    """`doing` names the write, so that "cancel it" can be a yes. A yes may repeat what was `stated`."""
    answer = before_addition(text, locale)
    if answer != text and not _is_further_request(plain(fold(text)[len(answer) :]), locale):
        return False
    details = _details(stated, locale.language)
    # The "one" of "that one" is no number, and the "three" of "Thursday at three" is.
    wordings = dict.fromkeys(plain(form) for form in (answer, with_digits(answer, locale)))
    marked = (
        [_DETAIL if _as_detail(word) in details else word for word in said.split()] for said in wordings
    )
    trails_off = _trails_off(answer, locale.language)
    return any(_is_yes(words, locale, doing or "book", trails_off) for words in marked)


def agrees_to_other_write(text: str, locale: Locale, doing: str) -> bool:
    """ "Keep it" is a no to cancelling, and "cancel it" is a no to anything else."""
    other = "confirm" if doing == "cancel" else "cancel"
    return gives_consent(text, locale, other) and not gives_consent(text, locale, doing)


def opens_with_yes(text: str, locale: Locale) -> bool:
    return _Assent.FIRM in _assents(plain(text).split()[:_LONGEST_CLAUSE], locale.language, "").values()


def only_nods(text: str, locale: Locale) -> bool:
    return (
        max(_assents(plain(text).split()[:_LONGEST_YES], locale.language, "cancel").values()) < _Assent.FIRM
    )


def has_reservation(text: str, locale: Locale) -> bool:
    """Whether the words set a condition, or ask what it costs."""
    return asks_about_money(text, locale) or bool(_pattern(locale.language, "conditions").search(plain(text)))


def asks_about_money(text: str, locale: Locale) -> bool:
    return bool(_pattern(locale.language, "money").search(plain(text)))


def _is_yes(words: Sequence[str], locale: Locale, doing: str, trails_off: bool) -> bool:
    for length, assent in _assents(words[:_LONGEST_YES], locale.language, doing).items():
        yes, rest = " ".join(words[:length]), " ".join(words[length:])
        if assent is _Assent.NONE or _not_meant(locale.language, doing).search(yes):
            continue
        if rest:
            if assent is _Assent.FIRM and _is_idle_question(rest, locale):
                return True
        elif not trails_off and (assent is _Assent.FIRM or _DETAIL not in words):
            return True
    return False


def _is_further_request(said: str, locale: Locale) -> bool:
    asks = any(_pattern(locale.language, name).search(said) for name in ("requests", "idle_topics"))
    return asks and not (
        _pattern(locale.language, "retractions").search(said) or has_reservation(said, locale)
    )


def _is_idle_question(said: str, locale: Locale) -> bool:
    language = locale.language
    return bool(
        _pattern(language, "asking").match(said)
        and _pattern(language, "idle_topics").search(said)
        and not any(_pattern(language, name).search(said) for name in ("retractions", "second_thoughts"))
        and not has_reservation(said, locale)
    )


def _trails_off(answer: str, language: str) -> bool:
    said = plain(answer)
    is_asked = "?" in answer and not _pattern(language, "polite_questions").search(said)
    return is_asked or bool(_pattern(language, "unfinished").search(said))


def _assents(words: Sequence[str], language: str, doing: str) -> dict[int, _Assent]:
    """For each number of opening words that can be cut into known clauses, how firmly they agree."""
    reached = {0: _Assent.NONE}
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_CLAUSE, len(words)) + 1) if start in reached else ():
            clause = " ".join(words[start:end])
            for assent, pattern in _clauses(language, doing):
                if pattern.fullmatch(clause):
                    reached[end] = max(reached.get(end, _Assent.NONE), reached[start], assent)
    return reached


def _details(stated: str, language: str) -> set[str]:
    """The names, days and numbers that were read back. Any other spoils a yes."""
    names = plain(" ".join(word for word in stated.split()[1:] if not word.islower())).split()
    found = {_as_detail(word) for word in (*names, *_pattern(language, "times").findall(plain(stated)))}
    return found - set(vocabulary(language, "consent")["never_details"])


def _as_detail(word: str) -> str:
    """The 12th is also 12."""
    return re.sub(r"(?<=\d)\D+$", "", word)


@cache
def _clauses(language: str, doing: str) -> list[tuple[_Assent, re.Pattern[str]]]:
    data = vocabulary(language, "consent")
    own = data["writes"].get(doing, {})
    kinds = {_Assent.FIRM: "yeses", _Assent.NOD: "nods", _Assent.NONE: "neutral"}
    return [(assent, _compiled(language, data[kind] + own.get(kind, []))) for assent, kind in kinds.items()]


@cache
def _not_meant(language: str, doing: str) -> re.Pattern[str]:
    data = vocabulary(language, "consent")
    return _compiled(language, data["not_meant"] + data["writes"].get(doing, {}).get("not_meant", []))


@cache
def _pattern(language: str, name: str) -> re.Pattern[str]:
    return _compiled(language, vocabulary(language, "consent")[name])


def _compiled(language: str, patterns: list[str]) -> re.Pattern[str]:
    parts = vocabulary(language, "consent")["parts"]

    def expanded(pattern: str) -> str:
        return re.sub(r"<(\w+)>", lambda name: f"(?:{expanded(parts[name[1]])})", pattern)

    return any_of(map(expanded, patterns))
