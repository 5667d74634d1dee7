"""Which voice speaks each language, and how it is told to say the practice's difficult words."""

import re
from dataclasses import dataclass

from ivr.config.practice import Practice
from ivr.wording import voice_for
from speech.locale import Locale
from speech.text.words import any_of

RELAY_PROVIDERS = {"Polly": "Amazon", "Google": "Google"}


@dataclass(frozen=True)
class Voice:
    name: str
    language: str
    recogniser: str

    @property
    def by_relay(self) -> dict[str, str]:
        provider, _, name = self.name.partition(".")
        return {"ttsProvider": RELAY_PROVIDERS[provider], "voice": name}


class Voices:
    def __init__(self, practice: Practice) -> None:
        self._practice = practice
        self._sounds = {word.casefold(): sound for word, sound in practice.pronunciations.items()}
        self._mispronounced = re.compile(any_of(map(re.escape, self._sounds)).pattern, re.IGNORECASE)

    def voiced(self, sentence: str, locale: Locale) -> tuple[str, Voice]:
        def sound(word: re.Match[str]) -> str:
            return self._practice.translate(self._sounds.get(word[0].casefold(), {}), locale) or word[0]

        return self._mispronounced.sub(sound, sentence), self.of(locale)

    def of(self, locale: Locale) -> Voice:
        practice = self._practice
        name, language = voice_for(locale)
        own = practice.voice if locale.language == practice.locale.language else None
        return Voice(own or name, language, practice.speech_model)
