"""Twilio's Calls API: the calls that the line asks for. Each rings until someone takes it up."""

import re
import time
from dataclasses import dataclass, field
from uuid import uuid4

MACHINE_VERDICTS = {"Enable": "machine_start", "DetectMessageEnd": "machine_end_beep"}


@dataclass(frozen=True)
class PlacedCall:
    sid: str
    sender: str
    to: str
    url: str
    status_url: str | None
    detection: str | None
    at: float = field(default_factory=time.time)

    @classmethod
    def asked_for(cls, form: dict[str, str]) -> "PlacedCall":
        """Raises ValueError where Twilio would refuse it."""
        detection = form.get("MachineDetection")
        if not re.fullmatch(r"https?://\S+", form.get("Url", "")) or detection not in (
            None,
            *MACHINE_VERDICTS,
        ):
            raise ValueError("A call needs a Url, and a known MachineDetection if it has one")
        return cls(
            f"CA{uuid4().hex}", form["From"], form["To"], form["Url"], form.get("StatusCallback"), detection
        )

    def fields(self, answered_by: str) -> dict[str, str]:
        """`answered_by` is "human", "machine", "fax" or "unknown", which Twilio tells only if asked."""
        verdict = MACHINE_VERDICTS.get(self.detection or "") if answered_by == "machine" else answered_by
        told = {"AnsweredBy": verdict} if self.detection and verdict else {}
        return {"Direction": "outbound-api", "CallStatus": "in-progress", **told}
