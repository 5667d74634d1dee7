"""A table of practice.toml, whose keys may be in any letter case and must all be known."""

import re
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from ivr.config.written import FILE_LOCALE
from speech.locale import languages
from speech.values.places import read_language


def setting_name(typed: str) -> str:
    return re.sub(r"[ -]", "_", typed.lower())


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    top_level_keys: ClassVar[set[str]] = set()
    """One of these that turns up in a table was typed below its heading."""

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        names = list(map(setting_name, keys))
        problems = [cls._no_such(name) for name in names if name not in cls.model_fields]
        problems += [f"{name}: is there twice" for name in dict.fromkeys(names) if names.count(name) > 1]
        if problems:
            raise ValueError("\n  ".join(problems))
        return dict(zip(names, keys.values(), strict=True))

    @classmethod
    def _no_such(cls, key: str) -> str:
        if key in cls.top_level_keys:
            return f"{key}: is below a [heading], so it belongs there. Move it above any [heading]."
        close = get_close_matches(key, cls.model_fields, n=1)
        return f"{key}: is not a setting; " + (
            f"did you mean {close[0]}?" if close else "see docs/settings.md"
        )


def _language(written: str) -> str:
    code = read_language(written, FILE_LOCALE) or written.lower()
    if code not in languages():
        raise ValueError(f"use one of the line's languages: {', '.join(languages())}")
    return code


Language = Annotated[str, AfterValidator(_language)]
Translated = str | dict[Language, str]
"""Words in the default language, or a table of them by language."""
