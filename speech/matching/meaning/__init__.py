"""Understanding by meaning: a small sentence model, run locally, with a linear layer over our examples."""

from speech.matching.meaning.model_files import ModelUnavailable
from speech.matching.meaning.texts import TextKind, TextReader, TextReading
from speech.matching.meaning.understanding import Meaning

__all__ = ["Meaning", "ModelUnavailable", "TextKind", "TextReader", "TextReading"]
