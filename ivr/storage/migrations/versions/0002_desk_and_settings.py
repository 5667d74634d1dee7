"""Roles, drafts, versions of the settings, an index of calls, and counts by site."""

from alembic import op
from sqlalchemy import Column, Double, Integer, LargeBinary, String

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("staff", Column("role", String, nullable=False, server_default="manager"))
    op.add_column("jobs", Column("settings_version", Integer))
    op.add_column("tasks", Column("phone_hash", String))
    op.add_column("tasks", Column("patient_hash", String))
    op.create_table(
        "note_drafts",
        Column("id", String, primary_key=True),
        Column("staff", String, nullable=False, index=True),
        Column("task_id", String, nullable=False, index=True),
        Column("note", LargeBinary, nullable=False),
    )
    op.create_table(
        "settings_versions",
        Column("id", String, primary_key=True),
        Column("staff", String, nullable=False),
        Column("at", Double, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "settings_drafts",
        Column("staff", String, primary_key=True),
        Column("edits", LargeBinary, nullable=False),
    )
    _index_calls()
    _count_by_site()
    _filter_audit()


def _index_calls() -> None:
    """The calls are sealed, so the running line fills the index."""
    op.add_column("calls", Column("site", String, nullable=False, server_default=""))
    op.add_column("calls", Column("index_at", Double))
    op.execute("UPDATE calls SET index_at = started_at")
    op.create_index("ix_calls_index_at", "calls", ["index_at"])
    op.create_table(
        "call_terms",
        Column("term", String, primary_key=True),
        Column("started_at", Double, primary_key=True),
        Column("call_id", String, primary_key=True, index=True),
        sqlite_with_rowid=False,
    )


def _count_by_site() -> None:
    op.create_table(
        "site_counts",
        Column("day", String, primary_key=True),
        Column("site", String, primary_key=True),
        Column("measure", String, primary_key=True),
        Column("label", String, primary_key=True),
        Column("count", Integer, nullable=False),
    )
    op.execute("INSERT INTO site_counts SELECT day, '', measure, label, count FROM daily_counts")
    # Of what earlier calls did, only the last thing was counted.
    op.execute(
        "INSERT INTO site_counts SELECT day, '', 'done', label, count FROM daily_counts"
        " WHERE measure = 'outcome' AND label NOT IN ('abandoned', 'transferred', 'message', 'emergency')"
    )
    op.drop_table("daily_counts")


def _filter_audit() -> None:
    op.add_column("audit", Column("call_id", String))
    op.execute("UPDATE audit SET call_id = subject WHERE action = 'opened a call'")
    op.execute(
        "UPDATE audit SET call_id = (SELECT call_id FROM tasks WHERE tasks.id = audit.subject)"
        " WHERE action LIKE '% a task'"
    )
    op.create_index("ix_audit_at", "audit", ["at"])
    op.create_index("ix_audit_staff", "audit", ["staff", "at"])
    op.create_index("ix_audit_call", "audit", ["call_id", "at"])
