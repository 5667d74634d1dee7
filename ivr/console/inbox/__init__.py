"""The tasks that wait for staff."""
