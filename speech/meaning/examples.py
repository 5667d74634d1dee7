"""Labelled utterances: a folder of `<label>.txt` files, one utterance a line, with # for comments."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from speech.danger import Danger
from speech.intents import Intent

NO_REQUEST = "none"
LABELS = (*Intent, *Danger, NO_REQUEST)

Examples = dict[str, list[str]]


def read_examples(language: str, own: Path | None) -> Examples:
    """Ours, and after them a practice's own."""
    folders: list[Traversable] = [files("speech") / "languages" / language / "examples"]
    if own is not None:
        if not own.is_dir():
            raise ValueError(f"There is no folder of examples at {own}.")
        folders.append(own)
    examples: Examples = {label: [] for label in LABELS}
    for file in (file for folder in folders for file in folder.iterdir() if file.name.endswith(".txt")):
        label = file.name.removesuffix(".txt")
        if label not in examples:
            raise ValueError(f"{file} is not named for a label. The labels are {', '.join(LABELS)}.")
        lines = map(str.strip, file.read_text("utf-8-sig").splitlines())
        examples[label] += [line for line in lines if line and not line.startswith("#")]
    return examples
