"""Sentences as unit vectors, which lie close together when the sentences mean much the same."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from speech.matching.meaning.model_files import ModelFiles, ModelUnavailable
from speech.text.words import fold

Vectors = NDArray[np.float32]

_DIMENSIONS = 384
_MOST_TOKENS = 64
_BATCH = 16
_REMEMBERED = 256
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


def spoken_words(text: str) -> list[str]:
    """Without capitals or punctuation, which a recogniser may or may not supply."""
    return _WORD.findall(fold(text))


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            network = files.network.read_bytes()
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
        except Exception as error:  # Neither library has a narrower base class.
            raise ModelUnavailable(
                f"{files.network} or {files.tokenizer} is damaged or unreadable"
            ) from error
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._embed_words = lru_cache(_REMEMBERED)(lambda words: self.embed_all([words])[0])
        self.fingerprint = sha256(network).hexdigest()

    def embed(self, text: str) -> Vectors:
        """Remembered for a while, because one utterance is asked about several times."""
        vector: Vectors = self._embed_words(" ".join(spoken_words(text)))
        return vector

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        tokens = [self._tokenizer.encode(" ".join(spoken_words(text))).ids for text in texts]
        # Texts of one length run together with no padding.
        by_length: dict[int, list[int]] = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), _DIMENSIONS), np.float32)
        for rows in by_length.values():
            for start in range(0, len(rows), _BATCH):
                batch = rows[start : start + _BATCH]
                vectors[batch] = self._run(np.array([tokens[row] for row in batch], np.int64))
        return vectors

    def _run(self, ids: NDArray[np.int64]) -> Vectors:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        means = self._session.run(None, inputs)[0].mean(axis=1)
        vectors: Vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors
