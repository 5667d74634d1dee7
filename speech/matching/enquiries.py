"""Questions about the practice itself, which a caller may ask in the middle of anything."""

import re
from enum import StrEnum
from functools import cache

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, phrases, plain


class Topic(StrEnum):
    HOURS = "hours"
    ADDRESS = "address"
    FAX = "fax"
    PROVIDERS = "providers"
    PARKING = "parking"
    INSURANCE = "insurance"
    JOINING = "new patients"


def read_topics(text: str, locale: Locale, *, asked: bool = False) -> list[Topic]:
    """What is asked about, in order. A bare word counts only if the caller was `asked` what they want."""
    said = plain(text)
    found = _mentions(said, locale.language, "questions")
    if asked:
        for _, start, end in found:
            said = said[:start] + "_" * (end - start) + said[end:]
        found += _mentions(said, locale.language, "words")
    return list(dict.fromkeys(topic for topic, _, _ in sorted(found, key=lambda mention: mention[1])))


def is_question(text: str, locale: Locale) -> bool:
    asking = phrases(locale.language, "enquiries", "asking")
    return "?" in text or any(asking.search(plain(clause)) for clause in re.split("[,.;!]", text))


def question_part(text: str, locale: Locale) -> str:
    """The text from where its question about the practice starts, or "" if it has none."""
    split = _split(text, locale.language)
    return split[1] if split else ""


def answer_part(text: str, locale: Locale) -> str:
    """The text before its question about the practice, or all of it if it has none."""
    split = _split(text, locale.language)
    return split[0] if split else text


@cache
def _pattern(language: str, kind: str, topic: Topic) -> re.Pattern[str]:
    data = vocabulary(language, "enquiries")
    return any_of(
        re.sub(r"<(\w+)>", lambda name: f"(?:{data['parts'][name[1]]})", pattern)
        for pattern in data[kind].get(topic, [])
    )


def _mentions(said: str, language: str, kind: str) -> list[tuple[Topic, int, int]]:
    return [
        (topic, *found.span()) for topic in Topic for found in _pattern(language, kind, topic).finditer(said)
    ]


def _split(text: str, language: str) -> tuple[str, str] | None:
    words = [(word.start(), said) for word in re.finditer(r"[^\s,.?!;]+", text) if (said := plain(word[0]))]
    offsets = [offset for offset, said in words for _ in said.split()]
    said = " ".join(said for _, said in words)
    starts = [start for _, start, _ in _mentions(said, language, "questions")]
    if not starts:
        return None
    before = phrases(language, "enquiries", "openers").sub("", said[: min(starts)].strip()).strip()
    answer = phrases(language, "enquiries", "links").sub("", before)
    return text[: offsets[len(answer.split())]].rstrip(" ,.;-"), text[offsets[len(before.split())] :]
