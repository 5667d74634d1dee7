"""The one place where the tagger, the guards and the question are weighed into an interpretation."""

from collections.abc import Sequence
from dataclasses import replace

from speech.context import Context, Wanted
from speech.dictation import with_values
from speech.grounding import read_marks
from speech.guards import consent, danger
from speech.guards.access import asks_for_person, language_asked_for
from speech.guards.danger import Alarm, Danger
from speech.guards.texts import names_calls_to_stop, names_texts_to_stop, will_attend, will_not_attend
from speech.interpretation import QUESTIONS, Addition, Assent, Interpretation
from speech.labels import REQUESTS, Act, Asked, Field, Intent
from speech.lessons import Lessons
from speech.locale import Locale
from speech.matching.choices import match_names
from speech.matching.meaning import Meaning
from speech.matching.meaning.examples import NO_REQUEST
from speech.matching.meaning.texts import cannot_come
from speech.taggers import Tagger, Tagging
from speech.text.clauses import before_addition, cuts
from speech.text.shorthand import written_out

POSSIBLE, LIKELY, SURE = 0.15, 0.5, 0.7
POSSIBLE_DANGER, CERTAIN_DANGER = 0.1, 0.999
LIKELY_REQUEST = 0.3
SMALL_TALK_LEAD = 0.1
AS_AN_EXAMPLE = 0.8
TOO_CLOSE_TO_CALL = 0.05

DANGERS = {Danger.EMERGENCY: Act.EMERGENCY, Danger.SELF_HARM: Act.SELF_HARM}
OPENINGS = (Asked.OPEN, Asked.MORE)
YES_OR_NO = (Asked.READBACK, Asked.YESNO, Asked.SEEN, Asked.LANGUAGE)
VERBATIM = (Asked.NAME, Asked.SPELL, Asked.EMAIL, Asked.DIGITS, Asked.PLACE, Asked.WHERE, Asked.REASON)
"""What is typed at these may be anyone's name for anything, so it is not taken for shorthand."""
IDENTITY = (Field.FIRST, Field.LAST, Field.BORN, Field.DIGITS)
CHOOSING = (Act.ANY, Act.SOONEST, Act.MORE, Act.NONE)
EXPECTED = {
    Asked.MORE: (Act.YES, Act.NO, Act.DONE, Act.GOODBYE, Act.RECAP),
    Asked.SEEN: (Act.SEEN, Act.NEW),
    Asked.WHEN: (Act.ANY, Act.SOONEST, Act.UNSURE),
    Asked.OFFER: (*CHOOSING, Act.NO, Act.LATER, Act.EARLIER, Act.OTHER_DAY),
    Asked.PROVIDER: CHOOSING,
    Asked.PLACE: CHOOSING,
    Asked.READBACK: (Act.YES, Act.NO, Act.HEDGE),
    Asked.YESNO: (Act.YES, Act.NO, Act.HEDGE, Act.RECAP),
    Asked.DIGITS: (Act.NOT_RECEIVED, Act.WRONG_ADDRESS, Act.OTHER_CHANNEL),
    Asked.GENDER: (Act.HAS_NONE,),
    Asked.LANGUAGE: (Act.YES, Act.NO),
    Asked.CHANNEL: (Act.ANY, Act.HAS_NONE),
}


class Interpreter:
    def __init__(
        self,
        tagger: Tagger,
        meaning: Meaning,
        locales: Sequence[Locale] = (),
        topics: Sequence[str] = (),
        lessons: Lessons | None = None,
    ) -> None:
        """`locales` are those that a caller may change to, and `topics` the practice's own subjects."""
        self._tagger = tagger
        self._meaning = meaning
        self._locales = locales
        self._topics = topics
        self._lessons = lessons or Lessons()

    def interpret(self, text: str, context: Context) -> Interpretation:
        language = self._language(text, context)
        context = replace(context, locale=language or context.locale)
        if context.is_written and context.asked not in VERBATIM:
            text = written_out(text, context.locale)
        tagging = self._tagger.tag(text, context.asked)
        whole = self._lessons.applied(self._read(text, tagging, context), text, context)
        if context.wanted is Wanted.ATTENDANCE and self._is_not_coming(text, whole, context):
            whole = replace(
                whole, acts=(*(act for act in whole.acts if act not in (Act.YES, Act.HEDGE)), Act.NO)
            )
        return replace(
            self._in_two(text, whole, context) or whole,
            assent=Assent.CONSENT if self._is_coming(text, context) else _assent(text, whole, context),
            alarm=self._alarm(text, tagging, context.locale, context.wanted),
            in_danger=_in_danger(text, whole, context),
            cannot_wait=danger.cannot_wait(text, context.locale),
            stops_texts=not context.is_written and names_texts_to_stop(text, context.locale),
            stops_calls=names_calls_to_stop(text, context.locale) or whole.does(Act.STOP_CALLS),
            language=language,
        )

    def alarm(self, text: str, locale: Locale) -> Alarm | None:
        """In words that answer no question, such as a text message."""
        return self._alarm(text, self._tagger.tag(text, Asked.OPEN), locale)

    def _is_coming(self, text: str, context: Context) -> bool:
        """In any of the practice's languages, since the phone may be shared."""
        is_asked = context.wanted is Wanted.ATTENDANCE and "?" not in text
        return is_asked and any(
            will_attend(text, each) or consent.gives_consent(text, each, "confirm", context.stated)
            for each in (context.locale, *self._locales)
        )

    def _is_not_coming(self, text: str, meant: Interpretation, context: Context) -> bool:
        by_rule = any(will_not_attend(text, each) for each in (context.locale, *self._locales))
        is_in_question = not (meant.does(Act.BOOK) or self._is_coming(text, context))
        return by_rule or (is_in_question and cannot_come(self._meaning, text, context.locale))

    def _read(self, text: str, tagging: Tagging, context: Context) -> Interpretation:
        meant = read_marks(text, tagging, _acts(text, tagging, context), context)
        named = match_names(text, self._topics, context.locale, asked=context.wanted is Wanted.TOPIC)
        return replace(
            with_values(meant, text, context),
            requests=self._requests(text, tagging, context),
            topics=tuple(self._topics[at] for at in named),
            is_question="?" in text or meant.does(*QUESTIONS),
        )

    def _in_two(self, text: str, whole: Interpretation, context: Context) -> Interpretation | None:
        """The first part of the words, with a second request as its addition."""
        tasks = [intent for intent, acts in REQUESTS.items() if whole.does(*acts)]
        adds = whole.does(Act.ALSO) or before_addition(text, context.locale) != text
        for first, second in cuts(text, context.locale) if adds or len(tasks) > 1 else ():
            later = self._read(second, self._tagger.tag(second, Asked.MORE), _afresh(context))
            if later.requests in ((), (Intent.INFO,)):
                continue
            meant = self._read(first, self._tagger.tag(first, context.asked), context)
            both = {*meant.requests, *later.requests}
            is_one = (
                not meant.requests or both == {Intent.CANCEL, Intent.BOOK} or (len(both) == 1 and not adds)
            )
            if not (context.asked in OPENINGS and is_one):
                return replace(meant, addition=Addition(second, later))
        return None

    def _requests(self, text: str, tagging: Tagging, context: Context) -> tuple[Intent, ...]:
        """Between tasks the tagger and the examples each have a vote. In one, the tagger must be sure."""
        chances = {intent: max(tagging.acts[act] for act in acts) for intent, acts in REQUESTS.items()}
        if min(tagging.acts[Act.MY_VIDEO], chances[Intent.CANCEL]) >= LIKELY:
            return (Intent.CANCEL,)
        if context.asked not in OPENINGS:
            likeliest = max(chances, key=chances.__getitem__)
            # Whoever is picking a visit may well say what to do with it.
            enough = LIKELY if context.asked is Asked.VISIT else SURE
            return (likeliest,) if chances[likeliest] >= enough else ()
        likeness, scores = self._meaning.requests(_without_identity(text, tagging), context.locale), {}
        for intent, chance in chances.items():
            # The tagger has heard little but patients, so it finds a request in talk of anything.
            votes = context.asked is Asked.MORE or likeness[NO_REQUEST] - likeness[intent] < SMALL_TALK_LEAD
            # A practice's own examples are unknown to the tagger, so a close match to any example is enough.
            scores[intent] = (likeness[intent] + chance * votes) / 2 + (likeness[intent] >= AS_AN_EXAMPLE)
        # To the examples, "don't cancel it" is much like "cancel it".
        scores[Intent.CANCEL] *= (
            chances[Intent.CANCEL] >= POSSIBLE or likeness[Intent.CANCEL] >= AS_AN_EXAMPLE
        )
        # And "reschedule a cleaning" is much like "schedule a cleaning".
        is_about_another = max(chances[Intent.RESCHEDULE], chances[Intent.CANCEL]) >= SURE
        scores[Intent.BOOK] *= chances[Intent.BOOK] >= POSSIBLE or not is_about_another
        first, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
        if scores[first] < LIKELY_REQUEST:
            return ()
        return (first, second) if scores[first] - scores[second] < TOO_CLOSE_TO_CALL else (first,)

    def _alarm(
        self, text: str, tagging: Tagging, locale: Locale, wanted: Wanted | None = None
    ) -> Alarm | None:
        """The tagger can raise one, but never clear one: it is sometimes sure that all is well, and wrong."""
        if wanted is Wanted.EMERGENCY:
            # That question is careful with any answer but a no, so only a plain new sign starts it afresh.
            sign = danger.spot_danger(danger.without_echo_of_check(text, locale), locale)
            return Alarm(sign, sure=True) if sign else None
        chance, kind = max((tagging.acts[act], kind) for kind, act in DANGERS.items())
        alarm = self._meaning.alarm(text, locale, suspected=chance >= POSSIBLE_DANGER)
        return alarm or (Alarm(kind, sure=False) if chance >= CERTAIN_DANGER else None)

    def _language(self, text: str, context: Context) -> Locale | None:
        """A cry for help in another language changes it whatever was asked."""
        locale = context.locale
        asked_for = None if context.wanted is Wanted.LANGUAGE else language_asked_for(text, locale)
        for other in (other for other in self._locales if other != locale):
            cries_in_it = danger.spot_danger(text, other) and not danger.spot_danger(text, locale)
            if other.language == asked_for or cries_in_it:
                return other
        return None


def _acts(text: str, tagging: Tagging, context: Context) -> tuple[Act, ...]:
    """It takes more to believe what nobody asked about."""
    expected = EXPECTED.get(context.asked, ())
    acts = {act for act, chance in tagging.acts.items() if chance >= (LIKELY if act in expected else SURE)}
    if asks_for_person(text, context.locale) and Act.ROBOT not in acts:
        acts.add(Act.PERSON)
    if context.asked is Asked.READBACK and consent.agrees_to_other_write(text, context.locale, context.doing):
        acts = {*acts, Act.NO} - {Act.YES}
    if context.asked is Asked.READBACK and consent.asks_about_money(text, context.locale):
        acts.add(Act.ASK_COST)
    return tuple(act for act in Act if act in acts and act not in DANGERS.values())


def _assent(text: str, meant: Interpretation, context: Context) -> Assent:
    """The tagger's yes is never consent: it has taken a condition for one."""
    locale = context.locale
    if meant.does(Act.GOODBYE) and not consent.opens_with_yes(text, locale):
        return Assent.NONE
    if context.asked in YES_OR_NO and consent.gives_consent(text, locale, context.doing, context.stated):
        # In writing, "ok" as often means "seen".
        is_doubtful = context.is_written and context.doing == "cancel" and consent.only_nods(text, locale)
        return Assent.LIKELY if is_doubtful else Assent.CONSENT
    if not meant.does(Act.YES) or meant.does(Act.NO, Act.HEDGE):
        return Assent.NONE
    is_plain = consent.opens_with_yes(text, locale) and not consent.has_reservation(text, locale)
    return Assent.PLAIN if is_plain and not meant.is_question else Assent.LIKELY


def _in_danger(text: str, meant: Interpretation, context: Context) -> bool | None:
    if context.wanted is Wanted.SYMPTOM:
        return meant.does(Act.YES) or danger.admits(text, context.locale)
    if context.wanted is not Wanted.EMERGENCY:
        return None
    # Not a booking: "he needs to see a doctor right now" is one, and is no reassurance.
    is_routine = meant.does(Act.CANCEL, Act.MOVE, Act.CONFIRM, Act.LOOKUP, Act.UPDATE)
    return danger.read_emergency_answer(
        text, context.locale, is_routine=is_routine and not meant.does(Act.YES)
    )


def _without_identity(text: str, tagging: Tagging) -> str:
    """A name or a birth date makes any request unlike the examples."""
    hidden = {at for mark in tagging.marks if mark.field in IDENTITY for piece in mark.pieces for at in piece}
    return "".join(letter for at, letter in enumerate(text) if at not in hidden)


def _afresh(context: Context) -> Context:
    return Context(Asked.MORE, context.locale, context.today, catalogue=context.catalogue)
