"""How much one phone may text, so that nobody can run up the bill and two machines cannot keep talking."""

from datetime import timedelta

from ivr.config.practice import Practice
from ivr.storage.database import Database
from ivr.storage.tallies import Tallies

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
HOURS_WORTH_A_DAY = 3
MOST_FRUITLESS = 6
"""Texts in an hour that the line could not follow, or could only pass on."""


class TextLimits:
    def __init__(self, database: Database, practice: Practice) -> None:
        self._tallies = Tallies(database)
        self._an_hour = practice.limits.texts_an_hour

    async def admit(self, number: str, sid: str) -> bool:
        """Whether the line may converse about this text. One that it may not still reaches staff."""
        counted = {"hour": (self._an_hour, HOUR), "day": (HOURS_WORTH_A_DAY * self._an_hour, DAY)}
        for name, most in {
            **{name: most for name, (most, _) in counted.items()},
            "fruitless": MOST_FRUITLESS,
        }.items():
            if await self._tallies.highest([f"texts {name} {number}"], besides=sid) >= most:
                return False
        for name, (_, lasts) in counted.items():
            await self._tallies.add([f"texts {name} {number}"], sid, lasts)
        return True

    async def note_fruitless(self, number: str, sid: str) -> None:
        await self._tallies.add([f"texts fruitless {number}"], sid, HOUR)
