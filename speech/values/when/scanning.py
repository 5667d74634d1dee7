"""Finds the patterns of `when.toml` in words that name a time. That file explains its notation."""

import re
from collections.abc import Iterator
from functools import cache

from speech.locale import Locale, vocabulary
from speech.values.numbers import with_digits
from speech.values.when.said import Found
from speech.values.when.terms import Mark


def scan(words: str, locale: Locale) -> Iterator[Found]:
    """The rules that match, in spoken order. A number that none of them takes gives a gap."""
    language = locale.language
    text = _rewritten(words, locale)
    claimed = bytearray(len(text))
    matches: list[tuple[int, Found]] = []
    for rule, pattern in _rules(language):
        position = 0
        while match := pattern.search(text, position):
            start, end = match.span("it" if "it" in pattern.groupindex else 0)
            if any(claimed[start:end]):
                position = match.start() + 1
                continue
            claimed[start:end] = b"\1" * (end - start)
            groups = {name: _value(name, said, language) for name, said in match.groupdict().items() if said}
            groups.pop("it", None)
            matches.append((start, Found(rule, groups)))
            position = end
    matches += [
        (left.start(), Found(Mark.GAP)) for left in re.finditer(r"\d+", text) if not claimed[left.start()]
    ]
    return (found for _, found in sorted(matches, key=lambda match: match[0]))


def _value(group: str, words: str, language: str) -> object:
    """What the table of that name gives for the words, or the number in them, or that they were said."""
    table = vocabulary(language, "when")["tables"].get(group, {})
    digits = re.match(r"[0-9]+", words)
    otherwise = int(digits[0]) if digits else True
    return next((value for said, value in table.items() if re.fullmatch(said, words)), otherwise)


def _rewritten(words: str, locale: Locale) -> str:
    text = with_digits(words, locale)
    for stage in ("spelling", "synonyms"):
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
