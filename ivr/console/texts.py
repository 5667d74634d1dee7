"""Recording a wish about texts that a patient has given to staff."""

from fastapi import Response

from ivr.console.pages import Pages, Visit
from ivr.runtime.assembly import Runtime
from ivr.storage.messages import MessageStore, NumberFact
from speech.values.phones import to_e164

NOT_A_NUMBER = "That is not a whole phone number, so nothing has changed. Include the area code."


class TextsPage:
    def __init__(self, runtime: Runtime, pages: Pages) -> None:
        self._pages = pages
        self._country = runtime.practice.country
        self._messages = MessageStore(runtime.database)

    async def show(self, visit: Visit) -> Response:
        return await self._pages.show(visit, "texts", typed="", problem=None, number=None)

    async def act(self, visit: Visit) -> Response:
        """Answered in place, with no redirect, so that the number goes into no address."""
        typed, action = visit.form.get("number", "").strip()[:40], visit.form.get("action")
        if (number := to_e164(typed, self._country)) is None:
            return await self._pages.show(visit, "texts", typed=typed, problem=NOT_A_NUMBER, number=None)
        if action == "stop":
            await self._messages.note(number, NumberFact.WITHDREW)
        elif action == "allow":
            await self._messages.unnote(number, NumberFact.WITHDREW, NumberFact.LANDLINE, NumberFact.NO_CALLS)
        done = {"stop": "stopped texts to a number", "allow": "allowed texts to a number"}
        await self._pages.record(visit, done.get(action or "", "looked up texts to a number"))
        facts = await self._messages.facts(number)
        return await self._pages.show(visit, "texts", typed=typed, problem=None, number=number, facts=facts)
