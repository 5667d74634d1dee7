"""What a video visit needs to know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ivr.dialogue import Attempt, Choice, Heard, Listening, Option, Partly, Phrase, Question, YesNo
from ivr.flows.line import OPENINGS
from speech.matching.choices import Browse
from speech.matching.cues import opens_with_yes, read_minutes
from speech.matching.enquiries import is_question
from speech.matching.yesno import read_yes_no
from speech.values.codes import Channel, CodeTrouble, has_neither, read_channel, read_code, read_code_trouble
from speech.values.people import describes_symptom, read_age, read_gender, spot_age
from speech.values.places import (
    is_elsewhere,
    read_city,
    read_country,
    read_language,
    spot_city,
    spot_country,
    spot_language,
)

OLDEST = 120
TROUBLE_KEYS = {"1": CodeTrouble.NOT_RECEIVED, "2": CodeTrouble.OTHER_CHANNEL}


@dataclass(frozen=True, kw_only=True)
class OwnWords(Question[str]):
    answer_type = str
    shares_answer = False
    takes_questions = True
    listening: Listening = Listening(wait=7, pause=3)  # noqa: RUF009 (frozen)

    values: Mapping[str, object] = field(default_factory=dict)

    def prompt(self, attempt: Attempt) -> Phrase:
        return self.phrase(attempt, **self.values)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return heard.text or None


@dataclass(frozen=True, kw_only=True)
class Need(OwnWords):
    def overhear(self, heard: Heard, current: str | None) -> str | None:
        told = (
            current is None
            and heard.asked in (*OPENINGS, "reason", "confirm_video", "confirm_can_receive")
            and describes_symptom(heard.text, heard.locale)
        )
        return heard.text if told else None

    def leftover(self, heard: Heard, answer: str | Partly) -> str:
        return heard.text


@dataclass(frozen=True, kw_only=True)
class CanReceive(YesNo):
    channels: Sequence[Channel]

    def read_words(self, heard: Heard) -> bool | None:
        if has_neither(heard.text, heard.locale):
            return False
        if is_question(heard.text, heard.locale) and not opens_with_yes(heard.text, heard.locale):
            return None
        named = read_channel(heard.text, heard.locale)
        return named in self.channels if named else super().read_words(heard)


@dataclass(frozen=True, kw_only=True)
class Country(Question[str]):
    answer_type = str

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return read_country(heard.text, heard.locale)

    def overhear(self, heard: Heard, current: str | None) -> str | Partly | None:
        find = read_country if heard.asked == "city" and not heard.answered else spot_country
        return find(heard.text, heard.locale) or (
            Partly() if is_elsewhere(heard.text, heard.locale) else None
        )


@dataclass(frozen=True, kw_only=True)
class City(Question[str]):
    answer_type = str

    country: str

    def prompt(self, attempt: Attempt) -> Phrase:
        return self.phrase(attempt, country=self.country)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return read_city(heard.text, heard.locale)

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return spot_city(heard.text, heard.locale)


@dataclass(frozen=True, kw_only=True)
class Age(Question[int]):
    answer_type = int
    listening: Listening = Listening(key_count=3)  # noqa: RUF009 (frozen)

    def read(self, heard: Heard, attempt: Attempt) -> int | None:
        if heard.keys:
            return int(heard.keys) if heard.keys.isdecimal() and int(heard.keys) <= OLDEST else None
        return read_age(heard.text, heard.locale, heard.at.date())

    def overhear(self, heard: Heard, current: int | None) -> int | None:
        return spot_age(heard.text, heard.locale)


@dataclass(frozen=True, kw_only=True)
class Language(Question[str]):
    answer_type = str

    usual: str

    def prompt(self, attempt: Attempt) -> Phrase:
        return self.phrase(attempt, language=self.usual)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        content = heard.keys == "1" or read_yes_no(heard.text, heard.locale)
        return read_language(heard.text, heard.locale) or (self.usual if content else None)

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return spot_language(heard.text, heard.locale)


@dataclass(frozen=True, kw_only=True)
class Minutes(Choice[int]):
    """How long after payment. Zero is none of them."""

    shares_answer = False

    def match(self, heard: Heard, among: Sequence[Option[int]], *, asked: bool) -> Sequence[Option[int]]:
        minutes = read_minutes(heard.text, heard.locale)
        return [option for option in among if option.value and option.value == minutes]

    def browse(self, wish: Browse | None, page: Sequence[Option[int]], attempt: Attempt) -> int | None:
        if wish in (Browse.ANY, Browse.EARLIER):
            return self.options[0].value
        return 0 if wish is Browse.NONE else None

    def read(self, heard: Heard, attempt: Attempt) -> int | Partly | None:
        keyed = next((option.value for option in self.options if heard.keys == str(option.value)), None)
        return keyed or super().read(heard, attempt)

    def overhear(self, heard: Heard, current: int | None) -> int | None:
        corrects = current and not heard.answered and heard.asked in ("need", "channel", "name", "gender")
        return (
            next((option.value for option in self.match(heard, self.options, asked=False)), None)
            if corrects
            else None
        )


@dataclass(frozen=True, kw_only=True)
class ChannelChoice(Choice[Channel | bool]):
    """False is neither."""

    def match(
        self, heard: Heard, among: Sequence[Option[Channel | bool]], *, asked: bool
    ) -> Sequence[Option[Channel | bool]]:
        wanted = False if has_neither(heard.text, heard.locale) else read_channel(heard.text, heard.locale)
        return [option for option in among if option.value is wanted]

    def indifferent(self, page: Sequence[Option[Channel | bool]]) -> Channel | bool:
        return self.options[0].value

    def overhear(self, heard: Heard, current: Channel | bool | None) -> Channel | bool | None:
        relevant = heard.asked == "confirm_can_receive" or (heard.asked == "email" and not heard.answered)
        found = self.match(heard, self.options, asked=False) if relevant else []
        return found[0].value if found else None


@dataclass(frozen=True, kw_only=True)
class Gender(Choice[str]):
    def match(self, heard: Heard, among: Sequence[Option[str]], *, asked: bool) -> Sequence[Option[str]]:
        gender = read_gender(heard.text, heard.locale)
        return [option for option in among if option.value == gender]


@dataclass(frozen=True, kw_only=True)
class Code(Question[str]):
    """The digits, or the name of a `CodeTrouble`."""

    answer_type = str
    shares_answer = False

    count: int

    def prompt(self, attempt: Attempt) -> Phrase:
        if (digits := attempt.so_far(str)) and not attempt.manner:
            return self.phrase(attempt, "_rest", digits=digits)
        return self.phrase(attempt, count=self.count)

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        return len(heard.keys) < self.count and not isinstance(self.read(heard, attempt), str)

    def read(self, heard: Heard, attempt: Attempt) -> str | Partly | None:
        if heard.keys in TROUBLE_KEYS:
            return TROUBLE_KEYS[heard.keys]
        digits = heard.keys if heard.keys.isdecimal() else read_code(heard.text, heard.locale) or ""
        for code in (digits, (attempt.so_far(str) or "") + digits):
            if len(code) == self.count:
                return code
        if trouble := read_code_trouble(heard.text, heard.locale):
            return trouble
        return Partly(digits) if heard.text and 1 < len(digits) < self.count else None
