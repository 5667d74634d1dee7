"""The directory endpoints. The contract gives no shape for `address` or `hours`; these are guesses."""

from collections.abc import Iterable
from dataclasses import asdict

from ivr.sandbox.rsi import seed
from ivr.sandbox.rsi.practice import Practice
from ivr.sandbox.rsi.protocol import Call, Json, find, page
from ivr.sandbox.rsi.records import Location, Procedure, Provider, VisitType

_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def locations(_: Practice, call: Call) -> Json:
    return page(map(_location, seed.LOCATIONS), call.query)


def location(_: Practice, call: Call) -> Json:
    found = find(seed.LOCATIONS, call.id)
    return _location(found) | {"hours": _hours(seed.WEEKDAYS), "fax": found.fax}


def providers(_: Practice, call: Call) -> Json:
    found = list(seed.PROVIDERS)
    if "locationId" in call.query:
        place = find(seed.LOCATIONS, call.query.text("locationId"))
        found = [each for each in found if place in _places(each)]
    return page((_named(each) | {"npi": each.npi} for each in found), call.query)


def provider(_: Practice, call: Call) -> Json:
    found = find(seed.PROVIDERS, call.id)
    places = [_location(place) for place in _places(found)]
    return _named(found) | {"npi": found.npi, "credentials": found.credentials, "locations": places}


def business_hours(_: Practice, call: Call) -> Json:
    items = [
        {
            "locationId": place.id,
            "locationName": place.name,
            "hours": _hours(day for day, where in each.locations.items() if where is place),
        }
        for each in seed.PROVIDERS
        if each.id == call.id
        for place in _places(each)
    ]
    return {"items": items}


def visit_types(_: Practice, call: Call) -> Json:
    return page(map(_named, seed.VISIT_TYPES), call.query)


def visit_type_procedures(_: Practice, call: Call) -> Json:
    found = [kind for kind in seed.VISIT_TYPES if kind.id == call.id]
    return {"items": [_named(each) for kind in found for each in kind.procedures]}


def procedures(_: Practice, call: Call) -> Json:
    return page(map(_named, seed.PROCEDURES), call.query)


def procedure(_: Practice, call: Call) -> Json:
    found = find(seed.PROCEDURES, call.id)
    return _named(found) | {"category": found.category, "requireInsurance": found.requires_insurance}


def _named(record: Location | Provider | VisitType | Procedure) -> Json:
    return {"id": record.id, "name": record.name}


def _location(place: Location) -> Json:
    return _named(place) | {"address": asdict(place.address)}


def _places(whose: Provider) -> list[Location]:
    return [place for place in seed.LOCATIONS if place in whose.locations.values()]


def _hours(weekdays: Iterable[int]) -> list[Json]:
    opens, closes = f"{seed.OPENS:%H:%M}", f"{seed.CLOSES:%H:%M}"
    return [{"dayOfWeek": _DAY_NAMES[day], "open": opens, "close": closes} for day in weekdays]
