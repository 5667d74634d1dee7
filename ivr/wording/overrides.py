"""Checks a practice's own sentences at start-up, so that none can fail in the middle of a call."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from string import Formatter

from ivr.config.practice import Practice
from ivr.wording.sentences import own_sentences, sentences


def problems_in(practice: Practice) -> Iterator[str]:
    for language in dict.fromkeys([*practice.languages, *practice.wording]):
        ours = sentences(language)
        for key, variants in own_sentences(practice, language).items():
            where = "greeting" if key == "say.greeting" and practice.greeting else f"wording.{language}.{key}"
            if key not in ours:
                close = get_close_matches(key, ours, n=1)
                yield f"{where}: there is no such sentence" + (f"; did you mean {close[0]}?" if close else "")
            elif problem := _problem(variants, ours[key]):
                yield f"{where}: {problem}"


def placeholders(variants: Sequence[str]) -> set[str]:
    found = set()
    for variant in variants:
        for _, name, spec, conversion in Formatter().parse(variant):
            if name is not None:
                suffix = (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
                found.add(f"{{{name}{suffix}}}")
    return found


def _problem(own: object, ours: Sequence[str]) -> str | None:
    if not isinstance(own, list) or not own or not all(isinstance(variant, str) for variant in own):
        return "write a sentence in quotes, or a list of them"
    try:
        used = placeholders(own)
    except ValueError:
        return "a { or } is not closed; write {{ or }} to have it said"
    if unknown := used - (known := placeholders(ours)):
        allowed = ", ".join(sorted(known)) or "none"
        return f"{', '.join(sorted(unknown))} cannot be used here; this sentence has {allowed}"
    # Without these a caller would say yes to something unheard, or miss the link or the emergency number.
    vital = {
        name for name in known if len(ours) == 1 and not name.startswith(("{practice", "{name", "{whose"))
    }
    if missing := vital - placeholders(own[:1]):
        return f"it must include {', '.join(sorted(missing))}"
    return None
