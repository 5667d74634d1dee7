"""Whose turn it is to speak: all that <Gather> does for us, and the relay does not. No I/O.

Frames and the time go in. Out comes the caller's next move, once it is whole:

- Words wait a moment where more is likely: in dictation, after "and", and after a yes to a read-back.
- Words that come as our reply begins are the rest of the sentence that it answered.
- "Mm-hm" over our speech is no move. If it stopped the voice, that goes on where it left off.
- Any move says what the caller had not yet heard, so that an early yes is not taken for an answer.
- Keys are collected, and silence is timed from the end of our speech.
"""

import math
from dataclasses import dataclass, replace

from ivr.channels.relay.frames import Frame, Info, Interrupt, Key, Prompt
from ivr.channels.relay.playback import Playback, Position
from ivr.dialogue import Ask, Listening, Missed
from ivr.dialogue.replies import HOLD
from ivr.dialogue.speaker import SECONDS_BETWEEN_HOLD_WORDS
from speech.text.turns import is_acknowledgement, is_unfinished
from speech.text.words import LONGEST_UTTERANCE

AFTER_CONSENT_SECONDS = 0.6
"""To hear the "but" that follows a yes, or that the read-back was interrupted."""
AFTER_UNFINISHED_SECONDS = 1.5
ORDINARY_PAUSE_SECONDS = 2
"""Twilio's own end of turn stands in for this much of a question's pause."""
SAME_SENTENCE_SECONDS = 5
STRAY_POUND_SECONDS = 2
LONGEST_SPEECH_SECONDS = 60
"""So that a television cannot hold the floor."""
TRANSCRIBING_SECONDS = 1


@dataclass(frozen=True)
class Move:
    """With no words and no keys, it is silence."""

    words: str = ""
    keys: str = ""
    pound: bool = False
    missed: Missed | None = None
    follows: "Move | None" = None
    """The move before, if this may be the rest of its sentence."""
    surely_follows: bool = False


@dataclass
class _Begun:
    """A move that is not yet whole."""

    position: Position
    latest_at: float
    words: str = ""
    keys: str = ""


class Floor:
    def __init__(self, reply: Ask, now: float) -> None:
        self.playback = self._earlier = Playback(reply, now, is_reported=False)
        self._reports_speakers = False
        self._begun: _Begun | None = None
        self._last, self._last_at = Move(), -math.inf
        self._caller_began: float | None = None
        self._caller_stopped = -math.inf
        self._clock_has_refused = False

    @property
    def is_callers(self) -> bool:
        return self._begun is not None

    def speak(self, reply: Ask, now: float, first: int = 0) -> None:
        self._earlier = self.playback
        self.playback = Playback(reply, now, is_reported=self._reports_speakers, first=first)
        if self._begun and self._begun.keys and self._keys_were_whole:
            self._begun = None  # A key too many, as in "20", must not answer the next question.
        if self._begun and self.playback.sentences:
            self._begun.position = Position(0)

    def hear(self, frame: Frame, now: float) -> None:
        match frame:
            case Prompt(last=False):
                self._caller_stopped = now
            case Prompt(words=words) if words.strip():
                begun = self._begin(now)
                begun.words = f"{begun.words} {words}".strip()[:LONGEST_UTTERANCE]
            case Key(digit=key) if key in "0123456789*#":
                is_stray = self._last.keys and now - self._last_at < STRAY_POUND_SECONDS
                # Many end with pound, though the last digit has already ended their answer.
                if key != "#" or self._begun or not is_stray:
                    begun = self._begin(now)
                    begun.keys = (begun.keys + key)[:LONGEST_UTTERANCE]
            case Interrupt(played=played):
                if self._earlier.words_in_common(played or "") <= self.playback.words_in_common(played or ""):
                    self.playback.stop(played or "", now)
            case Info(name="agentSpeaking", value="on" | "off" as value):
                self._reports_speakers = True
                self.playback.report(now, is_speaking=value == "on")
            case Info(name="clientSpeaking", value="on"):
                self._caller_began = now
            case Info(name="clientSpeaking", value="off"):
                self._caller_began, self._caller_stopped = None, now

    def deadline(self, *, awaits_work: bool) -> float:
        """When `next_move` will have something, if no frame comes first."""
        listening, begun = self.playback.reply.listening, self._begun
        if begun and begun.keys:
            return begun.latest_at + (0 if _is_whole(begun.keys, listening) else listening.wait)
        if begun:
            patience = max(
                listening.pause - ORDINARY_PAUSE_SECONDS,
                AFTER_CONSENT_SECONDS * listening.for_consent,
                AFTER_UNFINISHED_SECONDS * is_unfinished(begun.words, self.playback.reply.locale),
            )
            return self._once_caller_is_quiet(begun.latest_at + patience) if patience else begun.latest_at
        wait = SECONDS_BETWEEN_HOLD_WORDS if awaits_work else listening.wait
        # Unless Twilio says that the caller has begun, we learn of it only when they have finished.
        unseen = 0 if self._reports_speakers or self.playback.reply.key == HOLD else 2 * listening.pause
        return self._once_caller_is_quiet(self.playback.ends_at + wait + unseen)

    def next_move(self, now: float) -> Move | None:
        """At the deadline. None if the caller made none after all, and `playback` may then be stopped."""
        playback, begun, self._begun = self.playback, self._begun, None
        if begun is None:
            is_cut_short = playback.is_stopped and playback.missed(playback.position(now))
            return None if is_cut_short else self._made(Move(), now)
        position = playback.corrected(begun.position)
        missed = playback.missed(position, by_key=bool(begun.keys))
        if begun.keys:
            keys, pound, _ = begun.keys.partition("#")
            return self._made(Move(keys=keys, pound=bool(pound), missed=self._held(missed, position)), now)
        if missed and is_acknowledgement(begun.words, playback.reply.locale):
            return None
        is_soon = begun.latest_at - self._last_at < SAME_SENTENCE_SECONDS
        follows = self._last if self._last.words and is_soon and playback.has_barely_begun(position) else None
        move = Move(begun.words, missed=self._held(missed, position), follows=follows)
        return self._made(replace(move, surely_follows=bool(follows) and not position.is_estimate), now)

    def join(self, move: Move) -> Move:
        """As one move with the one that it follows, and as early as that was."""
        assert move.follows
        words = f"{move.follows.words} {move.words}"[:LONGEST_UTTERANCE]
        self._last = Move(words, missed=move.follows.missed)
        return self._last

    @property
    def _keys_were_whole(self) -> bool:
        return _is_whole(self._last.keys + "#" * self._last.pound, self._earlier.reply.listening)

    def _begin(self, now: float) -> _Begun:
        self._begun = self._begun or _Begun(self.playback.position(now), now)
        self._begun.latest_at = now
        return self._begun

    def _made(self, move: Move, now: float) -> Move:
        self._last, self._last_at = replace(move, follows=None), now
        return move

    def _held(self, missed: Missed | None, position: Position) -> Missed | None:
        """The voice may be quicker than we reckon, so the clock alone refuses only consent, and not twice."""
        if position.is_estimate and (
            self._clock_has_refused or not self.playback.reply.listening.for_consent
        ):
            missed = None
        self._clock_has_refused = bool(missed) and position.is_estimate
        return missed

    def _once_caller_is_quiet(self, moment: float) -> float:
        if self._caller_began is not None:
            return max(moment, self._caller_began + LONGEST_SPEECH_SECONDS)
        has_words_to_come = (
            not self._begun or self._caller_stopped > self._begun.latest_at + TRANSCRIBING_SECONDS
        )
        return max(moment, self._caller_stopped + TRANSCRIBING_SECONDS) if has_words_to_come else moment


def _is_whole(keys: str, listening: Listening) -> bool:
    return "#" in keys or len(keys) >= (listening.key_count or math.inf)
