"""Every sentence that the line speaks, one TOML file a language, and the code that fills them in."""

from ivr.wording.sentences import Wording, in_words, voice_for

__all__ = ["Wording", "in_words", "voice_for"]
