"""Email addresses as they are said, spelled or typed."""

import re
from functools import cache
from itertools import groupby

from email_validator import EmailNotValidError, validate_email
from jellyfish import metaphone
from rapidfuzz import fuzz

from speech.locale import Locale, vocabulary
from speech.text.slips import around_pause, with_slips_marked
from speech.text.words import any_of, fold, phrases
from speech.values.numbers import with_digits
from speech.values.spelling import ordinary_words

_MOST_TOKENS = 150
_SHORTEST_SPELLING = 3
_MARKS = frozenset(".-_+@")


def read_email(text: str, locale: Locale) -> str | None:
    """A dictated address. Recognisers mangle many, so it must be read back."""
    before, _ = around_pause(text, locale.language)
    # After a whole address, a pause can only lead to a correction.
    is_unfinished = _address(before, locale) is None
    return _address(with_slips_marked(text, locale.language, dictated=is_unfinished), locale)


def written_email(text: str) -> str | None:
    """The one address in a typed message."""
    closed_up = re.sub(r" ?@ ?", "@", " ".join(text.lower().split()))
    words = (word for word in re.split(r'[\s,;:<>()\[\]"]', closed_up) if "@" in word)
    found = {_valid(re.sub(r"^\W+|(?<=\w)\W+$", "", word)) for word in words}
    return found.pop() if len(found) == 1 else None


def _address(text: str, locale: Locale) -> str | None:
    language = locale.language
    tokens = _tokens(text, language)
    if len(tokens) > _MOST_TOKENS:
        return None
    name: list[str] = []
    domain = ""
    for attempt in phrases(language, "emails", "corrections").split(" ".join(tokens)):
        for place, words in enumerate(_split_after_domains(_with_marks(attempt, locale), language)):
            new_name, new_domain = _halves(words, language)
            if place and not new_domain:
                name = _respelled(name, new_name)
            else:
                name = _corrected_name(name, _without_echo(new_name), bool(domain and not new_domain))
                domain = _corrected_domain(domain, new_domain)
    if sum(len(word) > 1 and word in ordinary_words(language) for word in name) > 2:
        return None
    return _valid(f"{''.join(name).strip('.-')}@{_completed(domain, language)}")


def _valid(address: str) -> str | None:
    try:
        validate_email(address, check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError:
        return None
    return address


def _tokens(text: str, language: str) -> list[str]:
    """Words, numbers and the marks that belong to the address rather than to the sentence."""
    written = re.sub(r"\b\w(?:\.\w\b){2,}", lambda found: found[0].replace(".", " "), fold(text))
    written = re.sub(r"\b\w+(?:-\w+)+", lambda found: _unhyphenated(found[0], language), written)
    written = re.sub(r"\.{2,}|(?<=\w)\.(?!\w)| - |,", " ", written.replace("'", ""))
    words = " ".join(re.findall(r"[^\W\d_]+|[0-9]+|[-._+@]", written))
    words = phrases(language, "emails", "restarts").split(words)[-1]
    links = phrases(language, "emails", "example_links").pattern
    return re.sub(
        rf"\b(?:\w+ {links}|(\w) {_pattern(language, 'loose_link')}(?= \1)) (\w)\w+", r"\2", words
    ).split()


def _unhyphenated(word: str, language: str) -> str:
    """Recognisers put hyphens between spelled letters and in numbers, where nobody said one."""
    parts = word.split("-")
    data = vocabulary(language, "emails")
    is_dictated = (
        sum(len(part) == 1 or part.isdecimal() for part in parts) > 1
        or all(part in vocabulary(language, "numbers")["cardinals"] for part in parts)
        or any(part in data["marks"] for part in parts)
        or "".join(parts) in data["hyphenated"]
    )
    return " ".join(parts) if is_dictated else word


def _pattern(language: str, name: str) -> str:
    return phrases(language, "emails", name).pattern


def _with_marks(attempt: str, locale: Locale) -> str:
    """The address as it would be written, but for spaces: "jo dot lee at g mail" is "jo . lee @ gmail"."""
    language = locale.language
    data = vocabulary(language, "emails")
    words = " ".join(phrases(language, "emails", "fillers").sub("", attempt).split())
    words = re.sub(rf"^(?:{_pattern(language, 'lead_ins')} ?)+(?=\w)(?!{data['after_name']})", "", words)
    for pattern, written in _rewrites(language):
        words = pattern.sub(written, words)
    repeats = vocabulary(language, "numbers")["repeats"]
    words = re.sub(
        rf"\b({'|'.join(repeats)}) (\w)\b",
        lambda found: " ".join(found[2] * repeats[found[1]]),
        with_digits(words, locale),
    )
    for _ in range(2):  # Homophones come in pairs too.
        for pattern, digit in data["homophones"].items():
            words = re.sub(pattern, digit, words)
    return " ".join(_with_letters(words.split(), language))


@cache
def _rewrites(language: str) -> list[tuple[re.Pattern[str], str]]:
    data = vocabulary(language, "emails")
    return [
        *((any_of([said]), mark) for said, mark in data["marks"].items()),
        *((any_of(heard), written) for written, heard in data["misheard"].items()),
    ]


def _with_letters(words: list[str], language: str) -> list[str]:
    """A letter's name is a letter only in a spelling: "jay" and "mike" are also people."""
    data = vocabulary(language, "spelling")
    names = {name: letter for letter, said in data["letters"].items() for name in said if name.isalpha()}
    alphabet = {word: word[0] for word in data["alphabet"]["words"]}
    result = []
    for _, group in groupby(words, lambda word: word in names or word in alphabet or _is_letter(word)):
        run = list(group)
        letters = names | alphabet if 2 * sum(word in alphabet for word in run) > len(run) else names
        if len(run) >= _SHORTEST_SPELLING:
            run = [letters.get(word, word) for word in run]
        result += run
    return result


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _split_after_domains(words: str, language: str) -> list[str]:
    """What follows an address is a repeat, a spelling or just talk."""
    hosts = any_of(vocabulary(language, "emails")["providers"]).pattern
    end = rf"(?:\. {_pattern(language, 'endings')}|@ {hosts}(?! {_pattern(language, 'endings')}))"
    return re.sub(rf"({end}) (?![-.@_+])", r"\1\n", words).split("\n")


def _halves(words: str, language: str) -> tuple[list[str], str]:
    """The words of the name, and the domain or its ending. Either may be missing."""
    if "@" not in words:
        words = _with_lost_at(words, language)
    name, at, domain = words.rpartition("@")
    if at:
        domain = re.sub(rf"(?<=\w\w) (?={_pattern(language, 'bare_endings')}$)", ".", domain)
        return name.rstrip("@ ").rpartition("@")[2].split(), domain.replace(" ", "")
    if re.fullmatch(rf"(?:\. )?{_pattern(language, 'bare_endings')}|(?: ?\. \w+)+", words):
        return [], "." + words.replace(" ", "").lstrip(".")
    return words.split(), ""


def _with_lost_at(words: str, language: str) -> str:
    """Puts back an "at" that was misheard, run into its neighbours or dropped."""
    data = vocabulary(language, "emails")
    host = rf"(?P<host>{'|'.join(data['providers'])})(?=(?: \. \w+)*$)"
    endings = rf"(?: \. {_pattern(language, 'endings')})+$"
    rules = (
        rf"(?<=\S )(?:{data['misheard_at']}|[-.]) {host}",
        rf"(?:(?<=\w\w)|(?<=\S ))(?:{data['run_in_at']}){host}",
        rf"^{host}",
        rf"\b{host}(?={endings})",
        rf"(?<=\S )(?:{data['misheard_at']}) (?P<host>\w+)(?={endings})",
        rf"(?<=\w\w\w){host}(?={endings})",
    )
    for rule in rules:
        if found := re.search(rule, words):
            return f"{words[: found.start()]} @ {words[found.start('host') :]}"
    return words


def _without_echo(name: list[str]) -> list[str]:
    """Drops words that are said and then spelled."""
    for place in range(1, len(name)):
        if not _is_letter(name[place]) or _is_letter(name[place - 1]):
            continue
        for end in range(len(name), place + _SHORTEST_SPELLING - 1, -1):
            spelled = name[place:end]
            if all(len(word) == 1 or word.isdecimal() for word in spelled) and (
                (start := _start_of_echo(name[:place], "".join(spelled))) is not None
            ):
                return [*name[:start], "".join(spelled), *_without_echo(name[end:])]
    return name


def _start_of_echo(said: list[str], spelled: str) -> int | None:
    starts = (start for start in range(len(said)) if _sounds_like("".join(said[start:]), spelled))
    return max(starts, key=lambda start: fuzz.ratio("".join(said[start:]), spelled), default=None)


def _sounds_like(said: str, spelled: str) -> bool:
    enough = 50 if abs(len(said) - len(spelled)) <= 1 else 80
    sound = metaphone(said)
    return (
        said[-1].isalpha() == spelled[-1].isalpha()
        and (said[0] == spelled[0] or sound[:1] == metaphone(spelled)[:1])
        and (sound == metaphone(spelled) or fuzz.ratio(said, spelled) >= enough)
    )


def _respelled(name: list[str], afterthought: list[str]) -> list[str]:
    """The name, with the words that were spelled after the address put right."""
    spelled = "".join(word for word in afterthought if len(word) == 1 or word.isdecimal())
    if sum(map(_is_letter, afterthought)) < _SHORTEST_SPELLING:
        return name
    spans = [
        (fuzz.ratio("".join(name[start:end]), spelled), start, end)
        for end in range(1, len(name) + 1)
        if (start := _start_of_echo(name[:end], spelled)) is not None
    ]
    if not spans:
        return name
    _, start, end = max(spans)
    return [*name[:start], spelled, *name[end:]]


def _corrected_name(old: list[str], new: list[str], is_afterthought: bool) -> list[str]:
    """A correction replaces the piece that it resembles, or else starts again."""
    if not old or not new:
        return new or old
    if new[0] in _MARKS and new[0] != old[-1] and (marks := [at for at, w in enumerate(old) if w in _MARKS]):
        return old[: marks[-1]] + new + (old[marks[-1] + 1 :] if len(new) == 1 else [])
    if new[0].isdecimal() and old[-1].isdecimal():
        return old[: -len(new) if all(map(str.isdecimal, old[-len(new) :])) else -1] + new
    if is_afterthought:
        return _respelled(old, new)
    if _is_letter(new[0]) and _is_letter(old[-1]) and new[0] != old[0]:
        return old[:-1] + new
    if len(old) > 1 and fuzz.ratio(old[-1], new[0]) > max(50, fuzz.ratio(old[0], new[0])):
        return old[:-1] + new
    return new


def _corrected_domain(old: str, new: str) -> str:
    return old.partition(".")[0] + new if new.startswith(".") else new or old


def _completed(domain: str, language: str) -> str:
    """People leave the ending off a well-known provider. Any other must end as domains do."""
    data = vocabulary(language, "emails")
    if ending := data["providers"].get(domain):
        return f"{domain}.{ending}"
    return domain if phrases(language, "emails", "endings").fullmatch(domain.rpartition(".")[2]) else ""
