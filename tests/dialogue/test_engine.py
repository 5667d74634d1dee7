"""The call-state machine by itself, on a pizza order: no HTTP, database, clock or model."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import pytest

from ivr.dialogue import (
    Ask,
    Choice,
    Failed,
    HangUp,
    Heard,
    Operation,
    Option,
    Phrase,
    ReadBack,
    Record,
    Repeat,
    Script,
    Turn,
)
from ivr.dialogue.script import GOODBYE, PERSON, STUCK
from speech.interpretation import Act, Assent, Field, Interpretation, Mention, Role
from speech.locale import Locale

ENGLISH = Locale("en", "US")


class Price(Operation[int]):
    kind = "price"
    size: str


class Order(Operation[str]):
    kind = "order"
    repeat = Repeat.BY_TOKEN
    size: str
    topping: str


@dataclass(frozen=True, kw_only=True)
class Menu(Choice[str]):
    def overhear(self, heard, current):
        return self.narrow(self.match(heard, self.options))


def menu(key, *names):
    return Menu(key=key, options=[Option(name, name, name) for name in names])


def pizza(call):
    size = call.ask(menu("size", "regular", "jumbo"))
    topping = call.ask(menu("topping", "olives", "anchovies"))
    details = Phrase.of("pizza", size=size, topping=topping, price=call.fetch(Price(size=size)))
    try:
        done = call.commit(Order(size=size, topping=topping), ReadBack(key="confirm", details=details))
    except Failed as failed:
        done = failed.trouble
    call.say(done or "not ordered")
    call.hang_up()


def ending(words):
    def flow(call):
        call.say(words)
        call.hang_up()

    return flow


SCRIPT = Script(
    main=pizza,
    asides={
        PERSON: ending("person"),
        STUCK: ending("stuck"),
        GOODBYE: ending("bye"),
        "fire": lambda call: call.say("fire drill"),
    },
    language=lambda call, heard: None,
    screen=lambda call, heard: "fire" if "smoke" in heard.text else None,
    side_question=lambda call, heard: None,
    notice=lambda call, heard: False,
)


STOCK = {
    "yes": Interpretation(acts=(Act.YES,), assent=Assent.CONSENT),
    "mother would be proud": Interpretation(acts=(Act.YES,), assent=Assent.LIKELY),
    "no": Interpretation(acts=(Act.NO,)),
    "go back": Interpretation(acts=(Act.BACK,)),
    "say that again": Interpretation(acts=(Act.REPEAT,)),
}


def meaning_of(words):
    named = tuple(Mention(Field.REASON, Role.WANTED, word) for word in words.split())
    return STOCK.get(words) or Interpretation(mentions=named)


class Phone:
    """Between turns the record is only JSON, as it is between workers."""

    def __init__(self):
        self.stored, self.now = Record(locale=ENGLISH).model_dump_json(), datetime(2026, 3, 3, 9)
        self.performed, self.stalled = [], set()
        self.take(None)

    def take(self, event):
        turn = Turn(SCRIPT, Record.model_validate_json(self.stored), None, self.now, self.render)
        turn.take(event)
        while turn.awaited and turn.effects.operations:
            work_id, operation = turn.effects.operations.popitem()
            self.performed.append(operation)
            if operation.kind not in self.stalled:
                turn.learn(work_id, 9 if operation.kind == "price" else "ordered", None)
                turn.go_on()
        self.reply = turn.reply()
        self.stored = turn.record.model_dump_json()

    def say(self, *utterances, **recognition):
        for words in utterances:
            how = {"keys": words} if words.isdigit() else {"text": words, "interpretation": meaning_of(words)}
            self.take(Heard(**how, **recognition, at=self.now, locale=ENGLISH))
        return self

    @staticmethod
    def render(phrase, locale):
        return f"{phrase.key}/{phrase.variant} {phrase.values}"

    @property
    def asking(self):
        return self.reply.key if isinstance(self.reply, Ask) else None

    @property
    def heard(self):
        return " ".join((*self.reply.statements, *getattr(self.reply, "prompt", ())))

    @property
    def orders(self):
        return [(each.size, each.topping) for each in self.performed if each.kind == "order"]


@pytest.fixture
def phone():
    return Phone()


@pytest.mark.parametrize(
    "answers", [("jumbo", "olives", "yes"), ("2", "1", "1"), ("jumbo with olives", "yes")]
)
def test_words_keys_and_volunteered_facts_all_lead_to_one_write(phone, answers):
    phone.say(*answers)
    assert (phone.orders, type(phone.reply)) == ([("jumbo", "olives")], HangUp)


def test_a_read_is_made_once_however_often_the_flow_runs(phone):
    phone.say("jumbo", "olives", "say that again", "")
    assert phone.performed == [Price(size="jumbo")]


def test_a_correction_makes_stale_what_hung_on_it_and_nothing_else(phone):
    phone.say("jumbo", "olives", "yes but regular")
    assert (phone.asking, phone.performed) == ("confirm", [Price(size="jumbo"), Price(size="regular")])
    assert phone.say("yes").orders == [("regular", "olives")]


def test_going_back_reopens_the_last_answer(phone):
    assert phone.say("jumbo", "go back").asking == "size"


def test_a_no_writes_nothing(phone):
    assert "not ordered" in phone.say("jumbo", "olives", "no").heard
    assert phone.orders == []


def test_a_yes_that_the_recogniser_doubts_is_asked_again(phone):
    phone.say("jumbo", "olives").say("yes", confidence=0.3)
    assert (phone.asking, phone.orders) == ("confirm", [])


def test_the_tagger_alone_cannot_give_consent(phone):
    phone.say("jumbo", "olives").say("mother would be proud")
    assert (phone.asking, phone.orders) == ("confirm", [])


def test_each_miss_changes_the_method_and_the_third_brings_help(phone):
    prompts = [phone.heard, phone.say("wibble").heard, phone.say("wobble").heard]
    assert [f"ask.size/{manner}" in prompt for manner, prompt in enumerate(prompts)] == [True] * 3
    assert "stuck" in phone.say("wubble").heard


def test_silences_and_misses_are_counted_apart(phone):
    assert phone.say("", "wibble", "", "wobble").asking == "size"


def test_a_command_is_no_miss(phone):
    phone.say(*["say that again"] * 4)
    assert (phone.asking, "repair.miss" in phone.heard) == ("size", False)


def test_an_aside_takes_the_words_and_the_flow_resumes(phone):
    phone.say("jumbo", "olives and I smell smoke")
    assert ("fire drill" in phone.heard, phone.asking) == (True, "topping")


def test_a_slow_write_is_held_for_and_never_sent_again(phone):
    phone.stalled.add("order")
    assert phone.say("jumbo", "olives", "yes", "", "no, anchovies").asking == "hold"
    phone.now += timedelta(minutes=1)
    assert "late" in phone.say("").heard
    assert phone.orders == [("jumbo", "olives")]
