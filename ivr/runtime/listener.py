"""Gives the caller's words their interpretation: once, and off the event loop."""

import asyncio

from ivr.dialogue import Heard, Record
from ivr.flows.listening import LANGUAGE_QUESTION, kind_of
from speech.decide import Interpreter
from speech.locale import Locale


class Listener:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    async def hear(self, heard: Heard, record: Record) -> Heard:
        if not heard.text:
            return heard
        return await asyncio.to_thread(self._interpreted, heard, record.open_question, record.locale)

    async def catch_up(self, record: Record) -> None:
        """A call that began under a release with no interpretations holds words that still need theirs."""
        if any(heard.text and heard.interpretation is None for heard in record.all_heard):
            await asyncio.to_thread(
                record.revise_heard, lambda old: self._interpreted(old, old.asked, old.locale)
            )

    def _interpreted(self, heard: Heard, key: str | None, locale: Locale) -> Heard:
        if heard.interpretation or not heard.text:
            return heard
        meant = self._interpreter.interpret(
            heard.text, kind_of(key), locale, may_switch=key != LANGUAGE_QUESTION
        )
        return heard.model_copy(update={"interpretation": meant})
