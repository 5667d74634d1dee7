"""Taking a postal address in the pieces in which people say it."""

from collections.abc import Callable
from dataclasses import dataclass

from ivr.dialogue import Attempt, Heard, Listening, Phrase, Question
from ivr.flows.line import Call
from ivr.services.rsi.models import Address
from speech.locale import Locale
from speech.values.addresses import AddressParts, place_of_zip, read_address, read_state, read_zip
from speech.values.places import read_city


@dataclass(frozen=True, kw_only=True)
class Street(Question[AddressParts]):
    answer_type = AddressParts
    shares_answer = False

    def read(self, heard: Heard, attempt: Attempt) -> AddressParts | None:
        parts = read_address(heard.text, heard.locale)
        return parts if parts and parts.line1 else None


@dataclass(frozen=True, kw_only=True)
class Piece(Question[str]):
    answer_type = str
    shares_answer = False

    reader: Callable[[str, Locale], str | None]

    def lacks_keys(self, heard: Heard, attempt: Attempt) -> bool:
        return len(heard.keys) < (self.listening.key_count or 0)

    def read(self, heard: Heard, attempt: Attempt) -> str | None:
        return self.reader(heard.keys or heard.text, heard.locale)


STREET = Street(key="address", listening=Listening(pause=3))
ZIP = Piece(key="zip", reader=read_zip, listening=Listening(key_count=5, dictated="digits"))
CITY = Piece(key="city", wording="home_city", reader=read_city)
STATE = Piece(key="state", reader=read_state)


def ask_address(call: Call) -> Address:
    said = call.ask(STREET)
    zip_code = said.zip or call.ask(ZIP, about=said)
    city, state = place_of_zip(zip_code, call.locale.country) or (said.city, said.state)
    return Address(
        line1=said.line1,
        line2=said.line2 or None,
        city=city or call.ask(CITY, about=said),
        state=state or call.ask(STATE, about=said),
        zip=zip_code,
    )


def forget_address(call: Call) -> None:
    call.forget(STREET, ZIP, CITY, STATE)


def spoken(address: Address) -> Phrase:
    street = ", ".join(line for line in (address.line1, address.line2) if line)
    return Phrase.of("detail.address", street=street, city=address.city, zip=address.zip)
