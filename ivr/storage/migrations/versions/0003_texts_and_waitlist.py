"""Conversations by text, what each text was for, and the waitlist."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, LargeBinary, String

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("calls", Column("by_text", Boolean, nullable=False, server_default="0"))
    op.add_column("messages", Column("purpose", String, nullable=False, server_default=""))
    op.add_column("reminders", Column("sent_at", Double, nullable=False, server_default="0"))
    op.drop_column("reminders", "awaiting_until")
    op.create_table(
        "waitlist",
        Column("id", String, primary_key=True),
        Column("number_hash", String, nullable=False, index=True),
        Column("patient_hash", String, nullable=False, index=True),
        Column("added_at", Double, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("details", LargeBinary, nullable=False),
    )
    op.create_table(
        "offers",
        Column("id", String, primary_key=True),
        Column("entry_id", String, nullable=False),
        Column("number_hash", String, nullable=False, index=True),
        Column("opening_hash", String, nullable=False),
        Column("held_opening", String, unique=True),
        Column("held_number", String, unique=True),
        Column("sent_at", Double, nullable=False),
        Column("held_until", Double, nullable=False),
        Column("starts_at", Double, nullable=False),
        Column("is_open", Boolean, nullable=False),
        Column("is_in_doubt", Boolean, nullable=False),
        Column("details", LargeBinary, nullable=False),
    )
