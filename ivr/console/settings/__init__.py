"""Changing the line: a manager's draft, its checks and rehearsal, and the published versions."""
