"""Labelled utterances: a folder of `<label>.txt` files, one utterance a line, with # for comments."""

from collections.abc import Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from speech.guards.danger import Danger
from speech.labels import Intent
from speech.locale import vocabulary

NO_REQUEST = "none"
LABELS = (*Intent, *Danger, NO_REQUEST)
TEXT_LABELS = ("stop", "cannot_come", "automatic", "other")

Examples = dict[str, list[str]]


def read_examples(language: str, own: Path | None) -> Examples:
    """Ours, and after them a practice's own."""
    folders: list[Traversable] = [files("speech") / "languages" / language / "examples"]
    if own is not None:
        if not own.is_dir():
            raise ValueError(f"There is no folder of examples at {own}.")
        folders.append(own)
    return _read(folders, LABELS)


def read_text_examples(language: str) -> Examples:
    return _read([files("speech") / "languages" / language / "texts"], TEXT_LABELS)


def read_reason_examples(language: str) -> Examples:
    """From one file, of `kind | words`."""
    examples: Examples = {kind: [] for kind in (*vocabulary("en", "reasons"), NO_REQUEST)}
    for line in (
        (files("speech") / "languages" / language / "reasons.txt").read_text("utf-8").splitlines()[1:]
    ):
        kind, words = line.split(" | ")
        examples[kind].append(words)
    return examples


def _read(folders: Sequence[Traversable], labels: Sequence[str]) -> Examples:
    examples: Examples = {label: [] for label in labels}
    for file in (file for folder in folders for file in folder.iterdir() if file.name.endswith(".txt")):
        label = file.name.removesuffix(".txt")
        if label not in examples:
            raise ValueError(f"{file} is not named for a label. The labels are {', '.join(labels)}.")
        lines = map(str.strip, file.read_text("utf-8-sig").splitlines())
        examples[label] += [line for line in lines if line and not line.startswith("#")]
    return examples
