"""The one place where the tagger, the guards and the question are weighed into an interpretation."""

from collections.abc import Sequence
from dataclasses import replace

from speech.grounding import read_marks, with_dictation
from speech.guards.danger import Alarm, Danger, spot_danger
from speech.interpretation import Interpretation
from speech.labels import Act, Asked
from speech.locale import Locale
from speech.matching.cues import language_asked_for
from speech.matching.intents import Intent, ruled_out, spot_intent
from speech.matching.meaning import Meaning
from speech.matching.meaning.examples import NO_REQUEST
from speech.taggers import Tagger, Tagging

LIKELY, SURE = 0.5, 0.7
POSSIBLE_DANGER, CERTAIN_DANGER = 0.1, 0.999
LIKELY_REQUEST = 0.3
STOCK_WORDING = 0.3
SMALL_TALK_LEAD = 0.1
AS_AN_EXAMPLE = 0.8
TOO_CLOSE_TO_CALL = 0.05

DANGERS = {Danger.EMERGENCY: Act.EMERGENCY, Danger.SELF_HARM: Act.SELF_HARM}
EXPECTED = {
    Asked.MORE: (Act.YES, Act.NO, Act.DONE, Act.GOODBYE),
    Asked.SEEN: (Act.SEEN, Act.NEW),
    Asked.WHEN: (Act.ANY, Act.SOONEST, Act.UNSURE),
    Asked.OFFER: (Act.ANY, Act.SOONEST, Act.NO, Act.NONE, Act.LATER, Act.EARLIER, Act.OTHER_DAY),
    Asked.PROVIDER: (Act.ANY, Act.SOONEST),
    Asked.PLACE: (Act.ANY,),
    Asked.READBACK: (Act.YES, Act.NO),
    Asked.YESNO: (Act.YES, Act.NO),
}
REQUESTS = {
    Intent.BOOK: (Act.BOOK,),
    Intent.CANCEL: (Act.CANCEL,),
    Intent.RESCHEDULE: (Act.MOVE,),
    Intent.CONFIRM: (Act.CONFIRM,),
    Intent.LOOKUP: (Act.LOOKUP,),
    Intent.UPDATE: (Act.UPDATE,),
    Intent.REGISTER: (Act.REGISTER,),
    Intent.TELEHEALTH: (Act.VIDEO,),
    Intent.STAFF: (Act.STAFF,),
    Intent.INFO: (Act.ASK_HOURS, Act.ASK_ADDRESS, Act.ASK_PARKING, Act.ASK_INSURANCE, Act.ASK_PROVIDERS),
}


class Interpreter:
    def __init__(self, tagger: Tagger, meaning: Meaning, locales: Sequence[Locale] = ()) -> None:
        """`locales` are those that a caller may change to."""
        self._tagger = tagger
        self._meaning = meaning
        self._locales = locales

    def interpret(
        self, text: str, asked: Asked, locale: Locale, *, may_switch: bool = True
    ) -> Interpretation:
        language = self._language(text, locale, may_switch)
        locale = language or locale
        tagging = self._tagger.tag(text, asked)
        meant = replace(
            read_marks(text, tagging, locale),
            acts=_acts(tagging, asked),
            requests=_requests(text, locale, tagging, self._meaning.requests(text, locale)),
            alarm=self._alarm(text, locale, tagging),
            language=language,
        )
        return with_dictation(meant, text, asked, locale)

    def alarm(self, text: str, locale: Locale) -> Alarm | None:
        """In words that answer no question, such as a text message."""
        return self._alarm(text, locale, self._tagger.tag(text, Asked.OPEN))

    def _alarm(self, text: str, locale: Locale, tagging: Tagging) -> Alarm | None:
        """The tagger can raise one, but never clear one: it is sometimes sure that all is well, and wrong."""
        chance, danger = max((tagging.acts[act], danger) for danger, act in DANGERS.items())
        alarm = self._meaning.alarm(text, locale, suspected=chance >= POSSIBLE_DANGER)
        return alarm or (Alarm(danger, sure=False) if chance >= CERTAIN_DANGER else None)

    def _language(self, text: str, locale: Locale, may_switch: bool) -> Locale | None:
        """A cry for help in another language changes it whatever was asked."""
        asked_for = language_asked_for(text, locale) if may_switch else None
        for other in (other for other in self._locales if other != locale):
            if other.language == asked_for or (spot_danger(text, other) and not spot_danger(text, locale)):
                return other
        return None


def _acts(tagging: Tagging, asked: Asked) -> tuple[Act, ...]:
    """It takes more to believe what nobody asked about."""
    expected = EXPECTED.get(asked, ())
    return tuple(
        act
        for act, chance in tagging.acts.items()
        if chance >= (LIKELY if act in expected else SURE) and act not in DANGERS.values()
    )


def _requests(text: str, locale: Locale, tagging: Tagging, likeness: dict[str, float]) -> tuple[Intent, ...]:
    """The tagger and the examples have a vote each, and a stock wording adds to it."""
    plainly, refused = spot_intent(text, locale), ruled_out(text, locale)
    scores = {}
    for intent in (intent for intent in Intent if intent not in refused):
        # The tagger has heard little but patients, so it finds a request in talk of anything.
        votes = intent is plainly or likeness[NO_REQUEST] - likeness[intent] < SMALL_TALK_LEAD
        chance = max(tagging.acts[act] for act in REQUESTS[intent]) * votes
        scores[intent] = (likeness[intent] + chance) / 2 + STOCK_WORDING * (intent is plainly)
        # A practice's own examples are unknown to the tagger, so a close match to any example is enough.
        scores[intent] += likeness[intent] >= AS_AN_EXAMPLE and not plainly
    first, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[first] < LIKELY_REQUEST:
        return ()
    return (first, second) if scores[first] - scores[second] < TOO_CLOSE_TO_CALL else (first,)
