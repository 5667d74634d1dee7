"""What a video visit needs to know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ivr.dialogue import Attempt, Browse, Choice, Heard, Listening, Option, Partly, Phrase, Question, YesNo
from ivr.flows.line import OPENINGS
from speech.interpretation import Act, Channel, CodeTrouble, Field, Interpretation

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
            and (heard.meant.pieces(Field.REASON) or heard.meant.does(Act.REFILL, Act.RECORDS))
        )
        return heard.text if told else None

    def leftover(self, heard: Heard, answer: str | Partly) -> Interpretation:
        return heard.meant


@dataclass(frozen=True, kw_only=True)
class CanReceive(YesNo):
    channels: Sequence[Channel]

    def read(self, heard: Heard, attempt: Attempt) -> bool | None:
        meant = heard.meant
        if meant.given.has_no_channel:
            return False
        if meant.is_question and not meant.assent:
            return None
        return meant.given.channel in self.channels if meant.given.channel else meant.answer


@dataclass(frozen=True, kw_only=True)
class Country(Question[str]):
    answer_type = str

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return heard.meant.given.country

    def overhear(self, heard: Heard, current: str | None) -> str | Partly | None:
        return heard.meant.given.country or (Partly() if heard.meant.given.is_abroad else None)


@dataclass(frozen=True, kw_only=True)
class City(Question[str]):
    answer_type = str

    country: str

    def prompt(self, attempt: Attempt) -> Phrase:
        return self.phrase(attempt, country=self.country)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return heard.meant.given.city

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return heard.meant.given.city


@dataclass(frozen=True, kw_only=True)
class Age(Question[int]):
    answer_type = int
    listening: Listening = Listening(key_count=3)  # noqa: RUF009 (frozen)

    def read(self, heard: Heard, attempt: Attempt) -> int | None:
        if heard.keys:
            return int(heard.keys) if heard.keys.isdecimal() and int(heard.keys) <= OLDEST else None
        return heard.meant.given.age

    def overhear(self, heard: Heard, current: int | None) -> int | None:
        return heard.meant.given.age


@dataclass(frozen=True, kw_only=True)
class Language(Question[str]):
    answer_type = str

    usual: str

    def prompt(self, attempt: Attempt) -> Phrase:
        return self.phrase(attempt, language=self.usual)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return heard.meant.given.language or (self.usual if heard.meant.answer else None)

    def overhear(self, heard: Heard, current: str | None) -> str | None:
        return heard.meant.given.language


@dataclass(frozen=True, kw_only=True)
class Minutes(Choice[int]):
    """How long after payment. Zero is none of them."""

    shares_answer = False

    def match(self, heard: Heard, among: Sequence[Option[int]]) -> Sequence[Option[int]]:
        minutes = heard.meant.given.minutes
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
        return next((option.value for option in self.match(heard, self.options)), None) if corrects else None


@dataclass(frozen=True, kw_only=True)
class ChannelChoice(Choice[Channel | bool]):
    """False is neither."""

    def match(
        self, heard: Heard, among: Sequence[Option[Channel | bool]]
    ) -> Sequence[Option[Channel | bool]]:
        wanted = False if heard.meant.given.has_no_channel else heard.meant.given.channel
        return [option for option in among if option.value is wanted]

    def indifferent(self, page: Sequence[Option[Channel | bool]]) -> Channel | bool:
        return self.options[0].value

    def overhear(self, heard: Heard, current: Channel | bool | None) -> Channel | bool | None:
        relevant = heard.asked == "confirm_can_receive" or (heard.asked == "email" and not heard.answered)
        found = self.match(heard, self.options) if relevant else []
        return found[0].value if found else None


@dataclass(frozen=True, kw_only=True)
class Gender(Choice[str]):
    def match(self, heard: Heard, among: Sequence[Option[str]]) -> Sequence[Option[str]]:
        gender = heard.meant.given.gender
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
        digits = heard.keys if heard.keys.isdecimal() else heard.meant.given.code
        for code in (digits, (attempt.so_far(str) or "") + digits):
            if len(code) == self.count:
                return code
        if trouble := heard.meant.given.code_trouble:
            return trouble
        return Partly(digits) if heard.length and 1 < len(digits) < self.count else None
