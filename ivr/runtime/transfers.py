"""The staff end of a transfer, and calls that a desk forwards back to the line."""

from ivr.config.practice import Practice
from ivr.dialogue import Dial
from ivr.runtime.saved import SavedCall
from ivr.storage.calls import CallStore, Transfer

RINGS_FOR_SECONDS = 45


class Transfers:
    def __init__(self, calls: CallStore, practice: Practice, line_number: str) -> None:
        self._calls = calls
        self._staff_numbers = practice.staff_numbers
        self.line_number = line_number

    async def brief(self, call_id: str) -> Dial | None:
        """The transfer that staff have just picked up, if its caller is still waiting."""
        row = await self._calls.load(call_id)
        reply = SavedCall.model_validate_json(row.state).reply if row and not row.ended else None
        if not isinstance(reply, Dial):
            return None
        await self._calls.set_transfer(call_id, Transfer.BRIEFED)
        return reply

    async def accept(self, call_id: str) -> None:
        await self._calls.set_transfer(call_id, Transfer.ACCEPTED)

    async def connected(self, call_id: str, *, answered: bool, bridged: bool | None) -> bool:
        """Voicemail answers too. Where Twilio does not say whether it bridged, the key press does."""
        if not answered or bridged is not None:
            return answered and bool(bridged)
        return await self._calls.transfer(call_id) is not Transfer.BRIEFED

    async def is_own_transfer(self, caller: str | None, forwarded_from: str | None) -> bool:
        """Transfers show the line's own number, though a system that forwards may show its own."""
        if caller == self.line_number:
            return True
        if caller in self._staff_numbers:
            return await self._calls.is_ringing(RINGS_FOR_SECONDS)
        return (
            bool(caller)
            and forwarded_from in self._staff_numbers
            and await self._calls.is_ringing(RINGS_FOR_SECONDS, caller)
        )
