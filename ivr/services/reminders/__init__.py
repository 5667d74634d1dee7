"""Reminders by text, and the replies to them. Flows import only `operations`."""
