"""Cuts the vocabulary to the pieces that callers' words need. Each costs a worker about 1.5 kB of memory."""

import json
from collections.abc import Iterable
from importlib.resources import files

from tokenizers import Tokenizer

from speech.locale import languages
from speech.matching.meaning.model_files import find_model
from speech.taggers.pieces import Pieces, find_words
from speech.text.words import fold
from speech.training.corpus import Sentence
from speech.training.filling import listed
from speech.values.names import known_first_names

COMMONEST_PIECES = 6000
"""These can spell any word, in pieces that the encoder knows well."""


def cut_vocabulary(tokenizer: str, sentences: Iterable[Sentence]) -> tuple[str, list[int]]:
    """The smaller tokenizer, and the rows of the old one that it keeps."""
    whole, pieces = json.loads(tokenizer), Pieces(Tokenizer.from_str(tokenizer))
    words = {word.text for sentence in sentences for word in sentence.words} | _everyday_words()
    needed, _ = pieces.encode(sorted(words | set(map(fold, words))))
    vocabulary = whole["model"]["vocab"]
    single = (row for row, (piece, _) in enumerate(vocabulary) if len(piece.lstrip("▁")) <= 1)
    rows = sorted({*range(COMMONEST_PIECES), *single, *needed})
    whole["model"]["vocab"] = [vocabulary[row] for row in rows]
    return json.dumps(whole, ensure_ascii=False, separators=(",", ":")), rows


def _everyday_words() -> set[str]:
    """The sentence model's English words, names of people and places, and our other examples."""
    english = json.loads(find_model(None).tokenizer.read_text("utf-8"))["model"]["vocab"]
    folders = (files("speech") / "languages" / language / "examples" for language in languages())
    examples = " ".join(file.read_text("utf-8") for folder in folders for file in folder.iterdir())
    names = [name for each in languages() for name in (*listed(each)["country"], *listed(each)["language"])]
    words = find_words(" ".join([examples, *names]))
    return {*filter(str.isalpha, english), *known_first_names(), *(word[0] for word in words)}
