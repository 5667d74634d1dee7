"""Gives the caller's words their interpretation: once, and off the event loop."""

import asyncio

from ivr.dialogue import Heard, Record
from ivr.flows.listening import context_at, context_of
from ivr.services.rsi.models import Directory
from speech.context import Context
from speech.decide import Interpreter


class Listener:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    async def hear(self, heard: Heard, record: Record, directory: Directory | None) -> Heard:
        if not heard.text:
            return heard
        return await asyncio.to_thread(
            self._interpreted, heard, context_of(record, heard.at.date(), directory)
        )

    async def catch_up(self, record: Record) -> None:
        """A call that began under a release with no interpretations holds words that still need theirs."""
        if any(heard.text and heard.interpretation is None for heard in record.all_heard):
            await asyncio.to_thread(
                record.revise_heard,
                lambda old: self._interpreted(old, context_at(old.asked, old.locale, old.at.date())),
            )

    def _interpreted(self, heard: Heard, context: Context) -> Heard:
        if heard.interpretation or not heard.text:
            return heard
        return heard.meaning(self._interpreter.interpret(heard.text, context))
