"""What RSI knows about the practice itself, for callers' questions."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from ivr.services.jobs import Handlers, Job
from ivr.services.rsi.client import RsiClient
from ivr.services.rsi.models import Place
from ivr.services.rsi.operations import DescribeLocations, NeedsInsurance, ProviderHours
from speech.locale import Locale
from speech.values.opening_hours import Opening, read_opening

STREET_KEYS = ("line1", "addressline1", "address1", "street", "line2", "addressline2", "address2", "city")
RSI_LOCALE = Locale("en", "US")


class Guide:
    def __init__(self, client: RsiClient) -> None:
        self._client = client

    @property
    def handlers(self) -> Handlers:
        return {
            DescribeLocations: self._locations,
            ProviderHours: self._hours,
            NeedsInsurance: self._insurance,
        }

    async def _locations(self, describe: DescribeLocations, _job: Job) -> list[Place]:
        found = await asyncio.gather(*(self._client.resource("locations", each) for each in describe.ids))
        return [
            Place(
                name=each["name"],
                address=_address(each.get("address")),
                hours=_hours(each),
                fax=each.get("fax"),
            )
            for each in found
        ]

    async def _hours(self, ask: ProviderHours, _job: Job) -> list[Place]:
        found = await self._client.resource("providers", ask.provider_id, "business-hours")
        return [Place(name=each["locationName"], hours=_hours(each)) for each in found.get("items", [])]

    async def _insurance(self, ask: NeedsInsurance, _job: Job) -> bool:
        return bool((await self._client.resource("procedures", ask.procedure_id)).get("requireInsurance"))


def _address(written: Any) -> str | None:
    """The street and city. The contract gives no shape for it."""
    if isinstance(written, dict):
        parts = {key.lower(): value for key, value in written.items()}
        return ", ".join(str(parts[key]) for key in STREET_KEYS if parts.get(key)) or None
    return re.sub(r",? [A-Z]{2},? \d{5}\b.*", "", written) if isinstance(written, str) else None


def _hours(place: dict[str, Any]) -> tuple[Opening, ...]:
    """None at all if any entry is unreadable, since half the hours would mislead."""
    with suppress(ValueError):
        return tuple(
            opening for entry in place.get("hours") or () for opening in read_opening(entry, RSI_LOCALE)
        )
    return ()
