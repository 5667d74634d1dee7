"""Ringing staff, who hear who is calling and why before they accept."""

from ivr.dialogue import Note, Phrase, Scope
from ivr.flows.line import VERIFIED, Call, Outcome
from speech.interpretation import Intent, Name

MOST_WORDS_QUOTED = 25
WORTH_TELLING = (
    Outcome.REGISTERED,
    Outcome.BOOKED,
    Outcome.MOVED,
    Outcome.CANCELLED,
    Outcome.CONFIRMED,
    Outcome.UPDATED,
    Outcome.VIDEO_VISIT,
    Outcome.VIDEO_CANCELLED,
)
UNANSWERED = Note("numbers that did not answer", list[str], Scope.CALL)


def ring(
    call: Call,
    number: str,
    words: str,
    *,
    name: Name | None = None,
    wanted: Intent | None = None,
    urgent: bool = False,
) -> bool:
    """Whether someone took the call. A number that has let it ring out is not rung again."""
    briefing = [Phrase.of("briefing.urgent" if urgent else "briefing.opening"), _who(call, name)]
    staff_locale = call.setting.practice.locale
    if call.locale != staff_locale:
        briefing.append(Phrase.of("briefing.language", language=call.locale.language))
    if wanted not in (None, Intent.STAFF):
        briefing.append(Phrase.of("briefing.wanted", task=Phrase.of(f"task.{wanted}")))
    if words:
        briefing.append(
            Phrase.of("briefing.said", words=" ".join(words.split()[:MOST_WORDS_QUOTED]).rstrip("."))
        )
    if done := [Phrase.of(f"briefing.{outcome}") for outcome in WORTH_TELLING if outcome in call.outcomes]:
        briefing.append(Phrase.of("briefing.done", done=done))
    if call.dial(number, [*briefing, Phrase.of("briefing.accept")], staff_locale):
        return True
    call.keep(UNANSWERED, [*dict.fromkeys([*(call.recall(UNANSWERED) or []), number])])
    return False


def may_ring(call: Call, number: str) -> bool:
    """A number that forwarded this call here has already failed to answer it."""
    return number != call.setting.forwarded_from and number not in (call.recall(UNANSWERED) or [])


def _who(call: Call, name: Name | None) -> Phrase:
    if patient := call.recall(VERIFIED):
        return Phrase.of("briefing.verified", name=patient.name, born=patient.born)
    if name and name.first.isalpha():
        return Phrase.of("briefing.named", name=name)
    caller = call.setting.caller
    return Phrase.of("briefing.caller", number=caller) if caller else Phrase.of("briefing.withheld")
