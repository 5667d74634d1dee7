"""Numbers as people say them and as recognisers write them."""

import re
from collections.abc import Container, Iterable
from functools import cache
from itertools import accumulate, groupby

from speech.locale import Locale, vocabulary
from speech.text.slips import around_pause, with_slips_marked
from speech.text.words import any_of, fold, phrases, plain

# A correction of this many digits can be a whole number said afresh.
_SHORTEST_WHOLE_NUMBER = 5


def with_digits(text: str, locale: Locale) -> str:
    """Folded text with its number words as digits: "May twenty-third" is "may 23rd"."""
    language = locale.language
    written = _number_pattern(language).sub(lambda found: _write(found, language), fold(text))
    return _spoken_zero_pattern(language).sub("0", written)


def read_digits(text: str, locale: Locale) -> str:
    """The digits of a dictated number, or "" if there are none."""
    before, after = (_digits(said, locale) for said in around_pause(text, locale.language))
    # As many digits after a pause as before it are the same number, put right.
    return after if len(before) == len(after) >= _SHORTEST_WHOLE_NUMBER else _digits(text, locale)


def read_minutes(text: str, locale: Locale) -> int | None:
    """The last length of time named."""
    said = plain(with_digits(text, locale))
    for words, minutes in vocabulary(locale.language, "numbers")["minutes"].items():
        said = any_of([words]).sub(str(minutes), said)
    numbers = re.findall(r"\b\d\d\b", said)
    return int(numbers[-1]) if numbers else None


def dictated_words(text: str, locale: Locale, like_digits: Container[str] = ()) -> list[str]:
    """Plain words, with all that stands for dictated digits as digits: "double oh for 1" is 00, 4, 1.

    Homophones count beside digits, and beside the words in `like_digits`.
    """
    language = locale.language
    said = plain(_without_exclamation(with_slips_marked(text, language, dictated=True), language))
    spaced = re.sub(r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)", " ", said)
    words = phrases(language, "numbers", "asides").sub("_", spaced).split()
    words = [word for word in words if word.isascii() or not word.isdecimal()]
    words = with_digits(" ".join(_with_round_hundreds(words, language)), locale).split()
    return _with_repeats(_with_homophones(words, like_digits, language), language)


def _digits(text: str, locale: Locale) -> str:
    groups: list[str] = []
    lead_in = ""
    for is_number, run in groupby(dictated_words(text, locale), str.isdecimal):
        if is_number:
            groups = _continued(groups, lead_in, list(run), locale.language)
        else:
            lead_in = " ".join(run)
    return "".join(groups)


@cache
def _number_pattern(language: str) -> re.Pattern[str]:
    data = vocabulary(language, "numbers")
    cardinals, ordinals, scales = data["cardinals"], data["ordinals"], data["scales"]

    def words(table: dict[str, int], values: Iterable[int]) -> str:
        wanted = set(values)
        return any_of(word for word, value in table.items() if value in wanted).pattern

    counted = f"(?!{any_of(data['uncounted_thousands']).pattern})"

    def below_hundred(table: dict[str, int]) -> str:
        tens, unit = words(cardinals, range(20, 100, 10)), words(table, range(1, 10))
        # "May twenty two thousand" is a day and a year.
        compound = f"{tens}{data['tens_link']}{unit}(?![ -]{counted}{words(scales, [1000])})"
        return f"(?:{compound}|{words(table, range(1, 100))})"

    def scaled(scale: int, rest: str) -> str:
        many = f"(?:{below_hundred(cardinals)}[ -]{counted})?{words(scales, [scale])}"
        in_one_word = words(cardinals, range(scale, 10 * scale, scale))
        return f"(?:(?:{many}|{in_one_word})(?:{data['scale_link']}{rest})?|{rest})"

    number = scaled(1000, scaled(100, below_hundred(cardinals | ordinals)))
    return re.compile(rf"\b(?:(?P<kept>{any_of(data['kept']).pattern})|{number}|{words(cardinals, [0])})")


@cache
def _spoken_zero_pattern(language: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=\d[ -]){phrases(language, 'numbers', 'spoken_zeros').pattern}[ -](?=\d\b)")


def _write(number: re.Match[str], language: str) -> str:
    if number["kept"]:
        return number[0]
    data = vocabulary(language, "numbers")
    words = re.findall(r"\w+", number[0])
    total = 0
    for word in words:
        if scale := data["scales"].get(word):
            total += (total % scale or 1) * scale - total % scale
        else:
            total += data["cardinals"].get(word, 0) + data["ordinals"].get(word, 0)
    if words[-1] not in data["ordinals"]:
        return str(total)
    suffixes = data["ordinal_suffixes"]
    return f"{total}{suffixes[max(filter(str(total).endswith, suffixes), key=len)]}"


def _without_exclamation(text: str, language: str) -> str:
    """The "oh" of "Oh, 512 555" is no zero, though that of "oh, 4, 8" is."""
    zero = phrases(language, "numbers", "spoken_zeros").pattern
    return re.sub(rf"^\W*{zero}[,.!] (?=\d{{3}})", "", fold(text))


def _with_round_hundreds(words: list[str], language: str) -> list[str]:
    """Dictated, "eight hundred five five five" is 800 555, and "5 hundred" is 500."""
    data = vocabulary(language, "numbers")
    result: list[str] = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in data["scales"] and result and result[-1].isdecimal():
            result[-1] += str(data["scales"][word])[1:]
        elif data["scales"].get(word) == 100 and data["cardinals"].get(following, 10) < 10:
            result += [word, ""]  # A second space keeps the two numbers apart.
        else:
            result.append(word)
    return result


def _with_homophones(words: list[str], like_digits: Container[str], language: str) -> list[str]:
    """A homophone is a digit when it touches digits and is not part of a sentence."""
    data = vocabulary(language, "numbers")
    homophones = data["homophones"]

    def is_number(word: str) -> bool:
        return word.isdecimal() or word in data["repeats"] or word in like_digits

    runs = [list(run) for _, run in groupby(words, homophones.__contains__)]
    result: list[str] = []
    for run, following in zip(runs, [*runs[1:], [""]], strict=False):
        before, after = result[-1] if result else "", following[0]
        zeros = all(word in data["spoken_zeros"] for word in run)
        opens = is_number(after) and (zeros or is_number(before) or before in ("", *data["openers"]))
        closes = before in data["repeats"] or (is_number(before) and not after)
        result += [homophones.get(word, word) for word in run] if opens or closes else run
    return result


def _with_repeats(words: list[str], language: str) -> list[str]:
    repeats = vocabulary(language, "numbers")["repeats"]
    result: list[str] = []
    for word in words:
        if word.isdecimal() and result and result[-1] in repeats:
            result[-1] = word[0] * repeats[result[-1]] + word[1:]
        else:
            result.append(word)
    return result


def _continued(groups: list[str], lead_in: str, more: list[str], language: str) -> list[str]:
    """The digit groups after more are heard. The words in between say what those are for."""
    if not groups or phrases(language, "numbers", "restarts").search(lead_in):
        return more
    if phrases(language, "numbers", "denials").fullmatch(lead_in):
        return groups
    if phrases(language, "numbers", "corrections").search(lead_in):
        return [_kept_before_correction(groups, "".join(more)), *more]
    said, again = "".join(groups), "".join(more)
    return groups if said == again and len(said) >= _SHORTEST_WHOLE_NUMBER else groups + more


def _kept_before_correction(groups: list[str], correction: str) -> str:
    """People go back to somewhere before the slip, so look for where the correction echoes them."""
    said = "".join(groups)
    if len(correction) == len(groups[-1]):
        return said[: -len(correction)]
    starts = {0, *accumulate(map(len, groups))}

    def echo(start: int) -> int:
        same = sum(a == b for a, b in zip(said[start:], correction, strict=False))
        return same if 2 * same >= len(said) - start else 0

    places = range(max(0, len(said) - len(correction)), len(said))
    best = max(places, key=lambda start: (echo(start), start in starts), default=0)
    if echo(best):
        return said[:best]
    if len(correction) >= max(len(said), _SHORTEST_WHOLE_NUMBER):
        return ""
    return said[: -min(len(groups[-1]), len(correction))]
