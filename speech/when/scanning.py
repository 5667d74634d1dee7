"""Finds the patterns of a language's `when.toml` in an utterance. That file explains its notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from speech.locale import Locale, vocabulary
from speech.numbers import with_digits
from speech.slips import with_slips_marked
from speech.when.terms import Mark


@dataclass(frozen=True)
class Found:
    """One match of a named rule."""

    rule: str
    groups: dict[str, str]
    language: str

    def __contains__(self, group: str) -> bool:
        return group in self.groups

    def number(self, group: str, default: int = 0) -> int:
        """The value of a group: the digits in it, or its words looked up in the table of that name."""
        if group not in self:
            return default
        if digits := re.match(r"[0-9]+", self.groups[group]):
            return int(digits[0])
        return int(self.meaning(group))

    def meaning(self, group: str) -> Any:
        table = vocabulary(self.language, "when")["tables"][group]
        return next(value for words, value in table.items() if re.fullmatch(words, self.groups[group]))


def scan(text: str, locale: Locale, *, asked: bool) -> Iterator[Found]:
    """The rules that match, in spoken order, with a gap wherever other words come between."""
    language = locale.language
    text = _rewritten(text, locale, asked)
    claimed = bytearray(len(text))
    matches: list[tuple[int, int, Found]] = []
    for rule, pattern in _rules(language):
        position = 0
        while match := pattern.search(text, position):
            start, end = match.span("it" if "it" in pattern.groupindex else 0)
            if any(claimed[start:end]):
                position = match.start() + 1
                continue
            claimed[start:end] = b"\1" * (end - start)
            groups = {name: words for name, words in match.groupdict().items() if words}
            matches.append((start, end, Found(rule, groups, language)))
            position = end
    fillers = vocabulary(language, "when")["fillers"]
    position = 0
    for start, end, found in sorted(matches, key=lambda match: match[0]):
        if any(word not in fillers for word in text[position:start].split()):
            yield Found(Mark.GAP, {}, language)
        yield found
        position = end


@lru_cache(maxsize=64)
def _rewritten(text: str, locale: Locale, asked: bool) -> str:
    text = with_digits(with_slips_marked(text, locale.language), locale)
    for stage in ("spelling", "unrelated", "asked" if asked else "overheard", "synonyms"):
        for pattern, replacement in _rewrites(locale.language, stage):
            if pattern.search(text):
                text = " ".join(pattern.sub(replacement, text).split())
    return text


@cache
def _rewrites(language: str, stage: str) -> list[tuple[re.Pattern[str], str]]:
    rewrites = vocabulary(language, "when")["rewrites"][stage]
    compile_ = re.compile if stage == "spelling" else _whole_words
    return [(compile_(_expanded(pattern, language)), replacement) for pattern, replacement in rewrites]


@cache
def _rules(language: str) -> list[tuple[str, re.Pattern[str]]]:
    rules = vocabulary(language, "when")["rules"]
    return [(rule, _whole_words(_expanded(each, language))) for rule in rules for each in rules[rule]]


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


def _expanded(pattern: str, language: str) -> str:
    data = vocabulary(language, "when")

    def piece(reference: re.Match[str]) -> str:
        captured, name = reference.groups()
        words = data["pieces"].get(name) or "|".join(data["tables"][name])
        return f"(?P<{name}>{words})" if captured else f"(?:{_expanded(words, language)})"

    return re.sub(r"\{(=?)([a-z_]+)\}", piece, pattern)
