"""A language as spoken in a country, and the way to that language's data."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import babel


@dataclass(frozen=True)
class Locale:
    language: str
    country: str

    @classmethod
    def parse(cls, tag: str) -> Self:
        language, _, country = tag.partition("-")
        return cls(language.lower(), country.upper())

    def __str__(self) -> str:
        return f"{self.language}-{self.country}"

    @property
    def day_first(self) -> bool:
        """Whether a spoken "4 11" is the 4th of November."""
        return _day_first(self.language, self.country)

    @property
    def keys_day_first(self) -> bool:
        """The same for the keypad, which follows the country whatever the language."""
        return _day_first("und", self.country)


@cache
def languages() -> list[str]:
    return sorted(folder.name for folder in (files("speech") / "languages").iterdir() if folder.is_dir())


@cache
def vocabulary(language: str, topic: str) -> dict[str, Any]:
    """The contents of `languages/<language>/<topic>.toml`."""
    return tomllib.loads((files("speech") / "languages" / language / f"{topic}.toml").read_text("utf-8"))


@cache
def _day_first(language: str, country: str) -> bool:
    try:
        conventions = babel.Locale.parse(f"{language}_{country}")
    except babel.UnknownLocaleError:
        return True
    pattern = conventions.date_formats["short"].pattern
    return bool(pattern.index("d") < pattern.index("M"))
