"""Reminders, by text or by a call. Flows import only `operations`."""
