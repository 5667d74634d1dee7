"""What a waiting <Gather> makes of speech and keys."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urljoin
from xml.etree.ElementTree import Element

from ivr.sandbox.twilio import twiml

# Twilio's own list is unpublished. These show the harm: most are also names or medical words.
_PROFANITY = re.compile(r"\b(anal|cock|cox|damn|dick|dyke|fanny|fuck\w*|hooker|shit)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Gather:
    """The verb's attributes, with Twilio's defaults filled in."""

    action: str
    method: str
    input: frozenset[str]
    timeout: int
    num_digits: int | None
    finish_on_key: str
    action_on_empty_result: bool
    profanity_filter: bool
    language: str
    speech_model: str | None
    speech_timeout: str | None
    hints: tuple[str, ...]

    @classmethod
    def read(cls, verb: Element, document_url: str) -> Self:
        return cls(
            action=urljoin(document_url, verb.get("action", "")),
            method=verb.get("method", "POST"),
            input=frozenset(verb.get("input", "dtmf").split()),
            timeout=int(verb.get("timeout", "5")),
            num_digits=int(verb.get("numDigits", "0")) or None,
            finish_on_key=verb.get("finishOnKey", "#"),
            action_on_empty_result=verb.get("actionOnEmptyResult") == "true",
            profanity_filter=verb.get("profanityFilter") != "false",
            language=verb.get("language", "en-US"),
            speech_model=verb.get("speechModel"),
            speech_timeout=verb.get("speechTimeout"),
            hints=twiml.hints(verb),
        )

    def hear_speech(self, text: str, confidence: float | None) -> dict[str, str] | None:
        """The fields to send to the action, or None when the next verb runs instead."""
        if "speech" not in self.input or not text.strip():
            return self.hear_nothing()
        if self.profanity_filter:
            text = _PROFANITY.sub(lambda word: word[0][0].ljust(len(word[0]), "*"), text)
        fields = {"SpeechResult": text, "Language": self.language}
        return fields if confidence is None else fields | {"Confidence": str(confidence)}

    def hear_keys(self, keys: str) -> dict[str, str] | None:
        digits, finished_on = keys[: self.num_digits], ""
        if self.finish_on_key:
            digits, finished_on, _ = digits.partition(self.finish_on_key)
        if "dtmf" not in self.input or not digits:
            return self.hear_nothing()
        return {"Digits": digits, "FinishedOnKey": finished_on, "msg": "Gather End"}

    def hear_nothing(self) -> dict[str, str] | None:
        return {"Digits": "", "FinishedOnKey": ""} if self.action_on_empty_result else None
