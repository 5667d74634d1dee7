"""Twilio's end of one <ConversationRelay>, with the caller's voice and ears."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol, Self
from uuid import uuid4
from xml.etree.ElementTree import Element, ParseError, fromstring

from ivr.sandbox.twilio import twiml
from ivr.sandbox.twilio.twiml import TwimlError

Frame = dict[str, Any]

WORDS_A_SECOND = 150 / 60
SECONDS_TO_ANSWER = 1
PATIENCE_SECONDS = 3
"""How long a caller who has spoken waits before doing anything else."""
BACKCHANNEL = ("mm-hm", "uh-huh", "yeah", "okay", "right", "ajá")
_FIELDS = {
    "text": {"token", "last", "lang", "interruptible", "preemptible"},
    "language": {"ttsLanguage", "transcriptionLanguage"},
    "end": {"handoffData"},
}


@dataclass(frozen=True)
class Question:
    """What a caller can tell of the line's wait. Only its key is public."""

    key: str | None
    timeout: int = 1
    num_digits: int | None = None


class Socket(Protocol):
    is_open: bool

    async def send(self, frame: Frame | str | bytes) -> None: ...
    async def close(self) -> None: ...

    async def received(self, seconds: float) -> list[Frame]:
        """The next whole reply. Empty if the line lets this long go by on its own timers without one."""

    def pass_time(self, seconds: float) -> None:
        """While the line is speaking."""


class Wires(Protocol):
    async def connect(self, url: str, headers: dict[str, str]) -> Socket:
        """Raises ConnectionError."""

    async def question(self, call_id: str) -> Question: ...


@dataclass(frozen=True)
class Habits:
    """Each is a behaviour that Twilio's documentation leaves open."""

    reports_speakers: bool = True
    sends_ignored_backchannel: bool = True
    sends_unreported_interruptions: bool = True
    interrupts_first: bool = True
    keeps_unspoken_tokens: bool = False
    end_cuts_speech: bool = True
    duration_is_text: bool = False
    refusal_falls_back: bool = False
    """Whether an account with no relay hears of it at the fallback URL, and not at the action."""

    @classmethod
    def at_random(cls, random: Random) -> Self:
        return cls(*(random.random() < 0.5 for _ in cls.__dataclass_fields__))


class Relay:
    def __init__(self, noun: Element, socket: Socket, habits: Habits, ears: Callable[[str], None]) -> None:
        """`ears` is given each sentence as it is played."""
        self.socket = socket
        self.language = noun.get("language", "en-US")
        self.frames: list[Frame] = []
        self.handoff: str | None = None
        self.unplayed: list[Frame] = []
        self._noun, self._habits, self._ears = noun, habits, ears
        self._languages = {self.language, *(each.get("code") for each in noun.iter("Language"))}
        self._reports = habits.reports_speakers and "speaker-events" in noun.get("events", "").split()
        self._is_speaking = self._caller_is_speaking = False

    @property
    def seconds_left(self) -> float:
        return sum(len(_spoken(frame["token"]).split()) for frame in self.unplayed) / WORDS_A_SECOND

    async def set_up(self, call: dict[str, str]) -> None:
        parameters = {each.get("name"): each.get("value") for each in self._noun.iter("Parameter")}
        fields = {name[0].lower() + name[1:]: call[name] for name in ("AccountSid", "CallSid", "From", "To")}
        await self.socket.send(
            {"type": "setup", "sessionId": f"VX{uuid4().hex}", "customParameters": parameters, **fields}
        )

    async def listen(self, seconds: float) -> list[str]:
        """Takes in the line's next reply, and begins to play it."""
        for frame in (frames := await self.socket.received(seconds)):
            self._check(frame)
            self.frames.append(frame)
            if frame["type"] == "end":
                self.handoff = frame.get("handoffData", "")
                self.unplayed = [] if self._habits.end_cuts_speech else self.unplayed
            elif frame["type"] == "language":
                self.language = frame.get("transcriptionLanguage", self.language)
            else:
                if self.unplayed and self.unplayed[-1].get("last") and self.unplayed[-1].get("preemptible"):
                    self.unplayed.clear()
                self.unplayed.append(frame)
        if self.unplayed and not self._is_speaking:
            await self._set_speaking(True)
        return [_spoken(frame["token"]).strip() for frame in frames if frame["type"] == "text"]

    async def play(self, most_words: int | None = None) -> str:
        """Lets the line speak this many words, or finish."""
        played: list[str] = []
        while self.unplayed and (most_words is None or len(played) < most_words):
            words = _spoken(self.unplayed[0]["token"]).split()
            count = len(words) if most_words is None else most_words - len(played)
            self._ears(" ".join(words[:count]))
            played += words[:count]
            self.unplayed[:1] = (
                [self.unplayed[0] | {"token": " ".join(words[count:])}] if words[count:] else []
            )
        self.socket.pass_time(len(played) / WORDS_A_SECOND)
        if self._is_speaking and not self.unplayed:
            await self._set_speaking(False)
            self.socket.pass_time(SECONDS_TO_ANSWER)
        return " ".join(played)

    async def begin_speaking(self) -> None:
        if not self._caller_is_speaking:
            self._caller_is_speaking = True
            await self._report("clientSpeaking", "on")

    async def say(self, words: str, played: str = "") -> None:
        prompt = {"type": "prompt", "voicePrompt": words, "lang": self.language, "last": True}
        is_ignored = self._noun.get("ignoreBackchannel") == "true" and words.lower() in BACKCHANNEL
        await self.begin_speaking()
        await self._finish_speaking()
        if not (self.unplayed and is_ignored):
            await self._give("speech", [prompt], played)
        elif self._habits.sends_ignored_backchannel:
            await self.socket.send(prompt)

    async def press(self, keys: str, played: str = "") -> None:
        await self._finish_speaking()
        if self._noun.get("dtmfDetection") == "true":
            await self._give("dtmf", [{"type": "dtmf", "digit": key} for key in keys], played)

    async def _give(self, kind: str, frames: list[Frame], played: str) -> None:
        if self.unplayed:
            may_stop = self._noun.get("interruptible", "any") in ("any", kind)
            stops = self.unplayed[0].get("interruptible", may_stop)
            is_reported = self._noun.get("reportInputDuringAgentSpeech") in ("any", kind)
            if not (is_reported or (stops and self._habits.sends_unreported_interruptions)):
                frames = []
            if stops:
                frames.insert(0 if self._habits.interrupts_first else len(frames), self._interrupt(played))
                self.unplayed = self.unplayed[1:] if self._habits.keeps_unspoken_tokens else []
                self._is_speaking = False
                frames += [{"type": "info", "name": "agentSpeaking", "value": "off"}] * self._reports
        for frame in frames:
            await self.socket.send(frame)

    def _interrupt(self, played: str) -> Frame:
        milliseconds = round(1000 * len(played.split()) / WORDS_A_SECOND)
        duration = str(milliseconds) if self._habits.duration_is_text else milliseconds
        return {"type": "interrupt", "utteranceUntilInterrupt": played, "durationUntilInterruptMs": duration}

    async def _finish_speaking(self) -> None:
        if self._caller_is_speaking:
            self._caller_is_speaking = False
            await self._report("clientSpeaking", "off")

    async def _set_speaking(self, is_speaking: bool) -> None:
        self._is_speaking = is_speaking
        await self._report("agentSpeaking", "on" if is_speaking else "off")

    async def _report(self, name: str, value: str) -> None:
        if self._reports:
            await self.socket.send({"type": "info", "name": name, "value": value})

    def _check(self, frame: Frame) -> None:
        kind = frame.get("type", "")
        if (
            kind not in _FIELDS
            or not frame.keys() - {"type"} <= _FIELDS[kind]
            or (kind == "text" and not frame.get("token"))
        ):
            raise TwimlError(f"The relay would drop {json.dumps(frame)} (64107)")
        for name in ("lang", "ttsLanguage", "transcriptionLanguage"):
            if name in frame and frame[name] not in self._languages:
                raise TwimlError(f"No <Language> gives {frame[name]} a voice")


def _spoken(token: str) -> str:
    if "<" not in token:
        return token
    try:
        return twiml.spoken_text(fromstring(f"<speak>{token}</speak>"))
    except ParseError as error:
        raise TwimlError(f"A token holds malformed SSML: {error}") from error
