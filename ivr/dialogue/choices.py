"""The two shapes that most questions take: yes or no, and one of a list."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Generic, TypeVar

from pydantic import JsonValue

from ivr.dialogue.events import Heard
from ivr.dialogue.phrases import Phrase
from ivr.dialogue.questions import Attempt, Listening, Manner, Partly, Question
from ivr.dialogue.values import Value
from speech.interpretation import Act, Assent, Field
from speech.values.positions import at_place, picked

T = TypeVar("T")

MORE_KEY = "9"


class Browse(StrEnum):
    """What a caller wants of a list, short of choosing. "None of those, anything later?" asks for later."""

    OTHER_DAY = auto()
    LATER = auto()
    EARLIER = auto()
    MORE = auto()
    NONE = auto()
    ANY = auto()
    UNSURE = auto()

    @classmethod
    def wanted_in(cls, heard: Heard) -> "Browse | None":
        soonest = cls.ANY if heard.meant.does(Act.SOONEST) else None
        return next((way for way in cls if heard.meant.does(Act(way))), soonest)


TURNS_DOWN = (Browse.NONE, Browse.LATER, Browse.EARLIER, Browse.OTHER_DAY, Browse.MORE)


@dataclass(frozen=True, kw_only=True)
class YesNo(Question[bool]):
    answer_type = bool

    values: Mapping[str, object] = dataclasses.field(default_factory=dict)
    listening: Listening = Listening(pause=1)  # noqa: RUF009 (frozen)

    def prompt(self, attempt: Attempt) -> Phrase:
        question = Phrase(f"ask.{self.name}", self.values)
        return Phrase("list.yes_or_no", {"question": question}, attempt.manner)

    def read(self, heard: Heard, attempt: Attempt) -> bool | Partly | None:
        return heard.meant.answer


@dataclass(frozen=True, kw_only=True)
class Permission(YesNo):
    """Asks to text the caller or to share their details. A question or a condition is no yes to that."""

    def read(self, heard: Heard, attempt: Attempt) -> bool | None:
        return None if heard.meant.assent is Assent.LIKELY else heard.meant.answer

    def is_spoiled_by_question(self, heard: Heard) -> bool:
        return self.read(heard, Attempt(Manner.PLAIN)) is None


@dataclass(frozen=True, kw_only=True)
class ReadBack(YesNo):
    """Asks for consent to a write, which only a clear and unqualified yes gives."""

    details: Phrase
    contradicts: Callable[[Heard], bool] = lambda heard: False
    """Whether the words name something other than what was read back, as in "yes, Friday"."""
    no_is_final: bool = False
    """True where the task goes on after a no, without ever coming back to this write."""
    # Long enough to hear the "but" that follows a yes.
    listening: Listening = Listening(pause=2, for_consent=True)  # noqa: RUF009 (frozen)

    def statement(self, attempt: Attempt) -> Phrase:
        return self.details

    def read(self, heard: Heard, attempt: Attempt) -> bool | Partly | None:
        answer = self._answer(heard)
        # After "hold on", an "okay" may only mean "I'm back", so the details are read again.
        return Partly(heard.turn) if answer and not attempt.stated else answer

    def apology(self, heard: Heard) -> Phrase | None:
        """The tagger's yes is no consent, but the caller was heard."""
        return Phrase.of("repair.to_be_sure") if heard.meant.assent else super().apology(heard)

    def is_spoiled_by_question(self, heard: Heard) -> bool:
        return not self._answer(heard)

    def _answer(self, heard: Heard) -> bool | None:
        """Anything between a clear yes and a clear no is left to be overheard as a correction."""
        meant = heard.meant
        if meant.assent is Assent.CONSENT:
            return None if heard.doubtful or self.contradicts(heard) else True
        is_no = meant.answer is False or (not meant.assent and Browse.wanted_in(heard) in TURNS_DOWN)
        return False if is_no else None


@dataclass(frozen=True)
class Option(Generic[T]):
    id: str
    label: str | Phrase
    value: T
    aliases: Sequence[str] = ()


class Shortlist(Value):
    ids: tuple[str, ...] = ()
    """The options that the caller's words left open; none means all."""
    page: int = 0


@dataclass(frozen=True, kw_only=True)
class Choice(Question[T]):
    """One of a list, by name, position or key. An ambiguous answer narrows the list."""

    options: Sequence[Option[T]]
    unlisted: Sequence[Option[T]] = ()
    """Understood when the caller names one, but never read out."""
    field: Field | None = None
    """What the options are."""
    listening: Listening = Listening(pause=1)  # noqa: RUF009 (frozen)
    page_size: int = 3
    lists_at_once: bool = False
    """Read out even a long list straight away, where the caller cannot be expected to know it."""
    more: str = "list.something_else"
    """The wording for the rest of a long list."""

    def match(self, heard: Heard, among: Sequence[Option[T]]) -> Sequence[Option[T]]:
        named = [
            (name, option)
            for option in among
            for name in (option.label, *option.aliases)
            if isinstance(name, str)
        ]
        found = heard.named([name for name, _ in named], self.field)
        return list({named[at][1].id: named[at][1] for at in found}.values())

    def indifferent(self, page: Sequence[Option[T]]) -> T | None:
        """What "whichever" means here."""
        return None

    def none_fits(self) -> T | None:
        """What "none of those" means at the end of the list."""
        return None

    def labels(self, page: Sequence[Option[T]], attempt: Attempt) -> Sequence[str | Phrase]:
        return [option.label for option in page]

    def prompt(self, attempt: Attempt) -> Phrase:
        page, more = self._page(attempt)
        if not page:
            return self.phrase(attempt, "_open")
        labels = self.labels(page, attempt)
        if attempt.manner is Manner.KEYPAD or attempt.is_written:
            items = [Phrase.of("list.item", label=label, key=key) for key, label in enumerate(labels, 1)]
            if more:
                items.append(Phrase.of("list.more_by_key", key=MORE_KEY))
            return self.phrase(attempt, options=items)
        return self.phrase(attempt, options=[*labels, Phrase.of(self.more)] if more else labels)

    def read(self, heard: Heard, attempt: Attempt) -> T | Partly | None:
        page, _ = self._page(attempt)
        if heard.keys:
            return self._read_keys(heard.keys, page, attempt)
        found = self.match(heard, self._open(attempt))
        if found := found or self.match(heard, [*self.options, *self.unlisted]):
            return self.narrow(found)
        if option := at_place(heard.meant.position, page):
            return option.value
        if heard.meant.picks and len(chosen := picked(heard.meant.picks, page, page)) == 1:
            return chosen[0].value
        return self.browse(Browse.wanted_in(heard), page, attempt)

    def browse(self, wish: Browse | None, page: Sequence[Option[T]], attempt: Attempt) -> T | Partly | None:
        if wish is Browse.ANY:
            return self.indifferent(page)
        if wish is Browse.NONE and page and not self._page(attempt)[1]:
            return Partly(Shortlist()) if len(self._open(attempt)) < len(self.options) else self.none_fits()
        if wish in (Browse.MORE, Browse.NONE, Browse.UNSURE):
            return self._next_page(attempt)
        return None

    def narrow(self, found: Sequence[Option[T]]) -> T | Partly | None:
        if len(found) > 1:
            return Partly(Shortlist(ids=tuple(option.id for option in found)))
        return found[0].value if found else None

    def dump(self, answer: T) -> JsonValue:
        return next(option.id for option in (*self.options, *self.unlisted) if option.value == answer)

    def load(self, stored: JsonValue) -> T | None:
        return next((option.value for option in (*self.options, *self.unlisted) if option.id == stored), None)

    def _open(self, attempt: Attempt) -> Sequence[Option[T]]:
        shortlist = attempt.so_far(Shortlist) or Shortlist()
        listed = [option for option in (*self.options, *self.unlisted) if option.id in shortlist.ids]
        return listed or self.options

    def _page(self, attempt: Attempt) -> tuple[Sequence[Option[T]], bool]:
        """The options that the prompt reads out, and whether more follow. A long list waits to be needed."""
        options, shortlist = self._open(attempt), attempt.so_far(Shortlist)
        unprompted = shortlist is None and attempt.manner is Manner.PLAIN and not self.lists_at_once
        if unprompted and len(options) > self.page_size:
            return [], True
        start = shortlist.page * self.page_size if shortlist else 0
        if start >= len(options):
            start = 0
        return options[start : start + self.page_size], start + self.page_size < len(options)

    def _next_page(self, attempt: Attempt) -> Partly:
        page, more = self._page(attempt)
        shortlist = attempt.so_far(Shortlist) or Shortlist()
        return Partly(Shortlist(ids=shortlist.ids, page=shortlist.page + 1 if page and more else 0))

    def _read_keys(self, keys: str, page: Sequence[Option[T]], attempt: Attempt) -> T | Partly | None:
        if keys == MORE_KEY or not page:
            return self.browse(Browse.MORE, page, attempt)
        by_key = {str(key): option.value for key, option in enumerate(page, 1)}
        return by_key.get(keys)
