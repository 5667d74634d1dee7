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
    Index("ix_calls_outcome", "outcome", "started_at"),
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

daily_counts = Table(
    "daily_counts",
    metadata,
    Column("day", String, primary_key=True),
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
    Column("at", Double, nullable=False),
    Column("staff", String, nullable=False),
    Column("action", String, nullable=False),
    Column("subject", String, nullable=False),
)

reminders = Table(
    "reminders",
    metadata,
    Column("id", String, primary_key=True),
    Column("number_hash", String, nullable=False, index=True),
    Column("closes_at", Double, nullable=False),
    Column("awaiting", String),
    Column("awaiting_until", Double),
    Column("details", LargeBinary, nullable=False),
)

keys = Table(
    "keys", metadata, Column("name", String, primary_key=True), Column("key", LargeBinary, nullable=False)
)
