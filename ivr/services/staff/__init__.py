"""Tasks for the practice's staff."""
