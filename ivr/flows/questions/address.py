"""Taking a postal address in the pieces in which people say it."""

from collections.abc import Callable
from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Listening, Phrase, Question
from ivr.flows.line import Call
from ivr.services.rsi.models import Address
from speech.interpretation import AddressParts, Given
from speech.keypad import keyed_zip


@dataclass(frozen=True, kw_only=True)
class Street(Question[AddressParts]):
    answer_type = AddressParts
    shares_answer = False

    def read(self, heard: Heard, attempt: Attempt) -> AddressParts | None:
        parts = heard.meant.given.address
        return parts if parts and parts.line1 else None


@dataclass(frozen=True, kw_only=True)
class Piece(Question[str]):
    answer_type = str
    shares_answer = False

    piece: Callable[[Given], str | None]

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        return len(heard.keys) < (self.listening.key_count or 0)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        if heard.keys:
            return keyed_zip(heard.keys, heard.locale) if self.listening.dictated else None
        return self.piece(heard.meant.given)


STREET = Street(key="address", listening=Listening(pause=3))
ZIP = Piece(key="zip", piece=lambda given: given.zip, listening=Listening(key_count=5, dictated="digits"))
CITY = Piece(key="city", wording="home_city", piece=lambda given: given.city)
STATE = Piece(key="state", piece=lambda given: given.state)


def ask_address(call: Call) -> Address:
    said = call.ask(STREET)
    whole = said.at_zip(said.zip or call.ask(ZIP, about=said), call.locale.country)
    return Address(
        line1=said.line1,
        line2=said.line2 or None,
        city=whole.city or call.ask(CITY, about=said),
        state=whole.state or call.ask(STATE, about=said),
        zip=whole.zip,
    )


def forget_address(call: Call) -> None:
    call.forget(STREET, ZIP, CITY, STATE)


def spoken(address: Address) -> Phrase:
    street = ", ".join(line for line in (address.line1, address.line2) if line)
    return Phrase.of("detail.address", street=street, city=address.city, zip=address.zip)
