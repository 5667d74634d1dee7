"""What staff type to find a call, as terms of the index."""

import re

from ivr.runtime.filing import LAST_DIGITS, Facet, name_term, term
from speech.text.words import plain
from speech.values.phones import to_e164

TITLES = ("mr", "mrs", "ms", "miss", "dr", "sr", "sra", "srta")
TOO_FEW_DIGITS = f"Give at least the last {LAST_DIGITS[-1]} digits, or the whole number with its area code."


def terms_for(typed: str, country: str) -> list[str]:
    """A name, a number or both, the rarer first. Raises ValueError with what to mend."""
    if number := to_e164(typed, country) if not re.search(r"^\W*[^\W\d]", typed) else None:
        return [term(Facet.NUMBER, number)]
    digits, words = re.sub(r"[^0-9]", "", typed), plain(re.sub(r"\d", " ", typed)).split()
    words = [word for word in words if word not in TITLES] or words
    terms = [name_term([words[0], words[-1]] if len(words) > 1 else words)] if words else []
    if digits:
        if not (count := next((count for count in LAST_DIGITS if count <= len(digits)), 0)):
            raise ValueError(TOO_FEW_DIGITS)
        terms.insert(0, term(Facet.NUMBER, digits[-count:]))
    if typed and not terms:
        raise ValueError("Give a name, or the last digits of a phone number.")
    return terms
