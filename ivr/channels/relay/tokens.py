"""A reply as the frames that speak it."""

from xml.sax.saxutils import escape

from ivr.channels.relay.playback import Playback
from ivr.channels.voices import Voices
from ivr.config.practice import Practice

NOT_MARKUP = str.maketrans("<>", "  ")


class Tokens:
    """One socket's."""

    def __init__(self, practice: Practice) -> None:
        self._voices = Voices(practice)
        self._language: str | None = None

    def of(self, playback: Playback) -> list[dict[str, object]]:
        reply, frames = playback.reply, list[dict[str, object]]()
        language = self._voices.of(reply.locale).language
        if language != (self._language or language):
            frames.append({"type": "language", "ttsLanguage": language, "transcriptionLanguage": language})
        self._language = language
        for left, sentence in zip(reversed(range(len(playback.sentences))), playback.sentences, strict=True):
            words, voice = self._voices.voiced(sentence, reply.foreign.get(sentence, reply.locale))
            # A token may hold SSML, and there is no saying that one does not.
            words = words.translate(NOT_MARKUP)
            token = f'<prosody rate="80%">{escape(words)}</prosody>' if reply.slow else words
            # Twilio applies these to all of an utterance, so a firm sentence makes the rest firm too.
            manner = {"interruptible": not reply.is_firm, "preemptible": not reply.is_firm}
            last = {"token": f"{token} " if left else token, "last": not left}
            frames.append({"type": "text", **last, "lang": voice.language, **manner})
        return frames
