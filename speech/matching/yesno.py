"""Yes or no to an ordinary question. A yes to a write must pass `consent` instead.

A no is believed wherever it stands. A yes counts only when the other words of the answer are harmless.
"""

import re
from functools import cache, partial

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, phrases, plain


def read_yes_no(text: str, locale: Locale, *, doing: str = "") -> bool | None:
    """`doing` names what was offered, so that "text me" can be a yes."""
    words = partial(phrases, locale.language, "yesno")
    echo, against = _verbs(locale.language, doing or "book")
    whole, idioms = words("yes_idioms").subn(" ", plain(text))
    whole = plain(words("courtesies").sub(" ", whole))
    said, echoes = echo.subn(" ", whole)
    said = plain(said)
    question = words("side_question").search(said)
    answer, aside = (said[: question.start()].strip(), said[question.start() :]) if question else (said, "")

    if words("correction").search(said):
        return False
    if words("opening_no").match(said) and words("detail").search(said):
        # However hesitant the rest is: "no, maybe Thursday".
        return False
    if words("unsure").search(whole):
        return None
    if words("no").search(answer) or against.search(answer):
        return False
    affirms = idioms or words("yes").search(answer)
    if not idioms and words("only_asking").match(whole):
        return None
    if words("reservation").search(answer):
        return None if aside else False
    if words("detail").search(answer):
        # "Yes, Thursday" may repeat the read-back or correct it.
        return None if affirms else False
    if words("other_business").search(whole):
        return None
    if aside:
        doubtful = any(doubt.search(aside) for doubt in (words("no"), words("detail"), against))
    else:
        doubtful = text.rstrip().endswith("?")
    unexplained = words("harmless").sub("", words("yes").sub("", answer)).strip()
    return True if (affirms or echoes) and not doubtful and not unexplained else None


@cache
def _verbs(language: str, doing: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The words that ask for this write, and those that ask for any write or for none."""
    data = vocabulary(language, "yesno")
    every = [verb for verbs in data["echo"].values() for verb in verbs]
    own = data["echo"].get(doing, []) + data["grounds"].get(doing, [])
    return any_of(own), any_of(every + data["against"].get(doing, []))
