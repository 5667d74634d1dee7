"""Where an utterance may hold a second request: "yes, and one for my husband too"."""

from speech.locale import Locale
from speech.text.words import fold, phrases

_MOST_CUTS = 3


def before_addition(text: str, locale: Locale) -> str:
    folded = fold(text)
    addition = phrases(locale.language, "clauses", "additions").search(folded, pos=1)
    return folded[: addition.start()] if addition else text


def cuts(text: str, locale: Locale) -> list[tuple[str, str]]:
    """The likeliest ways of cutting the text in two."""
    folded = fold(text)
    joints = (
        phrases(locale.language, "clauses", kind).finditer(folded, 1) for kind in ("additions", "joints")
    )
    places = dict.fromkeys(joint.start() for found in joints for joint in found)
    whole = text if len(text) == len(folded) else folded
    return [(whole[:at].rstrip(" ,"), whole[at:]) for at in list(places)[:_MOST_CUTS]]
