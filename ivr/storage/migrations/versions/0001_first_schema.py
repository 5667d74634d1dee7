"""The first schema."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "calls",
        Column("id", String, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("caller_hash", String, index=True),
        Column("person_hash", String, index=True),
        Column("phone_hash", String, index=True),
        Column("transfer", String),
        Column("started_at", Double, nullable=False, index=True),
        Column("updated_at", Double, nullable=False),
        Column("ended_at", Double, index=True),
        Column("count_at", Double, index=True),
        Column("outcome", String, nullable=False),
        Column("last_question", String),
        Column("state", LargeBinary, nullable=False),
    )
    op.create_index("ix_calls_outcome", "calls", ["outcome", "started_at"])
    op.create_table(
        "jobs",
        Column("id", String, primary_key=True),
        Column("call_id", String, nullable=False, index=True),
        Column("kind", String, nullable=False),
        Column("operation", LargeBinary, nullable=False),
        Column("progress", LargeBinary),
        Column("outcome", LargeBinary),
        Column("created_at", Double, nullable=False),
        Column("due_at", Double),
        Column("owner", String),
        Column("runs", Integer, nullable=False),
    )
    op.create_index("ix_jobs_age", "jobs", ["due_at", "created_at"])
    op.create_table(
        "tasks",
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
    op.create_table(
        "tallies",
        Column("subject_hash", String, primary_key=True),
        Column("occasion", String, primary_key=True),
        Column("expires_at", Double, nullable=False, index=True),
    )
    op.create_table(
        "messages",
        Column("id", String, primary_key=True),
        Column("call_id", String, nullable=False, index=True),
        Column("twilio_sid", String, index=True),
        Column("to_hash", String, nullable=False, index=True),
        Column("delivery", Integer, nullable=False),
        Column("created_at", Double, nullable=False, index=True),
        Column("details", LargeBinary, nullable=False),
    )
    op.create_table(
        "numbers",
        Column("hash", String, primary_key=True),
        Column("fact", String, primary_key=True),
        Column("noted_at", Double, nullable=False),
    )
    op.create_table(
        "consents",
        Column("number_hash", String, primary_key=True),
        Column("patient_hash", String, primary_key=True),
        Column("call_id", String, primary_key=True),
        Column("given_at", Double, nullable=False),
    )
    op.create_table(
        "video_visits",
        Column("id", String, primary_key=True),
        Column("caller_hash", String, index=True),
        Column("phone_hash", String, nullable=False, index=True),
        Column("created_at", Double, nullable=False),
        Column("details", LargeBinary, nullable=False),
    )
    op.create_table(
        "replies",
        Column("number_hash", String, primary_key=True),
        Column("call_id", String, nullable=False),
        Column("request", String, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("body", LargeBinary),
    )
    op.create_table(
        "stumbles",
        Column("call_id", String, primary_key=True),
        Column("turn", Integer, primary_key=True),
        Column("question", String, nullable=False),
    )
    op.create_table(
        "daily_counts",
        Column("day", String, primary_key=True),
        Column("measure", String, primary_key=True),
        Column("label", String, primary_key=True),
        Column("count", Integer, nullable=False),
    )
    op.create_table(
        "staff",
        Column("name", String, primary_key=True),
        Column("password_hash", String, nullable=False),
        Column("created_at", Double, nullable=False),
    )
    op.create_table(
        "staff_sessions",
        Column("token_hash", String, primary_key=True),
        Column("staff", String, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("active_at", Double, nullable=False),
    )
    op.create_table(
        "audit",
        Column("id", Integer, primary_key=True),
        Column("at", Double, nullable=False),
        Column("staff", String, nullable=False),
        Column("action", String, nullable=False),
        Column("subject", String, nullable=False),
    )
    op.create_table(
        "reminders",
        Column("id", String, primary_key=True),
        Column("number_hash", String, nullable=False, index=True),
        Column("closes_at", Double, nullable=False),
        Column("awaiting", String),
        Column("awaiting_until", Double),
        Column("details", LargeBinary, nullable=False),
    )
    op.create_table(
        "keys",
        Column("name", String, primary_key=True),
        Column("key", LargeBinary, nullable=False),
    )
