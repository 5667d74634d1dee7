"""Gives the caller's words their interpretation: once, and off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ivr.dialogue import Heard, Record
from ivr.flows.listening import context_at, context_of
from ivr.services.rsi.models import Directory
from speech.context import Context
from speech.decide import Interpreter

T = TypeVar("T")

# One, since more would only take the interpreter's lock from the event loop more often.
_thread = ThreadPoolExecutor(1, "listener")


async def in_turn(work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_thread, work, *arguments)


class Listener:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    async def hear(
        self, heard: Heard, record: Record, directory: Directory | None, follows: str = ""
    ) -> Heard:
        if not heard.text:
            return heard
        context = context_of(record, heard.at.date(), directory)
        heard = await in_turn(self._interpreted, heard, context)
        if follows and not (heard.meant.alarm or record.aside):
            # Neither half of "my chest... hurts" is an emergency.
            joined = heard.model_copy(update={"text": f"{follows} {heard.text}", "interpretation": None})
            if (joined := await in_turn(self._interpreted, joined, context)).meant.alarm:
                return joined
        return heard

    async def catch_up(self, record: Record) -> None:
        """A call that began under a release with no interpretations holds words that still need theirs."""
        if any(heard.text and heard.interpretation is None for heard in record.all_heard):
            await in_turn(
                record.revise_heard,
                lambda old: self._interpreted(old, context_at(old.asked, old.locale, old.at.date())),
            )

    def _interpreted(self, heard: Heard, context: Context) -> Heard:
        if heard.interpretation or not heard.text:
            return heard
        return heard.meaning(self._interpreter.interpret(heard.text, context))
