"""The schema as it is today. Times are seconds since the epoch; binary columns are sealed."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, String, Table

metadata = MetaData()

calls = Table(
    "calls",
    metadata,
    Column("id", String, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("caller_hash", String, index=True),
    Column("person_hash", String, index=True),
    Column("phone_hash", String, index=True),
    Column("transfer", String),
    Column("started_at", Double, nullable=False, index=True),
    Column("updated_at", Double, nullable=False),
    Column("ended_at", Double, index=True),
    # Set from the call's end until it has been added to the daily counts.
    Column("count_at", Double, index=True),
    Column("outcome", String, nullable=False),
    Column("last_question", String),
    Column("state", LargeBinary, nullable=False),
    Column("site", String, nullable=False, server_default=""),
    # Set from any change to the call until its terms have been brought up to date.
    Column("index_at", Double, index=True),
    Column("by_text", Boolean, nullable=False, server_default="0"),
    Index("ix_calls_outcome", "outcome", "started_at"),
)

call_terms = Table(
    "call_terms",
    metadata,
    Column("term", String, primary_key=True),
    Column("started_at", Double, primary_key=True),
    Column("call_id", String, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", String, primary_key=True),
    Column("call_id", String, nullable=False, index=True),
    Column("kind", String, nullable=False),
    Column("operation", LargeBinary, nullable=False),
    Column("progress", LargeBinary),
    Column("outcome", LargeBinary),
    Column("created_at", Double, nullable=False),
    # When it may next be claimed: its start time, or the end of its lease. Null once it is finished.
    Column("due_at", Double),
    # The claim of the run that holds it.
    Column("owner", String),
    Column("runs", Integer, nullable=False),
    # That of the call which waits for it. Null is whichever is the latest when it runs.
    Column("settings_version", Integer),
    Index("ix_jobs_age", "due_at", "created_at"),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", String, primary_key=True),
    Column("call_id", String, nullable=False, index=True),
    Column("kind", String, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("claimed_by", String),
    Column("closed_by", String),
    Column("closed_at", Double, index=True),
    Column("notes", LargeBinary),
    Column("created_at", Double, nullable=False),
    Column("details", LargeBinary, nullable=False),
    # Empty where the task has none. Null until a task from an earlier release has been given them.
    Column("phone_hash", String),
    Column("patient_hash", String),
)

note_drafts = Table(
    "note_drafts",
    metadata,
    Column("id", String, primary_key=True),
    Column("staff", String, nullable=False, index=True),
    Column("task_id", String, nullable=False, index=True),
    Column("note", LargeBinary, nullable=False),
)

tallies = Table(
    "tallies",
    metadata,
    Column("subject_hash", String, primary_key=True),
    Column("occasion", String, primary_key=True),
    Column("expires_at", Double, nullable=False, index=True),
)

messages = Table(
    "messages",
    metadata,
    Column("id", String, primary_key=True),
    Column("call_id", String, nullable=False, index=True),
    Column("twilio_sid", String, index=True),
    Column("to_hash", String, nullable=False, index=True),
    Column("delivery", Integer, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Column("details", LargeBinary, nullable=False),
    Column("purpose", String, nullable=False, server_default=""),
)

numbers = Table(
    "numbers",
    metadata,
    Column("hash", String, primary_key=True),
    Column("fact", String, primary_key=True),
    Column("noted_at", Double, nullable=False),
)

consents = Table(
    "consents",
    metadata,
    Column("number_hash", String, primary_key=True),
    Column("patient_hash", String, primary_key=True),
    Column("call_id", String, primary_key=True),
    Column("given_at", Double, nullable=False),
)

video_visits = Table(
    "video_visits",
    metadata,
    Column("id", String, primary_key=True),
    Column("caller_hash", String, index=True),
    Column("phone_hash", String, nullable=False, index=True),
    Column("created_at", Double, nullable=False),
    Column("details", LargeBinary, nullable=False),
)

replies = Table(
    "replies",
    metadata,
    Column("number_hash", String, primary_key=True),
    Column("call_id", String, nullable=False),
    Column("request", String, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("body", LargeBinary),
)

stumbles = Table(
    "stumbles",
    metadata,
    Column("call_id", String, primary_key=True),
    Column("turn", Integer, primary_key=True),
    Column("question", String, nullable=False),
)

site_counts = Table(
    "site_counts",
    metadata,
    Column("day", String, primary_key=True),
    Column("site", String, primary_key=True),
    Column("measure", String, primary_key=True),
    Column("label", String, primary_key=True),
    Column("count", Integer, nullable=False),
)

staff = Table(
    "staff",
    metadata,
    Column("name", String, primary_key=True),
    Column("password_hash", String, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("role", String, nullable=False, server_default="manager"),
)

staff_sessions = Table(
    "staff_sessions",
    metadata,
    Column("token_hash", String, primary_key=True),
    Column("staff", String, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("active_at", Double, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Double, nullable=False, index=True),
    Column("staff", String, nullable=False),
    Column("action", String, nullable=False),
    Column("subject", String, nullable=False),
    Column("call_id", String),
    Index("ix_audit_staff", "staff", "at"),
    Index("ix_audit_call", "call_id", "at"),
)

settings_versions = Table(
    "settings_versions",
    metadata,
    Column("id", String, primary_key=True),
    Column("staff", String, nullable=False),
    Column("at", Double, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

settings_drafts = Table(
    "settings_drafts",
    metadata,
    Column("staff", String, primary_key=True),
    Column("edits", LargeBinary, nullable=False),
)

reminders = Table(
    "reminders",
    metadata,
    Column("id", String, primary_key=True),
    Column("number_hash", String, nullable=False, index=True),
    Column("closes_at", Double, nullable=False),
    # Set once other texts have passed.
    Column("awaiting", String),
    Column("details", LargeBinary, nullable=False),
    Column("sent_at", Double, nullable=False, server_default="0"),
)

waitlist = Table(
    "waitlist",
    metadata,
    Column("id", String, primary_key=True),
    Column("number_hash", String, nullable=False, index=True),
    Column("patient_hash", String, nullable=False, index=True),
    Column("added_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("details", LargeBinary, nullable=False),
)

offers = Table(
    "offers",
    metadata,
    Column("id", String, primary_key=True),
    Column("entry_id", String, nullable=False),
    Column("number_hash", String, nullable=False, index=True),
    Column("opening_hash", String, nullable=False),
    # The same two again, for as long as the offer holds.
    Column("held_opening", String, unique=True),
    Column("held_number", String, unique=True),
    Column("sent_at", Double, nullable=False),
    Column("held_until", Double, nullable=False),
    Column("starts_at", Double, nullable=False),
    # From when its text goes until it is answered.
    Column("is_open", Boolean, nullable=False),
    Column("is_in_doubt", Boolean, nullable=False),
    Column("details", LargeBinary, nullable=False),
)

keys = Table(
    "keys", metadata, Column("name", String, primary_key=True), Column("key", LargeBinary, nullable=False)
)
