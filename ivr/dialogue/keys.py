"""An answer that is keyed in pieces. Twilio sends what it has whenever the caller pauses."""

from typing import Any

from ivr.dialogue.events import Heard
from ivr.dialogue.questions import Attempt, Question
from ivr.dialogue.record import Asking

START_AGAIN, OPERATOR = "*", "0"


def with_earlier_keys(
    heard: Heard, question: Question[Any], attempt: Attempt, asking: Asking
) -> Heard | None:
    """The answer as a whole, or None while more keys are due. They are held in `asking` until then."""
    earlier, more = asking.keyed, heard.keys or (asking.keyed and heard.meant.given.digits)
    if heard.length and not more:
        return heard
    asking.keyed = ""
    if heard.silent:
        # Twilio sends a lone pound key as silence.
        return heard.model_copy(update={"keys": earlier, "pound": True}) if earlier else heard
    if more == START_AGAIN or (more == OPERATOR and not earlier):
        return heard
    # The caller may have gone on, or begun again.
    for keys in (earlier + more, more) if len(more) > len(earlier) > 0 else (earlier + more,):
        keyed = heard.model_copy(update={"keys": keys, "text": "", "interpretation": None})
        if not heard.pound and question.lacks_keys(keyed, attempt):
            asking.keyed = keys
            return None
        if earlier and question.read(keyed, attempt) is not None:
            return keyed
    return heard
