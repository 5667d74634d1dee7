"""The code's keys, in the front desk's words."""

LABELS = {
    "concern": {
        "emergency": "Possible emergency",
        "self_harm": "Risk of self-harm",
        "unknown_outcome": "Check the schedule: outcome unknown",
        "outcome_found": "Outcome now known",
        "half_moved": "Move left half done",
        "likely_duplicate": "Possible duplicate patient",
        "contact_changed": "Contact details changed",
        "text_received": "Text message",
        "undelivered_link": "Link not delivered",
        "refund_wanted": "Wants a refund for a video visit",
        "job_gave_up": "The line gave up on a job",
    },
    "outcome": {
        "abandoned": "Hung up",
        "confirmed": "Confirmed attendance",
        "looked_up": "Looked up appointments",
        "updated": "Updated details",
        "informed": "Question answered",
        "video_visit": "Video visit booked",
        "video_status": "Video visit checked",
        "video_cancelled": "Video visit cancelled",
        "message": "Left a message",
    },
    "question": {
        "intent": "How can I help?",
        "anything_else": "Anything else?",
        "existing_patient": "Seen here before?",
        "dob": "Birth date",
        "when": "Preferred time",
        "slot": "Choice of times",
        "field": "Detail to update",
        "need": "What is wrong (video)",
        "hold": "On hold",
    },
    "delivery": {
        "pending": "not sent yet",
        "unknown": "may not have been sent",
        "failed": "not delivered",
        "landline": "not sent: landline",
        "opted_out": "not sent: opted out",
        "not_allowed": "not sent: over a limit",
    },
}


def label(key: str, kind: str = "") -> str:
    plain = key.replace("_", " ")
    return LABELS.get(kind, {}).get(key, plain if kind == "delivery" else plain.capitalize())
