"""Stock phrases that need only to be recognised."""

import re
from collections.abc import Callable
from functools import partial

from speech.locale import Locale, vocabulary
from speech.text.words import any_of, phrases, plain
from speech.values.numbers import with_digits


def _says(text: str, locale: Locale, cue: str) -> bool:
    return phrases(locale.language, "cues", cue).search(plain(text)) is not None


def _cue(name: str) -> Callable[[str, Locale], bool]:
    return partial(_says, cue=name)


is_query = _cue("queries")
"""Whether the words ask about what was offered, rather than for something else."""
is_bare_position = _cue("bare_position")
"""Whether "the first" is all that was said, and so is no date."""
declines = _cue("declining")
asks_for_recap = _cue("recap")
"""Whether the words ask for the day, time or provider that was just said, and for nothing else."""
names_other_phone = _cue("other_phone")
opens_with_yes = _cue("opening_yes")
withdraws = _cue("withdrawing")
"""Whether the caller no longer wants what they asked for."""
changes_mind = _cue("changing_mind")
is_for_another = _cue("one_more")
was_cut_off = _cue("cut_off")
means_next_one = _cue("next_one")
means_other_one = _cue("other_one")
means_one_more = _cue("one_more_appointment")
means_all = _cue("all_of_them")
asks_price = _cue("price")
mentions_video = _cue("video")
mentions_earlier_booking = _cue("earlier_booking")
wants_refund = _cue("refund")
wants_link_again = _cue("link_again")
names_new_patients = _cue("new_patient_visit")
wants_on_call = _cue("on_call")
wants_message = _cue("message")
wants_to_leave_message = _cue("leave_message")
will_attend = _cue("will_attend")
will_not_attend = _cue("will_not_attend")
is_addition = _cue("addition")
"""Whether a request is as well as the current one, and not instead of it."""


def means_this_phone(text: str, locale: Locale) -> bool:
    return _says(text, locale, "this_phone") and not _says(text, locale, "negations")


def refuses(text: str, locale: Locale) -> bool:
    """Whether an answer that was no yes is an outright no, rather than a condition or a correction."""
    return _says(text, locale, "refusals") and not _says(text, locale, "half_hearted")


def what_was_meant(text: str, locale: Locale) -> str | None:
    """The word or two that end a correction: the "Leo" of "sorry, I meant Leo"."""
    found = phrases(locale.language, "cues", "meant").search(plain(text))
    return found["meant"] if found else None


def leading_yes_no(text: str, locale: Locale) -> bool | None:
    """The yes or no that opens a longer answer, unless the rest takes it back. Not enough for a write."""
    if _says(text, locale, "taking_back"):
        return None
    return (
        True if _says(text, locale, "leading_yes") else False if _says(text, locale, "leading_no") else None
    )


def read_minutes(text: str, locale: Locale) -> int | None:
    """The last length of time named, in minutes."""
    said = plain(with_digits(text, locale))
    for words, minutes in vocabulary(locale.language, "cues")["minutes"].items():
        said = any_of([words]).sub(str(minutes), said)
    numbers = re.findall(r"\b\d\d\b", said)
    return int(numbers[-1]) if numbers else None


def names_detail(text: str, locale: Locale) -> str | None:
    return next((detail for detail in ("dob", "name") if _says(text, locale, f"detail_{detail}")), None)


def language_asked_for(text: str, locale: Locale) -> str | None:
    others = vocabulary(locale.language, "cues")["other_languages"]
    return next((language for language, asks in others.items() if any_of(asks).search(plain(text))), None)


def staff_topic(text: str, locale: Locale) -> str | None:
    """What a request for staff is about."""
    topics = vocabulary(locale.language, "cues")["staff_topics"]
    return next((topic for topic, words in topics.items() if any_of([words]).search(plain(text))), None)


def wants_to_cancel(text: str, locale: Locale) -> bool:
    return _says(text, locale, "cancel") and not _says(text, locale, "negations")


def wants_to_replace(text: str, locale: Locale) -> bool:
    return _says(text, locale, "replacing") and not _says(text, locale, "not_replacing")


def names_returning_patients(visit_type: str, locale: Locale) -> bool:
    return _says(visit_type, locale, "returning_patient_visit") and not names_new_patients(visit_type, locale)
