"""What may interrupt any question."""
