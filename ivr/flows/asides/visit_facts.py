"""What the catalogue says of a visit: its length, price and preparation, a late fee, an insurer's note."""

from datetime import timedelta

from ivr.config.section import Translated
from ivr.dialogue import Heard, Phrase, Scope
from ivr.flows.line import REASON, Call
from ivr.services.rsi.models import Appointment
from speech.interpretation import Act, Field, Role


def notice_visit_question(call: Call, heard: Heard) -> bool:
    """Only of the reason that the caller has just given, since an answer may reveal it."""
    practice, meant = call.setting.practice, heard.meant
    rules, answers = practice.reason(call.recall(REASON) or ""), list[Phrase]()
    if meant.does(Act.ASK_LENGTH) and rules.length:
        answers.append(Phrase.of("info.length", minutes=rules.length // timedelta(minutes=1)))
    written = {Act.ASK_BRING: (rules.bring or practice.bring, rules.prepare), Act.ASK_COST: (rules.price,)}
    if call.by_text and not practice.text_preparation:
        written[Act.ASK_BRING] = (practice.bring,)
    if heard.asked == "confirm_cancel":
        written[Act.ASK_COST] = ()
    own = (
        practice.translate(words, call.locale) for act in written if meant.does(act) for words in written[act]
    )
    answers += [Phrase.of("say.in_our_words", words=words) for words in own if words]
    if answers:
        call.respond("in_turn", sentences=answers)
    return bool(answers)


def insurer_note(call: Call, heard: Heard) -> str | None:
    notes = call.setting.practice.insurers
    named = (
        heard.named(list(notes), Field.INSURER, Role.WANTED, Role.ASIDE)
        if heard.meant.pieces(Field.INSURER, Role.WANTED, Role.ASIDE)
        else []
    )
    return (
        call.setting.practice.translate(list(notes.values())[named[0]], call.locale)
        if len(named) == 1
        else None
    )


def notice_insurer(call: Call, heard: Heard) -> bool:
    if note := insurer_note(call, heard):
        call.respond("in_our_words", words=note)
    return note is not None


def warn_of_late_fee(call: Call, visit: Appointment) -> None:
    say_own_words(call, call.setting.practice.late_fee(visit.start, call.setting.began, call.locale))


def say_own_words(call: Call, words: Translated) -> None:
    if said := call.setting.practice.must_say(words, call.locale):
        call.say_once(Scope.TASK, "in_our_words", firm=True, words=said)
