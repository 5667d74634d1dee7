"""The directory endpoints. The contract gives no shape for `address` or `hours`; these are guesses."""

from collections.abc import Iterable
from dataclasses import asdict

from ivr.sandbox.rsi import seed
from ivr.sandbox.rsi.practice import Practice
from ivr.sandbox.rsi.protocol import Call, Json, find, page
from ivr.sandbox.rsi.records import Location, Procedure, Provider, VisitType

_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def locations(practice: Practice, call: Call) -> Json:
    return page(map(_location, practice.locations), call.query)


def location(practice: Practice, call: Call) -> Json:
    found = find(practice.locations, call.id)
    return _location(found) | {"hours": _hours(seed.WEEKDAYS), "fax": found.fax}


def providers(practice: Practice, call: Call) -> Json:
    found = list(practice.providers)
    if "locationId" in call.query:
        place = find(practice.locations, call.query.text("locationId"))
        found = [each for each in found if place in _places(practice, each)]
    return page((_named(each) | {"npi": each.npi} for each in found), call.query)


def provider(practice: Practice, call: Call) -> Json:
    found = find(practice.providers, call.id)
    places = [_location(place) for place in _places(practice, found)]
    return _named(found) | {"npi": found.npi, "credentials": found.credentials, "locations": places}


def business_hours(practice: Practice, call: Call) -> Json:
    items = [
        {
            "locationId": place.id,
            "locationName": place.name,
            "hours": _hours(day for day, where in each.locations.items() if where is place),
        }
        for each in practice.providers
        if each.id == call.id
        for place in _places(practice, each)
    ]
    return {"items": items}


def visit_types(practice: Practice, call: Call) -> Json:
    return page(map(_named, practice.visit_types), call.query)


def visit_type_procedures(practice: Practice, call: Call) -> Json:
    found = [kind for kind in practice.visit_types if kind.id == call.id]
    return {"items": [_named(each) for kind in found for each in kind.procedures]}


def procedures(practice: Practice, call: Call) -> Json:
    return page(map(_named, practice.procedures), call.query)


def procedure(practice: Practice, call: Call) -> Json:
    found = find(practice.procedures, call.id)
    return _named(found) | {"category": found.category, "requireInsurance": found.requires_insurance}


def _named(record: Location | Provider | VisitType | Procedure) -> Json:
    return {"id": record.id, "name": record.name}


def _location(place: Location) -> Json:
    return _named(place) | {"address": asdict(place.address)}


def _places(practice: Practice, whose: Provider) -> list[Location]:
    return [place for place in practice.locations if place in whose.locations.values()]


def _hours(weekdays: Iterable[int]) -> list[Json]:
    opens, closes = f"{seed.OPENS:%H:%M}", f"{seed.CLOSES:%H:%M}"
    return [{"dayOfWeek": _DAY_NAMES[day], "open": opens, "close": closes} for day in weekdays]
