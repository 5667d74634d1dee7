"""The tagger that `speech.training` builds."""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from speech.labels import Act, Asked, Field, Role
from speech.taggers import Marked, Tagging
from speech.taggers.pieces import Pieces, find_words

MODEL_FILE = Path(__file__).parent / "tagger.onnx"
LABELS = json.dumps({kind.__name__: list(kind) for kind in (Asked, Act, Field, Role)})
MOST_WORDS = 80
"""Of a longer ramble the two ends are read, which is where people say what they want."""

_KINDS: list[Field | None] = [None, *Field]
_BESIDE, _BETWEEN = 0.2, 0.05
_YES_OR_NO = (Asked.READBACK, Asked.YESNO, Asked.SEEN, Asked.MORE)
_LONGEST_STOCK_ANSWER = 4

Chances = NDArray[np.float32]


class LearnedTagger:
    def __init__(self, file: Path = MODEL_FILE) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        about = self._session.get_modelmeta().custom_metadata_map
        if about["labels"] != LABELS:
            raise ValueError(f"{file} was trained on other labels than speech.labels has. Run `make train`.")
        self._pieces = Pieces(Tokenizer.from_str(about["tokenizer"]))
        self._stock_answer = lru_cache(1024)(self._tag)

    def tag(self, text: str, asked: Asked) -> Tagging:
        """Callers have few ways of saying yes and no, so those are remembered."""
        is_stock = asked in _YES_OR_NO and len(text.split()) <= _LONGEST_STOCK_ANSWER
        return (self._stock_answer if is_stock else self._tag)(text, asked)

    def _tag(self, text: str, asked: Asked) -> Tagging:
        words = find_words(text)
        if len(words) > MOST_WORDS:
            words = words[: MOST_WORDS // 2] + words[-MOST_WORDS // 2 :]
        ids, firsts = self._pieces.encode([word[0] for word in words])
        inputs = {"ids": np.array([ids]), "asked": np.array([list(Asked).index(asked)])}
        fields, roles, links, acts = (output[0] for output in self._session.run(None, inputs))
        chances = dict(zip(Act, (1 / (1 + np.exp(-acts))).tolist(), strict=True))
        return Tagging(
            chances, _marks(words, _softmax(fields[firsts]), _softmax(roles[firsts]), links[firsts] > 0)
        )


@cache
def shipped_tagger() -> LearnedTagger:
    return LearnedTagger()


def _marks(
    words: Sequence[re.Match[str]], fields: Chances, roles: Chances, continues: NDArray[np.bool_]
) -> list[Marked]:
    groups: list[tuple[Field, list[int]]] = []
    for at, field in enumerate(_fields(fields)):
        if field:
            kin = [members for kind, members in groups if kind is field] if continues[at] else []
            # A word carries on its neighbour, or else an earlier mark that is meant in the same way.
            kin = [each for each in kin if roles[each[-1]] @ roles[at] > (0.1 if each[-1] == at - 1 else 0.3)]
            if kin:
                kin[-1].append(at)
            else:
                groups.append((field, [at]))
    return [
        Marked(
            field,
            dict(zip(Role, roles[members].mean(axis=0).tolist(), strict=True)),
            _runs(words, members),
        )
        for field, members in groups
    ]


def _fields(chances: Chances) -> list[Field | None]:
    """A word on the edge of a mark is let in on less, since a value with a word missing is a wrong one."""
    best = [0, *chances.argmax(axis=1).tolist(), 0]
    found = []
    for at, (before, own, after) in enumerate(zip(best, best[1:], best[2:], strict=False)):
        enough = _BETWEEN if before == after else _BESIDE
        found.append(
            own or next((kind for kind in (before, after) if kind and chances[at, kind] >= enough), 0)
        )
    return [_KINDS[kind] for kind in found]


def _runs(words: Sequence[re.Match[str]], members: list[int]) -> list[range]:
    starts = [words[at].start() for at in members if at - 1 not in members]
    stops = [words[at].end() for at in members if at + 1 not in members]
    return list(map(range, starts, stops))


def _softmax(logits: Chances) -> Chances:
    odds: Chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances: Chances = odds / odds.sum(axis=1, keepdims=True)
    return chances
