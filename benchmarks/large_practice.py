"""How soon the first offers come at a practice of 140 providers and 400 reasons, with a slow scheduler."""

import asyncio
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from ivr.observe.logs import configure_logging
from ivr.sandbox.rsi.endpoints import SCOPED_ENDPOINTS
from ivr.sandbox.rsi.records import VisitType, opaque_id
from tests.harness import START, Line
from tests.large_practice import places, procedures, provider

SECONDS_A_REQUEST = 0.3
PARTS = "Ankle Back Chest Ear Elbow Eye Foot Hand Hip Jaw Knee Lip Nail Neck Nose Scalp Shin Skin Toe Wrist"
CARE = """Biopsy Brace Consult Dressing Evaluation Exam Imaging Injection Injury Laser Massage Pain Rash
Review Scan Screening Splint Surgery Therapy Ultrasound"""
FIRST_NAMES = "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Joy"
SURNAMES = "Abara Birch Costa Dunne Eng Frost Gill Haas Imai Jung Kerr Lund Moss Noor"


async def first_offers() -> tuple[float, int]:
    """The seconds that they took, and the requests made in the call so far."""
    with TemporaryDirectory() as folder:
        line = Line(Path(folder), START)
        rsi, reasons = line.rsi, procedures(map(" ".join, product(PARTS.split(), CARE.split())))
        rsi.locations = places("North", "South", "East", "West")
        names = map(" ".join, product(FIRST_NAMES.split(), SURNAMES.split()))
        rsi.providers = [provider(name, rsi.locations[n % 3 :][:2], reasons) for n, name in enumerate(names)]
        rsi.visit_types = [VisitType(opaque_id("vst", 1), "Office Visit", reasons)]
        rsi.appointments.clear()
        async with line.running():
            for endpoint in SCOPED_ENDPOINTS:
                rsi.faults.delay(endpoint.operation, SECONDS_A_REQUEST)
            before = len(rsi.requests)
            call = await line.verified("I'd like an appointment")
            await call.answer(existing_patient="no", reason="knee pain")
            began = time.monotonic()
            await call.answer(when="first available")
            seconds = time.monotonic() - began
    assert call.asking == "slot", call
    return seconds, len(rsi.requests) - before


if __name__ == "__main__":
    configure_logging("CRITICAL")
    seconds, requests = asyncio.run(first_offers())
    print(f"140 providers, 400 reasons, {SECONDS_A_REQUEST * 1000:.0f} ms a request")
    print(f"First offers in {seconds:.1f} s, and {requests} requests in the call so far")
