"""An utterance as the network reads it: words, each cut into the pieces of its vocabulary."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

START, END = 0, 2
MOST_PIECES_IN_WORD = 6

_WORD = re.compile(
    r"[^\W_]+(?:(?:['\N{RIGHT SINGLE QUOTATION MARK}]|(?<=\d)[:/](?=\d))[^\W_]+)*|[,?@]|[.!;]+"
)


def find_words(text: str) -> list[re.Match[str]]:
    """With the punctuation that carries meaning, each mark as a word."""
    return list(_WORD.finditer(text))


class Pieces:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer.compile()
        self._of_word = lru_cache(maxsize=4096)(self._cut)

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The ids of all the pieces, and the position among them of each word's first."""
        ids, firsts = [START], []
        for word in words:
            firsts.append(len(ids))
            ids += self._of_word(word.lower())
        return [*ids, END], firsts

    def _cut(self, word: str) -> list[int]:
        spelled = "." if word[0] in ".!;" else word.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        ids: list[int] = self._tokenizer.encode(spelled, add_special_tokens=False).ids
        # Punctuation follows its word with no space, so it has no piece for one.
        return ids[:MOST_PIECES_IN_WORD] if word[0].isalnum() else ids[-1:]
