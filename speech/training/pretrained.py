"""The encoder that training starts from, with its vocabulary cut to lower-case English and Spanish."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SPECIAL_PIECES = 4
PIECES_TABLE = "embeddings.word_embeddings.weight"

_SERVED = re.compile(r"▁|▁?(?:[a-záéíóúüñ]+|[0-9]+|[0-9]*:[0-9]*|[',.?/@])")


@dataclass(frozen=True)
class Pretrained:
    tokenizer: str
    """As JSON."""
    weights: dict[str, Tensor]


def load_pretrained() -> Pretrained:
    tokenizer = json.loads(_download("tokenizer.json").read_text("utf-8"))
    weights = load_file(_download("model.safetensors"))
    pieces: list[tuple[str, float]] = tokenizer["model"]["vocab"]
    rows = {piece: row for row, (piece, _) in enumerate(pieces[:SPECIAL_PIECES])}
    # A word that is known only with its capital, such as Monday, lends its meaning to the lower case.
    for row, (piece, _) in sorted(enumerate(pieces), key=lambda entry: entry[1][0] != entry[1][0].lower()):
        if _SERVED.fullmatch(piece.lower()):
            rows.setdefault(piece.lower(), row)
    tokenizer["model"]["vocab"] = [(piece, pieces[row][1]) for piece, row in rows.items()]
    tokenizer |= {"added_tokens": [], "padding": None, "truncation": None, "normalizer": {"type": "NFKC"}}
    weights[PIECES_TABLE] = weights[PIECES_TABLE][list(rows.values())]
    return Pretrained(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), weights)


def _download(name: str) -> Path:
    return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
