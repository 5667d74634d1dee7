"""A provider by description: "a woman", "not a PA", "the skin doctor", "the one I saw last time"."""

from collections.abc import Iterable
from enum import StrEnum, auto

from speech.locale import languages, vocabulary
from speech.text.words import any_of, plain


class Trait(StrEnum):
    FEMALE = auto()
    MALE = auto()
    DOCTOR = auto()
    ASSISTANT = auto()
    SKIN = auto()
    ENT = auto()
    HEARING = auto()
    SURGEON = auto()
    AESTHETICIAN = auto()
    USUAL = auto()
    OTHER = auto()

    @property
    def is_lasting(self) -> bool:
        """True of the provider, whoever is asking."""
        return self not in (Trait.USUAL, Trait.OTHER)

    @staticmethod
    def of_groups(groups: Iterable[str]) -> set["Trait"]:
        """What the names of a practice's groups say of their members."""
        return {
            trait for group in groups for language in languages() for trait in read_traits(group, language)
        }


def read_traits(words: str, language: str) -> tuple[Trait, ...]:
    patterns, said = vocabulary(language, "people")["traits"], plain(words)
    return tuple(trait for trait in Trait if any_of([patterns[trait]]).search(said))
