"""One line of `ivr understand`, read by the functions that the questions of a live call use."""

import os
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import BaseModel, Field, JsonValue, field_validator, model_validator

from ivr.dialogue import Attempt, Heard, Manner, Phrase, ReadBack
from ivr.flows.booking.wishes import When
from ivr.flows.listening import context_at
from ivr.flows.questions.fields import BirthDate
from speech.decide import Interpreter
from speech.describing import describe
from speech.labels import Field as Named
from speech.locale import Locale, languages
from speech.matching.meaning import Meaning
from speech.matching.name_matching import sounds_like
from speech.taggers.learned import shipped_tagger
from speech.text.words import LONGEST_UTTERANCE
from speech.values.names import Name
from speech.values.when import Wish

Kind = Literal["intent", "yesno", "dob", "when", "name", "spelling", "phone", "code", "email"]
KINDS = get_args(Kind)
FIRST_TRY = Attempt(Manner.PLAIN)
CODE_LENGTHS = (5, 6)


class Utterance(BaseModel):
    kind: Kind
    text: str
    locale: Locale = Locale("en", "US")
    now: datetime = Field(default_factory=datetime.now)
    record: Name | None = None

    @field_validator("locale", mode="before")
    @classmethod
    def _from_tag(cls, tag: object) -> Locale:
        return Locale.parse(str(tag))

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.kind == "name" and self.record is None:
            raise ValueError('a name is compared with "record": {"first": ..., "last": ...}')
        self.text, self.now = self.text[:LONGEST_UTTERANCE], self.now.replace(tzinfo=None)
        return self

    def value(self) -> JsonValue:
        """None where the line would ask again."""
        if self.locale.language not in languages():
            return None
        reading: JsonValue = getattr(self, f"_{self.kind}")()
        return reading

    def described(self, question: str) -> list[str]:
        """The whole interpretation of the words, as an answer to the question with this key."""
        if self.locale.language not in languages():
            return [f"The line does not speak {self.locale.language}. It has {', '.join(languages())}."]
        meant = self._heard(question).meant
        requests = [f"request: {' or '.join(meant.requests)}"] if meant.requests else []
        return [*requests, *describe(meant)] or ["nothing that the line knows"]

    def _heard(self, question: str) -> Heard:
        meant = _interpreter(os.environ.get("IVR_MODEL_DIR")).interpret(
            self.text, context_at(question, self.locale, self.now.date())
        )
        return Heard(text=self.text, at=self.now, locale=self.locale, asked=question, interpretation=meant)

    def _intent(self) -> str | None:
        meant = self._heard("intent").meant
        if meant.alarm:
            return "emergency"
        return meant.requests[0] if len(meant.requests) == 1 else None

    def _yesno(self) -> str | None:
        read_back = ReadBack(key="confirm_booking", details=Phrase.of(""))
        heard = self._heard(read_back.key)
        answer = read_back.read(heard, Attempt(Manner.PLAIN, stated="the details"))
        if answer is None:
            corrects = When().overhear(heard, None) or heard.meant.pieces(Named.PROVIDER)
            return "no" if corrects and not heard.meant.assent else None
        return "yes" if answer else "no"

    def _dob(self) -> str | None:
        born = BirthDate(key="dob", day_first=self.locale.keys_day_first).read(self._heard("dob"), FIRST_TRY)
        return born.isoformat() if isinstance(born, date) else None

    def _when(self) -> JsonValue:
        wish = When().read(self._heard("when"), FIRST_TRY)
        if not isinstance(wish, Wish):
            return None
        return {
            "windows": [[edge.isoformat(timespec="minutes") for edge in window] for window in wish.windows],
            "time": wish.time.isoformat(timespec="minutes") if wish.time else None,
        }

    def _name(self) -> bool:
        heard = self._heard("name").meant.given.name
        return heard is not None and self.record is not None and sounds_like(heard, self.record, self.locale)

    def _spelling(self) -> str | None:
        return "".join(filter(str.isalpha, self._heard("spell_last_name").meant.given.spelling or "")) or None

    def _phone(self) -> str | None:
        reading = self._heard("phone").meant.given.phone
        return reading.number if reading else None

    def _code(self) -> str | None:
        code = self._heard("code").meant.given.code
        return code if code and len(code) in CODE_LENGTHS else None

    def _email(self) -> str | None:
        return self._heard("email").meant.given.email


@cache
def _interpreter(model_dir: str | None) -> Interpreter:
    return Interpreter(shipped_tagger(), Meaning.load(Path(model_dir) if model_dir else None))
