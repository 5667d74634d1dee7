"""Reads the marked sentences. `sentences/README.md` gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from speech.labels import Act, Asked, Field, Role
from speech.locale import languages
from speech.matching.meaning.examples import NO_REQUEST, read_examples
from speech.taggers.pieces import find_words

FOLDER = Path(__file__).parent / "sentences"

_EXAMPLES = {**{str(act): [act] for act in (Act.EMERGENCY, Act.SELF_HARM, Act.BOOK)}, NO_REQUEST: []}
_MARK = re.compile(r"\[(?P<field>[a-z+]+)(?::(?P<role>[a-z]+))? (?P<words>[^\[\]]+)\]")


@dataclass(frozen=True)
class Word:
    text: str
    field: Field | None = None
    role: Role = Role.WANTED
    continues: bool = False
    """Whether it belongs with the marked word before it."""


@dataclass(frozen=True)
class Sentence:
    asked: Asked
    acts: frozenset[Act]
    words: tuple[Word, ...]
    language: str
    writer: str
    is_marked: bool = True
    """False for an example, of which no more is known than its one label."""


def read_sentences(folder: Path = FOLDER) -> list[Sentence]:
    """Raises ValueError, naming every line that is marked wrongly."""
    sentences, faults = [], []
    for file in sorted(folder.glob("*/*.txt")):
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    sentences.append(parse(line, file.parent.name, file.stem))
                except ValueError as error:
                    faults.append(f"{file.relative_to(folder)}:{number}: {error}")
    if faults:
        raise ValueError("\n".join(faults))
    return sentences


def read_labelled_examples() -> Iterator[Sentence]:
    """The sentence model's dangers, with some harmless examples so that their style is no sign of danger."""
    for language in languages():
        examples, questions = read_examples(language, None), cycle([*Asked, *[Asked.OPEN] * len(Asked)])
        for label, acts in _EXAMPLES.items():
            for text in examples[label]:
                asked = next(questions) if label != Act.BOOK else Asked.OPEN
                words = tuple(Word(word[0]) for word in find_words(text))
                yield Sentence(asked, frozenset(acts), words, language, "examples", is_marked=False)


def parse(line: str, language: str, writer: str = "") -> Sentence:
    asked, acts, marked = (part.strip() for part in line.split("|"))
    if {"[", "]"} & set(_MARK.sub("", marked)):
        raise ValueError("a bracket that belongs to no mark")
    named = frozenset(Act(act) for act in acts.split() if act != "-")
    return Sentence(Asked(asked), named, _words(marked), language, writer)


def _words(marked: str) -> tuple[Word, ...]:
    text, position = "", 0
    marks: list[tuple[range, Word]] = []
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        if mark["field"] != "+":
            label = Word("", Field(mark["field"]), Role(mark["role"] or Role.WANTED))
        else:
            label = _carried_on([label for _, label in marks])
        marks.append((range(len(text), len(text) + len(mark["words"])), label))
        text, position = text + mark["words"], mark.end()
    text += marked[position:]
    words, begun = [], set()
    for word in find_words(text):
        place, label = next(((at, label) for at, label in marks if word.start() in at), (None, Word("")))
        continues = label.continues or (place is not None and place in begun)
        words.append(Word(word[0], label.field, label.role, continues))
        begun.add(place)
    return tuple(words)


def _carried_on(earlier: list[Word]) -> Word:
    """What was taken back in between is passed over: "the fifth of May, no, of June"."""
    standing = [label for label in earlier if label.role is not Role.DROPPED] or earlier
    if not standing:
        raise ValueError("a [+ ...] with no mark before it")
    return Word("", standing[-1].field, standing[-1].role, continues=True)
