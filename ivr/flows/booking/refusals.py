"""A rule of the practice's, in a patient's words."""

from ivr.config.rules import Ground
from ivr.config.written import OLDEST
from ivr.dialogue import Phrase
from ivr.flows.line import Call
from ivr.services.rsi.models import Entry


def ages(allowed: tuple[int, int] | None) -> Phrase:
    youngest, oldest = allowed or (0, OLDEST)
    form = "from" if oldest == OLDEST else "up_to" if youngest == 0 else "between"
    return Phrase.of(f"ages.{form}", youngest=youngest, oldest=oldest)


def refuse_provider(call: Call, provider: Entry, ground: Ground) -> None:
    call.say(ground, provider=provider.name, ages=ages(call.setting.practice.provider(provider.name).ages))
