"""One line of `ivr understand`, read by the functions that the questions of a live call use."""

import os
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, JsonValue, field_validator, model_validator

from speech.birthdates import read_birth_date
from speech.codes import read_code
from speech.consent import read_consent
from speech.emails import read_email
from speech.enquiries import read_topics
from speech.locale import Locale, languages
from speech.meaning import Meaning
from speech.name_matching import sounds_like
from speech.names import Name, read_name
from speech.phones import read_phone
from speech.spelling import read_spelling
from speech.when import read_wish
from speech.words import LONGEST_UTTERANCE

CODE_LENGTHS = (5, 6)


class Utterance(BaseModel):
    kind: Literal["intent", "yesno", "dob", "when", "name", "spelling", "phone", "code", "email"]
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

    def _intent(self) -> str | None:
        model_dir = os.environ.get("IVR_MODEL_DIR")
        meaning = Meaning.load(Path(model_dir) if model_dir else None)
        if meaning.alarm(self.text, self.locale):
            return "emergency"
        intents = meaning.intents(self.text, self.locale)
        if len(intents) == 1:
            return intents[0]
        return "info" if not intents and read_topics(self.text, self.locale) else None

    def _yesno(self) -> str | None:
        answer = read_consent(self.text, self.locale)
        return None if answer is None else "yes" if answer else "no"

    def _dob(self) -> str | None:
        readings = read_birth_date(self.text, self.locale, self.now.date())
        return readings[0].isoformat() if isinstance(readings, tuple) and len(readings) == 1 else None

    def _when(self) -> JsonValue:
        wish = read_wish(self.text, self.locale, self.now)
        if wish is None:
            return None
        return {
            "windows": [[edge.isoformat(timespec="minutes") for edge in window] for window in wish.windows],
            "time": wish.time.isoformat(timespec="minutes") if wish.time else None,
        }

    def _name(self) -> bool:
        heard = read_name(self.text, self.locale)
        return heard is not None and self.record is not None and sounds_like(heard, self.record, self.locale)

    def _spelling(self) -> str | None:
        return "".join(filter(str.isalpha, read_spelling(self.text, self.locale) or "")) or None

    def _phone(self) -> str | None:
        reading = read_phone(self.text, self.locale)
        return reading.number if reading else None

    def _code(self) -> str | None:
        code = read_code(self.text, self.locale)
        return code if code and len(code) in CODE_LENGTHS else None

    def _email(self) -> str | None:
        return read_email(self.text, self.locale)
