"""The code's keys, in the front desk's words."""

from ivr.runtime.filing import MOST_MINUTES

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
        "waitlisted": "On the waitlist",
        "offer_declined": "Did not take an opening",
    },
    "done": {
        "booked": "Visits booked",
        "moved": "Visits moved",
        "cancelled": "Visits cancelled",
        "confirmed": "Visits confirmed",
        "looked_up": "Look-ups",
        "registered": "Patients registered",
        "updated": "Details updated",
        "informed": "Questions answered",
        "video_visit": "Video visits booked",
        "video_status": "Video visits checked",
        "video_cancelled": "Video visits cancelled",
        "waitlisted": "Put on the waitlist",
        "offer_declined": "Openings not taken",
        "refilled": "Slots refilled",
        "reminder_answered": "Reminders answered",
    },
    "channel": {"text": "Conversations by text", "reminder_call": "Reminder calls picked up"},
    "ending": {"resolved": "Resolved without staff", "staff": "Went to staff", "lost": "Hung up"},
    "why_staff": {
        "general": "Asked for a person",
        "nurse": "Medical advice",
        "emergency": "Possible emergency",
        "not_understood": "The line did not understand",
        "not_verified": "Could not be verified",
        "no_answer": "A question with no answer",
        "not_listed": "Reason, provider or place not listed",
        "practice_rule": "A rule of the practice",
        "nothing_open": "No time to offer",
        "registration": "Could not be registered",
        "cannot_wait": "Could not wait for a visit",
        "video": "Trouble with a video visit",
        "fault": "RSI or Doctorsa failed",
        "cannot_do": "The line cannot do it",
        "direct_caller": "Goes straight to the desk",
        "calls_too_often": "Over the limit on calls",
    },
    "minutes": {
        **{str(minutes): f"{minutes} to {minutes + 1}" for minutes in range(MOST_MINUTES)},
        str(MOST_MINUTES): f"{MOST_MINUTES} or more",
    },
    "question": {
        "topic": "Questions about the practice",
        "reason": "What is the visit for?",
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


FIGURES = {
    "outcome": ("outcome", "Ended as: {}"),
    "ending": ("ending", "{}"),
    "done": ("done", "{}"),
    "channel": ("channel", "{}"),
    "why_staff": ("why_staff", "Went to staff: {}"),
    "minutes": ("minutes", "Lasted {} minutes"),
    "stumble": ("question", "Not understood at: {}"),
    "last_question": ("question", "Hung up at: {}"),
}


def figure_label(measure: str, key: str, *, in_full: bool = True) -> str:
    kind, sentence = FIGURES.get(measure, ("", ""))
    return (sentence if in_full else "{}").format(label(key, kind))
