"""The sandbox's made-up practice, Ear & Skin Partners of Austin."""

import zlib
from calendar import FRIDAY, MONDAY, THURSDAY, TUESDAY, WEDNESDAY
from datetime import date, time
from zoneinfo import ZoneInfo

from ivr.sandbox.rsi.records import Address, Location, Procedure, Provider, VisitType, opaque_id

ZONE = ZoneInfo("America/Chicago")
WEEKDAYS = (MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY)
OPENS, CLOSES, LUNCH_HOUR = time(8), time(17), 12
SLOT_TIMES = tuple(
    time(hour, minute) for hour in range(OPENS.hour, CLOSES.hour) if hour != LUNCH_HOUR for minute in (0, 30)
)


def _austin(line1: str, zip_code: str, line2: str | None = None) -> Address:
    return Address(line1, "Austin", "TX", zip_code, line2, "US")


MUELLER = Location(opaque_id("loc", 1), "Mueller Office", _austin("1900 Aldrich St", "78723"), "5125550191")
DOWNTOWN = Location(opaque_id("loc", 2), "Downtown Clinic", _austin("410 Lavaca St", "78701"), "5125550192")
LOCATIONS = (MUELLER, DOWNTOWN)

_SKIN = tuple(
    Procedure(opaque_id("prc", name), name, "Skin")
    for name in ("Mole Check", "Acne", "Rash", "Full Skin Exam")
)
_EAR = tuple(
    Procedure(opaque_id("prc", name), name, "Ear", requires_insurance=name == "Hearing Test")
    for name in ("Ear Pain", "Ear Wax Removal", "Hearing Test")
)
PROCEDURES = (*_SKIN, *_EAR, Procedure(opaque_id("prc", "Follow-up"), "Follow-up"))
VISIT_TYPES = (
    VisitType(opaque_id("vst", 1), "New Patient", (*_SKIN, *_EAR)),
    VisitType(opaque_id("vst", 2), "Established Patient", PROCEDURES),
)

_ALWAYS_MUELLER = dict.fromkeys(WEEKDAYS, MUELLER)
_ALWAYS_DOWNTOWN = dict.fromkeys(WEEKDAYS, DOWNTOWN)
_BOTH_OFFICES = _ALWAYS_DOWNTOWN | {TUESDAY: MUELLER, THURSDAY: MUELLER}
RAMAN = Provider(opaque_id("prv", 1), "Priya Raman", _ALWAYS_MUELLER, PROCEDURES, "0000000011", "MD")
PROVIDERS = (
    RAMAN,
    Provider(opaque_id("prv", 2), "Jane Smith", _ALWAYS_DOWNTOWN, PROCEDURES, "0000000022", "MD"),
    Provider(opaque_id("prv", 3), "Marcus Smith", _BOTH_OFFICES, PROCEDURES, "0000000033", "PA-C"),
    Provider(opaque_id("prv", 4), "Dr. Bob", _ALWAYS_MUELLER, _EAR),
)

# First name, last name, birth date, phone as stored, address.
PATIENTS = (
    ("Katherine", "Whitfield", date(1958, 11, 4), "5125550143", _austin("12 Pecan Grove Rd", "78704")),
    ("Aiden", "Okafor", date(2016, 5, 9), "5125550152", _austin("88 Juniper Ln", "78723")),
    ("Ayden", "Okafor", date(2016, 5, 9), "5125550152", _austin("88 Juniper Ln", "78723")),
    ("Maya", "Okafor", date(2019, 8, 21), "5125550152", _austin("88 Juniper Ln", "78723")),
    ("José", "García-López", date(1971, 2, 17), "(512) 555-0161", _austin("305 Willow Bend", "78702")),
    ("Robert", "O'Neill", date(1944, 7, 30), "5125550170", _austin("740 Cedar Ct", "78745", "Apt 4B")),
)

FORMER_PROVIDER = Provider(opaque_id("prv", 0), "Helen Marsh", _ALWAYS_MUELLER, PROCEDURES)
"""Each patient saw her last year and she has since left, so they are established with no usual provider."""

# Robert O'Neill's: provider, procedure, working days from today, time, status.
ONEILL_VISITS = (
    ("Priya Raman", "Full Skin Exam", 2, time(9), "booked"),
    ("Jane Smith", "Rash", 3, time(14), "cancelled"),
    ("Dr. Bob", "Ear Wax Removal", 4, time(13, 30), "rescheduled"),
    ("Dr. Bob", "Ear Wax Removal", 5, time(11), "booked"),
)

_RAMAN_LATE_OPENINGS = {TUESDAY: time(15, 30), WEDNESDAY: time(16), THURSDAY: time(15, 30)}


def is_always_busy(provider: Provider, weekday: int, at: time) -> bool:
    """About one slot in five is taken, the same ones every week."""
    if provider is RAMAN and at >= time(15):
        return at != _RAMAN_LATE_OPENINGS.get(weekday)
    if provider is RAMAN and at == time(10):
        return False
    return zlib.crc32(f"{provider.name} {weekday} {at}".encode()) % 5 == 0
